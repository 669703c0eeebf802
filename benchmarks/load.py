"""20 signed-in users browse while 5 more start runs: `python -m benchmarks.load`.

Each user has the bundled example, trained once, and changes page every one to four seconds. One
more member uploads files at the size limits, and the others go on until that is over.
"""

import argparse
import os
import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.servers import DOMAIN, TeamServer, provider
from benchmarks.visitor import View, Visitor
from webst_core.corpus.example import Example
from webst_core.corpus.from_table import read_corpus
from webst_core.environment import environment
from webst_core.projects import archive
from webst_core.projects.listing import Projects
from webst_core.projects.project import Project
from webst_core.store import job_rows
from webst_core.store.access import User
from webst_core.store.storage import MEGABYTE
from webst_core.tables.columns import Columns
from webst_core.tables.limits import max_file_bytes
from webst_core.text.tokens import words_of

PAGES = ("", "corpus", "queries", "snippets", "train", "compare", "use", "improve", "history")
FAULTS = ("errors", "runs lost", "uploads that went wrong")
_WORDS_IN_A_ROW = 80
_ENVELOPE_BYTES = 1024  # Streamlit holds the whole request to the limit, not the file alone
_THINKING_SECONDS, _POLL_SECONDS = (1, 4), 0.8


def wait_for_jobs(seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while job_rows.active(environment().data_folder()) and time.monotonic() < deadline:
        time.sleep(0.1)


@contextmanager
def temporary_server() -> Iterator[tuple[TeamServer, Path]]:
    """In a home of its own, which downloads no encoder again. This process works there too."""
    with TemporaryDirectory() as temporary, provider(folder := Path(temporary)) as issuer:
        (folder / "home" / "cache").mkdir(parents=True)
        (folder / "home" / "cache" / "encoders").symlink_to(environment().cache_folder("encoders"))
        server = TeamServer(issuer, folder / "home")
        os.environ.update(server.variables)
        server.start()
        try:
            yield server, folder
        finally:
            server.kill()


def _projects(addresses: list[str], folder: Path) -> list[Project]:
    first = Projects(User(addresses[0])).create_example("en")
    first.runs.start_all()
    wait_for_jobs()
    with (folder / "example.zip").open("w+b") as file:
        archive.export_project(first.access, file)
        return [
            first,
            *(archive.import_project(Projects(User(a)), file, "") for a in addresses[1:]),
        ]


def _browse(visitor: Visitor, project: Project, until: threading.Event) -> list[View]:
    chance, views = random.Random(project.owner), []
    while not until.is_set():
        time.sleep(chance.uniform(*_THINKING_SECONDS))
        views.append(visitor.open(chance.choice(PAGES), project.id))
    return views


def _run_again_and_again(
    visitor: Visitor, project: Project, until: threading.Event
) -> tuple[int, list[View]]:
    started, views = 0, []
    while not until.is_set():
        project.update_settings(iterations=started % 5 + 1)
        views.append(visitor.open("corpus", project.id))
        views.append(visitor.press(views[-1].buttons["Run all steps"]))
        started += 1
        while visitor.polling or project.jobs.active():
            time.sleep(_POLL_SECONDS)
            for fragment in list(visitor.polling):
                if fragment in visitor.polling:
                    views.append(visitor.poll(fragment)._replace(seconds=0))
    return started, views


def large_table(size: int) -> bytes:
    """Just under that many bytes, in rows of shuffled words from the example's texts."""
    chance, lines, left = random.Random(0), [b"text,label\n"], size - 11
    documents = read_corpus(Example.named("en").test, Columns()).by_class()
    words = {label: words_of(" ".join(d.text for d in each)) for label, each in documents.items()}
    for label in cycle(words):
        line = f"{' '.join(chance.choices(words[label], k=_WORDS_IN_A_ROW))},{label}\n".encode()
        if (left := left - len(line)) < 0:
            break
        lines.append(line)
    return b"".join(lines)


def _upload(visitor: Visitor, project: Project, largest: bytes, kept: bytes) -> dict[str, float]:
    """The largest examples that a project keeps, then the largest file of all, in two places."""
    start = visitor.upload(visitor.open("").uploaders[0], "kept.csv", kept)
    refused = visitor.upload(visitor.open("").uploaders[0], "largest.csv", largest)
    use = visitor.upload(visitor.open("use", project.id).uploaders[0], "largest.csv", largest)
    classifying = any(job.kind == "classify" for job in project.jobs.all())
    project.jobs.cancel()
    as_expected = ("Ready." in start.html, "too large to learn from" in refused.html, classifying)
    return {
        "largest examples, s": start.seconds,
        "refusing the largest file as examples, s": refused.seconds,
        "storing the largest file to classify, s": use.seconds,
        "uploads that went wrong": as_expected.count(False),
    }


def measure(
    server: TeamServer, folder: Path, browsing: int, running: int, seconds: float, largest: int = 0
) -> dict[str, float]:
    kept_bytes = int(environment().table_megabytes * MEGABYTE)
    largest = largest or max_file_bytes() - _ENVELOPE_BYTES
    # As stored, a table is a little larger than its file.
    files = large_table(largest), large_table(int(0.98 * kept_bytes))
    addresses = [f"user{number}@{DOMAIN}" for number in range(browsing + running + 1)]
    projects = _projects(addresses, folder)
    visitors = [Visitor(server.url, server.sign_in(address)[0]) for address in addresses]
    until, most_bytes = threading.Event(), 0
    with ThreadPoolExecutor(len(visitors)) as threads:
        *users, uploader = zip(visitors, projects, strict=True)
        uploads, deadline = threads.submit(_upload, *uploader, *files), time.monotonic() + seconds
        browsers = [threads.submit(_browse, *user, until) for user in users[:browsing]]
        runners = [threads.submit(_run_again_and_again, *user, until) for user in users[browsing:]]
        while time.monotonic() < deadline or not uploads.done():
            most_bytes = max(most_bytes, psutil.Process(server.process.pid).memory_info().rss)
            time.sleep(0.2)
        until.set()
    for visitor in visitors:
        visitor.close()
    views = [v for each in browsers for v in each.result()] + [
        v for r in runners for v in r.result()[1]
    ]
    times = [view.seconds for view in views if view.seconds]
    started = sum(runner.result()[0] for runner in runners)
    finished = sum(len(each.jobs.runs()) - 1 for each in projects)
    return {
        "page changes": len(times),
        "median, s": float(np.median(times)),
        "95th percentile, s": float(np.percentile(times, 95)),
        "slowest, s": max(times),
        "under a second, %": 100 * float(np.mean(np.less(times, 1))),
        "errors": sum(len(view.problems) for view in views)
        + server.log.read_text().count("Traceback"),
        "runs started": started,
        "runs lost": started - finished,
        "the server's most memory, MB": most_bytes / MEGABYTE,
        **uploads.result(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=90)
    seconds = parser.parse_args().seconds
    with temporary_server() as (server, folder):
        figures = measure(server, folder, 20, 5, seconds)
    for name, figure in figures.items():
        print(f"{name}: {figure:.4g}")
    if any(figures[name] for name in FAULTS) or figures["95th percentile, s"] >= 1:
        raise SystemExit("Failed.")


if __name__ == "__main__":
    main()
