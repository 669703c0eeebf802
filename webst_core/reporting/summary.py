"""The accuracies that head a page or a report. No figure averages unlike settings."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from webst_core.arms import Arm
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.setup import Setup


class Figure(NamedTuple):
    accuracy: float
    detail: str


def summary(comparison: Comparison) -> dict[str, dict[Arm, Figure]]:
    """For the setups that differ only in their number of examples. A lone group has no title."""
    groups: dict[str, list[Setup]] = defaultdict(list)
    titled = bool(set(comparison.varied) - {"per_class"})
    for setup in comparison.setups:
        groups[comparison.series(setup) if titled else ""].append(setup)
    rows = {}
    for title, setups in groups.items():
        arms = comparison.arms if setups[0] in comparison.searching else comparison.arms[:1]
        rows[title] = {arm: _figure(comparison, setups, arm) for arm in arms}
    return rows


def fits_on_cards(comparison: Comparison) -> bool:
    """Otherwise the summary is shown as a table."""
    return len(set(map(comparison.series, comparison.setups))) <= (2 if comparison.searching else 1)


def _figure(comparison: Comparison, setups: list[Setup], arm: Arm) -> Figure:
    accuracy = fmean(comparison.mean(setup, arm) for setup in setups)
    if len(setups) == 1:
        low, high = comparison.interval(setups[0], arm)
        return Figure(accuracy, f"accuracy, probably {low:.0%} to {high:.0%}")
    *sizes, last = (setup.shown("per_class") for setup in setups)
    return Figure(accuracy, f"mean accuracy with {', '.join(sizes)} and {last} examples a class")
