"""How finished runs differ, as the lines of a table."""

from collections.abc import Sequence
from statistics import fmean
from string import ascii_uppercase
from typing import NamedTuple

from webst_core.arms import ARM_NAMES, ARMS, CONTROL, SAVED
from webst_core.evaluation.setup import axes
from webst_core.evaluation.significance import Difference, mcnemar
from webst_core.projects.past_runs import PastRun
from webst_core.recipes.common_options import PER_CLASS
from webst_core.wording import accuracy_with, percent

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
    results, rights = [run.folder.result() for run in runs], [_rights(run, runs) for run in runs]
    lines = []
    for arm in (*ARMS, CONTROL):
        figures = [
            accuracy_with(each.accuracy(arm), each.answered(arm))
            if arm in each.compared_arms
            else "–"
            for each in results
        ]
        if any(arm in each.compared_arms for each in results):
            lines.append(Line(ARM_NAMES[arm], figures, False))
    shared = set.intersection(*map(set, rights))
    if shared and any(len(shared) != len({*r.documents}) for r in results):
        shares = [percent(fmean(right[text] for text in shared)) for right in rights]
        lines.append(Line(f"On the {len(shared):,} test texts in common", shares, False))
    return lines


def _rights(run: PastRun, runs: Sequence[PastRun]) -> dict[str, bool]:
    """By text. A run that had no test set may have been tested beside the one that followed it."""
    right: dict[str, bool] = {}
    for each in runs:
        request = each.folder.request()
        if request.rival and request.rival.run == run.job.id:
            texts = (document.text for document in request.split.test)
            right |= zip(texts, each.folder.advice().rival_was_right, strict=False)
    texts = (document.text for document in run.folder.request().split.test)
    return right | dict(zip(texts, run.folder.result().right(SAVED).tolist(), strict=False))


def rival_sentence(run: PastRun, runs: Sequence[PastRun]) -> str:
    """How the model that was in use before did on the same checked rows. It may be empty."""
    rival, theirs = run.folder.request().rival, run.folder.advice().rival_was_right
    if not (rival and theirs):
        return ""
    name = next((each.name for each in runs if each.job.id == rival.run), "The model before it")
    gains = (run.folder.result().right(SAVED).astype(int) - theirs).tolist()
    gain = mcnemar(gains.count(1), gains.count(-1), len(gains))
    readings = {"Better": "Retraining helped.", "Worse": "Retraining did harm."}
    unclear = "The difference may be luck." if gain.change else "Retraining changed nothing there."
    before = f"{name} gets {sum(theirs) / len(theirs):.1%} of the same checked rows right."
    return f"{before} {readings.get(gain.reading, unclear)}"


def against_first(runs: Sequence[PastRun]) -> list[Difference | None]:
    """Each later run's kept arm less the first's, on the test texts that both have answered."""
    first, differences = _rights(runs[0], runs), []
    for other in (_rights(run, runs) for run in runs[1:]):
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
