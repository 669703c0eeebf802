"""What the operator sees and does. It gives names and sizes, and opens no project."""

import shutil
import time
from collections.abc import Mapping
from typing import NamedTuple

from webst_core.admin.sharing import checked_address, doubt_about
from webst_core.environment import environment
from webst_core.errors import AccessError, InputError
from webst_core.jobs import queue
from webst_core.projects.listing import Projects
from webst_core.store import job_rows, people, project_rows
from webst_core.store.access import SYSTEM, VISITOR_PREFIX, User, require_welcome
from webst_core.store.database import keep_reserve
from webst_core.store.job import Job
from webst_core.store.people import known_people
from webst_core.store.storage import finish_deleting, project_bytes

DEMO_HOURS = 2
_RECENT_JOBS = 200


class Holding(NamedTuple):
    project: str
    name: str
    owner: str
    bytes: int


class Handover(NamedTuple):
    heir: str
    projects: int
    doubt: str


class Operations:
    def __init__(self, user: User) -> None:
        self._root, self._user = environment().data_folder(), user

    def _check(self) -> None:
        require_welcome(self._root, self._user)
        if not self._user.is_operator:
            raise AccessError("Only the server's operator can see this.")

    def jobs(self) -> list[Job]:
        """The active ones, then the latest others."""
        self._check()
        recent = job_rows.active_or_recent(self._root, _RECENT_JOBS)
        return sorted(recent, key=lambda job: not job.active)

    def cancel(self, job: Job) -> None:
        self._check()
        queue.cancel(self._root, job)

    def project_names(self) -> dict[str, str]:
        self._check()
        return {each.id: each.name for each in project_rows.headings(self._root)}

    def holdings(self) -> list[Holding]:
        self._check()
        return [
            Holding(each.id, each.name, each.owner, project_bytes(self._root, each.id))
            for each in project_rows.headings(self._root)
        ]

    def free_bytes(self) -> int:
        self._check()
        return shutil.disk_usage(self._root).free

    def people(self) -> dict[str, bool]:
        """Everyone who has signed in or owns a project, and whether they have been removed."""
        self._check()
        owners = {each.owner: False for each in project_rows.headings(self._root)}
        return dict(sorted((owners | known_people(self._root)).items()))

    def set_removed(self, address: str, removed: bool) -> None:
        """Their sessions end at once, and their jobs are cancelled. Their projects stay."""
        self._check()
        if address == self._user.id:
            raise InputError("You cannot remove yourself.")
        people.set_removed(self._root, address, removed)
        for job in job_rows.active(self._root):
            if removed and job.user == address:
                self.cancel(job)

    def restore_people(self, was_removed: Mapping[str, bool]) -> None:
        """Whoever was removed is removed again, unless an operator has let them back in here."""
        self._check()
        people.add(self._root, was_removed)
        for address in people.never_removed(self._root):
            if was_removed.get(address):
                self.set_removed(address, True)

    def plan_handover(self, owner: str, typed_heir: str) -> Handover:
        self._check()
        heir = checked_address(self._root, typed_heir)
        count = len(project_rows.owned_by(self._root, owner))
        if heir == owner or not count:
            raise InputError("Those are the same person." if count else "They own no project.")
        return Handover(heir, count, doubt_about(self._root, heir))

    def hand_over(self, owner: str, heir: str) -> int:
        """All of one owner's projects. Returns how many."""
        heir = self.plan_handover(owner, heir).heir
        return project_rows.hand_over(self._root, owner, heir)


def keep_house() -> None:
    """What the server does every second or so."""
    projects = Projects(SYSTEM)
    queue.tend(projects.root)
    finish_deleting(projects.root)
    keep_reserve(projects.root)
    long_ago = time.time() - 3600 * DEMO_HOURS
    for key in project_rows.idle_since(projects.root, long_ago, VISITOR_PREFIX):
        if project := projects.get(key):
            projects.delete(project)
