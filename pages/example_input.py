"""Getting examples and test documents into a project."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.session import read_only
from pages.widgets import (
    Row,
    action,
    change_button,
    consumed,
    editing,
    show_problem,
    stored,
)
from webst_core.corpus.corpus import Corpus
from webst_core.corpus.reading import parse_folder, parse_pasted, parse_table
from webst_core.corpus.table import Table, cell_text
from webst_core.workspace.project import Project
from webst_core.workspace.texts import Role

FORMATS = (
    "CSV, TSV, Excel, OpenDocument, JSON, JSON Lines, Parquet, ARFF, fastText, a Label Studio "
    "export, or a zip of text, Word and PDF files. Compressed files work too."
)
PREVIEW_ROWS = 500
_PREVIEW_CHARACTERS = 500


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
            "A table with a column of texts and a column of labels, or a zip of folders",
            help=FORMATS,
            **consumed("examples-file", lambda file: project.add_table(table_of(file))),
        )
        show_problem("examples-file")
    with folder_tab, st.form("folder", clear_on_submit=True, border=False):
        st.file_uploader(
            "A folder with a subfolder of text, Word or PDF files for each class",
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
    project.add_table(parse_folder("The folder", ((f.name, f.getvalue()) for f in files)))


def _add_pasted(project: Project) -> None:
    project.add_table(parse_pasted(st.session_state["pasted"]))
    st.session_state["pasted"] = ""


def _add_typed(project: Project) -> None:
    project.add_typed(st.session_state["typed-class"], st.session_state["typed"])
    st.session_state["typed"] = st.session_state["typed-class"] = ""


def choose_columns(project: Project, role: Role, table: Table) -> None:
    columns = project.columns(role)
    st.multiselect(
        "Text columns",
        table.columns,
        select_all=False,
        help="Guessed from what they hold. Choose several to join them, such as subject and body.",
        **stored(f"{role}-text", list(columns.texts), partial(project.choose_texts, role)),
    )
    if role != "unlabelled":
        choose = partial(project.choose_label, role)
        st.selectbox(
            "Label column", table.columns, **stored(f"{role}-label", columns.label, choose)
        )


def describe_classes(project: Project, corpus: Corpus) -> None:
    frame = pd.DataFrame(
        [(label, corpus.descriptions.get(label, "")) for label in corpus.classes],
        columns=["Class", "Description"],
    )

    def save(rows: list[Row]) -> None:
        project.describe({row.get("Class") or "": row.get("Description") or "" for row in rows})

    st.data_editor(
        num_rows="add",
        height=min(250, 73 + 35 * len(frame)),
        placeholder="",
        disabled=read_only(),
        column_config={
            "Class": st.column_config.TextColumn(width=150),
            "Description": st.column_config.TextColumn(width=300, max_chars=300),
        },
        **editing("descriptions", frame, save),
    )


def add_own_texts(project: Project) -> None:
    table = project.table("unlabelled")
    if table is None:
        st.file_uploader(
            "A table, or a text file with one text on each line",
            help=FORMATS,
            **consumed("own-file", lambda file: project.set_table("unlabelled", table_of(file))),
        )
        show_problem("own-file")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choose_columns(project, "unlabelled", table)
        change_button("Remove these texts", lambda: project.update_data(unlabelled=None))
