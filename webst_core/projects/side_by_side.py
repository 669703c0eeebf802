"""How finished runs differ, as the lines of a table."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from webst_core.arms import ARM_NAMES, ARMS, KEPT
from webst_core.evaluation.setup import axes
from webst_core.evaluation.significance import Difference, mcnemar
from webst_core.projects.past_runs import PastRun
from webst_core.recipes.common_options import PER_CLASS
from webst_core.wording import percent

MAX_SIDE_BY_SIDE = len(ascii_uppercase)


class Line(NamedTuple):
    title: str
    values: list[str]
    differs: bool


def side_by_side(runs: Sequence[PastRun]) -> list[Line]:
    setups = [run.setup() for run in runs]
    requests = [run.folder.request() for run in runs]
    examples = [request.split.examples for request in requests]
    lines = [
        _counted("Examples", [each.documents for each in examples]),
        _counted("Descriptions", [tuple(each.descriptions.items()) for each in examples]),
        _counted("Unlabelled texts", [each.unlabelled for each in examples]),
        _counted("Test documents", [request.split.test for request in requests]),
        _counted("Snippets", [tuple(s.id for s in run.folder.pool().usable) for run in runs]),
        *(
            _line(option.title, [setup.shown(name) for setup in setups])
            for name, option in axes().items()
            if option is not PER_CLASS
        ),
    ]
    for label in sorted({label for request in requests for label in request.plan.classes}):
        texts = [[query.text for query in r.plan.queries.get(label, ())] for r in requests]
        own = [
            _first_few([t for t in each if not all(t in other for other in texts)])
            for each in texts
        ]
        if any(own):
            lines.append(_line(f"Queries for {label} that differ", own))
    return [line for line in lines if set(line.values) - {"–", "0"}]


def accuracies(runs: Sequence[PastRun]) -> list[Line]:
    results = [run.folder.result() for run in runs]
    return [
        Line(ARM_NAMES[arm], [percent(result.accuracy(arm)) for result in results], False)
        for arm in ARMS
    ]


def against_first(runs: Sequence[PastRun]) -> list[Difference | None]:
    """Each later run's kept arm less the first's, on the test documents that both scored."""

    def right(run: PastRun) -> dict[int, bool]:
        result = run.folder.result()
        return dict(zip(result.documents, result.right(KEPT).tolist(), strict=True))

    first, differences = right(runs[0]), []
    for other in map(right, runs[1:]):
        gains = [other[document] - first[document] for document in first.keys() & other.keys()]
        counts = gains.count(1), gains.count(-1), len(gains)
        differences.append(mcnemar(*counts, len(runs) - 1) if gains else None)
    return differences


def _first_few(texts: list[str]) -> str:
    more = [f"and {len(texts) - 2} more"] if len(texts) > 2 else []
    return "; ".join(texts[:2] + more)


def _line(title: str, values: list[str]) -> Line:
    return Line(title, [value or "–" for value in values], len(set(values)) > 1)


def _counted(title: str, sets: Sequence[tuple[object, ...]]) -> Line:
    """Sets of one size can still differ, so those get a letter."""
    distinct = list(dict.fromkeys(sets))
    if len({len(each) for each in distinct}) == len(distinct):
        return _line(title, [f"{len(each):,}" for each in sets])
    letters = dict(zip(distinct, ascii_uppercase, strict=False))
    return _line(title, [f"{len(each):,} (set {letters[each]})" for each in sets])
