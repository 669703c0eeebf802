"""Buttons that change something. One that acts on a thing has that thing's id in its key."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.actions import action, show_reply
from pages.session import read_only
from pages.widgets import html, small_print

READ_ONLY = "You can view this project, but not change it."


def button(
    label: str,
    work: Callable[[], object],
    key: str | None = None,
    blocked: str | None = None,
    in_project: bool = True,
    **looks: Any,
) -> None:
    """`blocked` disables it, and says why. Like the label, it must hold no user's text."""
    key, viewing = key or label, in_project and read_only()
    reason = READ_ONLY if viewing else blocked
    if reason:
        looks["help"] = reason
    with st.container(width="content", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            st.button(label, key=key, on_click=action(work, key), disabled=bool(reason), **looks)
            if blocked and not viewing:  # the header tells a viewer once
                small_print([blocked])
        show_reply(key)


def removal(
    label: str,
    question: str,
    work: Callable[[], object],
    key: str,
    blocked: str | None = None,
    in_project: bool = True,
) -> None:
    """It first asks `question`, which names what will go."""
    if blocked or (in_project and read_only()):
        button(label, work, key, blocked, in_project)
        return
    with st.container(width="content", gap="xsmall"):
        with st.popover(label, key=f"ask-{key}"):
            html('<p class="passage question">{}</p>', question)
            verb = label.split()[0].lower()
            st.button(f"Yes, {verb}", key=key, type="primary", on_click=action(work, key))
        show_reply(key)
