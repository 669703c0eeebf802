"""The worker that waits for the next job."""

import subprocess
import sys
from contextlib import suppress

import psutil

from tests.support.helpers import ROOT, wait_until


def test_a_worker_that_was_started_ahead_takes_the_next_job():
    script = """
import psutil
from tests.support.helpers import settled
from webst_core.jobs.launching import keep_a_worker_ready
from webst_core.projects.listing import Projects
keep_a_worker_ready()
(ahead,) = psutil.Process().children()
project = Projects().create_example("en")
project.runs.start_baseline()
(job,) = settled(project).jobs.all()
assert (job.status, job.pid) == ("done", ahead.pid)
ahead.wait(30)
while not psutil.Process().children():
    pass
print(psutil.Process().children()[0].pid)
"""
    idle = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, timeout=90)

    def has_ended():
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(int(idle)).status() == psutil.STATUS_ZOMBIE
        return True

    wait_until(has_ended, seconds=30)
