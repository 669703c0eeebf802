"""A classified table's raw counts, split by one of its other columns."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from webst_core.tables.guessing.profiles import Profile
from webst_core.tables.table import Table

_MOST_VALUES, _SHOWN_VALUES, MOST_PERIODS = 200, 12, 40
BLANK, _OTHERS = "(blank)", "(all others)"


class Breakdown(NamedTuple):
    column: str
    by_date: bool
    rows: tuple[tuple[str, int], ...]  # for each value or period, in the order to show them
    counts: tuple[tuple[str, str, int], ...]  # of each answer in each


def splitting_columns(table: Table, besides: Sequence[str]) -> list[str]:
    """Those of dates, and those with a few values that repeat."""
    profiles = {name: Profile(table.column(name)) for name in table.columns if name not in besides}
    return [
        name
        for name, each in profiles.items()
        if each.cells
        and (each.shape == "date" or (each.repeats and 1 < len(each.counts) <= _MOST_VALUES))
    ]


def date_column(table: Table, besides: Sequence[str]) -> str | None:
    others = (name for name in table.columns if name not in besides)
    return next((name for name in others if Profile(table.column(name)).shape == "date"), None)


def break_down(
    column: str,
    cells: Sequence[str],
    answers: Sequence[Sequence[str]],
    most_periods: int = MOST_PERIODS,
) -> Breakdown:
    cells = [cell.strip() for cell in cells]
    periods = _periods(cells, most_periods) if Profile(cells).shape == "date" else None
    if periods:
        values, order = periods, sorted(set(periods))
    else:
        order = [value for value, _ in Counter(cells).most_common(_SHOWN_VALUES)]
        values = [(cell or BLANK) if cell in order else _OTHERS for cell in cells]
        order = [*(value or BLANK for value in order), _OTHERS]
    sizes = Counter(values)
    counts = Counter(
        (value, each) for value, row in zip(values, answers, strict=True) for each in row
    )
    return Breakdown(
        column,
        by_date=bool(periods),
        rows=tuple((value, sizes[value]) for value in order if sizes[value]),
        counts=tuple((*pair, count) for pair, count in counts.items()),
    )


def _periods(cells: list[str], most: int) -> list[str] | None:
    """Days, weeks, months or years: the shortest of which there are not too many."""
    with warnings.catch_warnings(action="ignore"):  # about the order of day and month
        readings = [
            pd.to_datetime(pd.Series(cells), errors="coerce", utc=True, dayfirst=day_first)
            for day_first in (False, True)
        ]
    dates = max(readings, key=lambda each: int(each.count())).dt.tz_localize(None)
    if not dates.count():
        return None
    for unit in ("D", "W", "M", "Y"):
        periods = dates.dt.to_period(unit)
        if periods.nunique() <= most:
            break
    form = {"M": "%Y-%m", "Y": "%Y"}.get(unit, "%Y-%m-%d")
    return list(periods.dt.start_time.dt.strftime(form).fillna(BLANK))
