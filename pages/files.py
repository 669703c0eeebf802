"""Choosing one of a project's files, and how it is read and used."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st

from pages import inputs
from pages.buttons import button, removal
from pages.session import page_memory
from pages.widgets import off_phones, small_print
from webst_core.projects.project import Project
from webst_core.store.data.files import File, Role
from webst_core.wording import counted

ROLES: dict[Role, str] = {"examples": "Examples", "test": "Test set", "added": "To classify"}
_ROLES_HELP = (
    "Examples: its labelled rows train and shape the queries, and its other rows are your own "
    "texts. Test set: it only measures accuracy. To classify: any labels in it train, but it "
    "shapes no query."
)


def file_title(file: File) -> str:
    added = f", {datetime.fromtimestamp(file.added):%d %b %H:%M}" if file.added else ""
    return f"{file.name} · {counted(file.rows, 'row')}{added}"


def show_file(file: File) -> None:
    st.query_params["file"] = str(file.id)


def choose_file(project: Project, likely: Sequence[File], label: str = "File") -> File | None:
    """A choice is in the address, so a reload keeps it. A colleague's upload changes nothing."""
    known = {str(each.id): each for each in (*likely, *project.files.all())}
    wanted = st.query_params.get("file") or page_memory().get("file", "")
    chosen = known.get(wanted) or next(iter(likely), None)
    page_memory()["file"] = str(chosen.id) if chosen else ""
    if len(known) > 1 or (known and not chosen):
        inputs.select(
            label,
            known,
            "file",
            str(chosen.id) if chosen else None,
            lambda key: show_file(known[key]),
            lambda key: file_title(known[key]),
            viewing=True,
            width=380,
            placeholder="One of the project's files",
        )
    return chosen


def choose_role(project: Project, file: File) -> None:
    save = partial(project.files.set_role, file)
    name = f"role-{file.id}"
    inputs.select(
        "Used as", ROLES, name, file.role, save, ROLES.__getitem__, width=150, help=_ROLES_HELP
    )


def choose_columns(project: Project, file: File) -> None:
    if file.table is None:
        return
    columns, label = project.files.preview(file)[0].columns, file.columns.label or ""
    inputs.multiselect(
        "Text columns",
        columns,
        f"text-{file.id}",
        file.columns.texts,
        partial(project.files.choose_texts, file),
        help="Guessed from what they hold. Choose several to join them, such as subject and body.",
    )
    inputs.select(
        "Label column",
        dict.fromkeys(["", *columns, label]),
        f"label-{file.id}",
        label,
        partial(project.files.choose_label, file),
        lambda name: name or "None: no labels",
    )


def file_removal(project: Project, file: File) -> None:
    question = (
        f"Remove {file.name} from this project, with its {counted(file.rows, 'row')} and any "
        "labels given to them?"
    )
    removal("Remove file", question, partial(project.files.remove, file), f"remove-{file.id}")


def preview_section(project: Project, file: File) -> None:
    table, ids = project.files.preview(file)
    preview, texts = pd.DataFrame(table.rows, columns=table.columns), file.columns.texts
    first = [name for name in (file.columns.label or "", *texts) if name in table.columns]
    first = first or table.columns
    key = f"{file.id}-{file.rows}"  # so that no tick passes to another row
    selected = off_phones("examples", first, preview[first].to_numpy().tolist()).dataframe(
        preview,
        hide_index=True,
        height=min(250, 38 + 35 * len(ids)),
        column_order=[*first, *(name for name in table.columns if name not in first)],
        column_config={
            name: st.column_config.TextColumn(width=700 // len(texts) if name in texts else 150)
            for name in first
        },
        on_select="rerun",
        key=f"preview-{key}",
    )["selection"]["rows"]
    with st.container(horizontal=True, vertical_alignment="center"):
        cut = [f"Showing the first {len(ids):,}."] if file.rows > len(ids) else []
        counts = [f"{file.name}: {counted(file.rows, 'row')}.", *cut, "Tick any to remove them."]
        small_print([" ".join(counts), *file.notes])
        if selected:
            remove = partial(project.files.remove_rows, file, {ids[at] for at in selected})
            button(f"Remove {counted(len(selected), 'ticked row')}", remove, f"remove-rows-{key}")
        file_removal(project, file)
