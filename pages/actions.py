"""Doing what a control asks. A refusal stays beside that control until it is dealt with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import streamlit as st

from pages.widgets import notice
from webst_core.errors import WebstError
from webst_core.sources.gate import ApprovalError

Action = Callable[[], None]


@dataclass
class _Refusal:
    message: str
    of_input: bool  # what was entered was at fault, so no other change settles it
    seen: bool = False
    drawn: bool = False  # in this run of the page


class Question(NamedTuple):
    """Work that waits for the user to approve what it would send."""

    needed: ApprovalError
    proceed: Action


def _refusals() -> dict[str, _Refusal]:
    refusals: dict[str, _Refusal] = st.session_state.setdefault("refusals", {})
    return refusals


def attempt(work: Callable[[], object], place: str, of_input: bool = False) -> bool:
    """Whether the work was done. If not, its refusal waits for `show_refusal(place)`."""
    refusals = _refusals()
    refusals.pop(place, None)
    try:
        work()
    except ApprovalError as needed:
        st.session_state["question"] = Question(needed, action(work, place))
        return False
    except WebstError as error:
        refusals[place] = _Refusal(str(error), of_input)
        return False
    for settled in [key for key, each in refusals.items() if each.seen and not each.of_input]:
        del refusals[settled]
    return True


def action(work: Callable[[], object], place: str, of_input: bool = False) -> Action:
    """`attempt`, as a widget's callback."""

    def callback() -> None:
        attempt(work, place, of_input)

    return callback


def show_refusal(place: str) -> None:
    refusals = _refusals()
    if (refusal := refusals.get(place)) is None:
        return

    def dismiss() -> None:
        refusals.pop(place, None)

    refusal.seen = refusal.drawn = True
    with st.container(horizontal=True, gap=None, wrap=False, key=f"refusal-{place}"):
        notice("bad", refusal.message)
        st.button("Dismiss", key=f"dismiss-{place}", type="tertiary", on_click=dismiss)


def begin_page(arrived: bool) -> None:
    """Leaving a page answers its question with no, and dismisses what was seen there."""
    refusals = _refusals()
    for place, refusal in list(refusals.items()):
        refusal.drawn = False
        if arrived and refusal.seen:
            del refusals[place]
    if arrived:
        st.session_state.pop("question", None)


def show_other_refusals() -> None:
    """Those whose control has gone from the page."""
    for place, refusal in list(_refusals().items()):
        if not refusal.drawn:
            show_refusal(place)
