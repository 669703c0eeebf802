import shutil
from contextlib import suppress

import pytest

from tests.support.helpers import EXAMPLE, run_all_steps, wait_until
from tests.support.projects import (
    first_file,
    give,
    labels_of,
    remove_rows,
)
from webst_core.errors import AccessError, InputError
from webst_core.evaluation.verdict import verdict_of
from webst_core.jobs.queue import KILLED
from webst_core.model.file import model_bytes
from webst_core.pipeline.comparing import compare_arms
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import delete_run, past_runs, without_answers
from webst_core.projects.steps import step_states
from webst_core.reporting.report import report_html
from webst_core.sources.pool import LeftOut
from webst_core.store.data.searching import View
from webst_core.store.storage import clear_cache
from webst_core.tables.reading import read_table
from webst_core.tables.table import Table


@pytest.fixture
def project():
    project = Projects().create_example("en")
    yield project
    with suppress(AccessError):  # deleted
        project.jobs.cancel()


def settle(project):
    wait_until(lambda: project.jobs.active() is None)
    return step_states(project)


def stall(project, wiki):
    project.update(sources=[f"mediawiki:{wiki.url}"])
    project.update_settings(queries_per_class=2)
    wiki.stall_at = 3
    run_all_steps(project)
    wait_until(lambda: len(wiki.queries) == 3)
    return project.jobs.active()


def test_a_run_replays_from_its_folder_without_the_cache(project, home):
    run_all_steps(project)
    assert set(settle(project).values()) == {"done"}
    shutil.rmtree(home / "cache")
    reopened = Projects().get(project.id)
    folder = reopened.jobs.folder(reopened.runs.latest())
    replay = compare_arms(folder.request().split, folder.pool(), folder.request().settings)
    assert replay.result == folder.result()
    assert model_bytes(replay.models["filter"]) == folder.model_path("filter").read_bytes()


def test_a_change_outdates_later_steps_and_keeps_their_results(project):
    def outdated():
        return [step for step, state in step_states(project).items() if state == "out of date"]

    run_all_steps(project)
    settle(project)
    run = project.runs.latest()
    project.update_settings(iterations=1)
    assert outdated() == ["train", "compare", "use"]
    project.update_settings(iterations=None)
    assert outdated() == []
    project.queries.edit("flood", project.queries.edits("flood").with_added("levee"))
    assert outdated() == ["snippets", "train", "compare", "use"]
    assert project.runs.latest() == run and project.jobs.folder(run).result().tested
    with pytest.raises(InputError, match="Fetch snippets"):
        project.runs.start_training()


def test_excluded_snippets_are_never_taken(project):
    run_all_steps(project)
    settle(project)
    fates = project.jobs.folder(project.runs.latest()).fates("filter")
    taken = {key for key, fate in fates.items() if fate.iteration}
    project.queries.exclude(taken, True)
    project.runs.start_training()
    settle(project)
    folder = project.jobs.folder(project.runs.latest())
    assert taken and not taken & set(folder.fates("filter"))
    assert {s.id for s in folder.pool().snippets if s.left_out == LeftOut.EXCLUDED} == taken
    assert len(project.jobs.runs()) == 2


@pytest.mark.processes
def test_a_killed_job_shows_as_failed_and_a_retry_resumes(project, fake_wiki):
    stall(project, fake_wiki).process().kill()
    assert settle(project)["snippets"] == "failed" and project.runs.fetch().error == KILLED
    fake_wiki.released.set()
    run_all_steps(project)
    assert settle(project)["compare"] == "done"
    assert len(fake_wiki.queries) == project.queries.plan().query_count + 1


@pytest.mark.processes
def test_cancelling_ends_the_worker_and_keeps_what_arrived(project, fake_wiki):
    job = stall(project, fake_wiki)
    with pytest.raises(InputError, match="already at work"):
        project.runs.start_baseline()
    project.jobs.cancel()
    wait_until(lambda: job.process() is None)
    assert [each.status for each in project.jobs.all()] == ["cancelled"]
    assert len(project.jobs.folder(job).pool().snippets) == 6


