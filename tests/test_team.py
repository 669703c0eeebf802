"""A shared server's core: who may do what, the queue, the limits, and the stored data."""

import io
import json
import resource
import time
import zipfile

import pytest

from tests.helpers import EXAMPLE, approving, run_all_steps, settled, wait_until, webst, webst_json
from webst_core.caching import project_cache
from webst_core.corpus.reading import parse_table, read_table
from webst_core.errors import AccessError, InputError, StorageError
from webst_core.workspace import history, using
from webst_core.workspace.archive import export_project, import_project, manifest_of
from webst_core.workspace.experiments import Experiments
from webst_core.workspace.jobs import queue
from webst_core.workspace.projects import Projects
from webst_core.workspace.steps import step_states
from webst_core.workspace.team import backup, sharing
from webst_core.workspace.team.access import LOCAL, SYSTEM, VISITOR_PREFIX, User
from webst_core.workspace.team.operating import Operations, keep_house
from webst_core.workspace.team.storage import cache_sizes, clear_cache

OWNER, EDITOR, VIEWER, OPERATOR = (
    f"{n}@team.test" for n in ("owner", "editor", "viewer", "operator")
)


@pytest.fixture(autouse=True)
def team(monkeypatch, home, fake_wiki):
    monkeypatch.setenv("WEBST_OIDC_ISSUER", "http://127.0.0.1")
    monkeypatch.setenv("WEBST_ALLOW", "@Team.test, guest@other.test")
    monkeypatch.setenv("WEBST_OPERATORS", OPERATOR)
    monkeypatch.setenv("WEBST_SOURCES", json.dumps({"wiki": f"mediawiki:{fake_wiki.url}"}))
    yield
    for job in queue.active_jobs(Projects(SYSTEM).root):
        queue.stop(Projects(SYSTEM).root, job, "cancelled")


def projects_of(address):
    return Projects(User(address, time.time()))


def example(address=OWNER, source="example:en"):
    project = projects_of(address).create_example("en")
    project.update(source=source)
    project.update_settings(encoder="none", queries_per_class=1)
    return project


def trained(project):
    run_all_steps(project)
    assert settled(project).run(), project.jobs.all()
    return project


def exported(project):
    export_project(project, file := io.BytesIO())
    return file


def test_a_viewer_reads_all_and_changes_nothing_until_removed():
    project = trained(example())
    for outsider in (projects_of(VIEWER), projects_of(OPERATOR), Projects(LOCAL)):
        assert outsider.get(project.id) is None and outsider.all() == []
    sharing.share(project, " Viewer@Team.test ", "viewer")
    (seen,) = projects_of(VIEWER).all()
    (run,) = history.past_runs(seen)
    reads = [
        *(seen.corpus, seen.plan, seen.split, seen.jobs.all, lambda: seen.state),
        *(run.findings, run.folder.outcome, run.folder.events, run.folder.pool),
        lambda: seen.table("test"),
        lambda: exported(seen),
        lambda: sharing.members(seen),
        lambda: cache_sizes(seen.access),
        lambda: using.explain(run.folder, "filter", "rain"),
        lambda: using.model_file(run.folder, "filter", 0, False),
    ]
    writes = [
        *(seen.start_all, seen.start_training, seen.jobs.cancel),
        lambda: seen.update(name="Mine"),
        lambda: seen.add_typed("a", "b"),
        lambda: seen.exclude(["a"], True),
        lambda: seen.jobs.delete(run.job),
        lambda: Experiments(seen).start(Experiments(seen).draft()),
        lambda: using.start_classifying(seen, run.folder, "filter", read_table(EXAMPLE.test)),
        lambda: clear_cache(seen.access, "replies"),
        lambda: sharing.share(seen, VIEWER, "editor"),
        lambda: projects_of(VIEWER).delete(seen),
        Operations(seen.access.user).holdings,
    ]
    before = manifest_of(project), sorted(project.folder.rglob("*"))
    assert all(read() for read in reads)
    for write in writes:
        with pytest.raises(AccessError):
            write()
    assert (manifest_of(project), sorted(project.folder.rglob("*"))) == before
    sharing.unshare(project, VIEWER)
    for read in reads:
        with pytest.raises(AccessError):
            read()


@pytest.mark.parametrize(
    "address",
    ["a@evilteam.test", "a@team.test.org", "a@b@team.test", "other@other.test", "team.test"],
)
def test_only_listed_addresses_get_in_or_can_be_shared_with(address):
    with pytest.raises(AccessError):
        projects_of(address).create("Mine")
    with pytest.raises(InputError):
        sharing.share(example("guest@other.test"), address, "viewer")


