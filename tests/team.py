"""A team's projects, without a server."""

import io
import time

from tests.helpers import run_all_steps, settled
from webst_core.workspace.archive import export_project
from webst_core.workspace.database import transaction
from webst_core.workspace.projects import Projects
from webst_core.workspace.team.access import SYSTEM, User

OWNER, EDITOR, VIEWER, OPERATOR = (
    f"{n}@team.test" for n in ("owner", "editor", "viewer", "operator")
)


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
    export_project(project.access, file := io.BytesIO())
    return file


def signed_in(address):
    with transaction(Projects(SYSTEM).root) as database:
        database.execute("INSERT INTO people (id) VALUES (?)", [address])
