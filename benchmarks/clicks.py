"""How long clicks take in Chromium, with 20,000 documents and 10,000 snippets."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.load import wait_for_jobs
from benchmarks.printing import Row
from benchmarks.servers import free_port, serving
from benchmarks.tasks import Task
from webst_core.projects.listing import Projects
from webst_core.projects.project import Project
from webst_core.tables.table import Table

_TASKS = ("ag_news", "reuters10", "stackoverflow", "banking77")
# From the press to the first frame that is drawn after the page's script has ended.
_TIMER = """() => {
    const app = document.querySelector("[data-testid=stApp]");
    let pressed, ran = false;
    for (const kind of ["pointerdown", "keydown"])
        addEventListener(kind, event => pressed = event.timeStamp, {capture: true});
    window.answered = new Promise(resolve => new MutationObserver((_, observer) => {
        if (app.dataset.testScriptState !== "notRunning") ran = true;
        else if (ran) {
            observer.disconnect();
            requestAnimationFrame(() => resolve((performance.now() - pressed) / 1000));
        }
    }).observe(app, {attributeFilter: ["data-test-script-state"]}));
}"""
_ANSWER = """name => Promise.race([window.answered, new Promise((_, fail) =>
    setTimeout(fail, 20000, new Error(`${name} had no effect`)))])"""


def _project(data: Path) -> Project:
    tasks = [Task(data, name) for name in _TASKS]
    rows = [[each.text, task.name] for task in tasks for each in task.pool + task.test]
    project = Projects().create("Large")
    spread = [rows[at * len(rows) // 20_000] for at in range(20_000)]
    project.files.add_table("examples", Table(name="large", columns=["text", "label"], rows=spread))
    project.update(sources=[str(data / "web-en")])
    project.update_settings(snippets_per_class=2500, guard=False)  # so that they are all used
    project.runs.start_all()
    wait_for_jobs(1800)
    return project


def _journey(page: Page) -> Iterator[tuple[str, Locator]]:
    def step(name: str) -> tuple[str, Locator]:
        return name, page.locator(".st-key-steps, .st-key-header").get_by_role("link", name=name)

    def named(role: str, name: str) -> tuple[str, Locator]:
        return name, page.locator(f"role={role}[name='{name}']").first

    yield from map(step, ("Corpus", "Words and queries"))
    yield from (named("radio", name) for name in ("Published method", "Automatic"))
    yield from map(step, ("Snippets", "Train"))
    yield named("radio", "Web, no filter")
    yield step("Compare")
    yield from (
        named("tab", name)
        for name in (
            "Each class",
            "Confusion",
            "Macro scores",
            "Changed documents",
            "How sure is that?",
        )
    )
    yield step("Use")
    page.get_by_label("A text to classify").fill(f"How do I reset my card's PIN? {time.time()}")
    yield named("button", "Classify")
    yield step("Improve")
    yield from (named("radio", name) for name in ("Disagrees with its label", "All"))
    for name in ("Next", "Accept the guess", "Undo"):
        yield name, page.get_by_role("button", name=name).first
    for name in ("Experiments", "History", "Sources", "Share"):
        page.locator(".st-key-header").get_by_test_id("stPopoverButton").click()
        yield name, page.get_by_test_id("stPopoverBody").get_by_role("link", name=name)


def click_rows(data: Path, folder: Path) -> Iterator[Row]:
    return time_clicks(_project(data), folder)


@contextmanager
def _browsing(folder: Path) -> Iterator[tuple[Page, str]]:
    """A fresh server's address, and a page to open it in."""
    port = free_port()
    command = [sys.executable, "-m", "webst_core", "serve", "--port", str(port)]
    headless = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    with serving(command, port, folder / "log", env=headless), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        yield page, f"http://127.0.0.1:{port}"


def label_rows(data: Path, folder: Path) -> Iterator[Row]:
    """From a key on Improve until another process can read the label. A tenth have one already."""
    pool, medians = Task(data, "ag_news").pool, []
    for size in (200_000, 200):
        documents = zip(range(size), cycle(pool), strict=False)
        rows = [[f"{text} {at}", "" if at % 10 else label] for at, (text, label) in documents]
        project = Projects().create_from(Table(name="news", columns=["text", "label"], rows=rows))
        project.update_settings(encoder="none")
        project.runs.start_baseline()
        wait_for_jobs(600)
        with _browsing(folder) as (page, address):
            page.goto(f"{address}/improve?project={project.id}&show=unlabelled")
            page.get_by_text("No label yet").wait_for()
            page.wait_for_timeout(10_000)  # as someone reads
            medians.append(median(_seconds_to_save(page, project) for _ in range(30)))
    ratio = f"{medians[0] / medians[1]:.1f} × the time"
    yield [
        "Saving a label among 200,000 rows, against 200",
        *(f"{m:.3f} s" for m in medians),
        ratio,
    ]


def _seconds_to_save(page: Page, project: Project) -> float:
    page.wait_for_timeout(400)
    before, started = project.labels.last_edit(), time.perf_counter()
    page.keyboard.press("1")
    while project.labels.last_edit() == before:
        time.sleep(0.002)
    return time.perf_counter() - started


def time_clicks(project: Project, folder: Path) -> Iterator[Row]:
    with _browsing(folder) as (page, address):
        page.goto(f"{address}/?project={project.id}")
        page.get_by_role("button", name="Run all steps").wait_for()
        for visit in ("first", "later"):
            times = {}
            for name, target in _journey(page):
                page.wait_for_timeout(2000)  # as someone reads
                page.evaluate(_TIMER)
                target.click()
                times[name] = float(page.evaluate(_ANSWER, name))
            slow = ", ".join(f"{name} {took:.1f}" for name, took in times.items() if took > 0.5)
            figures = f"median {median(times.values()):.2f} s, slowest {max(times.values()):.2f} s"
            yield [
                f"{len(times)} clicks, on a {visit} visit",
                figures,
                "",
                f"Over 0.5 s: {slow or 'none'}",
            ]
        page.locator(".st-key-steps").get_by_role("link", name="Train").click()
        page.wait_for_timeout(2000)
        started = time.perf_counter()
        page.get_by_role("button", name="Train", exact=True).click()
        page.get_by_role("progressbar").first.wait_for()
        yield ["From Train to a progress bar", f"{time.perf_counter() - started:.2f} s", "", ""]
        project.jobs.cancel()
