"""Small pieces that every page uses.

Streamlit reads most labels as Markdown, in which an image makes the browser call out. Users' text
therefore goes only through this module, data frames and select boxes.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.session import current_project, tab_id
from webst_core.errors import WebstError
from webst_core.events import Event, Working
from webst_core.hosting.downloads import offer
from webst_core.wording import shortened

Tone = Literal["info", "good", "warning", "bad"]
_LISTED_ROWS, _LISTED_CHARACTERS, _WRAPPED_FROM, _STACKED_FROM = 200, 450, 70, 25
_LISTED_ON_PHONES = 50  # every page pays for these, whatever its width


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


def text_table(
    header: Sequence[str], rows: Sequence[Sequence[object]], most: int = _LISTED_ROWS
) -> None:
    """A scrolling table whose rows grow with their text, as a data frame's cannot."""
    shown = rows[:most]
    cells = [[shortened(str(cell), _LISTED_CHARACTERS) for cell in row] for row in shown]
    longest = [max((len(row[at]) for row in cells), default=0) for at in range(len(header))]
    wraps = [length >= min(_WRAPPED_FROM, max(longest)) for length in longest]
    row = "".join(
        '<td class="long" data-name="{}">{}</td>' if wrap else '<td data-name="{}">{}</td>'
        for wrap in wraps
    )
    stacks = "stacks" if max(longest) >= _STACKED_FROM else ""  # on a phone
    html(
        f'<div class="scrolling" tabindex="0"><table class="listing {stacks}">'
        f"<tr>{'<th>{}</th>' * len(header)}</tr>{f'<tr>{row}</tr>' * len(shown)}</table></div>",
        *header,
        *(value for each in cells for pair in zip(header, each, strict=True) for value in pair),
    )
    if len(rows) > len(shown):
        small_print([f"Showing the first {len(shown)} of {len(rows):,}."])


def off_phones(key: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> DeltaGenerator:
    """A place for a data frame. A phone would cut its every line, and shows these rows instead."""
    with st.container(key=f"phone-{key}"):
        text_table(header, rows, _LISTED_ON_PHONES)
    return st.container(key=f"desk-{key}")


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
