"""Small pieces that every page uses.

Streamlit reads most labels as Markdown, in which an image makes the browser call out. Users' text
therefore goes only through this module, data frames and select boxes.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from webst_core.errors import WebstError
from webst_core.events import Event, Working

Tone = Literal["info", "good", "warning", "bad"]
_LISTED_ROWS, _LISTED_CHARACTERS = 500, 450


def html(template: str, *values: object) -> None:
    st.html(template.format(*(escape(str(value)) for value in values)))


def notice(tone: Tone, title: str, body: str = "", large: bool = False) -> None:
    html(
        '<div class="notice {} {}" role="{}"><strong>{}</strong> <span>{}</span></div>',
        *(tone, "large" if large else "", "alert" if tone == "bad" else "status", title, body),
    )


def small_print(lines: Iterable[str]) -> None:
    if lines := list(lines):
        html('<p class="small-print">' + "<br>".join(["{}"] * len(lines)) + "</p>", *lines)


def text_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """A scrolling table whose rows grow with their text, as a data frame's cannot."""
    shown = rows[:_LISTED_ROWS]
    head, body = "<th>{}</th>" * len(header), f"<tr>{'<td>{}</td>' * len(header)}</tr>" * len(shown)
    cells = [str(cell) for row in shown for cell in row]
    html(
        '<div class="scrolling" tabindex="0">'
        f'<table class="listing"><tr>{head}</tr>{body}</table></div>',
        *header,
        *(cell[:_LISTED_CHARACTERS] + "…" * (len(cell) > _LISTED_CHARACTERS) for cell in cells),
    )
    if len(rows) > len(shown):
        small_print([f"Showing the first {len(shown)} of {len(rows):,}."])


def heading(title: str, purpose: str) -> None:
    st.title(title, anchor=False)
    html('<p class="purpose">{}</p>', purpose)


def section(title: str, hint: str | None = None) -> None:
    st.subheader(title, anchor=False, help=hint)


@contextmanager
def showing_problems() -> Iterator[None]:
    try:
        yield
    except WebstError as error:
        notice("bad", str(error))


def action(work: Callable[[], object], place: str = "page") -> Callable[[], None]:
    """A widget callback whose error waits for `show_problem(place)`."""

    def callback() -> None:
        try:
            work()
        except WebstError as error:
            st.session_state[f"problem-{place}"] = str(error)

    return callback


def show_problem(place: str) -> None:
    with st.container():  # always there, so that what follows keeps its place
        if message := st.session_state.pop(f"problem-{place}", None):
            notice("bad", message)


def stored(key: str, value: object, save: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that shows a stored value and saves each change at once."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": action(lambda: save(st.session_state[key]))}


def consumed(name: str, use: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that hands over its value and empties. Show problems at `name`."""
    key = f"{name}-{st.session_state.setdefault(f'uses-{name}', 0)}"

    def hand_over() -> None:
        st.session_state[f"uses-{name}"] += 1
        if st.session_state[key]:
            use(st.session_state[key])

    return {"key": key, "on_change": action(hand_over, name)}


def show_working(place: DeltaGenerator, event: Event | None) -> None:
    if isinstance(event, Working) and event.total:
        place.progress(event.done / event.total, f"{event.message}…")
    else:
        place.progress(0, "Starting…")


def download(label: str, make: Callable[[], bytes], name: str, primary: bool = False) -> None:
    """The file is made only when it is asked for."""
    st.download_button(
        label,
        make,
        name,
        on_click="ignore",
        icon=":material/download:",
        type="primary" if primary else "secondary",
        key=f"download-{label}-{name}",
    )
