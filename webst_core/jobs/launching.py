"""Starting a job's process. It reads which job is its own from standard input.

So the dashboard can start one ahead of time, and a job need not wait a second for its imports.
"""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

WORKER = "webst_core.jobs.worker"


class _Spare:
    """A worker that has no job yet. It ends by itself when this process does."""

    def __init__(self) -> None:
        self.wanted = False
        self._lock = threading.Lock()
        self._worker: subprocess.Popen[bytes] | None = None

    def replenish(self) -> None:
        with self._lock:
            if self.wanted and self._worker is None:
                self._worker = _start("--ahead")

    def take(self) -> subprocess.Popen[bytes] | None:
        with self._lock:
            worker, self._worker = self._worker, None
        return worker if worker and worker.poll() is None else None


_spare = _Spare()


def keep_a_worker_ready() -> None:
    _spare.wanted = True
    _spare.replenish()


def launch(root: Path, project: str, job: str) -> subprocess.Popen[bytes]:
    worker = _spare.take() or _start()
    assert worker.stdin is not None
    with worker.stdin:
        worker.stdin.write(json.dumps([str(root), project, job]).encode())

    def see_it_out() -> None:
        worker.wait()  # so that it leaves no zombie
        _spare.replenish()  # only now, when that takes nothing from the job

    threading.Thread(target=see_it_out, daemon=True).start()
    return worker


def _start(*arguments: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", WORKER, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # Out of reach of Ctrl-C. In a session of its own, Linux would ignore its niceness.
        process_group=None if os.name == "nt" else 0,
    )
