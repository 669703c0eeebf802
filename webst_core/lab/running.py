"""Running an experiment's trials in parallel.

Every search is made by this process, so that any number of workers keeps to one rate limit.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import joblib

from webst_core.arms import Arm
from webst_core.cores import cores
from webst_core.errors import DownloadError, InputError, SourceError, WebstError
from webst_core.evaluation.design import Trial
from webst_core.evaluation.filtering import explain_filter
from webst_core.evaluation.result import Result
from webst_core.events import Emit, Event, SourceStatus, TrialsFinished, Working, ignore
from webst_core.lab.code_version import code_version
from webst_core.lab.experiment import Experiment, Sample
from webst_core.lab.trials import TrialFolder
from webst_core.pipeline.comparing import compare_prepared
from webst_core.pipeline.planning import fetch_of
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.pipeline.teaching import with_lesson
from webst_core.recipes.common_options import ENCODER
from webst_core.recipes.settings import Settings, needs_only_english
from webst_core.sources.chat.usage import Lesson
from webst_core.sources.gate import Gate, approved_by_naming
from webst_core.sources.pool import LeftOut, Pool
from webst_core.sources.registry import SourceNames
from webst_core.text.encoders.catalogue import NO_ENCODER
from webst_core.text.encoders.opening import choose_encoder

_MOST_LOCAL_WORKERS = 8  # each holds an encoder
_CONNECT_SECONDS = 10

Finished = list[tuple[Trial, Result]]


class _Task(NamedTuple):
    sample: Sample
    pool: Pool
    trials: dict[Trial, Settings]
    lessons: dict[Trial, Lesson | None]
    arms: tuple[Arm, ...]


def local_workers() -> int:
    return min(_MOST_LOCAL_WORKERS, cores())


def run_experiment(
    experiment: Experiment,
    results: TrialFolder,
    emit: Emit = ignore,
    workers: int | None = None,
    scheduler: str | None = None,
    gate: Gate = approved_by_naming,
) -> int:
    """Finish the missing trials, saving each as it ends. Returns the number of requests sent.

    If a source fails, the trials that do not need it still run before the error is raised.
    """
    if experiment.code != code_version():
        raise WebstError("Webst's code has changed since it was started. Restart it, and resume.")
    missing, started = results.missing(), time.monotonic()
    groups, left, requests = experiment.sharing_a_fetch(missing), len(missing), 0
    failures: dict[SourceNames, SourceError] = {}

    def only_slow_work(event: Event) -> None:
        if isinstance(event, Working | SourceStatus):
            emit(event)

    def prepare(wave: list[list[Trial]]) -> list[_Task]:
        nonlocal requests
        tasks = []
        for group in wave:
            if (sources := group[0].setup.sources) not in failures:
                try:
                    tasks.append(_prepare(experiment, group, only_slow_work, gate))
                except SourceError as error:
                    failures[sources] = error
        requests += sum(task.pool.requests for task in tasks)
        return tasks

    def save(batches: Iterable[Finished]) -> None:
        nonlocal left
        for batch in batches:
            for trial, result in batch:
                results.save(trial, result)
            left -= len(batch)
            pace = (time.monotonic() - started) / (len(missing) - left)
            emit(
                TrialsFinished(
                    done=len(results) - left, total=len(results), seconds_left=pace * left
                )
            )

    if groups and not scheduler:
        # Alone, so that the first result comes soon and the test set is encoded only once.
        save(_work(task, only_slow_work) for task in prepare([groups.pop(0)]))
    if any(group[0].setup.sources not in failures for group in groups):
        sources = [each for opened in experiment.sources().values() for each in opened.each]
        waits = any(each.capabilities.seconds_per_request > 1 for each in sources)
        with _parallel(min(len(groups), workers or local_workers()), scheduler) as parallel:
            size, running = 1 if waits else 2 * parallel.n_jobs, ()
            for start in range(0, len(groups), size):
                try:  # the next wave is fetched while the last one trains
                    tasks = prepare(groups[start : start + size])
                except WebstError:
                    save(running)
                    raise
                save(running)
                running = parallel(map(joblib.delayed(_work), tasks))
                if waits:
                    save(running)
            save(running)
    if failures:
        raise SourceError(" ".join(dict.fromkeys(map(str, failures.values()))))
    return requests


def _prepare(experiment: Experiment, group: list[Trial], emit: Emit, gate: Gate) -> _Task:
    sample, source, pool = experiment.sample(group[0]), experiment.source(group[0]), Pool()
    if source is not None:
        plan = experiment.plan(group[0], sample.split)
        pool = (
            fetch_of(plan, source, emit, gate).run().without(experiment.excluded, LeftOut.EXCLUDED)
        )
    if pool.shortfall:  # such a trial would be kept, and could not be compared with the others
        raise SourceError(" ".join(pool.shortfall.problems))
    trials = {trial: _with_named_encoder(trial.settings, sample, emit) for trial in group}
    lessons = {
        trial: with_lesson(Pool(), sample.split, settings, emit, gate, experiment.struck).lesson
        for trial, settings in trials.items()
    }
    return _Task(sample, pool, trials, lessons, experiment.design.arms_of(group[0].setup))


def _with_named_encoder(settings: Settings, sample: Sample, emit: Emit) -> Settings:
    """A worker that cannot get the encoder must fail, not go on with words alone."""
    if not settings.uses(ENCODER):
        return settings
    try:
        all_english = needs_only_english(sample.split.examples, settings)
        encoder = choose_encoder(settings[ENCODER], all_english, emit)
    except DownloadError as error:
        raise DownloadError(f"{error} To go on with words alone, choose no encoder.") from error
    return settings.changed(encoder=encoder.name if encoder else NO_ENCODER)


def _work(task: _Task, emit: Emit = ignore) -> Finished:
    prepared, finished = PreparedSplit(task.sample.split, task.pool, emit), []
    for trial, settings in task.trials.items():
        run = compare_prepared(prepared.with_lesson(task.lessons[trial]), settings, task.arms)
        filtering = explain_filter(run.pool, run.fates)
        finished.append(
            (trial, run.result.changed(filtering=filtering, overlap=task.sample.overlap))
        )
    return finished


@contextmanager
def _parallel(workers: int, scheduler: str | None) -> Iterator[joblib.Parallel]:
    options = {"return_as": "generator_unordered", "pre_dispatch": "all", "batch_size": 1}
    if not scheduler:
        with joblib.Parallel(workers, max_nbytes=None, **options) as parallel:
            yield parallel
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('A Dask cluster needs the extra: pip install ".[dask]"') from error
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise WebstError(f"No Dask scheduler answers at {scheduler}.") from error
    with client, joblib.parallel_config(backend="dask"):
        threads = max(2, sum(client.nthreads().values()))  # with one, joblib would stay here
        with joblib.Parallel(threads, **options) as parallel:
            yield parallel
