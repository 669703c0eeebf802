"""Reading a table that a person hands over, and asking them where it has several readings."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages import inputs
from pages.actions import attempt
from pages.session import current_user, page_memory
from pages.widgets import html
from webst_core.errors import AmbiguousError
from webst_core.projects.uploads import Upload, read_upload
from webst_core.tables.columns import Columns
from webst_core.tables.formats.layout import Header
from webst_core.tables.limits import max_kept_file_megabytes
from webst_core.tables.table import Table
from webst_core.wording import counted

_GUESS = "Guess"
_FORMATS = (
    "CSV, TSV, Excel, OpenDocument, JSON, JSON Lines, Parquet, ARFF, RIS, fastText, a Label Studio "
    "export, or a zip of text, Word and PDF files. Compressed files work too."
)

Take = Callable[[Upload, Columns], object]
Use = Callable[[Table, Columns], object]


class _Doubt(NamedTuple):
    error: AmbiguousError
    proceed: Callable[[Any], object]  # with one of the error's choices


def as_a_table(use: Use) -> Take:
    return lambda given, columns: use(read_upload(current_user(), given), columns)


def upload(label: str, name: str, use: Use, **looks: Any) -> None:
    receive(label, name, as_a_table(use), max_upload_size=max_kept_file_megabytes(), **looks)


def _taken_from_streamlit(file: UploadedFile) -> Upload:
    """Streamlit would keep it in memory until the tab is closed."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    return Upload("file", [(file.name, file.getvalue())])


def receive(
    label: str, name: str, take: Take, with_header_choice: bool = False, **looks: Any
) -> None:
    def read(file: UploadedFile) -> None:
        choice = st.session_state.get(f"{name}-header-rows")
        answers = {"header-rows": None if choice == _GUESS else choice}
        read_table(name, _taken_from_streamlit(file), take, answers)

    with st.container(horizontal=True):
        inputs.hand_over(st.file_uploader, label, name, read, help=_FORMATS, **looks)
        if with_header_choice:
            st.selectbox(
                "Header rows",
                [_GUESS, *range(21)],
                key=f"{name}-header-rows",
                width=130,
                help="If a file's first rows were misread, say how many are not data, blank "
                "ones included, and upload it again.",
            )


def read_table(place: str, given: Upload, take: Take, answers: Mapping[str, Any]) -> None:
    """A refusal that follows an answer is shown at `place`."""
    columns = Columns(text=answers.get("text-column"), label=answers.get("label-column"))
    try:
        take(given._replace(header=Header(answers.get("header-rows"))), columns)
    except AmbiguousError as error:
        option = error.option

        def proceed(choice: object) -> None:
            again = partial(read_table, place, given, take, {**answers, option: choice})
            attempt(again, place, of_input=True)

        page_memory()["doubt"] = _Doubt(error, proceed)


def ask_if_in_doubt() -> bool:
    """Whether there is a question."""
    if doubt := page_memory().get("doubt"):
        _ask(doubt)
    return doubt is not None


@st.dialog("One question about this table", width="medium", dismissible=False)
def _ask(doubt: _Doubt) -> None:
    error, chosen = doubt.error, []
    html("<p>{}</p>", error.question)
    for number, (choice, about) in enumerate(error.choices.items()):
        title = counted(choice, "header row") if isinstance(choice, int) else choice
        if choice == "":
            title, about = "No labels", "You will name the classes next."
        with st.container(horizontal=True, vertical_alignment="center", border=True, wrap=False):
            html('<b>{}</b><br><span class="small-print">{}</span>', title, about)
            if st.button("Choose", key=f"reading-{error.option}-{number}"):
                chosen.append(choice)
    if st.button("Cancel", type="tertiary") or chosen:
        # The second half of a double click finds the question gone.
        if page_memory().get("doubt") is doubt:
            del page_memory()["doubt"]
            for choice in chosen:
                doubt.proceed(choice)
        st.rerun()
