"""The process that does a job."""

import gc
import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

from webst_core.advice.advice import advise
from webst_core.advice.groups import TYPICAL, suggest_groups
from webst_core.advice.new_topics import Watch
from webst_core.caching import SCOPE_VARIABLE
from webst_core.cores import cores
from webst_core.environment import environment
from webst_core.errors import InputError, StruckError, WebstError
from webst_core.jobs import queue
from webst_core.jobs.asking import ask
from webst_core.jobs.finding import encode
from webst_core.jobs.folder import Classification, Grouping, Groups, JobFolder, Rival
from webst_core.jobs.jobs import Jobs
from webst_core.jobs.recording import record_run
from webst_core.jobs.searching import searching_for
from webst_core.pipeline.classifying import classify, quick_classifier
from webst_core.pipeline.comparing import compare_prepared
from webst_core.pipeline.evaluating import right_under_new_names
from webst_core.pipeline.planning import fetch_of
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.pipeline.refitting import refit
from webst_core.pipeline.teaching import with_lesson
from webst_core.records import minding_the_disk
from webst_core.signals import unwind_when_stopped
from webst_core.sources.gate import Gate
from webst_core.sources.pool import LeftOut
from webst_core.sources.registry import open_sources
from webst_core.store.access import SYSTEM, Access
from webst_core.store.approvals import Approvals
from webst_core.store.data import files, predictions, rows
from webst_core.store.data.database import reading, writing
from webst_core.store.data.predictions import Predictor
from webst_core.store.database import transaction
from webst_core.store.job import Job, Kind
from webst_core.text.batch import Batch
from webst_core.text.identifier import load_identifier

_TENDING_SECONDS = 1


def work(root: Path, jobs: Jobs, job: Job) -> None:
    training = None
    try:
        with minding_the_disk():
            problem = _WORK[job.kind](jobs, job)
            training = jobs.follow_with_training(job, problem) if job.then_train else None
    except StruckError as error:  # someone struck it while this was under way, as they may
        queue.end(root, job, "cancelled", str(error))
    except WebstError as error:
        queue.end(root, job, "failed", str(error))
    except Exception as error:
        log = f"projects/{job.project}/jobs/{job.id}/worker.log"
        problem = f"An unexpected {type(error).__name__}. The workspace's {log} has details."
        queue.end(root, job, "failed", problem)
        traceback.print_exc()
    else:
        queue.end(root, job, "done", problem)
    if training:
        work(root, jobs, training)


def _gate(folder: JobFolder, job: Job) -> Gate:
    return Approvals(folder.access).gate_for(job.user)


def _fetch(jobs: Jobs, job: Job) -> str | None:
    """Returns what went wrong, if it went on without one of its sources."""
    folder = jobs.folder(job)
    request = folder.request()
    sources = open_sources(request.sources, request.split.examples.language)
    assert sources is not None
    fetch = fetch_of(request.plan, sources, folder.add_event, _gate(folder, job))
    try:
        jobs.store_pool(job, pool := fetch.run())
    except BaseException:
        if (arrived := fetch.pool).snippets:
            jobs.store_pool(job, arrived)
        raise
    return " ".join(pool.shortfall.problems) if pool.shortfall else None


def _train(jobs: Jobs, job: Job) -> None:
    folder = jobs.folder(job)
    request = folder.request()
    pool = folder.pool().without(request.excluded, LeftOut.EXCLUDED)
    given = (request.split, request.settings, folder.add_event, _gate(folder, job), request.struck)
    prepared = PreparedSplit(request.split, with_lesson(pool, *given), folder.add_event)
    run = compare_prepared(prepared, request.settings)
    final = refit(run, request.whole, request.settings) if request.whole else run
    advice = advise(prepared, request.settings, run, final, request.askable, request.checked_texts)
    if request.rival:
        advice = advice.changed(rival_was_right=_test_rival(folder, request.rival, prepared))
    folder.save_run(final, advice)
    if not request.repeats:
        record_run(folder.access.folder, job.id)