def test_an_unreachable_source_leaves_the_baseline(waits, project):
    project.update(sources=["wikipedia"])
    run_all_steps(project)
    assert settle(project)["snippets"] == "failed"
    assert "cannot be reached" in project.runs.fetch().error and project.runs.needs_fetch()
    project.update(sources=())
    run_all_steps(project)
    assert settle(project)["use"] == "done"


def test_typed_examples_join_an_uploaded_table(project):
    project.files.add_typed("drought", "No rain for months\n\nThe wells ran dry")
    remove_rows(project, first_file(project), [0])
    assert (
        project.texts.corpus().class_sizes["drought"] == 2
        and len(project.texts.corpus().documents) == 13
    )


def test_deleting_removes_the_files(project):
    Projects().delete(project)
    assert Projects().all() == [] and not project.folder.exists()


def test_two_tabs_keep_each_other_s_changes(project):
    other = Projects().get(project.id)
    project.files.add_typed("drought", "The wells ran dry")
    project.update_settings(seed=3)
    other.update_settings(iterations=2)
    other.files.add_typed("frost", "Ice covered the orchard")
    assert {"drought", "frost"} < set(other.texts.corpus().classes)
    assert (other.state.settings.seed, other.state.settings.iterations) == (3, 2)


@pytest.mark.processes
def test_a_cancelled_repeat_leaves_the_steps_done(project, fake_wiki):
    project.update(sources=[f"mediawiki:{fake_wiki.url}"])
    project.update_settings(queries_per_class=1)
    run_all_steps(project)
    done, fetch, run = settle(project), project.runs.fetch(), project.runs.latest()
    project.runs.start_training()
    project.jobs.cancel()
    clear_cache(project.access, "replies")
    fake_wiki.stall_at = len(fake_wiki.queries) + 2
    project.runs.start_all()
    wait_until(lambda: len(fake_wiki.queries) == fake_wiki.stall_at)
    project.jobs.cancel()
    assert (
        project.runs.setback("fetch").partial
        and project.runs.setback("train").status == "cancelled"
    )
    assert step_states(project) == done and (project.runs.fetch(), project.runs.training()) == (
        fetch,
        run,
    )


@pytest.mark.parametrize("ending", ["cancelled", "failed"])
@pytest.mark.processes
def test_a_partial_fetch_is_called_partial_everywhere(project, fake_wiki, ending):
    fake_wiki.script = [None, None, (403, {}, "")]
    stall(project, fake_wiki)
    if ending == "cancelled":
        project.jobs.cancel()
    fake_wiki.released.set()
    assert settle(project)["snippets"] == "partial" and project.runs.fetch().status == ending
    project.runs.start_training()
    assert settle(project)["train"] == "done"
    (run,) = past_runs(project)
    result = run.folder.result()
    verdict = verdict_of(run.comparison())
    said = f"{verdict.headline} {verdict.explanation} {result.arms['filter'].stop.sentence}"
    assert verdict.headline.startswith("The fetch was partial")
    assert f"2 of {project.queries.plan().query_count} queries" in said
    assert "no snippets for “hurricane” and “wildfire”" in said
    assert "off-topic" not in said and "added nothing" not in said
    assert b"The fetch was partial" in report_html(run.comparison(), "")


def test_a_changed_collection_outdates_its_snippets(project, tmp_path):
    collection = tmp_path / "web.jsonl"
    collection.write_bytes(EXAMPLE.collection.read_bytes())
    project.update(sources=[str(collection)])
    run_all_steps(project)
    assert set(settle(project).values()) == {"done"}
    with collection.open("a") as file:
        file.write('{"title": "New", "text": "A flood of a new river"}\n')
    states = step_states(reopened := Projects().get(project.id))
    assert {states[step] for step in ("snippets", "train", "compare", "use")} == {"out of date"}
    assert set(settle(run_all_steps(reopened)).values()) == {"done"}


