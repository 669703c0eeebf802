"""Asking before any query goes to a remote source."""

from contextlib import suppress
from functools import partial

import streamlit as st

from pages.actions import Question, attempt
from pages.navigation import QUERIES, head_for
from pages.widgets import html, small_print
from webst_core.errors import InputError
from webst_core.projects.project import Project
from webst_core.sources.looking_up import look_up_time
from webst_core.sources.source import Capabilities
from webst_core.wording import counted

_FIT_UNSCROLLED = 30
_ABOUT_A_LOOK_UP = [
    "Each text leaves this machine as it stands, with any people's names in it. No label is sent, "
    "and no text that holds a struck word. You can cancel, and resume later."
]


def ask_if_needed(project: Project) -> None:
    if question := st.session_state.get("question"):
        _ask(project, question)


# A second click of a double click would land beside the dialog, and dismiss it.
@st.dialog("Before anything is sent", width="medium", dismissible=False)
def _ask(project: Project, question: Question) -> None:
    outgoing, new = question.needed.outgoing, set(question.needed.new)
    for destination in dict.fromkeys(each.destination for each in outgoing):
        queries = [each for each in outgoing if each.destination == destination]
        fresh = sorted(each.query for each in queries if each in new)
        known = sorted(each.query for each in queries if each not in new)
        _show_queries(destination, fresh, known, queries[0].look_up)
    is_look_up = any(each.look_up for each in outgoing)
    small_print(_ABOUT_A_LOOK_UP if is_look_up else _about_queries(project))
    with st.container(horizontal=True):
        agreed = st.button(f"Send these {'texts' if is_look_up else 'queries'}", type="primary")
        changing = st.button("Change them")
        declined = st.button("Not now")
    if not (agreed or changing or declined):
        return
    st.session_state.pop("question", None)
    if agreed and attempt(partial(project.approvals.grant, outgoing), "approval"):
        question.proceed()
    if changing:
        head_for(QUERIES, project)
    st.rerun()


def _about_queries(project: Project) -> list[str]:
    lines = ["They are made of words from your texts. Nothing else is sent."]
    with suppress(InputError):
        if names := project.queries.plan().held_back:
            lines.append(f"Held back, since they look like people's names: {', '.join(names)}.")
    return lines


def _show_queries(
    destination: str, fresh: list[str], known: list[str], look_up: Capabilities | None
) -> None:
    count = len(fresh) + len(known)
    total = counted(count, "whole text") if look_up else counted(count, "query", "queries")
    earlier = f"You agreed to {len(known):,} of them earlier, shown in grey." if known else ""
    if look_up:
        earlier += f" Looking up the new ones takes {look_up_time(len(fresh), [look_up])}."
    if count > _FIT_UNSCROLLED:
        earlier += " Scroll the list to see them all."
    items = '<li class="new">{}</li>' * len(fresh) + "<li>{}</li>" * len(known)
    html(
        '<section class="outgoing"><p>{} will go to <b>{}</b>. {}</p>'
        f'<ul class="scrolling" tabindex="0">{items}</ul></section>',
        *(total, destination, earlier, *fresh, *known),
    )
