"""The arms' cards and legend."""

from collections.abc import Iterable, Sequence

import streamlit as st

from pages.widgets import html
from webst_core.arms import ARM_NAMES, ARMS, KEPT, Arm
from webst_core.reporting.looks import COLOURS, GLYPHS, HINTS


def arm_card(arm: Arm, figure: str, detail: str, hint: str) -> None:
    html(
        '<div class="arm" style="--arm: {}"><div><i>{}</i> <b>{}</b></div>'
        '<div class="figure">{}</div><div>{}</div><small>{}</small></div>',
        *(COLOURS[arm], GLYPHS[arm], ARM_NAMES[arm], figure, detail, hint),
    )


def arm_legend(arms: Iterable[Arm] = ARMS) -> None:
    entry = '<span title="{}"><i style="color: {}">{}</i> {}</span>'
    values = [(HINTS[arm], COLOURS[arm], GLYPHS[arm], ARM_NAMES[arm]) for arm in arms]
    html(f'<div class="legend">{entry * len(values)}</div>', *(v for four in values for v in four))


def choose_arm(label: str, arms: Sequence[Arm], key: str, default: Arm = KEPT) -> Arm:
    return st.segmented_control(
        label, arms, default=default, required=True, format_func=ARM_NAMES.__getitem__, key=key
    )
