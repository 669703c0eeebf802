"""A project's finished runs: their names, how they differ, and running one again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple

from webst_core.arms import ARM_NAMES
from webst_core.evaluation.comparison import Difference, mcnemar
from webst_core.jobs.folder import JobFolder
from webst_core.lab.design import TITLES, Design, Setup
from webst_core.lab.findings import Findings
from webst_core.lab.results import Result
from webst_core.projects.project import Project
from webst_core.store.database import transaction
from webst_core.store.job import Job
from webst_core.text.encoders.catalogue import NO_ENCODER

MAX_SIDE_BY_SIDE = len(ascii_uppercase)


@dataclass(frozen=True)
class PastRun:
    name: str
    job: Job
    folder: JobFolder

    def findings(self) -> Findings:
        """The run as an experiment of one trial, which is what reports and charts are made from."""
        self.folder.access.require()
        return _findings(self.folder)


class Line(NamedTuple):
    title: str
    values: list[str]
    differs: bool


def _setup(folder: JobFolder) -> Setup:
    request, outcome = folder.request(), folder.outcome()
    settings = request.settings.changed(encoder=outcome.encoder or NO_ENCODER)
    return Setup(settings=settings, source=request.source).effective()


@lru_cache(maxsize=64)
def _findings(folder: JobFolder) -> Findings:
    design = Design(base=_setup(folder), draws=1)
    return Findings(design, {design.trials()[0]: Result.of(folder.outcome(), folder.filtering())})


def past_runs(project: Project) -> list[PastRun]:
    """Newest first."""
    jobs, names = project.jobs.runs(), project.state.names
    count = len(jobs) + project.state.deleted_runs
    return [
        PastRun(names.get(job.id) or f"Run {count - age}", job, project.jobs.folder(job))
        for age, job in enumerate(jobs)
    ]


def run_again(project: Project, run: PastRun) -> None:
    """From the run's own folder: neither the source nor today's examples have any part."""
    request = run.folder.request()
    if run.folder.outcome().encoder is None:  # also if that was for want of a download
        request = request.changed(settings=request.settings.changed(encoder=NO_ENCODER))
    request = request.changed(repeats=run.job.id)
    project.jobs.start_training(request, run.folder.pool(), run.job.collections)


def delete_run(project: Project, run: PastRun) -> None:
    """The others keep their numbers. Deleting it again does nothing."""
    with transaction(project.access.root):
        project.refresh()
        names = {each.job.id: each.name for each in past_runs(project)}
        if names.pop(run.job.id, None) is None:
            return
        state = project.state
        project.update(names=state.names | names, deleted_runs=state.deleted_runs + 1)
        project.jobs.delete(run.job)


def without_answers(run: PastRun, runs: Sequence[PastRun]) -> PastRun | None:
    """A run that differs from this one only in lacking the labels given to own texts."""

    def all_but_answers(each: PastRun) -> object:
        split = each.folder.request().split
        examples, answered = split.examples, set(split.examples.answered)
        return (
            (_setup(each.folder), each.job.pool, each.folder.request().excluded, split.test),
            [document for document in examples.documents if document.text not in answered],
            (examples.descriptions, examples.language, {*examples.unlabelled, *answered}),
        )

    wanted = all_but_answers(run)
    plain = (each for each in runs if not each.folder.request().split.examples.answered)
    return next((each for each in plain if all_but_answers(each) == wanted), None)


def repeated_exactly(run: PastRun, runs: Sequence[PastRun]) -> tuple[PastRun, bool] | None:
    """The run that this one repeats, and whether every arm came out the same."""
    original = next((each for each in runs if each.job.id == run.folder.request().repeats), None)
    if original is None:
        return None
    first, second = (
        [(arm.snippets, arm.predictions) for arm in each.folder.outcome().arms.values()]
        for each in (original, run)
    )
    return original, first == second


def side_by_side(runs: Sequence[PastRun]) -> list[Line]:
    setups = [_setup(run.folder) for run in runs]
    requests = [run.folder.request() for run in runs]
    examples = [request.split.examples for request in requests]
    lines = [
        _counted("Examples", [each.documents for each in examples]),
        _counted("Descriptions", [tuple(each.descriptions.items()) for each in examples]),
        _counted("Unlabelled texts", [each.unlabelled for each in examples]),
        _counted("Test documents", [request.split.test for request in requests]),
        _counted("Snippets", [tuple(s.id for s in run.folder.pool().usable) for run in runs]),
        *(
            _line(title, [s.shown(n) for s in setups])
            for n, title in TITLES.items()
            if n != "per_class"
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
    arms = [run.folder.outcome().arms for run in runs]
    return [
        Line(name, [_percent(each[arm].accuracy) for each in arms], False)
        for arm, name in ARM_NAMES.items()
        if arm in arms[0]
    ]


def against_first(runs: Sequence[PastRun]) -> list[Difference | None]:
    """Each later run's filter arm less the first's, on the test documents that both scored."""

    def right(run: PastRun) -> dict[object, bool]:
        outcome = run.folder.outcome()
        pairs = zip(outcome.test, outcome.arms["filter"].predictions, strict=True)
        return {document: document.label == predicted for document, predicted in pairs}

    first, differences = right(runs[0]), []
    for other in map(right, runs[1:]):
        gains = [other[document] - first[document] for document in first.keys() & other.keys()]
        counts = gains.count(1), gains.count(-1), len(gains)
        differences.append(mcnemar(*counts, len(runs) - 1) if gains else None)
    return differences


def _first_few(texts: list[str]) -> str:
    return "; ".join(texts[:2]) + f"; and {len(texts) - 2} more" * bool(texts[2:])


def _percent(accuracy: float | None) -> str:
    return "unknown" if accuracy is None else f"{accuracy:.1%}"


def _line(title: str, values: list[str]) -> Line:
    return Line(title, [value or "–" for value in values], len(set(values)) > 1)


def _counted(title: str, sets: Sequence[tuple[object, ...]]) -> Line:
    """Sets of one size can still differ, so those get a letter."""
    distinct = list(dict.fromkeys(sets))
    lettered = len({len(each) for each in distinct}) < len(distinct)
    letters = [f" (set {ascii_uppercase[distinct.index(each)]})" * lettered for each in sets]
    return _line(title, [f"{len(s):,}{letter}" for s, letter in zip(sets, letters, strict=True)])
