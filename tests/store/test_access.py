"""A shared server's core: who may do what, the queue, and the limits."""

import time

import pytest

from tests.support.helpers import EXAMPLE, run_all_steps, settled
from tests.support.projects import (
    classified,
    downloaded,
    first_file,
    table_of,
)
from tests.support.team import (
    EDITOR,
    OPERATOR,
    OWNER,
    VIEWER,
    example,
    exported,
    projects_of,
    signed_in,
    trained,
)
from webst_core.admin import sharing
from webst_core.admin.operating import Operations, keep_house
from webst_core.caching import project_cache
from webst_core.errors import AccessError, InputError, LimitError, StorageError
from webst_core.projects import using
from webst_core.projects.archive import manifest_of
from webst_core.projects.classified import (
    start_classifying,
)
from webst_core.projects.experiments import Experiments
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import past_runs
from webst_core.projects.uploads import Upload, store_upload
from webst_core.projects.workbench import Workbench
from webst_core.store.access import LOCAL, SYSTEM, VISITOR_PREFIX, User
from webst_core.store.data.searching import Search
from webst_core.store.storage import cache_sizes, clear_cache
from webst_core.tables.reading import parse_table
from webst_core.text.parts import Text

pytestmark = pytest.mark.usefixtures("team")


def test_a_viewer_reads_all_and_changes_nothing_until_removed():
    project = trained(example())
    for outsider in (projects_of(VIEWER), projects_of(OPERATOR), Projects(LOCAL)):
        assert outsider.get(project.id) is None and outsider.all() == []
    sharing.share(project, " Viewer@Team.test ", "viewer")
    (seen,) = projects_of(VIEWER).all()
    (run,) = past_runs(seen)
    test, workbench = first_file(seen, "test"), Workbench(seen)
    reads = [
        *(
            seen.texts.corpus,
            seen.queries.plan,
            seen.texts.split,
            seen.jobs.all,
            lambda: seen.state,
        ),
        *(run.comparison, run.folder.result, run.folder.events, run.folder.pool),
        lambda: seen.files.preview(test),
        lambda: workbench.find(Search()),
        lambda: workbench.rows([1]),
        lambda: workbench.download(test, "a.csv"),
        lambda: exported(seen),
        lambda: sharing.members(seen.access),
        lambda: cache_sizes(seen.access),
        lambda: using.explain(run.folder, "filter", Text("rain")),
        lambda: using.model_file(run.folder, "filter", 0, False),
    ]
    writes = [
        *(seen.runs.start_all, seen.runs.start_training, seen.jobs.cancel),
        lambda: seen.update(name="Mine"),
        lambda: seen.files.add_typed("a", "b"),
        lambda: seen.queries.exclude(["a"], True),
        lambda: seen.jobs.delete(run.job),
        lambda: Experiments(seen).start(Experiments(seen).draft()),
        lambda: start_classifying(seen, run.folder, "filter", test),
        lambda: seen.labels.give({1: [1]}),
        *(seen.labels.undo, seen.labels.release_checks),
        lambda: seen.classes.rename("flood", "deluge"),
        lambda: seen.update_settings(everything_else="flood"),
        lambda: seen.queries.add_words("flood", "levee"),
        lambda: seen.files.add("added", test.table),
        lambda: seen.files.set_role(test, "added"),
        lambda: seen.files.choose_label(test, ""),
        lambda: seen.files.remove(test),
        lambda: seen.runs.put_in_use(run.job),
        lambda: store_upload(seen, Upload("pasted", [("", b"Rain all day")])),
        lambda: clear_cache(seen.access, "replies"),
        lambda: sharing.share(seen, VIEWER, "editor"),
        lambda: projects_of(VIEWER).delete(seen),
        Operations(seen.access.user).holdings,
    ]
    before = manifest_of(project.access), sorted(project.folder.rglob("*"))
    assert all(read() for read in reads)
    for write in writes:
        with pytest.raises(AccessError):
            write()
    assert (manifest_of(project.access), sorted(project.folder.rglob("*"))) == before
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
    assert projects_of(OWNER).create("New").state.sources == ("wiki",)
    for sources in (
        ["wikipedia"],
        [str(EXAMPLE.test)],
        [f"mediawiki:{fake_wiki.url}"],
        ["wiki", str(EXAMPLE.test)],
    ):
        project.update(sources=sources)
        with pytest.raises(InputError, match="operator"):
            run_all_steps(project)
    project.update(sources=())
    for encoder in (str(tmp_path), "someone/model"):
        project.update_settings(encoder=encoder)
        run_all_steps(project)
        assert "operator" in settled(project).runs.training().error
    assert fake_wiki.queries == []