def test_the_baseline_alone_keeps_the_source_for_a_retry(project, fake_wiki):
    project.update(sources=(sources := (f"mediawiki:{fake_wiki.url}",)))
    project.update_settings(queries_per_class=1)
    fake_wiki.script = [None, (403, {}, "")]
    settle(run_all_steps(project))
    project.runs.start_baseline()
    assert [settle(project)[step] for step in ("snippets", "compare")] == ["partial", "done"]
    verdict = verdict_of(past_runs(project)[0].comparison())
    assert verdict.headline.startswith("Accuracy is about")
    assert "Nothing was searched" in verdict.explanation and project.state.sources == sources
    project.runs.start_fetch()
    assert [settle(project)[step] for step in ("snippets", "compare")] == ["done", "out of date"]


@pytest.mark.processes
def test_starting_cancelling_and_removing_twice_is_as_once(project, fake_wiki):
    for _ in range(3):
        project.runs.start_baseline()
        project.runs.start_baseline()
        settle(project)
    newest, middle, _ = past_runs(project)
    examples, test = first_file(project), first_file(project, "test")
    first_row = project.files.preview(examples)[1][:1]
    for _ in range(2):
        delete_run(project, middle)
        project.files.remove_rows(examples, first_row)
        project.files.remove(test)
    assert len(project.texts.corpus().documents) == 11
    project.files.add_table("test", read_table(EXAMPLE.test))
    project.files.remove(test)
    assert project.texts.split().test
    project.runs.start_baseline()
    settle(project)
    assert [run.name for run in past_runs(project)] == ["Run 4", "Run 3", "Run 1"]

    job = stall(project, fake_wiki)
    project.runs.start_all()
    project.jobs.cancel(newest.job)
    assert project.jobs.active() == job
    for _ in range(2):
        Projects().delete(project)


def test_labels_stay_with_their_rows_when_the_columns_change():
    rows = [["Hi", "The river rose", "flood"], ["Hi", "Smoke rose", "fire"]]
    rows += [["Wet", "Rain fell", ""], ["Hot", "Ash fell", ""], ["Hot", "Mud slid", ""]]
    table = Table(name="mail", columns=["subject", "text", "label"], rows=rows)
    project = Projects().create_from(table)
    given = {"Rain fell": "flood", "Ash fell": "fire", "Mud slid": "flood"}
    give(project, given)
    project.files.choose_texts(first_file(project), ["subject", "text"])
    assert dict(project.texts.split().examples.documents)["Hot\nAsh fell"] == "fire"
    project.files.choose_texts(first_file(project), ["subject"])
    assert labels_of(project)["Wet"] == "flood"
    project.files.choose_texts(first_file(project), ["text"])
    project.files.choose_label(first_file(project), "subject")
    assert project.classes.names() == ["Hi", "Hot", "Wet", "fire", "flood"]
    project.files.choose_label(first_file(project), "label")
    project.files.add_typed("fire", "Flames")
    assert labels_of(project, View.BY_HAND) == given and project.classes.names() == [
        "fire",
        "flood",
    ]


def test_labels_are_credited_only_against_a_run_that_is_otherwise_the_same(project):
    def train():
        project.runs.retrain()
        settle(project)
        return past_runs(project)

    own = Table(name="own", columns=["text"], rows=[["The levee broke"], ["Ash fell"]])
    project.files.add_table("examples", own)
    project.update(sources=())
    project.update_settings(recipe="paper")
    train()
    project.update_settings(recipe="auto")
    give(project, {"The levee broke": "flood"})
    runs = train()
    assert without_answers(runs[0], runs) is None
    project.labels.undo()
    labelled, plain = runs[0], (runs := train())[0]
    assert without_answers(labelled, runs) == plain


def test_retraining_after_a_rename_fetches_for_the_changed_queries(project):
    settle(run_all_steps(project))
    project.classes.rename("flood", "deluge")
    assert project.runs.needs_fetch()
    project.runs.retrain()
    assert set(settle(project).values()) == {"done"} and len(project.jobs.runs()) == 2
