"""Altair charts of one run. Those that a report also holds are in the core."""

from collections.abc import Sequence
from copy import deepcopy
from functools import cache, lru_cache
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st
from altair.utils.schemapi import disable_debug_mode

from webst_core.advice.coverage import Coverage
from webst_core.arms import ARM_NAMES, Arm
from webst_core.events import IterationFinished
from webst_core.reporting.looks import (
    COLOURS,
    GREY,
    LABEL_WIDTH,
    NEUTRAL,
    arm_colour,
    arm_lines,
    arm_shape,
    iteration_axis,
    tips,
)

Specification = dict[str, Any]
_NUMBERED_BARS = 12

# Checking a chart against the schema takes longer than making it. The tests draw every one.
disable_debug_mode()
alt.data_transformers.disable_max_rows()


def specification(chart: Any) -> Specification:
    made: Specification = chart.to_dict(validate=False)
    del made["config"]  # Altair's own sizes
    return made


def draw(made: Specification, data: pd.DataFrame | None = None) -> None:
    """Making a chart is slow, so the common ones are made once and given their data here."""
    st.vega_lite_chart(data, deepcopy(made), width="stretch")


def template(chart: Any) -> Specification:
    return {
        key: part for key, part in specification(chart).items() if key not in ("data", "datasets")
    }


def prepare() -> None:
    """Altair loads much of itself for its first chart."""
    _by_iteration(1, "", "")


def draw_by_iteration(
    events: Sequence[IterationFinished], field: str, title: str, form: str
) -> None:
    """A line for each arm. The baseline never changes, so it is drawn level."""
    last = _last_iteration(events)
    rows = []
    for event in events:
        iterations = range(last + 1) if event.arm == "baseline" else [event.iteration]
        rows += [(ARM_NAMES[event.arm], each, getattr(event, field)) for each in iterations]
    frame = pd.DataFrame(rows, columns=["Classifier", "Iteration", "Value"])
    draw(_by_iteration(last, title, form), frame)


@cache
def _by_iteration(last: int, title: str, form: str) -> Specification:
    base = alt.Chart(pd.DataFrame()).encode(
        iteration_axis("Iteration", last),
        alt.Y(
            "Value:Q",
            title=None,
            scale=alt.Scale(zero=False, padding=12),
            axis=alt.Axis(format=form, tickCount=5),
        ),
        tooltip=tips(
            "Classifier:N", "Iteration:Q", alt.Tooltip("Value:Q", title=title, format=form)
        ),
    )
    return template(arm_lines(base).properties(title=title, height=250))


def _last_iteration(events: Sequence[IterationFinished]) -> int:
    return max(1, *(event.iteration for event in events))