def test_no_project_learns_of_another_through_the_cache_and_deleting_leaves_nothing(home):
    def project_with_a_secret(address):
        project = example(address, "wiki")
        project.classes.describe("flood", "zorblatt")
        return trained(project)

    first, second = map(project_with_a_secret, (OWNER, EDITOR))
    assert second.jobs.folder(second.runs.latest()).pool().cache_hits == 0
    assert cache_sizes(first.access)["replies"][0] == 4
    for project in (first, second):
        projects_of(project.owner).delete(project)
    assert not project_cache(first.id).exists()
    assert not [f for f in home.rglob("*") if f.is_file() and b"zorblatt" in f.read_bytes()]


def test_a_quota_refuses_more_and_loses_nothing(monkeypatch):
    project = example()
    monkeypatch.setenv("WEBST_QUOTA_MEGABYTES", "0.05")
    with pytest.raises(StorageError, match="storage"):
        project.files.add_typed("long", "rain " * 20_000)
    assert len(project.texts.corpus().documents) == 12 and example(EDITOR)


@pytest.mark.processes
def test_a_departed_member_is_out_at_once_and_their_projects_are_handed_over(fake_wiki):
    fake_wiki.stall_at = 1
    project = run_all_steps(example(source="wiki"))
    operations = Operations(User(OPERATOR))
    operations.set_removed(OWNER, True)
    with pytest.raises(AccessError):
        project.texts.corpus()
    assert [job.status for job in operations.jobs()] == ["cancelled"]
    assert operations.hand_over(OWNER, EDITOR) == 1
    assert projects_of(EDITOR).get(project.id).access.standing() == "owner"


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


def test_a_demo_keeps_a_project_that_is_in_use_and_a_full_visitor_sees_what_to_delete(monkeypatch):
    monkeypatch.delenv("WEBST_OIDC_ISSUER")
    monkeypatch.setenv("WEBST_DEMO", "1")
    visitor, now = f"{VISITOR_PREFIX}1", time.time()
    with monkeypatch.context() as earlier:
        earlier.setattr(time, "time", lambda: now - 3 * 3600)
        worked_in, looked_at, *_ = (example(visitor) for _ in range(5))
    with pytest.raises(StorageError, match="5 projects"):
        example(visitor)
    trained(worked_in)
    projects_of(visitor).get(looked_at.id).note_visit()
    keep_house()
    assert {each.id for each in projects_of(visitor).all()} == {worked_in.id, looked_at.id}


@pytest.mark.parametrize(
    "typed, said",
    [
        (f"{EDITOR}, {VIEWER}", "one address at a time"),
        (f"x, {EDITOR}", "not an e-mail address"),
        ("an editor@team.test", "not an e-mail address"),
        ("editor@taem.test", f"Did you mean {EDITOR}"),
        (VIEWER, "has been removed"),
        (OWNER, "same person|already"),
    ],
)
def test_sharing_and_handing_over_take_one_other_person_who_can_sign_in(typed, said):
    project, operations = example(), Operations(SYSTEM)
    signed_in(EDITOR)
    operations.set_removed(VIEWER, True)
    with pytest.raises(InputError, match=said):
        sharing.share(project, typed, "viewer")
    with pytest.raises(InputError, match=said):
        operations.hand_over(OWNER, typed)
    assert operations.plan_handover(OWNER, EDITOR) == (EDITOR, 1, "")
    assert f"Did you mean {EDITOR}" in operations.plan_handover(OWNER, "editr@team.test").doubt


def test_every_member_sees_every_file_and_one_too_large_to_learn_from_is_still_taken(monkeypatch):
    ours = trained(example())
    for address, role in {EDITOR: "editor", VIEWER: "viewer"}.items():
        sharing.share(ours, address, role)
    theirs, run = projects_of(EDITOR).get(ours.id), ours.jobs.folder(ours.runs.latest())
    monkeypatch.setenv("WEBST_TABLE_MEGABYTES", "0.01")
    large = table_of([["The river rose overnight", "hurricane"]] * 30, "theirs")
    file = classified(theirs, run, large)
    assert not file.columns.label and "labels were not read" in file.notes[-1]
    with pytest.raises(LimitError, match="too large to learn from"):
        theirs.files.set_role(file, "examples")
    viewed = projects_of(VIEWER).get(ours.id)
    assert set(downloaded(viewed, first_file(viewed, "added"))["final"]) == {"flood"}