def test_a_session_expires():
    project = example()
    assert Projects(User(OWNER, time.time() - 13 * 3600)).get(project.id) is None


def test_a_member_can_name_no_path_address_or_encoder(fake_wiki, tmp_path):
    project = example()
    assert projects_of(OWNER).create("New").state.source == "wiki"
    for source in (
        "wikipedia",
        str(EXAMPLE.test),
        f"mediawiki:{fake_wiki.url}",
        f"wiki + {EXAMPLE.test}",
    ):
        project.update(source=source)
        with pytest.raises(InputError, match="operator"):
            run_all_steps(project)
    project.update(source="none")
    for encoder in (str(tmp_path), "someone/model"):
        project.update_settings(encoder=encoder)
        run_all_steps(project)
        assert "operator" in settled(project).training().error
    assert fake_wiki.queries == []


def test_no_project_learns_of_another_through_the_cache_and_deleting_leaves_nothing(home):
    def project_with_a_secret(address):
        project = example(address, "wiki")
        project.describe({"flood": "zorblatt"})
        return trained(project)

    first, second = map(project_with_a_secret, (OWNER, EDITOR))
    assert second.jobs.folder(second.run()).pool().cache_hits == 0
    assert cache_sizes(first.access)["replies"][0] == 4
    for project in (first, second):
        projects_of(project.owner).delete(project)
    assert not project_cache(first.id).exists()
    assert not [f for f in home.rglob("*") if f.is_file() and b"zorblatt" in f.read_bytes()]


def test_users_take_turns_in_the_queue(fake_wiki, monkeypatch):
    monkeypatch.setenv("WEBST_JOB_SLOTS", "1")
    fake_wiki.stall_at = 1
    eager, patient = [example(OWNER, "wiki") for _ in range(3)], example(EDITOR, "wiki")
    for project in (*eager, patient):
        approving(project, project.start_fetch)
    places = [p.jobs.place_in_queue(p.jobs.active()) for p in (*eager, patient)]
    assert places == [None, 2, 3, 1] and step_states(patient)["snippets"] == "queued"
    operations = Operations(User(OPERATOR))
    operations.cancel(next(job for job in operations.jobs() if job.project == eager[2].id))
    fake_wiki.released.set()
    jobs = [settled(project).fetch() for project in (eager[0], patient, eager[1], eager[2])]
    assert [job.status for job in jobs] == ["done"] * 3 + ["cancelled"]
    assert jobs[0].finished <= jobs[1].began and jobs[1].finished <= jobs[2].began


def test_cancelling_a_job_spares_the_one_that_its_worker_launched(fake_wiki, monkeypatch):
    monkeypatch.setenv("WEBST_JOB_SLOTS", "2")
    fake_wiki.stall_at = 1
    first, killed, waiting = (example(source="wiki") for _ in range(3))
    for project in (first, killed, waiting):
        approving(project, project.start_fetch)
    launcher = first.jobs.active().process()
    killed.jobs.active().process().kill()
    wait_until(lambda: queue.active_jobs(first.access.root)[0].process() in launcher.children())
    first.jobs.cancel()
    fake_wiki.released.set()
    assert settled(waiting).fetch().status == "done"


@pytest.mark.parametrize(
    "variable, value, said", [("MINUTES", "0.01", "minutes"), ("MEGABYTES", "20", "memory")]
)
def test_a_job_past_a_limit_is_ended(fake_wiki, monkeypatch, variable, value, said):
    monkeypatch.setenv(f"WEBST_JOB_{variable}", value)
    fake_wiki.stall_at = 1
    project = run_all_steps(example(source="wiki"))
    assert said in settled(project).fetch().error
    wait_until(lambda: project.fetch().process() is None)


def test_a_quota_refuses_more_and_loses_nothing(monkeypatch):
    project = example()
    monkeypatch.setenv("WEBST_QUOTA_MEGABYTES", "0.05")
    with pytest.raises(StorageError, match="storage"):
        project.add_typed("long", "rain " * 20_000)
    assert len(project.corpus().documents) == 12 and example(EDITOR)


def test_when_nothing_can_be_written_no_job_stays_running_and_nothing_is_lost(fake_wiki):
    project = trained(example())
    project.update(source="wiki")
    fake_wiki.stall_at = 1
    run_all_steps(project)
    worker = project.jobs.active().process()
    wait_until(lambda: fake_wiki.queries)
    worker.rlimit(resource.RLIMIT_FSIZE, (0, 0))  # as a full disk would, for this process alone
    fake_wiki.released.set()
    assert settled(project).fetch().status == "failed"
    assert import_project(projects_of(OWNER), exported(project), "a").jobs.runs()


