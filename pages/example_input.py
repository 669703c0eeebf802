"""Getting examples and test documents into a project."""

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets import action, consumed, show_problem, showing_problems, stored
from webst_core.corpus.corpus import Columns, Corpus
from webst_core.corpus.delimited import parse_delimited
from webst_core.corpus.reading import folder_table, parse_table
from webst_core.corpus.table import Table, cell_text
from webst_core.records import fingerprint
from webst_core.workspace.project import Project, Role

PREVIEW_ROWS = 1000
_PREVIEW_CHARACTERS = 1000


def table_of(file: UploadedFile) -> Table:
    return parse_table(file.name, file.getvalue())


def preview_frame(table: Table) -> pd.DataFrame:
    rows = table.rows[:PREVIEW_ROWS]
    cells = [[cell_text(cell)[:_PREVIEW_CHARACTERS] for cell in row] for row in rows]
    return pd.DataFrame(cells, columns=table.columns)


def add_examples(project: Project, classes: list[str]) -> None:
    file_tab, folder_tab, paste_tab, type_tab = st.tabs(
        ["Upload a file", "Upload a folder", "Paste", "Type"]
    )
    with file_tab:
        st.file_uploader(
            "CSV, TSV or JSON Lines, with a column of texts and a column of labels",
            **consumed("examples-file", lambda file: project.add_table(table_of(file))),
        )
        show_problem("examples-file")
    with folder_tab, st.form("folder", clear_on_submit=True, border=False):
        st.file_uploader(
            "A folder with a subfolder of text files for each class",
            accept_multiple_files="directory",
            key="folder-files",
        )
        st.form_submit_button("Add folder", on_click=action(lambda: _add_folder(project), "folder"))
        show_problem("folder")
    with paste_tab, st.form("paste", border=False):
        st.text_area(
            "Rows from a spreadsheet, or lines of text and label",
            placeholder="The parcel never arrived, delivery\nI was charged twice, billing",
            key="pasted",
        )
        st.form_submit_button("Add rows", on_click=action(lambda: _add_pasted(project), "paste"))
        show_problem("paste")
    with type_tab, st.form("type", border=False):
        known = ", ".join(classes[:6])
        st.text_input("Class", placeholder=known and f"A new one, or {known}…", key="typed-class")
        st.text_area("Examples of that class, one on each line", key="typed")
        st.form_submit_button("Add examples", on_click=action(lambda: _add_typed(project), "type"))
        show_problem("type")


def _add_folder(project: Project) -> None:
    # The names come from the browser. They label the texts, and are never used as paths.
    files = st.session_state["folder-files"]
    named = [(tuple(file.name.split("/")[1:]) or (file.name,), file.getvalue()) for file in files]
    project.add_table(folder_table("The folder", sorted(named)))


def _add_pasted(project: Project) -> None:
    project.add_table(parse_delimited("the pasted text", st.session_state["pasted"], prose=False))
    st.session_state["pasted"] = ""


def _add_typed(project: Project) -> None:
    project.add_typed(st.session_state["typed-class"], st.session_state["typed"])
    st.session_state["typed"] = st.session_state["typed-class"] = ""


def choose_columns(project: Project, role: Role, table: Table) -> None:
    text, label = project.columns(role)
    st.selectbox(
        "Text column",
        table.columns,
        **stored(f"{role}-text", text, lambda name: project.choose_column(role, "text", name)),
    )
    st.selectbox(
        "Label column",
        table.columns,
        **stored(f"{role}-label", label, lambda name: project.choose_column(role, "label", name)),
    )


def describe_classes(project: Project, corpus: Corpus) -> None:
    frame = pd.DataFrame(
        [(label, corpus.descriptions.get(label, "")) for label in corpus.classes],
        columns=["Class", "Description"],
    )
    edited = st.data_editor(
        frame,
        hide_index=True,
        num_rows="add",
        height=min(250, 73 + 35 * len(frame)),
        placeholder="",
        column_config={"Description": st.column_config.TextColumn(width=300, max_chars=300)},
        key=f"descriptions-{fingerprint(corpus.classes, corpus.descriptions)}",
    ).fillna("")
    with showing_problems():
        if project.describe(dict(zip(edited["Class"], edited["Description"], strict=True))):
            st.rerun()


def add_own_texts(project: Project) -> None:
    table, chosen = project.table("unlabelled"), project.state.data.unlabelled
    if table is None or chosen is None:
        st.file_uploader(
            "A table, or a text file with one text on each line",
            **consumed("own-file", lambda file: project.set_table("unlabelled", table_of(file))),
        )
        show_problem("own-file")
        return

    def choose(name: str) -> None:
        project.set_table("unlabelled", table, Columns(text=name))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Column of texts", table.columns, **stored("own-text", chosen.columns.text, choose)
        )
        st.button(
            "Remove these texts", on_click=action(lambda: project.update_data(unlabelled=None))
        )
