"""A seeded random walk through the dashboard. See `--walk-steps` and `--walk-seed`.

After every step: stored choices have changed only by an edit, each step's state matches what is on
disk, and the source has received only queries that a dialog showed and the walker approved.
"""

import random
import re
from collections import Counter
from contextlib import suppress

import pandas as pd
from playwright.sync_api import TimeoutError as MissingError
from playwright.sync_api import expect

from tests.support.helpers import EXAMPLE, wait_until
from tests.support.projects import (
    first_file,
)
from webst_core.projects.experiments import Experiments
from webst_core.projects.listing import Projects
from webst_core.projects.steps import step_states
from webst_core.queries.plan import ClassEdits
from webst_core.sources.registry import combine
from webst_core.store.storage import clear_cache
from webst_core.tables.reading import read_table
from webst_core.tables.table import Table

PAGES = ["Corpus", "Words and queries", "Snippets", "Train", "Compare", "Use"]
PAGES += ["Improve", "Experiments", "History", "Sources", "Share"]
SEARCH = ("Words and queries", "Snippets")  # they leave the path if there is no source
STARTS = re.compile(
    "Fetch snippets|Fetch and train|^Train$|^Retry$|Train the baseline|Train on what|^Start$|Resume"
    "|Start it over|^Retrain$|Run again"
)
WORDS = ["river", "smoke", "fault", "winds", "rain", "magnitude", "flood", "levee", "ember"]


def new_project():
    examples = pd.read_csv(EXAMPLE.examples)
    rows = [[f"Report {n}", *row] for n, row in enumerate(examples[["text", "label"]].to_numpy())]
    project = Projects().create_from(
        Table(name="a", columns=["subject", "text", "label"], rows=rows)
    )
    project.files.add_table("test", read_table(EXAMPLE.test))
    project.update(example="en")
    project.update_settings(encoder="none", queries_per_class=2)
    project.update(draft=Experiments(project).draft().changed(vary={"per_class": (1,)}, draws=1))
    return project