def test_a_departed_member_is_out_at_once_and_their_projects_are_handed_over(fake_wiki):
    fake_wiki.stall_at = 1
    project = run_all_steps(example(source="wiki"))
    operations = Operations(User(OPERATOR))
    operations.set_removed(OWNER, True)
    with pytest.raises(AccessError):
        project.corpus()
    assert [job.status for job in operations.jobs()] == ["cancelled"]
    assert operations.hand_over(OWNER, EDITOR) == 1
    assert projects_of(EDITOR).get(project.id).access.standing() == "owner"


def test_an_export_opens_whole_elsewhere(tmp_path, monkeypatch):
    project = trained(example())
    webst_json("export", project.id, "--out", tmp_path / "project.zip")
    run, state = project.jobs.folder(project.run()), project.state
    expected = run.outcome(), run.pool(), run.model_path("filter").read_bytes()
    assert OWNER.encode() not in zipfile.ZipFile(tmp_path / "project.zip").read("project.json")
    monkeypatch.setenv("WEBST_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.delenv("WEBST_OIDC_ISSUER")
    copy = Projects().get(webst_json("import", tmp_path / "project.zip")["project"])
    run = copy.jobs.folder(copy.run())
    assert (run.outcome(), run.pool(), run.model_path("filter").read_bytes()) == expected
    assert copy.state == state and set(step_states(copy).values()) == {"done"}


def test_a_damaged_newer_or_crafted_archive_imports_nothing(home):
    project = trained(example())
    with zipfile.ZipFile(exported(project)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest, table = files["project.json"], project.state.data.examples.id
    model = next(name for name in files if name.endswith("filter.webst"))
    foreign = f"../../{project.id}/tables/{table}"
    for change, said in [
        ({model: b"cut"}, "damaged"),
        ({"project.json": manifest.replace(b'"version":3', b'"version":99')}, "newer"),
        ({"project.json": manifest.replace(table.encode(), foreign.encode())}, "damaged"),
        ({"project.json": manifest.replace(b'"done"', b'"queued"')}, "damaged"),
    ]:
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, content in (files | change | {"../outside": b""}).items():
                archive.writestr(name, content)
        with pytest.raises(InputError, match=said):
            import_project(projects_of(EDITOR), file, "a.zip")
    assert projects_of(EDITOR).all() == [] and not list(home.rglob("outside")) + list(
        home.rglob("incoming*")
    )


def test_a_backup_taken_during_a_job_restores_without_overwriting(tmp_path, fake_wiki):
    deleted, changed, working = trained(example()), example(), example(source="wiki")
    sharing.share(deleted, VIEWER, "viewer")
    outcome = deleted.jobs.folder(deleted.run()).outcome()
    fake_wiki.stall_at = 1
    run_all_steps(working)
    assert webst_json("backup", tmp_path / "all.zip")["projects"] == 3
    assert (tmp_path / "all.zip").stat().st_mode & 0o077 == 0
    projects_of(OWNER).delete(deleted)
    changed.update(name="Newer")
    assert webst_json("restore", tmp_path / "all.zip") == {
        "restored": 1,
        "copied": 1,
        "unchanged": 1,
    }
    (back,) = projects_of(VIEWER).all()
    assert back.id == deleted.id and back.jobs.folder(back.run()).outcome() == outcome
    assert projects_of(OWNER).get(changed.id).state.name == "Newer" and working.jobs.active()
    assert backup.restore(tmp_path / "all.zip")["unchanged"] == 3
    assert webst("restore", EXAMPLE.test).returncode == 2


def test_a_demo_is_private_small_and_temporary(monkeypatch):
    monkeypatch.delenv("WEBST_OIDC_ISSUER")
    monkeypatch.setenv("WEBST_DEMO", "1")
    project = example(f"{VISITOR_PREFIX}1")
    assert projects_of(f"{VISITOR_PREFIX}2").get(project.id) is None
    with pytest.raises(AccessError):
        sharing.share(project, VIEWER, "viewer")
    with pytest.raises(InputError, match="5 MB"):
        parse_table("a.csv", b"a,b\n" * 2_000_000)
    keep_house()
    assert project.folder.exists()
    later = time.time() + 3 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    keep_house()
    assert not project.folder.exists() and Projects(SYSTEM).all() == []
