"""What a result must say, and must not, about what it rests on."""

import re

import pytest

from tests.support.helpers import (
    EXAMPLE,
    corpus_of,
    pool_of,
    run_all_steps,
    settled,
    wait_until,
    webst_json,
)
from webst_core.corpus.corpus import Document
from webst_core.errors import InputError
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.design import Design
from webst_core.evaluation.quality import quality_of
from webst_core.evaluation.verdict import verdict_of
from webst_core.pipeline.comparing import compare_arms
from webst_core.pipeline.splitting import make_split
from webst_core.projects.experiments import Experiments
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import past_runs
from webst_core.projects.side_by_side import accuracies
from webst_core.recipes.settings import Settings
from webst_core.reporting.report import settings_of
from webst_core.sources.pool import Pool

EXAMPLES = corpus_of([("river rain", "flood"), ("smoke flames", "fire")])


@pytest.fixture
def project():
    project = Projects().create_example("en")
    project.update_settings(encoder="none", queries_per_class=2)
    return project


def test_the_published_method_is_scored_as_always_choosing():
    test = [Document(f"zebra {n}", label) for n, label in enumerate(["flood", "fire"] * 10)]
    settings = Settings(recipe="paper")
    result = compare_arms(make_split(EXAMPLES, settings, test), Pool(), settings).result
    assert (result.accuracy("baseline"), result.answered("baseline")) == (0.5, 1)
    assert "always chooses a class" in " ".join(result.notes)


def test_a_class_without_snippets_is_named():
    settings = Settings(encoder="none")
    pool = pool_of([("The river rose in the rain", "flood")]).changed(source="notes")
    result = compare_arms(make_split(EXAMPLES, settings), pool, settings).result
    assert "no usable snippet for “fire”" in " ".join(result.warnings)


def test_a_class_without_a_query_is_named(project):
    project.queries.set_queries("flood", [])
    run = settled(run_all_steps(project)).jobs.folder(project.runs.latest())
    assert "No query was left for “flood”" in " ".join(run.result().warnings)


@pytest.mark.parametrize("second, said", [("?!", "holds no word"), ("Rain", "there already")])
def test_no_query_is_dropped_in_silence(project, second, said):
    project.queries.set_queries("flood", [("rain", 1), ("river", 1)])
    with pytest.raises(InputError, match=said):
        project.queries.set_queries("flood", [("rain", 1), (second, 1)])
    assert [query.text for query in project.queries.plan().queries["flood"]] == ["rain", "river"]


def test_cross_validation_gives_one_range_and_says_that_it_makes_its_own_queries(project):
    project.update_settings(recipe="paper")
    experiments = Experiments(project)
    design = Design(base=experiments.draft().base, testing="k_fold", folds=2, draws=1)
    assert not experiments.passes_over_edits(design)
    project.queries.add_words("flood", "levee")
    assert experiments.passes_over_edits(design)
    experiments.start(design)
    comparison = experiments.all()[0].comparison()
    said = f"{quality_of(comparison).headline} {verdict_of(comparison).explanation}"
    first, second = re.findall(r"anywhere from (\d+% to \d+%)", said)
    assert first == second


def test_an_experiment_that_was_cut_short_counts_only_the_draws_that_it_made(project):
    experiments = Experiments(project)
    base = experiments.draft().base.changed(sources=(), per_class=2)
    experiments.start(design := Design(base=base, draws=4))
    results = experiments.all()[0].comparison().results
    cut = Comparison(design, {trial: each for trial, each in results.items() if trial.draw < 2})
    assert "2 draws" in verdict_of(cut).explanation and "2 draws" in settings_of(cut)["Tested by"]
    assert "4 draws" not in verdict_of(cut).explanation


def test_with_no_source_nothing_lists_a_web_classifier(project, tmp_path):
    command = ("compare", EXAMPLE.examples, "--test", EXAMPLE.test, "--encoder", "none")
    cells = webst_json(*command, "--source", "none", "--source", "example:en")["cells"]
    assert {cell["arm"] for cell in cells if cell["source"] == "none"} == {"baseline"}
    assert len({cell["arm"] for cell in cells}) == 3
    project.runs.start_baseline()
    assert [line.title for line in accuracies(past_runs(project))] == ["Baseline"]


@pytest.mark.processes
def test_striking_a_word_in_mid_fetch_cancels_it_and_says_why(project, fake_wiki):
    project.update(sources=[f"mediawiki:{fake_wiki.url}"])
    fake_wiki.stall_at = 1
    run_all_steps(project)
    wait_until(lambda: fake_wiki.queries)
    word = project.queries.plan().queries["wildfire"][-1].words[0]
    project.queries.strike([word])
    fake_wiki.released.set()
    job = settled(project).jobs.all()[0]
    assert job.status == "cancelled" and f"“{word}” has been struck out" in job.error


def test_a_contact_outdates_no_run(project, fake_wiki, waits, monkeypatch):
    monkeypatch.setenv("WEBST_WIKIPEDIA_URL", fake_wiki.url)
    project.update(sources=["wikipedia"])
    project.update_settings(queries_per_class=None)
    run = run_all_steps(project).runs.latest()
    monkeypatch.setenv("WEBST_CONTACT", "ops@example.org")
    assert Projects().get(project.id).runs.is_current(run)
