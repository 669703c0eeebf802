"""The accuracies that head a page or a report. No figure averages unlike settings."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from webst_core.arms import Arm
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.setup import Setup
from webst_core.wording import accuracy_with


class Figure(NamedTuple):
    accuracy: float
    answered: float
    detail: str

    @property
    def brief(self) -> str:
        return accuracy_with(self.accuracy, self.answered)


def summary(comparison: Comparison) -> dict[str, dict[Arm, Figure]]:
    """For the setups that differ only in their number of examples. A lone group has no title."""
    groups: dict[str, list[Setup]] = defaultdict(list)
    titled = bool(set(comparison.varied) - {"per_class"})
    for setup in comparison.setups:
        groups[comparison.series(setup) if titled else ""].append(setup)
    rows = {}
    for title, setups in groups.items():
        arms = comparison.arms_of(setups[0])
        rows[title] = {arm: _figure(comparison, setups, arm) for arm in arms}
    return rows


def fits_on_cards(comparison: Comparison) -> bool:
    """Otherwise the summary is shown as a table."""
    return len(set(map(comparison.series, comparison.setups))) <= (2 if comparison.searching else 1)


def _figure(comparison: Comparison, setups: list[Setup], arm: Arm) -> Figure:
    accuracy = fmean(comparison.mean(setup, arm) for setup in setups)
    answered = comparison.answered(setups, arm)
    ending = f"; {answered:.0%} answered"
    if len(setups) == 1:
        low, high = comparison.interval(setups[0], arm)
        return Figure(accuracy, answered, f"accuracy, probably {low:.0%} to {high:.0%}{ending}")
    *sizes, last = (setup.shown("per_class") for setup in setups)
    given = f"{', '.join(sizes)} and {last} examples a class"
    return Figure(accuracy, answered, f"mean accuracy with {given}{ending}")
