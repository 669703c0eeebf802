"""Exports and backups, of sound projects and of damaged ones."""

import io
import json
import shutil
import zipfile

import pytest

from tests.support.helpers import EXAMPLE, run_all_steps, webst, webst_json
from tests.support.projects import (
    first_file,
)
from tests.support.team import (
    EDITOR,
    OWNER,
    VIEWER,
    example,
    exported,
    projects_of,
    signed_in,
    trained,
)
from webst_core.admin import backup, sharing
from webst_core.admin.operating import Operations
from webst_core.errors import InputError
from webst_core.projects.archive import import_project
from webst_core.projects.listing import Projects
from webst_core.projects.steps import step_states
from webst_core.store.access import SYSTEM
from webst_core.store.database import transaction

pytestmark = pytest.mark.usefixtures("team")


def test_an_export_opens_whole_elsewhere(tmp_path, monkeypatch):
    project = trained(example())
    webst_json("export", project.id, "--out", tmp_path / "project.zip")
    run, state = project.jobs.folder(project.runs.latest()), project.state
    expected = run.result(), run.pool(), run.model_path("filter").read_bytes()
    assert OWNER.encode() not in zipfile.ZipFile(tmp_path / "project.zip").read("project.json")
    monkeypatch.setenv("WEBST_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.delenv("WEBST_OIDC_ISSUER")
    copy = Projects().get(webst_json("import", tmp_path / "project.zip")["project"])
    run = copy.jobs.folder(copy.runs.latest())
    assert (run.result(), run.pool(), run.model_path("filter").read_bytes()) == expected
    assert copy.state == state and set(step_states(copy).values()) == {"done"}


def test_a_damaged_newer_or_crafted_archive_imports_nothing(home):
    project = trained(example())
    with zipfile.ZipFile(exported(project)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest, table = files["project.json"], first_file(project).table
    model = next(name for name in files if name.endswith("filter.webst"))
    foreign = f"../../{project.id}/tables/{table}"
    for change, said in [
        ({model: b"cut"}, "damaged"),
        ({"rows.txt": files["rows.txt"].partition(b"\n")[2]}, "damaged"),
        ({"rows.txt": files["rows.txt"].replace(b'"[1]"', b'"{}"')}, "damaged"),
        ({"project.json": manifest.replace(b'"version":6', b'"version":99')}, "newer"),
        ({"project.json": manifest.replace(table.encode(), foreign.encode())}, "damaged"),
        ({"project.json": manifest.replace(b'"done"', b'"queued"')}, "damaged"),
    ]:
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, content in (files | change).items():
                archive.writestr(name, content)
        with pytest.raises(InputError, match=said):
            import_project(projects_of(EDITOR), file, "a.zip")
    assert projects_of(EDITOR).all() == [] and not list(home.rglob("incoming*"))


def test_an_archive_s_stray_files_are_not_unpacked(tmp_path):
    """The archive is sound, so whatever was unpacked from it would stay."""
    file = exported(example())
    with zipfile.ZipFile(file, "a") as archive:
        for name in ("../stray", "../../stray", "tables/stray", str(tmp_path / "stray")):
            archive.writestr(name, b"")
    assert import_project(projects_of(EDITOR), file, "a.zip").texts.corpus().documents
    assert list(tmp_path.rglob("stray")) == []


@pytest.mark.processes
def test_a_backup_taken_during_a_job_restores_without_overwriting(tmp_path, fake_wiki):
    deleted, changed, working = trained(example()), example(), example(source="wiki")
    sharing.share(deleted, VIEWER, "viewer")
    result = deleted.jobs.folder(deleted.runs.latest()).result()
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
    assert back.id == deleted.id and back.jobs.folder(back.runs.latest()).result() == result
    assert projects_of(OWNER).get(changed.id).state.name == "Newer" and working.jobs.active()
    assert backup.restore(tmp_path / "all.zip") == (
        {"restored": 0, "copied": 0, "unchanged": 3},
        {},
    )
    assert webst("restore", EXAMPLE.test).returncode == 2


def damage(project, kind):
    run = project.jobs.folder(project.runs.latest())
    if kind == "settings":
        with transaction(project.access.root) as database:
            database.execute("UPDATE projects SET state = '{' WHERE id = ?", [project.id])
    elif kind == "model":
        run.model_path("no_filter").unlink()
    elif kind == "result":
        (run.path / "result.json").write_bytes(b"")
    elif kind == "rows":
        (project.folder / "data.db").write_bytes(b"cut" * 99)
    elif kind == "run":
        shutil.rmtree(run.path)
    else:
        (project.folder / "tables" / f"{first_file(project, 'test').table}.json").write_bytes(b"{")


def test_damaged_projects_are_named_kept_as_far_as_they_go_and_stop_no_other(tmp_path, monkeypatch):
    healthy, kinds = trained(example()), ("model", "result", "run", "table", "settings", "rows")
    copies = {kind: import_project(projects_of(OWNER), exported(healthy), "a") for kind in kinds}
    webst_json("backup", tmp_path / "before.zip")
    for kind, project in copies.items():
        damage(project, kind)
    saved = webst("backup", tmp_path / "after.zip", "--json")
    assert saved.returncode == 1 and healthy.id not in saved.stderr
    assert all(project.id in saved.stderr for project in copies.values())
    assert json.loads(saved.stdout)["projects"] == 7
    repaired = webst_json("restore", tmp_path / "before.zip")
    assert repaired == {"restored": 0, "copied": 6, "unchanged": 1}

    monkeypatch.setenv("WEBST_HOME", str(tmp_path / "rebuilt"))
    restored = webst("restore", tmp_path / "after.zip", "--json")
    assert restored.returncode == 1 and json.loads(restored.stdout)["restored"] == 7
    assert set(json.loads(restored.stdout)["damaged"]) == {each.id for each in copies.values()}
    back = {kind: projects_of(OWNER).get(project.id) for kind, project in copies.items()}
    assert {kind: [job.status for job in each.jobs.all()] for kind, each in back.items()} == {
        "model": ["failed", "done"],
        "result": ["failed", "done"],
        "table": ["done", "done"],
        "settings": ["done", "done"],
        "rows": ["done", "done"],
        "run": ["done"],
    }
    assert back["table"].texts.split() == healthy.texts.split() and not back["rows"].files.all()
    assert projects_of(OWNER).get(healthy.id).runs.latest()
    assert webst("backup", tmp_path / "again.zip").returncode == 0


def test_one_broken_project_in_a_backup_stops_no_other(tmp_path):
    projects = [example(), example()]
    backup.back_up(tmp_path / "all.zip")
    with (
        zipfile.ZipFile(tmp_path / "all.zip") as whole,
        zipfile.ZipFile(tmp_path / "broken.zip", "w") as broken,
    ):
        for name in whole.namelist():
            broken.writestr(name, b"cut" if name.startswith(projects[0].id) else whole.read(name))
    for project in projects:
        projects_of(OWNER).delete(project)
    counts, damaged = backup.restore(tmp_path / "broken.zip")
    assert (counts["restored"], list(damaged)) == (1, [projects[0].id])


def test_a_removed_person_who_signed_in_before_the_restore_is_out_again(tmp_path, monkeypatch):
    for address in (EDITOR, VIEWER):
        Operations(SYSTEM).set_removed(address, True)
    backup.back_up(tmp_path / "all.zip")
    monkeypatch.setenv("WEBST_HOME", str(tmp_path / "rebuilt"))
    signed_in(EDITOR)
    theirs = example(EDITOR)
    Operations(SYSTEM).set_removed(VIEWER, False)
    backup.restore(tmp_path / "all.zip")
    assert Operations(SYSTEM).people() == {EDITOR: True, VIEWER: False}
    assert projects_of(EDITOR).get(theirs.id) is None


def test_a_mistyped_home_leaves_a_good_backup_alone(tmp_path, monkeypatch):
    example()
    webst_json("backup", tmp_path / "all.zip")
    good = (tmp_path / "all.zip").read_bytes()
    monkeypatch.setenv("WEBST_HOME", str(tmp_path / "hmoe"))
    for _ in range(2):  # by the second time, that folder holds an empty workspace
        refused = webst("backup", tmp_path / "all.zip")
        assert refused.returncode == 2 and "WEBST_HOME" in refused.stderr
    assert (tmp_path / "all.zip").read_bytes() == good


def test_a_restore_keeps_later_changes_of_members_and_who_ran_each_job(tmp_path):
    project = example()
    sharing.share(project, EDITOR, "editor")
    sharing.share(project, VIEWER, "editor")
    trained(projects_of(EDITOR).get(project.id))
    backup.back_up(tmp_path / "all.zip")
    sharing.unshare(project, EDITOR)
    sharing.share(project, VIEWER, "viewer")
    projects_of(OWNER).delete(project)
    backup.restore(tmp_path / "all.zip")
    back = projects_of(OWNER).get(project.id)
    assert projects_of(EDITOR).get(project.id) is None
    assert (back.owner, sharing.members(back.access)) == (OWNER, {VIEWER: "viewer"})
    assert {job.user for job in back.jobs.all()} == {EDITOR}


def test_an_archive_lists_what_it_lacks():
    project = trained(example())
    assert "INCOMPLETE.txt" not in zipfile.ZipFile(exported(project)).namelist()
    damage(project, "model")
    assert b"no_filter.webst" in zipfile.ZipFile(exported(project)).read("INCOMPLETE.txt")
