"""A project's finished runs: their names, and running one again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from webst_core.errors import InputError
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.setup import Setup
from webst_core.jobs.folder import JobFolder
from webst_core.projects.project import Project
from webst_core.store.database import transaction
from webst_core.store.job import Job
from webst_core.text.encoders.catalogue import NO_ENCODER


@dataclass(frozen=True)
class PastRun:
    name: str
    job: Job
    folder: JobFolder

    def comparison(self) -> Comparison:
        """The run as an experiment of one trial, which is what reports and charts are made from."""
        self.folder.access.require()
        return _comparison(self.folder)

    def setup(self) -> Setup:
        request = self.folder.request()
        return Setup.of_run(request.settings, request.sources, self.folder.result().encoder)


@lru_cache(maxsize=64)
def _comparison(folder: JobFolder) -> Comparison:
    request, result = folder.request(), folder.result().changed(filtering=folder.filtering())
    return Comparison.of_run(result, request.settings, request.sources)


def past_runs(project: Project) -> list[PastRun]:
    """Newest first."""
    jobs, names = project.jobs.runs(), project.state.names
    count = len(jobs) + project.state.deleted_runs
    return [
        PastRun(names.get(job.id) or f"Run {count - age}", job, project.jobs.folder(job))
        for age, job in enumerate(jobs)
    ]


def is_in_use(project: Project, run: PastRun) -> bool:
    in_use = project.runs.in_use()
    return in_use is not None and in_use.id == run.job.id


def run_again(project: Project, run: PastRun) -> None:
    """From the run's own folder: neither the source nor today's examples have any part."""
    request = run.folder.request()
    if run.folder.result().encoder is None:  # also if that was for want of a download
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
        if names and is_in_use(project, run):
            raise InputError(f"{run.name} is the model in use. Put another in use first.")
        state = project.state
        project.update(names=state.names | names, deleted_runs=state.deleted_runs + 1)
        project.jobs.delete(run.job)


def without_answers(run: PastRun, runs: Sequence[PastRun]) -> PastRun | None:
    """A run that differs from this one only in lacking the labels given to own texts."""

    def all_but_answers(each: PastRun) -> object:
        split = each.folder.request().split
        examples, answered = split.examples, set(split.examples.answered)
        return (
            (each.setup(), each.job.pool, each.folder.request().excluded, split.test),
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
        [(arm.snippets, arm.predictions) for arm in each.folder.result().arms.values()]
        for each in (original, run)
    )
    return original, first == second
