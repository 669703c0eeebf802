"""Small pieces that every page uses.

Streamlit reads most labels as Markdown, in which an image makes the browser call out. Users' text
therefore goes only through this module, data frames and select boxes.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any, Literal, cast

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.session import current_project, read_only, tab_id
from webst_core.errors import WebstError
from webst_core.events import Event, Working
from webst_core.hosting.downloads import offer
from webst_core.records import fingerprint

Tone = Literal["info", "good", "warning", "bad"]
Row = dict[str, Any]
_LISTED_ROWS, _LISTED_CHARACTERS = 200, 450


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
    cells = [[_shortened(str(cell)) for cell in row] for row in shown]
    longest = max(range(len(header)), key=lambda at: sum(len(row[at]) for row in cells))
    row = "".join(f'<td class="{"long" * (at == longest)}">{{}}</td>' for at in range(len(header)))
    html(
        '<div class="scrolling" tabindex="0"><table class="listing">'
        f"<tr>{'<th>{}</th>' * len(header)}</tr>{f'<tr>{row}</tr>' * len(shown)}</table></div>",
        *header,
        *(cell for each in cells for cell in each),
    )
    if len(rows) > len(shown):
        small_print([f"Showing the first {len(shown)} of {len(rows):,}."])


def _shortened(text: str) -> str:
    return text[:_LISTED_CHARACTERS] + "…" * (len(text) > _LISTED_CHARACTERS)


def bar_list(title: str, bars: Sequence[tuple[str, float, str]]) -> None:
    """Each bar is a name, a length from 0 to 1, and a figure. Far quicker to draw than a chart."""
    row = '<span title="{}">{}</span><div class="bar" style="--full: {}%"></div><i>{}</i>'
    cells = (
        cell for name, share, figure in bars for cell in (name, name, round(100 * share), figure)
    )
    html(f'<b>{{}}</b><div class="bars">{row * len(bars)}</div>', title, *cells)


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


def stored(
    key: str, value: object, save: Callable[[Any], object], viewing: bool = False
) -> dict[str, Any]:
    """Arguments for a widget that shows a stored value and saves each change at once.

    With `viewing`, it chooses only what is shown, so a viewer may use it.
    """
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {
        "key": key,
        "on_change": action(lambda: save(st.session_state[key])),
        "disabled": read_only() and not viewing,
    }


def consumed(name: str, use: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that hands over its value and empties. Show problems at `name`."""
    key = f"{name}-{st.session_state.setdefault(f'uses-{name}', 0)}"

    def hand_over() -> None:
        st.session_state[f"uses-{name}"] += 1
        if st.session_state[key]:
            use(st.session_state[key])

    return {"key": key, "on_change": action(hand_over, name), "disabled": read_only()}


def editing(name: str, frame: pd.DataFrame, save: Callable[[list[Row]], object]) -> dict[str, Any]:
    """Arguments for a data editor that saves each change to `frame`, as the user saw it."""
    seen = cast(list[Row], frame.to_dict("records"))
    key = f"{name}-{fingerprint(seen)}"

    def apply() -> None:
        changes = st.session_state[key]
        rows = [
            row | changes["edited_rows"].get(at, {})
            for at, row in enumerate(seen)
            if at not in changes["deleted_rows"]
        ]
        save(rows + changes["added_rows"])

    return {"data": frame, "key": key, "on_change": action(apply), "hide_index": True}


def change_button(
    label: str, work: Callable[[], object], disabled: bool = False, **looks: Any
) -> None:
    """A button that changes the project."""
    st.button(label, on_click=action(work), disabled=disabled or read_only(), **looks)


def show_working(place: DeltaGenerator, event: Event | None) -> None:
    if isinstance(event, Working) and event.total:
        place.progress(event.done / event.total, f"{event.message}…")
    else:
        place.progress(0, "Starting…")


def download(label: str, make: Callable[[], bytes], name: str, primary: bool = False) -> None:
    """The file is made only when it is asked for."""
    project = current_project()
    assert project is not None
    address = offer(project.access, f"{tab_id()} {label}", name, make)
    st.link_button(
        label, address, icon=":material/download:", type="primary" if primary else "secondary"
    )