class Walker:
    def __init__(self, dashboard, wiki, seed):
        self.dashboard, self.page, self.wiki = dashboard, dashboard.page, wiki
        self.chance, self.approved, self.done = random.Random(seed), set(), Counter()
        project = new_project()
        self.id, self.expected = project.id, project.state
        self.text_columns, self.edits = ("text",), ClassEdits()
        dashboard.open(project, "corpus")
        dashboard.at("Corpus")

    @property
    def project(self):
        return Projects().get(self.id)

    def step(self):
        moves = {
            self.turn_page: 4,
            self.turn_two_pages_at_once: 2,
            self.run_all: 4,
            self.start_something: 4,
            self.cancel: 2,
            self.start_and_cancel: 2,
            self.forget_the_replies: 2,
            self.reload: 1,
            self.go_back: 2,
            self.switch_the_source_on_or_off: 1.5,
            self.wait_for_the_job: 2,
            self.change_recipe: 1,
            self.change_guard: 1,
            self.change_iterations: 1,
            self.change_sources: 1,
            self.change_columns: 0.5,
            self.strike: 1,
            self.add_word: 1,
        }
        (move,) = self.chance.choices(list(moves), list(moves.values()))
        print(move.__name__, self.page.url, flush=True)
        move()
        self.done[move.__name__] += 1
        self.answer_any_question()

    # Moves that are no edit

    def pages(self):
        return [name for name in PAGES if self.expected.sources or name not in SEARCH]

    def turn_page(self):
        self.dashboard.step(self.chance.choice(self.pages())).click(
            click_count=self.chance.choice([1, 2])
        )
        self.dashboard.settle()

    def turn_two_pages_at_once(self):
        for name in self.chance.sample(self.pages(), 2):
            self.dashboard.step(name).click()
            self.page.wait_for_timeout(self.chance.choice([0, 30, 90]))
        self.dashboard.settle()

    def click(self, name):
        """Once or twice, if there is such a button. A job that ends may take it away."""
        buttons = self.page.get_by_role("button", name=name, disabled=False).filter(visible=True)
        gap = self.chance.choice([None, 0, 20, 50, 80, 200])
        if count := buttons.count():
            with suppress(MissingError):
                buttons.nth(self.chance.randrange(count)).click(timeout=3000)
                if gap is not None:
                    self.page.wait_for_timeout(gap)
                    self.page.mouse.down()
                    self.page.mouse.up()
            self.dashboard.settle()

    def run_all(self):
        if self.chance.random() < 0.5:
            self.go(self.chance.choice(["Corpus", "Words and queries", "Train"]))
        self.click("Run all steps")

    def start_something(self):
        self.go(self.chance.choice(["Words and queries", "Snippets", "Train", "Experiments"]))
        self.click(STARTS)

    def cancel(self):
        if job := self.project.jobs.active():
            self.go({"fetch": "Snippets", "train": "Train"}.get(job.kind, "Experiments"))
            self.click("Cancel")

    def start_and_cancel(self):
        self.click("Run all steps")
        self.answer_any_question()
        self.page.wait_for_timeout(self.chance.choice([0, 700, 1500]))
        self.click(re.compile("Cancel|Train the baseline|Train on what"))

    def forget_the_replies(self):
        """Or the cache would soon answer everything, and hide the source's outages."""
        if self.project.jobs.active() is None:
            clear_cache(self.project.access, "replies")

    def reload(self):
        self.page.reload()
        expect(self.dashboard.step("Corpus")).to_be_visible()
        self.dashboard.settle()

    def go_back(self):
        self.page.go_back()
        if self.id not in self.page.url:
            self.page.go_forward()
        expect(self.dashboard.step("Corpus")).to_be_visible()
        self.dashboard.settle()

    def switch_the_source_on_or_off(self):
        self.wiki.down = not self.wiki.down

    def wait_for_the_job(self):
        self.wiki.down = False
        wait_until(lambda: self.project.jobs.active() is None)

    def finish_a_run(self):
        """Wherever the walk has led, a whole run must still be possible."""
        self.wait_for_the_job()
        while "wikipedia" not in self.expected.sources:
            self.change_sources()
        self.go("Corpus")
        self.dashboard.press("Run all steps")
        dialog = self.page.get_by_role("dialog", name="Before anything is sent")

        def finished():
            if dialog.count():
                self.approved.update(self.dashboard.approve())
            return step_states(self.project)["compare"] == "done"

        wait_until(finished)

    def answer_any_question(self):
        if self.page.get_by_role("dialog", name="Before anything is sent").count():
            self.check_what_was_sent()
            answer = self.chance.choice(["yes", "yes", "yes", "Not now", "Change them", "reload"])
            self.done[f"answered {answer}"] += 1
            if answer == "yes":
                self.approved.update(self.dashboard.approve())
            elif answer == "reload":
                self.reload()
            else:
                self.dashboard.press(answer)
                expect(self.page.get_by_role("dialog")).to_have_count(0)

    # Edits

    def go(self, name):
        """By way of another page, since those of a run turn by themselves."""
        for each in ("Improve", name if name in self.pages() else "Train"):
            heading = self.page.get_by_role("heading", name=each, exact=True, level=1)
            wait_until(lambda: self.dashboard.step(each).click() or self.appears(heading))  # noqa: B023
        self.dashboard.settle()

    def appears(self, locator):
        with suppress(MissingError):
            return locator.wait_for(timeout=5000) or True
        return False

    def edited(self, **changes):
        """Sometimes with a click on its heels."""
        self.expected = self.expected.changed(**changes)
        if self.chance.random() < 0.4:
            self.turn_page()
        wait_until(self.choices_are_stored, 20)
        self.dashboard.settle()

    def edited_settings(self, **changes):
        self.edited(settings=self.expected.settings.changed(**changes))

    def change_recipe(self):
        self.go("Train")
        recipe, title = ("paper", "Published method")
        if self.expected.settings.recipe == "paper":
            recipe, title = ("auto", "Automatic")
        self.page.get_by_role("radio", name=title).click()
        self.edited_settings(recipe=recipe)

    def open_settings(self):
        self.go("Train")
        self.page.get_by_text("Learner, iterations").click()

    def change_guard(self):
        if self.expected.settings.recipe == "auto":
            self.open_settings()
            self.page.get_by_text("Guard against bad snippets").click()
            self.edited_settings(guard=not self.expected.settings.guard)

    def change_iterations(self):
        self.open_settings()
        iterations = self.chance.choice([None, 1, 2, 3])
        self.type("Iterations", str(iterations or ""))
        self.edited_settings(iterations=iterations)

    def type(self, label, text):
        self.dashboard.fill(label, text, enter=False)
        self.page.keyboard.press("Enter")

    def toggle_option(self, label, title, is_chosen):
        if is_chosen:
            box = self.page.get_by_test_id("stMultiSelect").filter(has_text=label).first
            box.get_by_role("button", name=f"Remove {title}", exact=True).click()
        else:
            self.dashboard.choose(label, title)

    def change_sources(self):
        self.go("Sources")
        chosen = set(self.expected.sources)
        titles = {"wikipedia": "Wikipedia", "example:en": "example collection"}
        name = self.chance.choice(list(titles)) if "wikipedia" in chosen else "wikipedia"
        self.toggle_option("Where to search", titles[name], name in chosen)
        self.edited(sources=combine(chosen ^ {name}))

    def change_columns(self):
        self.go("Corpus")
        joined = len(self.text_columns) > 1
        self.toggle_option("Text columns", "subject", joined)
        self.text_columns = ("text",) if joined else ("text", "subject")
        self.edited()

    def strike(self):
        if self.expected.sources:
            self.go("Words and queries")
            word, struck = self.chance.choice(WORDS), self.expected.struck
            self.toggle_option("Strike out words", word, word in struck)
            kept = [each for each in struck if each != word]
            self.edited(struck=kept if word in struck else [*struck, word])

    def add_word(self):
        if self.expected.sources:
            self.go("Words and queries")
            self.type("Add words", word := self.chance.choice(WORDS))
            if word in self.expected.struck:
                self.dashboard.sees("is struck out")
            else:
                self.edits = self.edits.with_added(word)
                self.edited()

    # Invariants

    def check(self):
        self.check_states()
        self.check_choices()
        self.check_what_was_sent()

    def check_choices(self):
        assert self.choices_are_stored()

    def choices_are_stored(self):
        project = self.project
        stored = (
            project.state,
            first_file(project).columns.texts,
            project.queries.edits("earthquake"),
        )
        return stored == (self.expected, self.text_columns, self.edits)

    def check_what_was_sent(self):
        assert set(self.wiki.queries) <= self.approved

    def shown_states(self):
        classes = self.page.locator("[class*=st-key-step-]").evaluate_all(
            "steps => steps.map(step => step.className).join(' ')"
        )
        found = re.findall(r"st-key-step-(\w+)-is-(\S+)", classes)
        states = {step: marks.removesuffix("-current").replace("-", " ") for step, marks in found}
        return {"snippets": "skipped"} | states

    def check_states(self):
        def agree():
            before = self.project.jobs.all()
            shown, project = self.shown_states(), self.project
            if shown != step_states(project):
                return False
            faults = faults_on_disk(project, shown)
            return self.project.jobs.all() == before and (faults or "none")

        assert wait_until(agree, 20) == "none"
        expect(self.page.get_by_role("heading", level=1).first).to_be_visible()
        expect(self.page.get_by_test_id("stException")).to_have_count(0)


