"""How the three arms look and are explained, wherever they appear."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets import html
from webst_core.settings import ARM_NAMES, ARMS, Arm

COLOURS: dict[Arm, str] = {"baseline": "#8792A2", "filter": "#2F7BE5", "no_filter": "#E08A00"}
DASHES: dict[Arm, list[int]] = {"baseline": [2, 3], "filter": [1, 0], "no_filter": [7, 4]}
SHAPES: dict[Arm, str] = {"baseline": "square", "filter": "circle", "no_filter": "triangle-up"}
HINTS: dict[Arm, str] = {
    "baseline": "Learns from all that you gave it, and no snippets.",
    "filter": "Adds snippets whose predicted class agrees with their query.",
    "no_filter": "Adds confident snippets, whatever query found them.",
}
GLYPHS: dict[Arm, str] = {"baseline": "■", "filter": "●", "no_filter": "▲"}


def arm_card(arm: Arm, figure: str, detail: str) -> None:
    html(
        '<div class="arm" style="--arm: {}"><div><i>{}</i> <b>{}</b></div>'
        '<div class="figure">{}</div><div>{}</div><small>{}</small></div>',
        *(COLOURS[arm], GLYPHS[arm], ARM_NAMES[arm], figure, detail, HINTS[arm]),
    )


def arm_legend() -> None:
    entry = '<span title="{}"><i style="color: {}">{}</i> {}</span>'
    values = [v for arm in ARMS for v in (HINTS[arm], COLOURS[arm], GLYPHS[arm], ARM_NAMES[arm])]
    html(f'<div class="legend">{entry * len(ARMS)}</div>', *values)


def choose_arm(label: str, arms: Sequence[Arm], key: str) -> Arm:
    return st.segmented_control(
        label, arms, default="filter", required=True, format_func=ARM_NAMES.__getitem__, key=key
    )
