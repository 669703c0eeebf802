"""What is known of a job: its kind, its status and its process."""

from contextlib import suppress
from typing import Literal

import psutil

from webst_core.records import Id, Record

Kind = Literal["fetch", "train", "experiment", "classify", "group", "ask", "encode"]
Status = Literal["queued", "running", "done", "failed", "cancelled"]


class Job(Record):
    id: Id
    project: str
    kind: Kind
    status: Status = "queued"
    then_train: bool = False
    inputs: str  # a fingerprint, which tells whether the project has changed since
    pool: str | None = None  # a fingerprint of its snippets, once they are stored
    collections: str = ""  # a fingerprint of the local files that those came from
    error: str | None = None  # a fetch that is done has one if it went on without a source
    user: str = ""
    pid: int = 0
    # When its process was started, which is also written in that one's command line, as its mark.
    # The system's own record of that time moves whenever the clock is set.
    pid_started: float = 0
    started: float
    began: float | None = None  # when it left the queue
    finished: float | None = None
    chosen: float | None = None  # when a run was last put in use. One that repeats another is not.

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def partial(self) -> bool:
        """Whether a fetch has ended with only some of its snippets."""
        return bool(self.pool) and not self.active and (self.status != "done" or bool(self.error))

    def continues(self, other: Job) -> bool:
        """Whether it is that job, or the training that followed it in the same process."""
        same_process = (self.pid, self.pid_started) == (other.pid, other.pid_started)
        return self.id == other.id or (bool(self.pid) and same_process)

    def process(self) -> psutil.Process | None:
        """The worker, if it lives. A later owner of its pid, or a zombie, lacks its mark."""
        with suppress(psutil.Error):
            if self.pid and self.is_marked(process := psutil.Process(self.pid)):
                return process
        return None

    def is_marked(self, process: psutil.Process) -> bool:
        return str(self.pid_started) in process.cmdline()

    @property
    def is_dead(self) -> bool:
        return self.status == "running" and self.process() is None
