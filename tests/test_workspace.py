import shutil
from contextlib import suppress

import pytest

from tests.helpers import wait_until
from webst_core.errors import AccessError, InputError
from webst_core.learning.model_file import model_bytes
from webst_core.pipeline import train_arms
from webst_core.sources.pool import EXCLUDED
from webst_core.workspace.jobs.queue import KILLED
from webst_core.workspace.projects import Projects
from webst_core.workspace.steps import step_states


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
    project.update(source=f"mediawiki:{wiki.url}")
    wiki.stall_at = 3
    project.start_all()
    wait_until(lambda: len(wiki.queries) == 3)
    return project.jobs.active()


def test_a_run_replays_from_its_folder_without_the_cache(project, home):
    project.start_all()
    assert set(settle(project).values()) == {"done"}
    shutil.rmtree(home / "cache")
    reopened = Projects().get(project.id)
    folder = reopened.jobs.folder(reopened.run())
    replay = train_arms(folder.request().split, folder.pool(), folder.request().settings)
    assert replay.outcome == folder.outcome()
    assert model_bytes(replay.models["filter"]) == folder.model_path("filter").read_bytes()


def test_a_change_outdates_later_steps_and_keeps_their_results(project):
    def outdated():
        return [step for step, state in step_states(project).items() if state == "out of date"]

    project.start_all()
    settle(project)
    run = project.run()
    project.update_settings(iterations=1)
    assert outdated() == ["train", "compare", "use"]
    project.update_settings(iterations=None)
    assert outdated() == []
    project.edit("flood", project.edits("flood").with_added("levee"))
    assert outdated() == ["snippets", "train", "compare", "use"]
    assert project.run() == run and project.jobs.folder(run).outcome().test
    with pytest.raises(InputError, match="Fetch snippets"):
        project.start_training()


def test_excluded_snippets_are_never_taken(project):
    project.start_all()
    settle(project)
    fates = project.jobs.folder(project.run()).fates("filter")
    taken = {key for key, fate in fates.items() if fate.iteration}
    project.exclude(taken, True)
    project.start_training()
    settle(project)
    folder = project.jobs.folder(project.run())
    assert taken and not taken & set(folder.fates("filter"))
    assert {s.id for s in folder.pool().snippets if s.left_out == EXCLUDED} == taken
    assert len(project.jobs.runs()) == 2


def test_a_killed_job_shows_as_failed_and_a_retry_resumes(project, fake_wiki):
    stall(project, fake_wiki).process().kill()
    assert settle(project)["snippets"] == "failed" and project.fetch().error == KILLED
    fake_wiki.released.set()
    project.start_all()
    assert settle(project)["compare"] == "done"
    assert len(fake_wiki.queries) == project.plan().query_count + 1


def test_cancelling_ends_the_worker_and_keeps_what_arrived(project, fake_wiki):
    job = stall(project, fake_wiki)
    with pytest.raises(InputError, match="already at work"):
        project.start_all()
    project.jobs.cancel()
    wait_until(lambda: job.process() is None)
    assert [each.status for each in project.jobs.all()] == ["cancelled"]
    assert len(project.jobs.folder(job).pool().snippets) == 6


def test_an_unreachable_source_leaves_the_baseline(project):
    project.update(source="wikipedia")
    project.start_all()
    assert settle(project)["snippets"] == "failed"
    assert "cannot be reached" in project.fetch().error and project.needs_fetch()
    project.update(source="none")
    project.start_all()
    assert settle(project)["use"] == "done"


def test_typed_examples_join_an_uploaded_table(project):
    project.add_typed("drought", "No rain for months\n\nThe wells ran dry")
    project.remove_examples({0})
    assert project.corpus().class_sizes["drought"] == 2 and len(project.corpus().documents) == 13


def test_deleting_removes_the_files(project):
    Projects().delete(project)
    assert Projects().all() == [] and not project.folder.exists()


def test_two_tabs_keep_each_other_s_changes(project):
    other = Projects().get(project.id)
    project.add_typed("drought", "The wells ran dry")
    project.update_settings(seed=3)
    other.update_settings(iterations=2)
    other.add_typed("frost", "Ice covered the orchard")
    assert {"drought", "frost"} < set(other.corpus().classes)
    assert (other.state.settings.seed, other.state.settings.iterations) == (3, 2)
