"""Starting a job's process. It reads which job is its own from standard input.

So the dashboard can start one ahead of time, and a job need not wait a second for its imports.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from webst_core.environment import TYPED_KEY_VARIABLE

WORKER = "webst_core.jobs.worker"
_OUT_OF_REACH_OF_CTRL_C: dict[str, Any]
if sys.platform == "win32":  # where `terminate` would give a worker no chance to tidy up
    STOP_SIGNAL = signal.CTRL_BREAK_EVENT
    _OUT_OF_REACH_OF_CTRL_C = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:  # in a session of its own, Linux would ignore its niceness
    STOP_SIGNAL = signal.SIGTERM
    _OUT_OF_REACH_OF_CTRL_C = {"process_group": 0}


class Worker(NamedTuple):
    process: subprocess.Popen[bytes]
    started: float


class _Spare:
    """A worker that has no job yet. It ends by itself when this process does."""

    def __init__(self) -> None:
        self.wanted = False
        self._lock = threading.Lock()
        self._worker: Worker | None = None

    def replenish(self) -> None:
        with self._lock:
            if self.wanted and self._worker is None:
                self._worker = _start("--ahead")

    def take(self) -> Worker | None:
        with self._lock:
            worker, self._worker = self._worker, None
        return worker if worker and worker.process.poll() is None else None


_spare = _Spare()


def keep_a_worker_ready() -> None:
    _spare.wanted = True
    _spare.replenish()


def launch(root: Path, project: str, job: str) -> Worker:
    worker = _spare.take() or _start()
    assert worker.process.stdin is not None
    # A key may have been typed on the Sources page since a spare worker was started.
    typed = {name: value for name, value in os.environ.items() if name == TYPED_KEY_VARIABLE}
    with worker.process.stdin as told:
        told.write(json.dumps([str(root), project, job, typed]).encode())

    def see_it_out() -> None:
        worker.process.wait()  # so that it leaves no zombie
        _spare.replenish()  # only now, when that takes nothing from the job

    threading.Thread(target=see_it_out, daemon=True).start()
    return worker


def _start(*arguments: str) -> Worker:
    started = time.time()
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", WORKER, str(started), *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **_OUT_OF_REACH_OF_CTRL_C,
    )
    # For a moment, Linux shows a new process with no command line.
    with suppress(psutil.Error):
        while process.poll() is None and not psutil.Process(process.pid).cmdline():
            time.sleep(0.001)
    return Worker(process, started)