def _test_rival(folder: JobFolder, rival: Rival, prepared: PreparedSplit) -> list[bool]:
    """Empty if it has been deleted, or reads evidence that this run has not looked up."""
    try:
        earlier = JobFolder(folder.access, rival.run)
        model = earlier.model(earlier.result().kept)
    except FileNotFoundError:
        return []
    if model.description.searches and not folder.request().plan.names:
        return []
    return right_under_new_names(model, rival.names, prepared)


def _experiment(jobs: Jobs, job: Job) -> None:
    from webst_core.lab.running import run_experiment

    folder, scheduler = jobs.folder(job), environment().dask_scheduler
    run_experiment(
        folder.experiment(),
        folder.trials(),
        folder.add_event,
        scheduler=scheduler,
        gate=_gate(folder, job),
    )


def _classify(jobs: Jobs, job: Job) -> None:
    folder = jobs.folder(job)
    wanted = folder.load(Classification)
    run = JobFolder(folder.access, wanted.run)
    model = run.model(wanted.arm)
    project = folder.access.folder
    with reading(project):
        file, found = files.find(project, wanted.file), rows.first_of(project, wanted.file)
    texts, searching = [row.text for row in found], searching_for(run, wanted.arm)
    quick = quick_classifier(model) if wanted.quick else None
    watch = Watch(model)
    said = list(classify(model, texts, folder.add_event, len(texts), searching, quick, [watch]))
    topics = watch.new_topics()
    predictor = Predictor(run.job, wanted.arm, model.description.task, run.request().class_ids)
    with writing(project):
        now = files.find(project, wanted.file)
        if not (file and now and now.columns.texts == file.columns.texts):
            raise InputError("The file was removed or read anew while it was being classified.")
        answers = zip(found, said, strict=True)
        predictions.save(project, predictor, ((row.id, "answer", each) for row, each in answers))
        report = quick.report if quick else None
        files.save(project, now.changed(quick=report, topics=topics, topics_by=run.job))


def _group(jobs: Jobs, job: Job) -> None:
    folder = jobs.folder(job)
    wanted = folder.load(Grouping)
    groups = suggest_groups(wanted.corpus, wanted.encoder, wanted.count, folder.add_event)
    folder.save(Groups(groups=[each._replace(texts=each.texts[:TYPICAL]) for each in groups]))


def _ask(jobs: Jobs, job: Job) -> None:
    ask(jobs.folder(job), _gate(jobs.folder(job), job))


_WORK: dict[Kind, Callable[[Jobs, Job], str | None]] = {
    "fetch": _fetch,
    "train": _train,
    "experiment": _experiment,
    "classify": _classify,
    "group": _group,
    "ask": _ask,
    "encode": lambda jobs, job: encode(jobs.folder(job)),
}


def _keep_tending(root: Path) -> None:
    while True:
        time.sleep(_TENDING_SECONDS)
        queue.tend(root)


def _load_ahead() -> None:
    import_module("webst_core.recipes.auto.compact")
    load_identifier()
    Batch(["Loadingthewordlists"]).stems("en")


def main(root: Path, project: str, job_id: str) -> None:
    os.environ[SCOPE_VARIABLE] = project
    with (root / "projects" / project / "jobs" / job_id / "worker.log").open("wb") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    unwind_when_stopped()  # so that a cancelled fetch still stores what has arrived
    jobs = Jobs(Access(root, project, SYSTEM))
    with transaction(root):  # waits for the one that launched it, which may never have ended
        job = jobs.active()
    if job and job.id == job_id and job.pid in (os.getpid(), os.getppid()):
        if job.kind != "classify":
            load_identifier()
        threadpool_limits(cores())  # BLAS would count all of a container's host's
        threading.Thread(target=_keep_tending, args=[root], daemon=True).start()
        work(root, jobs, job)
    queue.tend(root)


if __name__ == "__main__":
    gc.set_threshold(100_000)  # a job makes many objects, and hardly any garbage
    if "--ahead" in sys.argv:
        _load_ahead()
    if told := sys.stdin.read():  # or else whoever started it has gone
        workspace, project_id, job_id, variables = json.loads(told)
        os.environ.update(variables)
        main(Path(workspace), project_id, job_id)
    gc.freeze()  # or leaving takes a tenth of a second
