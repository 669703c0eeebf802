"""Commands and jobs in the test's own process, which saves the seconds that a new one takes."""

import io
import os
import subprocess
import time
from contextlib import redirect_stderr, redirect_stdout

from webst_core import cli
from webst_core.caching import caching_for
from webst_core.jobs import queue, worker
from webst_core.jobs.jobs import Jobs
from webst_core.store import job_rows
from webst_core.store.access import SYSTEM, Access


def run_command(arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        try:
            cli.run(arguments)
        except SystemExit as stop:
            status = stop.code
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())


def run_waiting_jobs(root):
    """In place of `queue.tend`. A job has therefore ended by the time that it has been started."""
    for job in queue.waiting_line(root):
        job_rows.update(
            root,
            job,
            status="running",
            pid=os.getpid(),
            began=time.time(),
        )
        jobs = Jobs(Access(root, job.project, SYSTEM))
        with caching_for(job.project):
            worker.work(root, jobs, jobs.active())
