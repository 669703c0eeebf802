"""Doing what a control asks. The reply stays beside that control until it is dealt with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import streamlit as st

from pages.widgets import Tone, notice, text_table
from webst_core.errors import BusyError, ConflictError, Versions, WebstError
from webst_core.sources.gate import ApprovalError

Action = Callable[[], None]


class Choice(NamedTuple):
    label: str
    work: Callable[[], object]


@dataclass
class _Reply:
    message: str
    lasting: bool  # what was entered was at fault, or waits, so no other change settles it
    tone: Tone = "bad"
    choice: Choice | None = None
    dismissal: str = "Dismiss"
    versions: Sequence[Versions] = ()
    seen: bool = False
    drawn: bool = False  # in this run of the page


class Question(NamedTuple):
    """Work that waits for the user to approve what it would send."""

    needed: ApprovalError
    proceed: Action


def _replies() -> dict[str, _Reply]:
    replies: dict[str, _Reply] = st.session_state.setdefault("replies", {})
    return replies


def attempt(work: Callable[[], object], place: str, of_input: bool = False) -> bool:
    """Whether the work was done. If not, its refusal waits for `show_reply(place)`."""
    replies = _replies()
    replies.pop(place, None)
    try:
        work()
    except ApprovalError as needed:
        st.session_state["question"] = Question(needed, action(work, place))
        return False
    except WebstError as error:
        replies[place] = _refusal(error, work, of_input)
        return False
    for settled in [key for key, each in replies.items() if each.seen and not each.lasting]:
        del replies[settled]
    return True


def _refusal(error: WebstError, work: Callable[[], object], of_input: bool) -> _Reply:
    if isinstance(error, ConflictError) and error.insist:
        mine = Choice("Use mine", error.insist)
        return _Reply(str(error), True, "warning", mine, "Keep theirs", error.versions)
    if isinstance(error, BusyError) and of_input:
        return _Reply(str(error), True, "warning", Choice("Try again", work))
    return _Reply(str(error), of_input)


def report(place: str, message: str) -> None:
    _replies()[place] = _Reply(message, False, "good")


def confirm(place: str, question: str, choice: Choice) -> None:
    _replies()[place] = _Reply(question, True, "warning", choice, "Cancel")


def action(work: Callable[[], object], place: str, of_input: bool = False) -> Action:
    """`attempt`, as a widget's callback."""

    def callback() -> None:
        attempt(work, place, of_input)

    return callback


def show_reply(place: str) -> None:
    replies = _replies()
    if (reply := replies.get(place)) is None:
        return

    def settle(choice: Choice | None) -> None:
        if replies.get(place) is reply:  # and not for the second half of a double click
            del replies[place]
            if choice:
                attempt(choice.work, place, of_input=True)

    reply.seen = reply.drawn = True
    key = f"{place}-{id(reply)}"
    if reply.choice is None:
        with st.container(horizontal=True, gap=None, wrap=False, key=f"reply-{reply.tone}-{place}"):
            notice(reply.tone, reply.message)
            st.button(
                reply.dismissal, f"dismiss-{key}", on_click=settle, args=[None], type="tertiary"
            )
        return
    with st.container(gap="xsmall", key=f"choice-{place}"):
        notice(reply.tone, reply.message)
        if reply.versions:
            text_table(["", "Yours", "Theirs"], reply.versions)
        with st.container(horizontal=True):
            st.button(reply.choice.label, f"do-{key}", on_click=settle, args=[reply.choice])
            st.button(reply.dismissal, f"dismiss-{key}", on_click=settle, args=[None])


def begin_page(arrived: bool) -> None:
    """Leaving a page answers its question with no, and dismisses what was seen there.

    An edit that clashed with another's stays on every page, until one of the two is chosen.
    """
    replies = _replies()
    for place, reply in list(replies.items()):
        reply.drawn = False
        if arrived and reply.seen and not reply.versions:
            del replies[place]
    if arrived:
        st.session_state.pop("question", None)


def show_other_replies() -> None:
    """Those whose control has gone from the page."""
    for place, reply in list(_replies().items()):
        if not reply.drawn:
            show_reply(place)
