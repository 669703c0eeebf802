"""Choosing a text's class with one click, or one key."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

import streamlit as st

from pages import inputs
from pages.actions import action, show_reply
from pages.session import read_only
from pages.widgets import plain_label

_MOST_BUTTONS, _NUMBER_KEYS = 15, 9


def class_buttons(
    classes: Sequence[str],
    chosen: Collection[str],
    pick: Callable[[str], object],
    name: str,
    about: object,
) -> None:
    """`about` tells what is being labelled, so that a late second click labels nothing else."""
    with_buttons = classes if len(classes) <= _MOST_BUTTONS else sorted({*chosen} & {*classes})
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        if len(classes) > _MOST_BUTTONS:
            draw = partial(st.selectbox, options=classes, index=None, placeholder="Type a class")
            inputs.hand_over(draw, "Class", name, pick, 300, label_visibility="collapsed")
        for number, label in enumerate(with_buttons, start=1):
            st.button(
                plain_label(label),
                key=f"{name}-{about}-{classes.index(label)}",
                on_click=action(partial(pick, label), f"{name}-buttons"),
                type="primary" if label in chosen else "secondary",
                shortcut=str(number)
                if number <= _NUMBER_KEYS and with_buttons is classes
                else None,
                disabled=read_only(),
            )
    show_reply(f"{name}-buttons")
