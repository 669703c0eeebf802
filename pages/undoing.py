"""Taking back this tab's edits to labels and classes, the latest first."""

from collections import deque
from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.buttons import button
from webst_core.projects.project import Project
from webst_core.projects.stored_project import Edit

_MOST_UNDONE = 100
_Edits = deque[tuple[Edit, Callable[[], object]]]  # each with what the page does on undoing it


def _edits(project: Project) -> _Edits:
    edits: _Edits = st.session_state.setdefault(f"edits-{project.id}", deque(maxlen=_MOST_UNDONE))
    return edits


def remember(project: Project, edit: Edit, on_undo: Callable[[], object] = lambda: None) -> None:
    if edit.before != edit.after:
        _edits(project).append((edit, on_undo))


def undo_button(project: Project, name: str, shortcut: str | None = None) -> None:
    """Each edit has a button of its own, so that a double click takes back only one."""
    edits = _edits(project)

    def undo(latest: Edit) -> None:
        if edits and edits[-1][0] is latest:
            _, on_undo = edits.pop()
            project.undo(latest)
            on_undo()

    if edits:
        latest, _ = edits[-1]
        before, after = (each.data.without_answers for each in latest)
        label = "Undo" if before == after else "Undo the change to the classes"
        shortcut = shortcut if before == after else None  # one key too many must not go that far
        work = partial(undo, latest)
        button(label, work, f"{name}-{id(latest)}", icon=":material/undo:", shortcut=shortcut)
