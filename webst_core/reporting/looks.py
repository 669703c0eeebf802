"""How the arms look and are explained. Shape and dash tell them apart without colour."""

from collections.abc import Mapping
from typing import Any

import altair as alt

from webst_core.arms import ARM_NAMES, Arm
from webst_core.recipes.common_options import LOOK_UP
from webst_core.recipes.settings import Settings

NEUTRAL, GREY = "#2A9D8F", "#7D8796"  # for whatever belongs to no arm
LABEL_WIDTH = 170
COLOURS: dict[Arm, str] = {
    "baseline": "#8792A2",
    "filter": "#2F7BE5",
    "no_filter": "#E08A00",
    "web_labels": "#B5559B",
}
GLYPHS: dict[Arm, str] = {"baseline": "■", "filter": "●", "no_filter": "▲", "web_labels": "◆"}
HINTS: dict[Arm, str] = {
    "baseline": "Learns from the labelled examples, and no snippets.",
    "filter": "Adds the snippets that it puts in the class they were searched for.",
    "no_filter": "Adds the snippets that it is sure of, whatever search found them.",
    "web_labels": "A control: adds every snippet, as the class it was searched for.",
}
_LOOK_UP_HINTS: dict[Arm, str] = {
    "baseline": "Goes by each name alone.",
    "filter": "Also reads the hits that are about the name.",
    "no_filter": "Also reads the top hits, whatever they are about.",
    "web_labels": "The same as with no filter.",
}
_DASHES: dict[Arm, list[int]] = {
    "baseline": [2, 3],
    "filter": [1, 0],
    "no_filter": [7, 4],
    "web_labels": [7, 3, 2, 3],
}
_SHAPES: dict[Arm, str] = {
    "baseline": "square",
    "filter": "circle",
    "no_filter": "triangle-up",
    "web_labels": "diamond",
}
_SIZES: dict[Arm, int] = {"baseline": 130, "filter": 340, "no_filter": 50, "web_labels": 190}


def arm_hints(settings: Settings) -> dict[Arm, str]:
    return _LOOK_UP_HINTS if settings.is_on(LOOK_UP) else HINTS


def _by_arm(values: Mapping[Arm, Any]) -> alt.Scale:
    names = [ARM_NAMES[arm] for arm in values]
    return alt.Scale(type="ordinal", domain=names, range=list(values.values()))


def arm_colour() -> alt.Color:
    return alt.Color("Classifier:N", scale=_by_arm(COLOURS), legend=None)


def arm_shape() -> alt.Shape:
    return alt.Shape("Classifier:N", scale=_by_arm(_SHAPES), legend=None)


def arm_lines(base: alt.Chart) -> Any:
    """`base` has a column `Classifier`, and its x and y. Hollow marks nest where arms coincide."""
    dash = alt.StrokeDash("Classifier:N", scale=_by_arm(_DASHES), legend=None)
    size = alt.Size("Classifier:N", scale=_by_arm(_SIZES), legend=None)
    points = base.mark_point(strokeWidth=2, opacity=1).encode(arm_colour(), arm_shape(), size)
    return base.mark_line().encode(arm_colour(), dash) + points


def iteration_axis(field: str, last: int) -> alt.X:
    axis = alt.Axis(values=list(range(0, last + 1, last // 10 + 1)), format="d")
    return alt.X(
        f"{field}:Q", title="Iteration", scale=alt.Scale(domain=[0, last], nice=False), axis=axis
    )


def rows_axis(field: str, width: int = LABEL_WIDTH) -> alt.Y:
    axis = alt.Axis(labelLimit=width, labelOverlap=False)
    return alt.Y(f"{field}:N", sort=None, title=None, axis=axis)


def tips(*fields: str | alt.Tooltip) -> list[alt.Tooltip]:
    """Altair takes several milliseconds over each channel that is given as a bare string."""
    return [alt.Tooltip(each) if isinstance(each, str) else each for each in fields]