def draw_refusals(events: Sequence[IterationFinished]) -> None:
    rows = [(e.iteration, e.refused) for e in events if e.arm == "filter" and e.iteration]
    most = max((refused for _, refused in rows), default=0)
    chart = _refusals(_last_iteration(events), top=most + most // 8 + 1)
    draw(chart, pd.DataFrame(rows, columns=["Iteration", "Refused"]))


@lru_cache(maxsize=100)
def _refusals(last: int, top: int) -> Specification:
    every = list(range(1, last + 1))
    base = alt.Chart(pd.DataFrame()).encode(
        alt.X("Iteration:O", scale=alt.Scale(domain=every), axis=alt.Axis(labelAngle=0)),
        alt.Y("Refused:Q", title=None, scale=alt.Scale(domain=[0, top])).axis(
            format=",d", tickCount=5, tickMinStep=1
        ),
        tooltip=tips("Iteration:O", "Refused:Q"),
    )
    chart: Any = base.mark_bar(color=COLOURS["filter"], cornerRadiusEnd=3, size=min(48, 300 / last))
    if last <= _NUMBERED_BARS:  # so that a zero shows too
        chart += base.mark_text(dy=-8, color=GREY).encode(alt.Text("Refused:Q", format=",d"))
    return template(chart.properties(title="Snippets refused by the filter", height=250))


def draw_found(found: Sequence[int]) -> None:
    """`found` is the count after each text that was read, from none on."""
    frame = pd.DataFrame({"Read": range(len(found)), "Found": found})
    corners = frame["Found"].diff().ne(0) | (frame.index == len(found) - 1)
    draw(_found(), frame[corners])


@cache
def _found() -> Specification:
    whole = alt.Axis(format=",d", tickMinStep=1, tickCount=5)
    chart = alt.Chart(pd.DataFrame()).mark_line(interpolate="step-after", color=NEUTRAL)
    chart = chart.encode(alt.X("Read:Q", axis=whole), alt.Y("Found:Q", title=None, axis=whole))
    return template(chart.properties(title="Found, against read", height=200))


def draw_class_dots(figures: pd.DataFrame, field: str) -> None:
    draw(
        _class_dots(field, figures["arm"].nunique()),
        figures.assign(Classifier=figures["arm"].map(ARM_NAMES)),
    )


@cache
def _class_dots(field: str, arms: int) -> Specification:
    return template(
        alt.Chart(height=alt.Step(33 // arms))
        .mark_point(filled=True, size=100, opacity=0.95)
        .encode(
            alt.Y(
                "label:N", sort=None, title=None, axis=alt.Axis(labelLimit=LABEL_WIDTH, grid=True)
            ),
            alt.X(
                f"{field}:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%")
            ),
            alt.YOffset("Classifier:N", sort=list(ARM_NAMES.values())),
            arm_colour(),
            arm_shape(),
            tooltip=tips(
                "label:N", "Classifier:N", alt.Tooltip(f"{field}:Q", format=".1%"), "documents:Q"
            ),
        )
    )


def draw_confusion(cells: pd.DataFrame, arm: Arm) -> None:
    classes = list(dict.fromkeys(cells["label"]))
    scale = alt.Scale(domain=classes)
    axis = alt.Axis(labelLimit=110, labelOverlap=False, labelFontSize=11)
    across = alt.Axis(labelLimit=110, labelOverlap=len(classes) > 20, labelFontSize=11)
    base = alt.Chart(cells[cells["documents"] > 0]).encode(
        alt.X("predicted:N", title="Predicted", scale=scale, axis=across),
        alt.Y("label:N", title="True class", scale=scale, axis=axis),
        tooltip=tips("label", "predicted", "documents", alt.Tooltip("share", format=".0%")),
    )
    shade = alt.Opacity("share:Q", scale=alt.Scale(domain=[0, 1], range=[0.1, 0.9]), legend=None)
    chart: Any = base.mark_rect(color=COLOURS[arm]).encode(shade)
    if len(classes) <= 20:
        ink = "#E6EAF0" if st.context.theme.type == "dark" else "#1B2330"
        chart += base.mark_text(fontSize=11, color=ink).encode(text=alt.Text("documents:Q"))
    step = min(44, max(14, 260 // len(classes)))
    draw(specification(chart.properties(title=ARM_NAMES[arm], height=alt.Step(step))))


def draw_coverage(curve: Sequence[Coverage], chosen: float) -> None:
    frame = pd.DataFrame(curve, columns=Coverage._fields).dropna()
    base = alt.Chart(frame, height=260).encode(
        alt.X("answered:Q", title="Texts answered", scale=alt.Scale(zero=False, padding=12)).axis(
            format="%", tickCount=6
        ),
        alt.Y("accuracy:Q", title="Accuracy", scale=alt.Scale(zero=False, padding=12)).axis(
            format="%", tickCount=5
        ),
        tooltip=[alt.Tooltip(name, format=".0%") for name in Coverage._fields],
    )
    here = base.transform_filter(alt.datum.threshold == chosen)
    line = base.mark_line(color=NEUTRAL, point=alt.OverlayMarkDef(color=NEUTRAL)).encode(
        order=alt.Order("threshold:Q")
    )
    draw(specification(line + here.mark_point(size=260, color=COLOURS["filter"], strokeWidth=3)))
