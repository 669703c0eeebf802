"""Asking before any query goes to a remote source."""

from collections import Counter
from contextlib import suppress
from functools import partial

import streamlit as st

from pages.actions import Question, attempt
from pages.navigation import QUERIES, head_for
from pages.widgets import html, small_print
from webst_core.errors import InputError
from webst_core.projects.project import Project
from webst_core.sources.gate import Errand, Outgoing, errands_in
from webst_core.sources.looking_up import look_up_time
from webst_core.sources.source import Capabilities
from webst_core.wording import counted

_FIT_UNSCROLLED = 30
_LISTED_TEXTS = 4000
_ABOUT_WHOLE_TEXTS = (
    "Each text goes as it stands, with any people's names in it. None goes that holds a struck "
    "word. You can cancel, and resume later."
)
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
    every, new = question.needed.outgoing, set(question.needed.new)
    outgoing, errands = [each for each in every if not each.errand], errands_in(every)
    for destination in dict.fromkeys(each.destination for each in outgoing):
        queries = [each for each in outgoing if each.destination == destination]
        fresh = sorted(each.query for each in queries if each in new)
        known = sorted(each.query for each in queries if each not in new)
        _show_queries(destination, fresh, known, queries[0].look_up)
    is_look_up = any(each.look_up for each in outgoing)
    if outgoing:
        small_print(_ABOUT_A_LOOK_UP if is_look_up else _about_queries(project))
    if errands:
        _show_errands(errands, [each for each in every if each.errand and each.query], new)
    with st.container(horizontal=True):
        agreed = st.button(
            f"Send these {'texts' if is_look_up or errands else 'queries'}", type="primary"
        )
        changing = bool(outgoing) and st.button("Change them")
        declined = st.button("Not now")
    if not (agreed or changing or declined):
        return
    st.session_state.pop("question", None)
    if agreed and attempt(partial(project.approvals.grant, every), "approval"):
        question.proceed()
    if changing:
        head_for(QUERIES, project)
    st.rerun()


def _show_errands(errands: list[Errand], pieces: list[Outgoing], new: set[Outgoing]) -> None:
    """An experiment has one for each draw, and those that are alike are told of once."""
    for (destination, purpose), times in Counter(
        (e.destination, e.purpose) for e in errands
    ).items():
        again = f", {times:,} times" if times > 1 else ""
        html('<p class="errand">Webst will ask <b>{}</b> {}{}.</p>', destination, purpose, again)
    tokens, cap = sum(each.tokens for each in errands), sum(each.cap for each in errands)
    html("<p>That takes about <b>{} tokens</b>, and stops at {}.</p>", f"{tokens:,}", f"{cap:,}")
    fresh = dict.fromkeys(each.query for each in pieces if each in new)
    known = dict.fromkeys(each.query for each in pieces if each.query not in fresh)
    texts = [*fresh, *known][:_LISTED_TEXTS]
    items = "".join('<li class="new">{}</li>' if each in fresh else "<li>{}</li>" for each in texts)
    about = f"It may be sent these {len(fresh) + len(known):,} texts, classes and words."
    if known:
        about += f" You agreed to {len(known):,} of them earlier, shown in grey."
    if len(texts) < len(fresh) + len(known):
        about += f" The first {len(texts):,} are listed."
    html(
        '<section class="outgoing whole"><p>{}</p>'
        f'<ul class="scrolling" tabindex="0">{items}</ul></section>',
        *(about, *texts),
    )
    for purpose, prompt in {each.purpose: each.prompt for each in errands}.items():
        html(
            '<details class="prompt"><summary>A prompt {}</summary><pre>{}</pre></details>',
            *(purpose.partition(",")[0], prompt),
        )
    small_print([_ABOUT_WHOLE_TEXTS])


def _about_queries(project: Project) -> list[str]:
    lines = ["They are made of words from your texts. Nothing else goes there."]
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
