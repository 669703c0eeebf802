from playwright.sync_api import expect

from tests.support.helpers import EXAMPLE, wait_until
from webst_core.projects.experiments import Experiments
from webst_core.projects.listing import Projects


def test_an_experiment_is_cancelled_resumed_and_reported(dashboard, fake_wiki):
    project = Projects().create_example("en")
    project.update(sources=[f"mediawiki:{fake_wiki.url}"])
    project.update_settings(queries_per_class=1)
    dashboard.open(project, "experiments")
    dashboard.choose("Start from a ready design", "Paper: the disaster grid")
    dashboard.fill("Draws", "2")
    dashboard.sees("Sends up to 40 requests")
    fake_wiki.stall_at = 7
    dashboard.page.get_by_role("button", name="Start", exact=True).click()
    shown = dashboard.approve()
    dashboard.sees("4 of 20 trials")
    dashboard.sees("Accuracy as the examples grow")
    dashboard.press("Cancel")
    dashboard.sees("Only 4 of 20 trials have finished")
    finished = {file: file.stat().st_mtime_ns for file in (project.folder / "trials").iterdir()}
    fake_wiki.released.set()
    dashboard.press("Resume")
    wait_until(lambda: not Experiments(project).all()[0].folder.trials().missing())
    dashboard.sees("How sure is each difference?")
    assert all(file.stat().st_mtime_ns == stamp for file, stamp in finished.items())
    assert set(fake_wiki.queries) == set(shown)
    dashboard.press("One setup up close", role="radio")
    dashboard.sees("What the filter refused")

    report = dashboard.download("Download the report")
    dashboard.page.set_content(report.read_text())
    dashboard.sees("which is called self-training")
    assert dashboard.page.locator("svg").count() > 8


def test_one_click_estimates_accuracy_and_a_run_repeats(dashboard):
    project = Projects().create("No test file")
    project.update(sources=["example:en"])
    project.update_settings(recipe="paper")
    dashboard.open(project, "corpus")
    dashboard.upload("A table of texts", EXAMPLE.examples)
    dashboard.sees("Ready, with no test set")
    dashboard.press("Run all steps")
    dashboard.at("Compare")
    dashboard.press("Estimate accuracy")
    dashboard.sees("In 5-fold cross-validation")
    expect(dashboard.page.locator(".arm .figure").last).to_contain_text("%")

    dashboard.go("History")
    dashboard.fill("Name", "First try")
    dashboard.press("Run again")
    dashboard.sees("Run 2 repeats First try, with the same result")

    dashboard.go("Corpus")
    dashboard.press("Authorship", role="radio")
    dashboard.press("Compare sets of features")
    dashboard.sees("Accuracy runs from")
    dashboard.sees("Character 3-grams")
