"""Getting examples and test documents into a project."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages import inputs
from pages.files import show_file
from pages.reading import Use, as_a_table, read_table, upload
from webst_core.projects.project import Project
from webst_core.projects.uploads import Upload
from webst_core.store.data.files import Role
from webst_core.tables.columns import Columns
from webst_core.tables.table import Table


def adder(project: Project, role: Role) -> Use:
    return lambda table, columns: show_file(project.files.add_table(role, table, columns))


def add_examples(project: Project, classes: list[str]) -> None:
    file_tab, folder_tab, paste_tab, type_tab = st.tabs(
        ["Upload a file", "Upload a folder", "Paste", "Type"]
    )
    folder, pasted, typed = map(inputs.Form, ("folder", "paste", "type"))
    with file_tab:
        label = "A table of texts, with or without a column of labels, or a zip of folders"
        upload(label, "examples-file", adder(project, "examples"), with_header_choice=True)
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
        typed.submit("Add examples", lambda: _add_typed(project, typed["class"], typed["texts"]))


def _add_folder(project: Project, files: list[UploadedFile]) -> None:
    # The form keeps its files after a refusal, so Streamlit must keep them too.
    given = Upload("folder", [(file.name, file.getvalue()) for file in files])
    read_table("folder", given, as_a_table(adder(project, "examples")), {})


def _add_pasted(project: Project, rows: str) -> None:
    given = Upload("pasted", [("", rows.encode(errors="replace"))])
    read_table("paste", given, as_a_table(adder(project, "examples")), {})


def _add_typed(project: Project, label: str, lines: str) -> None:
    show_file(project.files.add_typed(label, lines))


def add_own_texts(project: Project) -> None:
    def add(table: Table, columns: Columns) -> None:
        adder(project, "examples")(table, columns.changed(label=""))

    upload("A table, or a text file with one text on each line", "own-file", add)
