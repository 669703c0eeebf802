"""One project's jobs. Each runs in a process of its own, which outlives the page and the server."""

import secrets
import shutil
import time
from collections.abc import Callable

from webst_core.errors import BusyError
from webst_core.jobs import queue
from webst_core.jobs.folder import JobFolder, Request
from webst_core.records import Record, fingerprint
from webst_core.sources.pool import Pool
from webst_core.store import job_rows
from webst_core.store.access import Access
from webst_core.store.database import BriefCache, transaction
from webst_core.store.job import Job, Kind
from webst_core.store.storage import require_room


class Jobs:
    def __init__(self, access: Access) -> None:
        self._access, self._root = access, access.root
        self._all = BriefCache(self._read_all)

    def folder(self, job: Job) -> JobFolder:
        return JobFolder(self._access, job.id)

    def all(self) -> list[Job]:
        """Newest first."""
        self._access.require()
        return self._all()

    def _read_all(self) -> list[Job]:
        """A job whose process has gone shows as failed, even on a full disk."""
        jobs = self._select()
        if not (dead := {job.id for job in jobs if job.is_dead}):
            return jobs
        queue.tend(self._root)
        return [
            job.changed(status="failed", error=queue.KILLED)
            if job.id in dead and job.active
            else job
            for job in self._select()
        ]

    def active(self) -> Job | None:
        return next((job for job in self.all() if job.active), None)

    def runs(self) -> list[Job]:
        return [job for job in self.all() if job.kind == "train" and job.status == "done"]

    def place_in_queue(self, job: Job) -> int | None:
        """From 1, or `None` if it is not waiting."""
        self._access.require()
        line = [(each.project, each.id) for each in queue.waiting_line(self._root)]
        return line.index((job.project, job.id)) + 1 if (job.project, job.id) in line else None

    def start_fetch(
        self, request: Request, inputs: str, collections: str, then_train: bool
    ) -> None:
        job = self._new("fetch", inputs).changed(collections=collections, then_train=then_train)
        self._submit(job, lambda folder: folder.save(request))

    def start_training(self, request: Request, pool: Pool, collections: str = "") -> None:
        job = self._new("train", request.run_inputs)
        chosen = None if request.repeats else job.started
        job = job.changed(pool=pool_key(pool), collections=collections, chosen=chosen)
        self._submit(job, lambda folder: folder.save(request, pool))

    def start(self, kind: Kind, wanted: Record) -> None:
        """For a job whose whole input is one record."""
        self._submit(self._new(kind, fingerprint(wanted)), lambda folder: folder.save(wanted))

    def follow_with_training(self, fetch: Job, problem: str | None) -> Job | None:
        """In the same process, and in one transaction, so that no page sees a gap between them."""
        request, pool = self.folder(fetch).request(), self.folder(fetch).pool()
        job = fetch.changed(
            id=secrets.token_hex(8),
            kind="train",
            then_train=False,
            inputs=request.run_inputs,
            pool=pool_key(pool),
            started=time.time(),
            chosen=time.time(),
        )
        self.folder(job).save(request, pool)
        with transaction(self._root):
            if not job_rows.end(self._root, fetch, "done", problem):
                return None
            job_rows.insert(self._root, job)
        return job

    def choose(self, run: Job) -> None:
        self._access.require("editor")
        job_rows.update(self._root, run.changed(project=self._access.project), chosen=time.time())

    def store_pool(self, job: Job, pool: Pool) -> None:
        self.folder(job).save(pool)
        job_rows.update(self._root, job, pool=pool_key(pool))

    def cancel(self, job: Job | None = None) -> None:
        """That job and the training that follows it, or else whichever is active."""
        self._access.require("editor")
        if job := job or self.active():
            queue.cancel(self._root, job.changed(project=self._access.project))

    def delete(self, job: Job) -> None:
        with transaction(self._root):
            self._access.require("editor")
            if not job_rows.delete_if_finished(self._root, self._access.project, job.id):
                return
        shutil.rmtree(self.folder(job).path, ignore_errors=True)

    def _select(self) -> list[Job]:
        return job_rows.of_project(self._root, self._access.project)

    def _new(self, kind: Kind, inputs: str) -> Job:
        return Job(
            id=secrets.token_hex(8),
            project=self._access.project,
            kind=kind,
            inputs=inputs,
            user=self._access.user.id,
            started=time.time(),
        )

    def _submit(self, job: Job, save_inputs: Callable[[JobFolder], None]) -> None:
        require_room(self._access)
        if active := self.active():
            if _is_same_work(active, job):  # a second click
                return
            raise BusyError(job_rows.BUSY)
        try:
            save_inputs(self.folder(job))
            with transaction(self._root):
                self._access.require("editor")
                job_rows.insert(self._root, job)
        except Exception:
            shutil.rmtree(self.folder(job).path, ignore_errors=True)
            raise
        queue.tend(self._root)


def _is_same_work(first: Job, second: Job) -> bool:
    fields = {"kind", "inputs", "then_train"}
    return first.model_dump(include=fields) == second.model_dump(include=fields)


def pool_key(pool: Pool) -> str:
    return fingerprint([(snippet.id, snippet.web_label) for snippet in pool.snippets])
