"""Who else may view or edit a project."""

from typing import Literal

from webst_core.environment import environment
from webst_core.errors import AccessError, InputError
from webst_core.workspace.database import connect, transaction
from webst_core.workspace.jobs import queue
from webst_core.workspace.project import Project
from webst_core.workspace.team.access import is_allowed

Share = Literal["viewer", "editor"]


def members(project: Project) -> dict[str, Share]:
    project.access.require()
    query = "SELECT user, role FROM members WHERE project = ? ORDER BY user"
    return dict(connect(project.access.root).execute(query, (project.id,)).fetchall())


def checked_address(typed: str) -> str:
    address = typed.strip().lower()
    if "@" not in address or len(address) > 254 or not is_allowed(address):
        raise InputError("That is not an e-mail address that can sign in to this server.")
    return address


def share(project: Project, address: str, role: Share) -> None:
    if not environment().oidc_issuer:
        raise AccessError("Projects can be shared only on a server with sign-in.")
    with transaction(project.access.root) as database:
        project.access.require("owner")
        if role not in ("viewer", "editor") or checked_address(address) == project.owner:
            raise InputError("The owner can do everything already.")
        values = (project.id, checked_address(address), role)
        database.execute("INSERT OR REPLACE INTO members VALUES (?, ?, ?)", values)


def unshare(project: Project, address: str) -> None:
    """A member may leave. Any job of theirs in the project is cancelled."""
    root = project.access.root
    with transaction(root) as database:
        project.access.require("viewer" if address == project.access.user.id else "owner")
        query = "DELETE FROM members WHERE project = ? AND user = ?"
        removed = database.execute(query, (project.id, address)).rowcount
    for job in queue.active_jobs(root):
        if removed and (job.project, job.user) == (project.id, address):
            queue.stop(root, job, "cancelled")
