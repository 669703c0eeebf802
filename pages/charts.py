"""Altair charts of one run. Those that a report also holds are in the core."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from webst_core.advice.coverage import Coverage
from webst_core.events import IterationFinished
from webst_core.reporting.looks import (
    COLOURS,
    LABEL_WIDTH,
    NEUTRAL,
    arm_colour,
    arm_lines,
    arm_shape,
    iteration_axis,
)
from webst_core.settings import ARM_NAMES, Arm


def draw(chart: Any) -> None:
    st.altair_chart(chart, width="stretch")


def by_iteration(events: Sequence[IterationFinished], field: str, title: str, form: str) -> Any:
    """A line for each arm. The baseline never changes, so it is drawn level."""
    last = _last_iteration(events)
    frame = pd.DataFrame(
        {"Arm": ARM_NAMES[event.arm], "Iteration": iteration, "Value": getattr(event, field)}
        for event in events
        for iteration in (range(last + 1) if event.arm == "baseline" else [event.iteration])
    )
    base = alt.Chart(frame).encode(
        iteration_axis("Iteration", last),
        alt.Y(
            "Value:Q",
            title=None,
            scale=alt.Scale(zero=False, padding=12),
            axis=alt.Axis(format=form, tickCount=5),
        ),
        tooltip=["Arm", "Iteration", alt.Tooltip("Value", title=title, format=form)],
    )
    return arm_lines(base).properties(title=title, height=250)


def _last_iteration(events: Sequence[IterationFinished]) -> int:
    return max(1, *(event.iteration for event in events))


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


def class_dots(figures: pd.DataFrame, field: str) -> Any:
    frame = figures.assign(Arm=figures["arm"].map(ARM_NAMES))
    return (
        alt.Chart(frame, height=alt.Step(11))
        .mark_point(filled=True, size=100, opacity=0.95)
        .encode(
            alt.Y(
                "label:N", sort=None, title=None, axis=alt.Axis(labelLimit=LABEL_WIDTH, grid=True)
            ),
            alt.X(
                f"{field}:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%")
            ),
            alt.YOffset("Arm:N", sort=list(ARM_NAMES.values())),
            arm_colour(),
            arm_shape(),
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


def coverage(curve: Sequence[Coverage], chosen: float) -> Any:
    frame = pd.DataFrame(curve, columns=Coverage._fields).dropna()
    base = alt.Chart(frame, height=260).encode(
        alt.X("answered:Q", title="Texts answered", scale=alt.Scale(zero=False, padding=12)).axis(
            format="%"
        ),
        alt.Y("accuracy:Q", title="Accuracy", scale=alt.Scale(zero=False, padding=12)).axis(
            format="%", tickCount=5
        ),
        tooltip=[alt.Tooltip(name, format=".0%") for name in Coverage._fields],
    )
    here = base.transform_filter(alt.datum.threshold == chosen)
    line = base.mark_line(color=NEUTRAL, point=alt.OverlayMarkDef(color=NEUTRAL)).encode(
        order="threshold:Q"
    )
    return line + here.mark_point(size=260, color=COLOURS["filter"], strokeWidth=3)
