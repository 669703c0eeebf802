"""`kill -9` at random moments, and a check of all that was saved: `python -m benchmarks.kills`.

Three users keep creating projects and starting runs from their pages. Each kill hits the server,
every worker, or both. Whatever was seen to be saved before it must be there after it.
"""

import argparse
import hashlib
import io
import random
import threading
import time
from collections import Counter
from contextlib import closing, suppress

import psutil
import requests
from websockets.exceptions import WebSocketException

from benchmarks.load import temporary_server, wait_for_jobs
from benchmarks.servers import DOMAIN, TeamServer
from benchmarks.visitor import Visitor
from webst_core.errors import WebstError
from webst_core.projects import archive
from webst_core.projects.listing import Projects
from webst_core.store import job_rows
from webst_core.store.access import SYSTEM, User
from webst_core.store.database import connect

Saved = dict[tuple[str, str], str]  # a project and a part of it, to what that part holds


def _keep_busy(
    server: TeamServer, session: requests.Session, address: str, stop: threading.Event
) -> None:
    while not stop.wait(0.2):
        with (
            suppress(OSError, WebSocketException),
            closing(Visitor(server.url, session)) as visitor,
        ):
            own = Projects(User(address)).all()
            if not own or len(own[0].jobs.runs()) > 1:
                visitor.press(visitor.open("").buttons["Example in English"])
            elif button := visitor.open("corpus", own[0].id).buttons.get("Run all steps"):
                visitor.press(button)


def _saved() -> Saved:
    saved = {}
    for project in Projects(SYSTEM).all():
        saved[project.id, "examples"] = repr(project.texts.corpus().documents)
        for job in project.jobs.all():
            saved[project.id, job.id] = job.inputs
            files = project.jobs.folder(job).path.iterdir() if job.status == "done" else ()
            for file in (each for each in files if each.suffix in (".json", ".webst")):
                saved[project.id, f"{job.id}/{file.name}"] = hashlib.sha256(
                    file.read_bytes()
                ).hexdigest()
    return saved


def _kill(server: TeamServer, target: str) -> int:
    """Returns the number of workers killed."""
    if target != "workers":
        server.kill()
    jobs = job_rows.active(Projects(SYSTEM).root) if target != "server" else []
    workers = [process for job in jobs if (process := job.process())]
    for process in workers:
        with suppress(psutil.Error):
            process.kill()
    if target != "workers":
        server.start()
    return len(workers)


def measure(server: TeamServer, kills: int, seed: int = 0) -> Counter[str]:
    chance, stop, counts = random.Random(seed), threading.Event(), Counter[str]()
    addresses = [f"user{number}@{DOMAIN}" for number in range(3)]
    users = [
        threading.Thread(target=_keep_busy, args=[server, server.sign_in(each)[0], each, stop])
        for each in addresses
    ]
    for user in users:
        user.start()
    saved: Saved = {}
    try:
        for number in range(kills):
            time.sleep(chance.uniform(1, 9))
            saved |= _saved()
            target = ("server", "workers", "both")[number % 3]
            counts[f"kills of {target}"] += 1
            counts["workers killed"] += _kill(server, target)
    finally:
        stop.set()
        for user in users:
            user.join()
    wait_for_jobs(120)
    projects, now = Projects(SYSTEM), _saved()
    counts["things saved"] = len(saved)
    counts["runs finished"] = sum(len(project.jobs.runs()) for project in projects.all())
    counts["lost or changed"] = sum(now.get(key) != value for key, value in saved.items())
    counts["jobs left running"] = len(job_rows.active(projects.root))
    counts["damaged"] = (
        connect(projects.root).execute("PRAGMA integrity_check").fetchone()[0] != "ok"
    )
    for project in projects.all():  # importing reads and checks every file
        try:
            archive.export_project(project.access, file := io.BytesIO())
            archive.import_project(projects, file, project.id)
        except WebstError, OSError:
            counts["damaged"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with temporary_server() as (server, _):
        counts = measure(server, arguments.kills, arguments.seed)
    for name, count in counts.items():
        print(f"{name}: {count:d}")
    if counts["lost or changed"] or counts["jobs left running"] or counts["damaged"]:
        raise SystemExit("Failed.")


if __name__ == "__main__":
    main()
