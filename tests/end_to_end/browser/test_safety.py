"""Hurried clicks lose nothing, and the page says what is so."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.helpers import EXAMPLE, run_all_steps, settled, wait_until
from tests.support.projects import (
    labels_of,
)
from webst_core import load_model
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import past_runs
from webst_core.store.data.searching import View
from webst_core.tables.table import Table


@pytest.fixture
def project():
    project = Projects().create_example("en")
    project.update_settings(encoder="none")
    return project


def fresh(project):
    return Projects().get(project.id)


def test_a_double_click_on_run_all_steps_changes_no_choice_and_runs_once(dashboard, project):
    project.queries.strike(["magnitude"])
    dashboard.open(project, "corpus")
    tries = [("Corpus", 0), ("Words and queries", 30), ("Train", 60), ("Corpus", 30)]
    for number, (page, gap) in enumerate(tries, start=1):
        dashboard.go(page)
        dashboard.double_click("Run all steps", gap)
        dashboard.at("Compare")
        assert fresh(project).state == project.state and len(project.jobs.runs()) == number
        expect(dashboard.page.get_by_role("alert")).to_have_count(0)


def test_a_double_click_makes_adds_and_deletes_one_thing(dashboard):
    keeper = Projects().create("Keeper")
    dashboard.start()
    dashboard.double_click("Example in English")
    dashboard.at("Corpus")
    example, _ = Projects().all()
    dashboard.page.get_by_text("Add examples").first.click()
    dashboard.press("Paste", role="tab")
    dashboard.fill("Rows from a spreadsheet", "text\tlabel\nIce on the vines\tfrost", enter=False)
    dashboard.double_click("Add rows")
    dashboard.sees("13 examples train")
    dashboard.step("Start").click()
    dashboard.sees("Return to a project")
    dashboard.settle()
    assert len(fresh(example).texts.corpus().documents) == 13
    dashboard.press("Delete")
    dashboard.sees("Delete “Disasters (example)”")
    dashboard.double_click("Yes, delete", gap=300)
    expect(dashboard.page.get_by_role("button", name="Yes, delete")).to_have_count(0)
    assert [each.id for each in Projects().all()] == [keeper.id]


def test_history_keeps_its_run_and_compare_moves_on(dashboard, project):
    for _ in range(3):
        project.runs.start_baseline()
        settled(project)
    dashboard.open(project, "history")
    dashboard.choose("Run", "Run 1")
    dashboard.fill("Name", "Oldest")
    project.runs.start_baseline()  # as a colleague would
    settled(project)
    dashboard.fill("Name", "First")
    dashboard.press("Delete")
    dashboard.sees("Delete First, ")
    dashboard.double_click("Yes, delete", gap=300)
    dashboard.sees("That run has been deleted")
    assert [run.name for run in past_runs(fresh(project))] == ["Run 4", "Run 3", "Run 2"]

    run_all_steps(fresh(project))
    dashboard.go("Compare")
    newest = settled(project).jobs.runs()[0]
    wait_until(lambda: dashboard.settle() or newest.id in dashboard.page.url)
    expect(dashboard.page.locator(".arm")).to_have_count(3)
    dashboard.choose("Run", "Run 2")
    dashboard.sees("Nothing was searched")
    expect(dashboard.page.locator(".arm")).to_have_count(0)


def test_a_refusal_stays_beside_its_control_and_a_disabled_button_says_why(
    dashboard, project, fake_wiki
):
    dashboard.open(project, "train")
    dashboard.page.get_by_text("Learner, iterations").click()
    dashboard.fill("Iterations", "many")
    refusal = dashboard.page.get_by_test_id("stExpander").get_by_role("alert")
    dashboard.fill("Seed", "7")
    expect(refusal).to_contain_text("“many” is not a whole number")
    dashboard.fill("Iterations", "2")
    expect(refusal).to_have_count(0)
    dashboard.fill("Iterations", "")
    assert fresh(project).state.settings == project.state.settings.changed(seed=7)

    fake_wiki.stall_at = 1
    project.update(sources=[f"mediawiki:{fake_wiki.url}"])
    run_all_steps(project)
    dashboard.go("Words and queries")
    expect(dashboard.page.get_by_role("button", name="Fetch snippets")).to_be_disabled()
    expect(dashboard.page.get_by_text("Wait for the fetch to end")).to_be_visible()
    project.jobs.cancel()


def test_names_are_shown_as_held_back_and_go_only_once_released(dashboard, fake_wiki):
    project = Projects().create("Clinic")
    project.files.add_typed("clinic", "Winifred Pemberton has shingles")
    project.files.add_typed("arrears", "The rent is late")
    project.update(sources=[f"mediawiki:{fake_wiki.url}"])
    dashboard.open(project, "queries")
    dashboard.sees("pemberton, winifred")
    dashboard.choose("Release names", "winifred")
    dashboard.press("Fetch snippets")
    dashboard.press("Not now")
    assert fake_wiki.queries == [] and project.jobs.all() == []
    dashboard.press("Fetch snippets")
    shown = dashboard.approve()
    dashboard.sees("Browse")
    assert sorted(fake_wiki.queries) == sorted(shown) and "clinic winifred" in shown
    assert "pemberton" not in " ".join(shown)


def test_a_relabel_is_retrained_and_the_threshold_is_downloaded(dashboard, encoders):
    project = Projects().create_example("en")
    project.files.add_typed("flood", "A strong earthquake and its aftershocks shook the fault line")
    own = [[text] for text in pd.read_json(EXAMPLE.collection, lines=True)["text"][:30]]
    project.files.add_table("examples", Table(name="own", columns=["text"], rows=own))
    settled(run_all_steps(project))
    dashboard.open(project, "improve")
    dashboard.page.get_by_text("Disagrees with its label").click()
    dashboard.sees("Labelled flood by the file · The model says earthquake")
    dashboard.settle()
    dashboard.double_click("Accept the guess")
    assert list(labels_of(fresh(project), View.BY_HAND).values()) == ["earthquake"]
    dashboard.page.get_by_text("Unlabelled", exact=True).click()
    dashboard.sees("No label yet")
    dashboard.settle()
    dashboard.press("Accept the guess")
    dashboard.press("Retrain")
    dashboard.sees("learned from 1 label given here")
    expect(dashboard.page.get_by_text("Without them")).to_have_count(0)  # more than that changed

    dashboard.go("Use")
    dashboard.page.get_by_text("When to answer").click()
    dashboard.page.get_by_role("slider").press("End")
    wait_until(lambda: fresh(project).state.threshold == 0.95)
    dashboard.settle()
    assert load_model(dashboard.download("Download model.webst")).description.threshold == 0.95


def test_a_table_with_two_readings_is_a_question_and_mail_is_shown_as_read(dashboard, tmp_path):
    rows = [
        f"<p>The {thing} on the second floor is broken</p>,{'ab'[at % 2]},{'xyz'[at % 3]}"
        for at, thing in enumerate(["lift", "door", "lamp", "desk", "sink", "fan", "tap", "bin"])
    ]
    (file := tmp_path / "mail.csv").write_text("\n".join(["text,topic,sentiment", *rows]))
    dashboard.start()
    dashboard.upload("A table in which", file)
    dashboard.sees("Which column of mail.csv holds the labels?")
    dashboard.press("Cancel")
    assert Projects().all() == []
    dashboard.upload("A table in which", file)
    dashboard.double_click("Choose", gap=0)
    dashboard.at("Corpus")
    (project,) = Projects().all()
    assert project.texts.corpus().classes == ["a", "b"]
    dashboard.page.get_by_text("See the texts as Webst reads them").click()
    cell = dashboard.page.locator("td[data-name='As read']").first
    expect(cell).to_have_text("The lift on the second floor is broken")
