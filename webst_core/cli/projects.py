"""The commands for the dashboard's stored projects."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from webst_core.cli import options
from webst_core.cli.destinations import check_destination
from webst_core.cli.output import print_json, print_lines, print_table
from webst_core.errors import InputError, WebstError
from webst_core.records import replacing
from webst_core.wording import counted


def projects(as_json: options.Json = False) -> None:
    """List the stored projects."""
    from webst_core.admin.operating import Operations
    from webst_core.store.access import SYSTEM

    holdings = Operations(SYSTEM).holdings()
    if as_json:
        print_json({"projects": [each._asdict() for each in holdings]})
    else:
        print_table(["Id", "Name", "Owner", "Bytes"], holdings)


def export(
    project: Annotated[str, Argument(help="An id from `webst projects`.")],
    out: Annotated[Path, Option(help="The .zip to write.")],
    as_json: options.Json = False,
) -> None:
    """Save a project, with all its runs, as one archive."""
    from webst_core.projects.archive import export_project
    from webst_core.projects.listing import Projects
    from webst_core.store.access import SYSTEM

    check_destination(out, _stored_files())
    found = Projects(SYSTEM).get(project)
    if found is None:
        raise InputError(f"There is no project “{project}”. `webst projects` lists them.")
    with replacing(out, private=True) as file:
        lost = export_project(found.access, file)
    said = f"Saved “{found.state.name}” to {out}."
    _say({"out": str(out)}, said, as_json, {project: lost} if lost else None)


def import_(
    file: Annotated[Path, Argument(help="An exported project.")], as_json: options.Json = False
) -> None:
    """Add an exported project to this installation."""
    from webst_core.projects.archive import import_project
    from webst_core.projects.listing import Projects
    from webst_core.store.access import SYSTEM
    from webst_core.tables.formats.content import Content

    with Content.of_path(file).open() as archive:
        project = import_project(Projects(SYSTEM), archive, file.name)
    _say({"project": project.id}, f"Imported “{project.state.name}” as {project.id}.", as_json)


def backup(
    file: Annotated[Path, Argument(help="The .zip to write.")], as_json: options.Json = False
) -> None:
    """Save every project and member. The server may keep running."""
    from webst_core.admin.backup import back_up

    check_destination(file, _stored_files())
    count, damage = back_up(file)
    said = f"Saved {counted(count, 'project')} to {file}."
    _say({"projects": count, "out": str(file)}, said, as_json, damage)


def restore(
    file: Annotated[Path, Argument(help="A backup.")], as_json: options.Json = False
) -> None:
    """Bring back a backup's projects, overwriting nothing. The server may keep running."""
    from webst_core.admin import backup

    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    counts, damage = backup.restore(file)
    said = "{restored} restored, {unchanged} already here, and {copied} restored as copies."
    _say(counts, said.format(**counts), as_json, damage)


def _stored_files() -> list[Path]:
    from webst_core.environment import environment

    workspace = environment().data_folder()
    return [workspace / "webst.db", *workspace.glob("projects/**/*")]


def _say(
    document: Mapping[str, object],
    line: str,
    as_json: bool,
    damage: Mapping[str, Sequence[str]] | None = None,
) -> None:
    if as_json:
        print_json({**document, "damaged": damage} if damage else document)
    else:
        print_lines(line)
    if damage:
        lines = (f"Project {key} is damaged. It lacks {', '.join(damage[key])}." for key in damage)
        raise WebstError("\n".join([*lines, "All else is whole."]))
