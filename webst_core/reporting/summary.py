"""The accuracies that head a page or a report. No figure averages unlike settings."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from webst_core.arms import Arm
from webst_core.lab.design import Setup
from webst_core.lab.findings import Findings


class Figure(NamedTuple):
    accuracy: float
    detail: str


def summary(findings: Findings) -> dict[str, dict[Arm, Figure]]:
    """For the setups that differ only in their number of examples. A lone group has no title."""
    groups: dict[str, list[Setup]] = defaultdict(list)
    titled = bool(set(findings.varied) - {"per_class"})
    for setup in findings.setups:
        groups[findings.series(setup) if titled else ""].append(setup)
    rows = {}
    for title, setups in groups.items():
        arms = findings.arms if setups[0] in findings.searching else findings.arms[:1]
        rows[title] = {arm: _figure(findings, setups, arm) for arm in arms}
    return rows


def fits_on_cards(findings: Findings) -> bool:
    """Otherwise the summary is shown as a table."""
    return len(set(map(findings.series, findings.setups))) <= (2 if findings.searching else 1)


def _figure(findings: Findings, setups: list[Setup], arm: Arm) -> Figure:
    accuracy = fmean(findings.mean(setup, arm) for setup in setups)
    if len(setups) == 1:
        low, high = findings.interval(setups[0], arm)
        return Figure(accuracy, f"accuracy, probably {low:.0%} to {high:.0%}")
    *sizes, last = (setup.shown("per_class") for setup in setups)
    return Figure(accuracy, f"mean accuracy with {', '.join(sizes)} and {last} examples a class")
