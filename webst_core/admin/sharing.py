"""Who else may view or edit a project."""

from difflib import get_close_matches
from pathlib import Path

from webst_core.environment import environment
from webst_core.errors import AccessError, InputError
from webst_core.jobs import queue
from webst_core.projects.project import Project
from webst_core.store import job_rows, member_rows
from webst_core.store.access import Access, is_address, is_allowed
from webst_core.store.database import transaction
from webst_core.store.member_rows import Share
from webst_core.store.people import known_people


def members(access: Access) -> dict[str, Share]:
    access.require()
    return member_rows.of_project(access.root, access.project)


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


def _likelier(root: Path, address: str) -> str:
    present = [person for person, removed in known_people(root).items() if not removed]
    close = get_close_matches(address, present, n=1, cutoff=0.9)
    return f" Did you mean {close[0]}?" if close else ""


def share(project: Project, address: str, role: Share) -> None:
    if not environment().oidc_issuer:
        raise AccessError("Projects can be shared only on a server with sign-in.")
    with transaction(project.access.root):
        project.access.require("owner")
        address = checked_address(project.access.root, address)
        if role not in ("viewer", "editor") or address == project.owner:
            raise InputError("The owner can do everything already.")
        member_rows.add(project.access.root, project.id, {address: role})


def unshare(project: Project, address: str) -> None:
    """A member may leave. Any job of theirs in the project is cancelled."""
    root = project.access.root
    with transaction(root):
        project.access.require("viewer" if address == project.access.user.id else "owner")
        removed = member_rows.remove(root, project.id, address)
    for job in job_rows.active(root):
        if removed and (job.project, job.user) == (project.id, address):
            queue.cancel(root, job)
