"""The process that does a job: `python -m webst_core.workspace.worker ROOT PROJECT JOB`."""

import signal
import sys
import traceback
from pathlib import Path

from webst_core.environment import Environment
from webst_core.errors import WebstError
from webst_core.lab.running import run_experiment
from webst_core.pipeline import train_arms
from webst_core.sources.fetching import Fetch
from webst_core.sources.pool import EXCLUDED
from webst_core.sources.registry import open_source
from webst_core.workspace.jobs import Job, Jobs


def work(jobs: Jobs, job: Job) -> None:
    try:
        {"fetch": _fetch, "train": _train, "experiment": _experiment}[job.kind](jobs, job)
    except WebstError as error:
        jobs.finish(job, "failed", str(error))
    except Exception as error:
        log = jobs.folder(job).path / "worker.log"
        jobs.finish(job, "failed", f"An unexpected {type(error).__name__}. Details are in {log}.")
        log.write_text(traceback.format_exc(), encoding="utf-8")
    else:
        if not job.then_train:
            jobs.finish(job, "done")
        elif training := jobs.follow_with_training(job):
            work(jobs, training)


def _fetch(jobs: Jobs, job: Job) -> None:
    folder = jobs.folder(job)
    request = folder.request()
    source = open_source(request.source, request.split.examples.language)
    assert source is not None
    fetch = Fetch(request.plan.queries, source, folder.add_event)
    try:
        jobs.store_pool(job, fetch.run())
    except BaseException:
        if fetch.pool.snippets:
            jobs.store_pool(job, fetch.pool)
        raise


def _train(jobs: Jobs, job: Job) -> None:
    folder = jobs.folder(job)
    request = folder.request()
    pool = folder.pool().without(request.excluded, EXCLUDED)
    folder.save_run(train_arms(request.split, pool, request.settings, folder.add_event))


def _experiment(jobs: Jobs, job: Job) -> None:
    folder, scheduler = jobs.folder(job), Environment().dask_scheduler
    run_experiment(folder.experiment(), folder.results(), folder.add_event, scheduler=scheduler)


def main(root: str, project: str, job_id: str) -> None:
    # Cancelling unwinds the stack, so that a fetch still stores what has arrived.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    jobs = Jobs(Path(root), project)
    work(jobs, jobs.get(job_id))


if __name__ == "__main__":
    main(*sys.argv[1:])