def faults_on_disk(project, shown):
    """From the jobs' own files, without the fingerprints that the product goes by."""
    queries = project.queries.plan().queries
    folders = [(job, project.jobs.folder(job)) for job in project.jobs.all()]
    pools = [
        (job, folder.pool())
        for job, folder in folders
        if job.kind == "fetch" and job.pool and folder.request().sources == project.state.sources
        if asked(folder.request().plan.queries) == asked(queries)
    ]
    whole = [pool for job, pool in pools if job.status == "done" and not pool.shortfall]
    runs = [folder for job, folder in folders if (job.kind, job.status) == ("train", "done")]
    fitting = [
        run
        for run in runs
        if (run.request().split, run.request().settings)
        == (project.texts.split(), project.state.settings)
        and asked(run.request().plan.queries) == asked(queries)
    ]
    working = {job.kind for job, _ in folders if job.active and not job.is_dead}
    must_hold = {
        "snippets": {
            "done": whole,
            "partial": pools and not whole,
            "running": "fetch" in working,
            "skipped": not project.state.sources,
        }.get(shown["snippets"], not pools),
        "train": {
            "done": fitting,
            "running": "train" in working,
            "to do": not runs,
        }.get(shown["train"], True),
        "compare": {"done": fitting, "to do": not runs, "out of date": runs}[shown["compare"]],
    }
    return [(step, shown[step]) for step, holds in must_hold.items() if not holds]


def asked(queries):
    return {label: [(q.words, q.share) for q in ranked] for label, ranked in queries.items()}


def test_a_random_walk_keeps_the_invariants(dashboard, fake_wiki, monkeypatch, request):
    monkeypatch.setenv("WEBST_WIKIPEDIA_URL", fake_wiki.url)
    monkeypatch.setenv("WEBST_CONTACT", "ops@example.org")
    walker = Walker(dashboard, fake_wiki, request.config.getoption("--walk-seed"))
    try:
        for _ in range(request.config.getoption("--walk-steps")):
            walker.step()
            walker.check()
        walker.finish_a_run()
        walker.check()
    finally:
        dashboard.page.screenshot(path=dashboard.folder / "last.png")
        walker.project.jobs.cancel()
    jobs = Counter((job.kind, job.status) for job in walker.project.jobs.all())
    print(walker.done, jobs, f"{len(fake_wiki.queries)} requests", sep="\n")
    assert fake_wiki.queries and walker.project.jobs.runs()
