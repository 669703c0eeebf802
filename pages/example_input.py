"""Getting examples and test documents into a project."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages import inputs
from pages.actions import show_reply
from pages.buttons import removal
from pages.reading import as_a_table, read_table, upload
from webst_core.projects.project import Project
from webst_core.projects.uploads import Upload
from webst_core.store.state import Role
from webst_core.tables.table import Table
from webst_core.text.cells import cell_text
from webst_core.wording import counted

PREVIEW_ROWS = 500
_PREVIEW_CHARACTERS = 500


def preview_frame(table: Table) -> pd.DataFrame:
    rows = table.rows[:PREVIEW_ROWS]
    cells = [[cell_text(cell)[:_PREVIEW_CHARACTERS] for cell in row] for row in rows]
    return pd.DataFrame(cells, columns=table.columns)


def add_examples(project: Project, classes: list[str]) -> None:
    file_tab, folder_tab, paste_tab, type_tab = st.tabs(
        ["Upload a file", "Upload a folder", "Paste", "Type"]
    )
    folder, pasted, typed = map(inputs.Form, ("folder", "paste", "type"))
    with file_tab:
        label = "A table of texts, with or without a column of labels, or a zip of folders"
        upload(label, "examples-file", project.tables.add_table, with_header_choice=True)
    with folder_tab, folder.drawn():
        st.file_uploader(
            "A folder with a subfolder of text, Word or PDF files for each class",
            accept_multiple_files="directory",
            key=folder.key("files"),
        )
        folder.submit("Add folder", lambda: _add_folder(project, folder["files"]))
    with paste_tab, pasted.drawn():
        st.text_area(
            "Rows from a spreadsheet, or lines of text and label",
            placeholder="The parcel never arrived, delivery\nI was charged twice, billing",
            key=pasted.key("rows"),
        )
        pasted.submit("Add rows", lambda: _add_pasted(project, pasted["rows"]))
    with type_tab, typed.drawn():
        known = ", ".join(classes[:6])
        st.text_input(
            "Class", placeholder=known and f"A new one, or {known}…", key=typed.key("class")
        )
        st.text_area("Examples of that class, one on each line", key=typed.key("texts"))
        typed.submit(
            "Add examples", lambda: project.tables.add_typed(typed["class"], typed["texts"])
        )


def _add_folder(project: Project, files: list[UploadedFile]) -> None:
    # The form keeps its files after a refusal, so Streamlit must keep them too.
    given = Upload("folder", [(file.name, file.getvalue()) for file in files])
    read_table("folder", given, as_a_table(project.tables.add_table), {})


def _add_pasted(project: Project, rows: str) -> None:
    given = Upload("pasted", [("", rows.encode(errors="replace"))])
    read_table("paste", given, as_a_table(project.tables.add_table), {})


def choose_columns(project: Project, role: Role, table: Table) -> None:
    columns = project.texts.columns(role)
    inputs.multiselect(
        "Text columns",
        table.columns,
        f"{role}-text",
        columns.texts,
        partial(project.tables.choose_texts, role),
        help="Guessed from what they hold. Choose several to join them, such as subject and body.",
    )
    if role != "unlabelled":
        choose = partial(project.tables.choose_label, role)
        inputs.select(
            "Label column",
            ["", *table.columns],
            f"{role}-label",
            columns.label or "",
            choose,
            lambda name: name or "None: no labels",
        )


def table_removal(project: Project, role: Role, label: str) -> None:
    stored = getattr(project.state.data, role)
    table = project.stored_table(stored.id)
    question = (
        f"Remove {table.name}, with its {counted(len(table.rows), 'row')}, from this project?"
    )
    remove = partial(project.tables.remove_table, role, stored.id)
    removal(label, question, remove, f"remove-{role}-{stored.id}")


def add_own_texts(project: Project) -> None:
    table = project.texts.table("unlabelled")
    if table is None:
        label = "A table, or a text file with one text on each line"
        upload(label, "own-file", partial(project.tables.set_table, "unlabelled"))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choose_columns(project, "unlabelled", table)
        table_removal(project, "unlabelled", "Remove these texts")
    show_reply("own-file")  # an upload that another editor's got ahead of
