"""Adding, describing, renaming, merging and deleting classes."""

from functools import partial

import pandas as pd
import streamlit as st

from pages import inputs
from pages.actions import Choice, confirm, show_reply
from pages.buttons import button
from pages.session import read_only
from webst_core.projects.project import Project
from webst_core.wording import counted

_QUESTION = "class-question"


def class_editor(project: Project) -> None:
    sizes = project.texts.counts().sizes
    if sizes:
        _table(project, sizes)
    show_reply(_QUESTION)
    form = inputs.Form("new-classes")
    with form.drawn():
        st.text_area(
            "New classes, one on each line. A description may follow a colon.",
            placeholder="delivery: a late, lost or damaged parcel\nbilling",
            height=68 if sizes else 140,
            key=form.key("lines"),
        )
        form.submit(
            "Add classes",
            lambda: project.classes.add(form["lines"]),
            type="secondary" if sizes else "primary",
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if sizes:
            draw = partial(
                st.selectbox, options=list(sizes), index=None, placeholder="Delete a class…"
            )
            ask = partial(_ask_to_delete, project, sizes)
            inputs.hand_over(
                draw, "Delete a class", "delete-class", ask, 260, label_visibility="collapsed"
            )
        if edit := project.classes.last_edit():  # in its key, so a double click undoes only one
            undo = partial(project.classes.undo, edit)
            button("Undo my last change", undo, f"undo-{edit.id}", icon=":material/undo:")


def _table(project: Project, sizes: dict[str, int]) -> None:
    described = {label: project.classes.get(label).description for label in sizes}
    frame = pd.DataFrame(
        [(label, size, described.get(label, "")) for label, size in sizes.items()],
        columns=["Class", "Labels", "Description"],
    )

    def save(rows: list[inputs.Row]) -> None:
        for label, row in zip(sizes, rows, strict=True):
            if (words := row["Description"] or "") != described.get(label, ""):
                project.classes.describe(label, words)
            if (name := row["Class"] or "") != label:
                inputs.reset("classes")  # or a name that is refused would stay on show
                _rename(project, label, name)

    st.caption("Edit a name to rename the class. Give it another class's name to merge the two.")
    inputs.table(
        "classes",
        frame,
        save,
        height=min(320, 38 + 35 * len(frame)),
        placeholder="",
        disabled=read_only() or ["Labels"],
        column_config={
            "Class": st.column_config.TextColumn(width=160, max_chars=120),
            "Labels": st.column_config.NumberColumn(width=60),
            "Description": st.column_config.TextColumn(width=260, max_chars=300),
        },
    )


def _rename(project: Project, label: str, name: str) -> None:
    def rename() -> None:
        project.classes.rename(label, name)

    other = project.classes.existing(name)
    if other in (None, label):
        rename()
    else:
        confirm(_QUESTION, f"Merge “{label}” into “{other}”?", Choice("Merge", rename))


def _ask_to_delete(project: Project, sizes: dict[str, int], label: str) -> None:
    question = f"Delete “{label}”?"
    if sizes[label]:
        question += f" Its {counted(sizes[label], 'text')} will stay, without that label."
    delete = Choice("Delete", lambda: project.classes.delete(label))
    confirm(_QUESTION, question, delete)
