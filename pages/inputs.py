"""Inputs that save at once, and save nothing but a person's own edit.

Streamlit can put a widget back to its default and report that as a change. So each widget's
default is the stored value, and it becomes a new widget when anything else changes that value.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, Literal, cast

import pandas as pd
import streamlit as st

from pages.actions import attempt, show_reply
from pages.buttons import READ_ONLY
from pages.session import page_memory, read_only
from webst_core.errors import InputError

Save = Callable[[Any], object]
Row = dict[str, Any]
Width = int | Literal["stretch", "content"]

_serials = count()


@dataclass
class _Widget:
    key: str
    value: object = None
    title: object = None  # the browser knows an option only by its title


def _widgets() -> dict[str, _Widget]:
    """Forgotten with the page, so that no widget carries a value over from an earlier visit."""
    widgets: dict[str, _Widget] = page_memory().setdefault("widgets", {})
    return widgets


def _renew(name: str, value: object = None, title: object = None) -> _Widget:
    widget = _widgets()[name] = _Widget(f"{name}-{next(_serials)}", value, title)
    return widget


def reset(name: str) -> None:
    """The widget goes back to the stored value."""
    _renew(name)


def _stored(
    draw: Callable[..., object],
    name: str,
    value: Any,
    save: Save,
    title_of: Callable[[Any], object] = str,
    viewing: bool = False,
    width: Width = "stretch",
    **looks: Any,
) -> None:
    """With `viewing`, it chooses only what is shown, so a viewer may use it."""
    widget = _widgets().get(name)
    if widget is None or (widget.value, widget.title) != (value, title_of(value)):
        widget = _renew(name, value, title_of(value))

    def on_change() -> None:
        edited = st.session_state[widget.key]
        if edited != widget.value:
            widget.value, widget.title = edited, title_of(edited)
            attempt(partial(save, edited), name, of_input=True)

    with st.container(width=width, gap="xsmall"):
        draw(key=widget.key, on_change=on_change, disabled=read_only() and not viewing, **looks)
        show_reply(name)


def select[Value](
    label: str,
    options: Iterable[Value],
    name: str,
    value: Value | None,
    save: Save,
    title_of: Callable[[Value], str] = str,
    **looks: Any,
) -> None:
    listed = list(options)
    index = None if value is None else listed.index(value)
    draw = partial(st.selectbox, label, listed, index, title_of)
    _stored(draw, name, value, save, lambda chosen: chosen and title_of(chosen), **looks)


def multiselect[Value](
    label: str,
    options: Iterable[Value],
    name: str,
    values: Iterable[Value],
    save: Save,
    title_of: Callable[[Value], str] = str,
    **looks: Any,
) -> None:
    chosen = list(values)
    listed = list(dict.fromkeys([*options, *chosen]))
    draw = partial(st.multiselect, label, listed, chosen, title_of, select_all=False)
    _stored(draw, name, chosen, save, lambda each: list(map(title_of, each)), **looks)


def segments(
    label: str, titles: dict[Any, str], name: str, value: object, save: Save, **looks: Any
) -> None:
    draw = partial(st.segmented_control, label, list(titles), default=value, required=True)
    _stored(draw, name, value, save, width="content", format_func=titles.__getitem__, **looks)


def toggle(label: str, name: str, value: bool, save: Save, **looks: Any) -> None:
    _stored(partial(st.toggle, label, value), name, value, save, width="content", **looks)


def text(label: str, name: str, value: str, save: Save, **looks: Any) -> None:
    _stored(partial(st.text_input, label, value), name, value, save, **looks)


def number(
    label: str, limits: tuple[int, int], name: str, value: int, save: Save, **looks: Any
) -> None:
    _stored(partial(st.number_input, label, *limits, value), name, value, save, **looks)


def optional_number(
    label: str, most: int, name: str, value: int | None, save: Save, **looks: Any
) -> None:
    """A text box, because a number box that has a default cannot be emptied."""

    def save_typed(typed: str) -> None:
        digits = typed.strip().replace(",", "")
        if digits and not (digits.isdecimal() and 1 <= int(digits) <= most):
            raise InputError(f"“{typed}” is not a whole number from 1 to {most:,}.")
        save(int(digits) if digits else None)

    text(label, name, "" if value is None else str(value), save_typed, max_chars=12, **looks)


def slider(
    label: str, steps: Sequence[float], name: str, value: float, save: Save, **looks: Any
) -> None:
    draw = partial(st.slider, label, steps[0], steps[-1], float(value), steps[1] - steps[0])
    _stored(draw, name, value, save, **looks)


def hand_over(
    draw: Callable[..., object],
    label: str,
    name: str,
    use: Save,
    width: Width = "stretch",
    in_project: bool = True,
    **looks: Any,
) -> None:
    """A widget that gives its value away, once, and empties."""
    widget = _widgets().get(name) or _renew(name)

    def on_change() -> None:
        given = st.session_state[widget.key]
        if given and _widgets().get(name) is widget:
            _renew(name)
            attempt(partial(use, given), name, of_input=True)

    with st.container(width=width, gap="xsmall"):
        draw(
            label, key=widget.key, on_change=on_change, disabled=in_project and read_only(), **looks
        )
        show_reply(name)


class Form:
    """Its fields empty once it is accepted, and a second click does not submit them again."""

    def __init__(self, name: str, in_project: bool = True, enter_submits: bool = True) -> None:
        self._enter_submits = enter_submits
        self._name, self._widget = name, _widgets().get(name) or _renew(name)
        self._blocked = READ_ONLY if in_project and read_only() else None

    @contextmanager
    def drawn(self) -> Iterator[None]:
        with st.form(self._widget.key, border=False, enter_to_submit=self._enter_submits):
            yield
        show_reply(self._name)

    def key(self, field: str) -> str:
        return f"{self._widget.key}-{field}"

    def __getitem__(self, field: str) -> Any:
        return st.session_state[self.key(field)]

    def submit(self, label: str, work: Callable[[], object], **looks: Any) -> None:
        def on_click() -> None:
            is_current = _widgets().get(self._name) is self._widget
            if is_current and attempt(work, self._name, of_input=True):
                _renew(self._name)

        reason = self._blocked
        st.form_submit_button(label, help=reason, on_click=on_click, disabled=bool(reason), **looks)


def table(
    name: str, frame: pd.DataFrame, save: Callable[[list[Row]], object], **looks: Any
) -> None:
    """A data editor that saves each change to `frame`, as the user saw it."""
    seen = cast(list[Row], frame.to_dict("records"))
    widget = _widgets().get(name)
    if widget is None or widget.value != seen:
        widget = _renew(name, seen)

    def on_change() -> None:
        changes = st.session_state[widget.key]
        rows = [
            row | changes["edited_rows"].get(at, {})
            for at, row in enumerate(seen)
            if at not in changes["deleted_rows"]
        ]
        if (rows := rows + changes["added_rows"]) != seen:
            attempt(partial(save, rows), name, of_input=True)
            reset(name)  # so that it shows what is stored, whether or not that was refused

    st.data_editor(frame, key=widget.key, on_change=on_change, hide_index=True, **looks)
    show_reply(name)
