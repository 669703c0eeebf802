"""20 signed-in users browse while 5 more start runs: `python -m benchmarks.load`.

Each user has the bundled example, trained once, and changes page every one to four seconds.
"""

import argparse
import os
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.servers import DOMAIN, TeamServer, provider
from benchmarks.visitor import View, Visitor
from webst_core.environment import environment
from webst_core.workspace import archive
from webst_core.workspace.jobs import queue
from webst_core.workspace.project import Project
from webst_core.workspace.projects import Projects
from webst_core.workspace.team.access import SYSTEM, User

PAGES = ("", "corpus", "queries", "snippets", "train", "compare", "use", "improve", "history")
_THINKING_SECONDS, _POLL_SECONDS = (1, 4), 0.8


def wait_for_jobs(seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while queue.active_jobs(environment().data_folder()) and time.monotonic() < deadline:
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
    first.start_all()
    wait_for_jobs()
    with (folder / "example.zip").open("w+b") as file:
        archive.export_project(first, file)
        return [
            first,
            *(archive.import_project(Projects(User(a)), file, "") for a in addresses[1:]),
        ]


def _browse(visitor: Visitor, project: Project, until: float) -> list[View]:
    chance, views = random.Random(project.owner), []
    while time.monotonic() < until:
        time.sleep(chance.uniform(*_THINKING_SECONDS))
        views.append(visitor.open(chance.choice(PAGES), project.id))
    return views


def _run_again_and_again(
    visitor: Visitor, project: Project, until: float
) -> tuple[int, list[View]]:
    started, views = 0, []
    while time.monotonic() < until:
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


def measure(
    server: TeamServer, folder: Path, browsing: int, running: int, seconds: float
) -> dict[str, float]:
    addresses = [f"user{number}@{DOMAIN}" for number in range(browsing + running)]
    projects = _projects(addresses, folder)
    visitors = [Visitor(server.url, server.sign_in(address)[0]) for address in addresses]
    until = time.monotonic() + seconds
    with ThreadPoolExecutor(len(visitors)) as threads:
        users = list(zip(visitors, projects, strict=True))
        browsers = [threads.submit(_browse, *user, until) for user in users[:browsing]]
        runners = [threads.submit(_run_again_and_again, *user, until) for user in users[browsing:]]
    for visitor in visitors:
        visitor.close()
    views = [v for each in browsers for v in each.result()] + [
        v for r in runners for v in r.result()[1]
    ]
    times = [view.seconds for view in views if view.seconds]
    started = sum(runner.result()[0] for runner in runners)
    finished = sum(len(each.jobs.runs()) - 1 for each in Projects(SYSTEM).all())
    return {
        "page changes": len(times),
        "median, s": float(np.median(times)),
        "95th percentile, s": float(np.percentile(times, 95)),
        "under a second, %": 100 * float(np.mean(np.less(times, 1))),
        "errors": sum(len(view.problems) for view in views)
        + server.log.read_text().count("Traceback"),
        "runs started": started,
        "runs lost": started - finished,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=90)
    seconds = parser.parse_args().seconds
    with temporary_server() as (server, folder):
        figures = measure(server, folder, 20, 5, seconds)
    for name, figure in figures.items():
        print(f"{name}: {figure:.4g}")
    if figures["errors"] or figures["runs lost"] or figures["95th percentile, s"] >= 1:
        raise SystemExit("Failed.")


if __name__ == "__main__":
    main()
