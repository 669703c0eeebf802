"""Altair charts of the tables in `lab.tables`."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from webst_core.arms import ARM_NAMES
from webst_core.evaluation.worth import Worth
from webst_core.reporting.looks import (
    COLOURS,
    GREY,
    NEUTRAL,
    arm_colour,
    arm_lines,
    arm_shape,
    iteration_axis,
    rows_axis,
    tips,
)

Range = tuple[float, float]
_ROW, _LONG_LABEL = 24, 300


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(Classifier=frame["arm"].map(ARM_NAMES))


def _title(text: str) -> alt.Title:
    return alt.Title(text, fontSize=13, anchor="start", limit=400)


def _share_axis(field: str, span: Range) -> alt.Y:
    form = "%" if span[1] - span[0] > 0.04 else ".1%"
    scale = alt.Scale(
        domain=[max(0, span[0] - 0.005), min(1, span[1] + 0.005)], nice=False, padding=8
    )
    return alt.Y(f"{field}:Q", title=None, scale=scale, axis=alt.Axis(format=form, tickCount=5))


def _zero() -> Any:
    return alt.Chart(pd.DataFrame({"zero": [0]})).mark_rule(color=GREY).encode(x=alt.X("zero:Q"))


def bars(values: Mapping[str, float], title: str, form: str, top: float | None = None) -> Any:
    frame = pd.DataFrame({"Name": list(values), "Value": list(values.values())})
    scale = alt.Scale(domain=[0, (top or max(values.values(), default=0) or 1) * 1.15], nice=False)
    base = alt.Chart(frame).encode(
        rows_axis("Name"),
        alt.X("Value:Q", scale=scale, axis=None),
        tooltip=tips("Name", alt.Tooltip("Value", title=title, format=form)),
    )
    labels = base.mark_text(align="left", dx=4, color=GREY).encode(
        text=alt.Text("Value:Q", format=form)
    )
    marks = base.mark_bar(color=NEUTRAL, cornerRadiusEnd=3) + labels
    return marks.properties(title=_title(title), height=alt.Step(_ROW))


def learning_curves(scores: pd.DataFrame) -> list[Any]:
    """One for each series, on one scale. A band is a standard deviation over the draws."""
    frame = _named(scores).assign(
        low=(scores["mean"] - scores["spread"]).clip(lower=0),
        high=(scores["mean"] + scores["spread"]).clip(upper=1),
    )
    span, sizes = (frame["low"].min(), frame["high"].max()), sorted(set(frame["per_class"]))
    across = alt.X(
        "per_class:Q",
        title="Examples a class",
        scale=alt.Scale(type="log", nice=False, padding=12),
        axis=alt.Axis(values=sizes, format="~g", labelOverlap="greedy"),
    )
    tooltip = tips("Classifier", "per_class", alt.Tooltip("mean", format=".1%"))
    charts = []
    for series, rows in frame.groupby("series", sort=False):
        base = alt.Chart(rows).encode(across)
        band = base.mark_area(opacity=0.13).encode(
            _share_axis("low", span), arm_colour(), y2=alt.Y2("high:Q")
        )
        lines = arm_lines(base.encode(_share_axis("mean", span), tooltip=tooltip))
        charts.append((band + lines).properties(title=_title(str(series)), height=290))
    return charts


def score_dots(scores: pd.DataFrame) -> Any:
    return (
        alt.Chart(_named(scores), height=alt.Step(_ROW + 4))
        .mark_point(filled=True, size=100, opacity=0.9)
        .encode(
            rows_axis("setup", _LONG_LABEL),
            alt.X("mean:Q", title=None, scale=alt.Scale(zero=False, padding=12)).axis(format="%"),
            arm_colour(),
            arm_shape(),
            tooltip=tips("setup", "Classifier", alt.Tooltip("mean", format=".1%")),
        )
    )


def intervals(differences: pd.DataFrame, rows: str, title: str = "") -> Any:
    """A clear difference is solid and blue or red; the others are hollow and grey."""
    frame = differences.assign(**{n: 100 * differences[n] for n in ("change", "low", "high")})
    readings = ["Better", "Worse", "Can't tell yet"]
    inks = [COLOURS["filter"], "#D9463E", GREY]
    base = alt.Chart(frame).encode(
        rows_axis(rows, _LONG_LABEL),
        alt.Color("reading:N", scale=alt.Scale(domain=readings, range=inks), legend=None),
        tooltip=tips(
            rows,
            "reading",
            *(alt.Tooltip(n, format="+.1f") for n in ("change", "low", "high")),
        ),
    )
    span = base.mark_rule(size=2.5, strokeCap="round").encode(
        alt.X("low:Q", title="← worse · points · better →", scale=alt.Scale(padding=10)).axis(
            tickCount=6
        ),
        x2=alt.X2("high:Q"),
    )
    fill = alt.Fill(
        "reading:N", scale=alt.Scale(domain=readings, range=[*inks[:2], "transparent"]), legend=None
    )
    point = base.mark_point(size=80, opacity=1).encode(alt.X("change:Q"), fill)
    return (_zero() + span + point).properties(title=_title(title), height=alt.Step(_ROW + 4))


def course(stages: pd.DataFrame, title: str, span: Range, height: int = 290) -> Any:
    base = alt.Chart(_named(stages)).encode(
        iteration_axis("iteration", int(stages["iteration"].max())),
        _share_axis("mean", span),
        tooltip=tips("Classifier", "iteration", alt.Tooltip("mean", format=".1%")),
    )
    return arm_lines(base).properties(title=_title(title), height=height)


def heat_map(cells: pd.DataFrame) -> Any:
    base = alt.Chart(cells).encode(
        alt.X("iterations:O", title="Iterations", axis=alt.Axis(labelAngle=0)),
        alt.Y("snippets:O", title="Snippets at a time", sort=None),
        tooltip=tips("snippets", "iterations", alt.Tooltip("mean", format=".1%")),
    )
    shades = alt.Scale(range=["#EAF2FD", "#6FA5F0"], zero=False, interpolate="rgb")
    chart: Any = base.mark_rect().encode(alt.Color("mean:Q", scale=shades, legend=None))
    if cells["iterations"].max() <= 12:
        chart += base.mark_text(color="#1B2330", fontSize=10).encode(
            alt.Text("mean:Q", format=".1%")
        )
    return chart.properties(title=_title("Accuracy with the filter"), height=290)


def worth_bars(worths: Sequence[Worth], labels: Sequence[str]) -> Any:
    frame = pd.DataFrame(
        {"setup": label, "examples": each.examples, "low": each.low, "high": each.high}
        | {"clear": each.is_clear}
        for label, each in zip(labels, worths, strict=True)
    )
    base = alt.Chart(frame).encode(
        rows_axis("setup", _LONG_LABEL),
        tooltip=tips("setup", alt.Tooltip("examples", format="+.1f")),
    )
    shade = alt.Opacity(
        "clear:N", scale=alt.Scale(domain=[True, False], range=[1, 0.35]), legend=None
    )
    marks = base.mark_bar(color=COLOURS["filter"]).encode(
        alt.X("examples:Q", title="More examples a class").axis(tickCount=8), shade
    )
    whiskers = base.mark_rule(color=GREY).encode(x=alt.X("low:Q"), x2=alt.X2("high:Q"))
    return (marks + whiskers + _zero()).properties(height=alt.Step(_ROW))
