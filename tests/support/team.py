"""A team's projects, without a server."""

import io
import time

from tests.support.helpers import run_all_steps, settled
from webst_core.projects.archive import export_project
from webst_core.projects.listing import Projects
from webst_core.store import people
from webst_core.store.access import SYSTEM, User

OWNER, EDITOR, VIEWER, OPERATOR = (
    f"{n}@team.test" for n in ("owner", "editor", "viewer", "operator")
)


def projects_of(address):
    return Projects(User(address, time.time()))


def example(address=OWNER, source="example:en"):
    project = projects_of(address).create_example("en")
    project.update(sources=[source])
    project.update_settings(encoder="none", queries_per_class=1)
    return project


def trained(project):
    run_all_steps(project)
    assert settled(project).runs.latest(), project.jobs.all()
    return project


def exported(project):
    export_project(project.access, file := io.BytesIO())
    return file


def signed_in(address):
    people.add(Projects(SYSTEM).root, [address])
