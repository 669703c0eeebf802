"""Who else may view or edit a project."""

from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from webst_core.environment import environment
from webst_core.errors import AccessError, InputError
from webst_core.workspace.database import connect, transaction
from webst_core.workspace.jobs import queue
from webst_core.workspace.project import Project
from webst_core.workspace.team.access import Access, is_address, is_allowed

Share = Literal["viewer", "editor"]


def members(access: Access) -> dict[str, Share]:
    access.require()
    query = "SELECT user, role FROM members WHERE project = ? ORDER BY user"
    return dict(connect(access.root).execute(query, (access.project,)).fetchall())


def checked_address(root: Path, typed: str) -> str:
    """One person who can sign in."""
    address = typed.strip().lower()
    if address.count("@") > 1:
        raise InputError("Give one address at a time.")
    if not is_address(address):
        raise InputError(f"“{typed}” is not an e-mail address.")
    if not is_allowed(address):
        raise InputError(f"{address} cannot sign in to this server.{_likelier(root, address)}")
    if known_people(root).get(address):
        raise InputError(f"{address} has been removed from this server.")
    return address


def doubt_about(root: Path, address: str) -> str:
    """Why it may be a typing error. Empty for someone who has signed in."""
    if address in known_people(root):
        return ""
    return f"Nobody has signed in as {address} yet.{_likelier(root, address)}"


def known_people(root: Path) -> dict[str, bool]:
    """Each address, and whether that person has been removed."""
    rows = connect(root).execute("SELECT id, removed FROM people")
    return {address: bool(removed) for address, removed in rows}


def _likelier(root: Path, address: str) -> str:
    present = [person for person, removed in known_people(root).items() if not removed]
    return "".join(f" Did you mean {each}?" for each in get_close_matches(address, present, 1, 0.9))


def share(project: Project, address: str, role: Share) -> None:
    if not environment().oidc_issuer:
        raise AccessError("Projects can be shared only on a server with sign-in.")
    with transaction(project.access.root) as database:
        project.access.require("owner")
        address = checked_address(project.access.root, address)
        if role not in ("viewer", "editor") or address == project.owner:
            raise InputError("The owner can do everything already.")
        values = (project.id, address, role)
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
            queue.cancel(root, job)
