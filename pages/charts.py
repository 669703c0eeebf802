"""Altair charts. Each takes core results and knows nothing of the page."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from pages.arms import COLOURS, DASHES, SHAPES
from webst_core.evaluation.comparison import Difference
from webst_core.events import IterationFinished
from webst_core.queries.plan import Word
from webst_core.settings import ARM_NAMES, ARMS, Arm

NEUTRAL = "#2A9D8F"  # for whatever belongs to no arm
_ROW = 24
_LABEL_WIDTH = 170


def draw(chart: Any) -> None:
    st.altair_chart(chart, width="stretch")


def _by_arm(values: Mapping[Arm, Any]) -> alt.Scale:
    return alt.Scale(domain=[ARM_NAMES[arm] for arm in ARMS], range=[values[arm] for arm in ARMS])


def _arm_colour() -> alt.Color:
    return alt.Color("Arm:N", scale=_by_arm(COLOURS), legend=None)


def _rows(field: str) -> alt.Y:
    axis = alt.Axis(labelLimit=_LABEL_WIDTH, labelOverlap=False)
    return alt.Y(f"{field}:N", sort=None, title=None, axis=axis)


def bars(values: Mapping[str, float], title: str, form: str, top: float | None = None) -> Any:
    frame = pd.DataFrame({"Name": list(values), "Value": list(values.values())})
    scale = alt.Scale(domain=[0, (top or max(values.values(), default=0) or 1) * 1.15], nice=False)
    base = alt.Chart(frame).encode(
        _rows("Name"),
        alt.X("Value:Q", scale=scale, axis=None),
        tooltip=["Name", alt.Tooltip("Value", title=title, format=form)],
    )
    labels = base.mark_text(align="left", dx=4, color="#7D8796").encode(
        text=alt.Text("Value:Q", format=form)
    )
    marks = base.mark_bar(color=NEUTRAL, cornerRadiusEnd=3) + labels
    return marks.properties(title=title, height=alt.Step(_ROW))


def word_bars(words: Sequence[Word]) -> tuple[Any, Any]:
    marks = {"relevant": "", "top-up": " *", "name": " °", "user": " +"}
    named = {word.word + marks[word.origin]: word for word in words}
    return (
        bars({name: word.frequency for name, word in named.items()}, "Frequency", "d"),
        bars({name: word.gain for name, word in named.items()}, "Gain, in bits", ".2f"),
    )


def by_iteration(events: Sequence[IterationFinished], field: str, title: str, form: str) -> Any:
    """A line for each arm. The baseline never changes, so it is drawn level."""
    last = _last_iteration(events)
    frame = pd.DataFrame(
        {"Arm": ARM_NAMES[event.arm], "Iteration": iteration, "Value": getattr(event, field)}
        for event in events
        for iteration in (range(last + 1) if event.arm == "baseline" else [event.iteration])
    )
    base = alt.Chart(frame).encode(
        alt.X("Iteration:Q", scale=alt.Scale(domain=[0, last], nice=False), axis=_whole(last)),
        alt.Y(
            "Value:Q",
            title=None,
            scale=alt.Scale(zero=False, padding=12),
            axis=alt.Axis(format=form, tickCount=5),
        ),
        _arm_colour(),
        tooltip=["Arm", "Iteration", alt.Tooltip("Value", title=title, format=form)],
    )
    lines = base.mark_line().encode(alt.StrokeDash("Arm:N", scale=_by_arm(DASHES), legend=None))
    points = base.mark_point(filled=True, size=70, opacity=1).encode(
        alt.Shape("Arm:N", scale=_by_arm(SHAPES), legend=None)
    )
    return (lines + points).properties(title=title, height=250)


def _last_iteration(events: Sequence[IterationFinished]) -> int:
    return max(1, *(event.iteration for event in events))


def _whole(top: int) -> alt.Axis:
    return alt.Axis(values=list(range(0, top + 1, top // 10 + 1)), format="d")


def refusals(events: Sequence[IterationFinished]) -> Any:
    frame = pd.DataFrame(
        [(e.iteration, e.refused) for e in events if e.arm == "filter" and e.iteration],
        columns=["Iteration", "Refused"],
    )
    every = list(range(1, _last_iteration(events) + 1))
    return (
        alt.Chart(frame, title="Snippets refused by the filter", height=250)
        .mark_bar(color=COLOURS["filter"], cornerRadiusEnd=3, size=min(48, 300 / len(every)))
        .encode(
            alt.X("Iteration:O", scale=alt.Scale(domain=every), axis=alt.Axis(labelAngle=0)),
            alt.Y("Refused:Q", title=None, axis=alt.Axis(format=",d", tickCount=5, tickMinStep=1)),
            tooltip=["Iteration:O", "Refused:Q"],
        )
    )


def differences(pairs: Mapping[tuple[Arm, Arm], Difference]) -> Any:
    frame = pd.DataFrame(
        {
            "Pair": f"{ARM_NAMES[arm]} vs {ARM_NAMES[against]}",
            "Arm": ARM_NAMES[arm],
            **{name: 100 * getattr(difference, name) for name in ("change", "low", "high")},
        }
        for (arm, against), difference in pairs.items()
    )
    base = alt.Chart(frame).encode(
        alt.Y("Pair:N", sort=None, title=None, axis=alt.Axis(labelLimit=220)),
        _arm_colour(),
        tooltip=[alt.Tooltip(name, format="+.1f") for name in ("change", "low", "high")],
    )
    span = base.mark_rule(size=3, strokeCap="round").encode(
        alt.X("low:Q", title="Difference in accuracy, in points", scale=alt.Scale(padding=10)),
        x2="high:Q",
    )
    point = base.mark_point(filled=True, size=130, opacity=1).encode(x="change:Q")
    zero = alt.Chart(pd.DataFrame({"zero": [0]})).mark_rule(color="#7D8796").encode(x="zero:Q")
    return (span + point + zero).properties(height=alt.Step(40))


def class_dots(figures: pd.DataFrame, field: str) -> Any:
    frame = figures.assign(Arm=figures["arm"].map(ARM_NAMES))
    return (
        alt.Chart(frame, height=alt.Step(11))
        .mark_point(filled=True, size=100, opacity=0.95)
        .encode(
            alt.Y(
                "label:N", sort=None, title=None, axis=alt.Axis(labelLimit=_LABEL_WIDTH, grid=True)
            ),
            alt.X(
                f"{field}:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%")
            ),
            alt.YOffset("Arm:N", sort=list(ARM_NAMES.values())),
            _arm_colour(),
            alt.Shape("Arm:N", scale=_by_arm(SHAPES), legend=None),
            tooltip=["label", "Arm", alt.Tooltip(field, format=".1%"), "documents"],
        )
    )


def confusion_matrix(cells: pd.DataFrame, arm: Arm) -> Any:
    classes = list(dict.fromkeys(cells["label"]))
    scale = alt.Scale(domain=classes)
    axis = alt.Axis(labelLimit=110, labelOverlap=False, labelFontSize=11)
    base = alt.Chart(cells[cells["documents"] > 0]).encode(
        alt.X("predicted:N", title="Predicted", scale=scale, axis=axis),
        alt.Y("label:N", title="True class", scale=scale, axis=axis),
        tooltip=["label", "predicted", "documents", alt.Tooltip("share", format=".0%")],
    )
    shade = alt.Opacity("share:Q", scale=alt.Scale(domain=[0, 1], range=[0.1, 0.9]), legend=None)
    chart: Any = base.mark_rect(color=COLOURS[arm]).encode(shade)
    if len(classes) <= 20:
        ink = "#E6EAF0" if st.context.theme.type == "dark" else "#1B2330"
        chart += base.mark_text(fontSize=11, color=ink).encode(text="documents:Q")
    step = min(44, max(14, 260 // len(classes)))
    return chart.properties(title=ARM_NAMES[arm], height=alt.Step(step))
