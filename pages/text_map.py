"""The map of examples and snippets, one iteration at a time."""

from functools import cache
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from pages import charts
from pages.arms import choose_arm
from pages.widgets import section, small_print
from webst_core.advice.text_map import Point, State, TextMap
from webst_core.reporting.looks import GREY, tips

_CROSS = "M-1,-1L1,1M-1,1L1,-1"
_LOOKS: dict[State, tuple[str, str, int, float]] = {  # title, shape, size and opacity
    "example": ("Your example", "diamond", 150, 1),
    "new": ("Taken now", "circle", 80, 0.95),
    "taken": ("Taken earlier", "circle", 28, 0.6),
    "refused": ("Refused by the filter", _CROSS, 70, 1),
    "waiting": ("Not taken", "circle", 10, 0.25),
}
_NAMED_CLASSES = 20


def map_section(text_map: TextMap) -> None:
    section(
        "Watch the snippets being chosen",
        "Each text lies near the classes that your examples alone suggest for it. Its colour is "
        "the class that it was searched for, so a stray colour is what the filter refuses.",
    )
    with st.container(horizontal=True):
        arm = choose_arm("Map of", list(text_map.selections), "map-arm")
        last = len(text_map.selections[arm])
        iteration = st.slider("After iteration", 0, last, last, key=f"map-{arm}-{last}", width=360)
    points = text_map.after(arm, iteration)
    rows = [(*point, _LOOKS[state][0]) for point, state in points]
    named = text_map.classes if len(text_map.classes) <= _NAMED_CLASSES else ()
    rows += [(1.3 * each.x, 1.3 * each.y, each.label, "", "") for each in named]
    frame = pd.DataFrame(rows, columns=[*Point._fields, "state"])
    charts.draw(_chart(len(text_map.classes)), frame)
    states = [state for _, state in points]
    taken, refused = states.count("new") + states.count("taken"), states.count("refused")
    among = "In this sample of" if text_map.is_sample else "Of"
    counts = (
        f"{among} {len(text_map.snippets):,} snippets, {taken:,} are taken and {refused:,} refused."
    )
    small_print([f"{counts} Point at a mark to read its text."])


@cache
def _chart(classes: int) -> charts.Specification:
    titles, shapes, sizes, opacities = map(list, zip(*_LOOKS.values(), strict=True))

    def by_state(values: list[Any]) -> alt.Scale:
        return alt.Scale(type="ordinal", domain=titles, range=values)

    legend = alt.Legend(title=None, orient="top", symbolFillColor=GREY, symbolStrokeColor=GREY)
    colours = alt.Scale(scheme="tableau10" if classes <= 10 else "tableau20")
    base = alt.Chart(pd.DataFrame()).encode(
        alt.X("x:Q", axis=None, scale=alt.Scale(zero=False, nice=False, padding=70)),
        alt.Y("y:Q", axis=None, scale=alt.Scale(zero=False, nice=False, padding=16)),
        alt.Color("label:N", scale=colours, legend=None),
    )
    marks = (
        base.transform_filter(alt.datum.state != "")
        .mark_point(filled=True, strokeWidth=1.6)
        .encode(
            alt.Stroke("label:N", scale=colours, legend=None),
            alt.Shape("state:N", scale=by_state(shapes), legend=legend),
            alt.Size("state:N", scale=by_state(sizes), legend=legend),
            alt.Opacity("state:N", scale=by_state(opacities), legend=legend),
            tooltip=tips(
                alt.Tooltip("text:N", title="Text"),
                alt.Tooltip("label:N", title="Class"),
                alt.Tooltip("state:N", title="State"),
            ),
        )
    )
    names = (
        base.transform_filter(alt.datum.state == "")
        .mark_text(fontSize=14, fontWeight="bold", limit=140)
        .encode(alt.Text("label:N"))
    )
    return charts.template((marks + names).properties(height=480))
