"""What the operator sees and does. It gives names and sizes, and opens no project."""

import shutil
import time
from collections.abc import Mapping
from typing import NamedTuple

from webst_core.environment import environment
from webst_core.errors import AccessError, InputError
from webst_core.workspace.database import connect, keep_reserve, transaction
from webst_core.workspace.jobs import queue
from webst_core.workspace.jobs.job import ACTIVE, Job, select_jobs
from webst_core.workspace.projects import Projects
from webst_core.workspace.team.access import SYSTEM, VISITOR_PREFIX, User, require_welcome
from webst_core.workspace.team.sharing import checked_address, doubt_about, known_people
from webst_core.workspace.team.storage import finish_deleting, project_bytes

DEMO_HOURS = 2
_RECENT_JOBS = 200
_NAME = "IIF(json_valid(state), json_extract(state, '$.name'), '(damaged)')"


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
        recent = f"{ACTIVE} OR rowid > (SELECT MAX(rowid) FROM jobs) - {_RECENT_JOBS}"
        return sorted(select_jobs(connect(self._root), recent), key=lambda job: not job.active)

    def cancel(self, job: Job) -> None:
        self._check()
        queue.cancel(self._root, job)

    def project_names(self) -> dict[str, str]:
        self._check()
        return dict(connect(self._root).execute(f"SELECT id, {_NAME} FROM projects").fetchall())

    def holdings(self) -> list[Holding]:
        self._check()
        query = f"SELECT id, {_NAME}, owner FROM projects ORDER BY owner"
        rows = connect(self._root).execute(query).fetchall()
        return [
            Holding(key, name, owner, project_bytes(self._root, key)) for key, name, owner in rows
        ]

    def free_bytes(self) -> int:
        self._check()
        return shutil.disk_usage(self._root).free

    def people(self) -> dict[str, bool]:
        """Everyone who has signed in or owns a project, and whether they have been removed."""
        self._check()
        database = connect(self._root)
        owners = {owner: False for (owner,) in database.execute("SELECT owner FROM projects")}
        return dict(sorted((owners | known_people(self._root)).items()))

    def set_removed(self, address: str, removed: bool) -> None:
        """Their sessions end at once, and their jobs are cancelled. Their projects stay."""
        self._check()
        if address == self._user.id:
            raise InputError("You cannot remove yourself.")
        with transaction(self._root) as database:
            values = (address, removed, time.time(), not removed)
            database.execute("INSERT OR REPLACE INTO people VALUES (?, ?, ?, ?)", values)
        for job in queue.active_jobs(self._root):
            if removed and job.user == address:
                self.cancel(job)

    def restore_people(self, people: Mapping[str, bool]) -> None:
        """Whoever was removed is removed again, unless an operator has let them back in here."""
        self._check()
        with transaction(self._root) as database:
            database.executemany("INSERT OR IGNORE INTO people (id) VALUES (?)", zip(people))
            query = "SELECT id FROM people WHERE NOT removed AND NOT readmitted"
            still_in = [address for (address,) in database.execute(query) if people.get(address)]
        for address in still_in:
            self.set_removed(address, True)

    def plan_handover(self, owner: str, typed_heir: str) -> Handover:
        self._check()
        heir = checked_address(self._root, typed_heir)
        query = "SELECT COUNT(*) FROM projects WHERE owner = ?"
        (count,) = connect(self._root).execute(query, (owner,)).fetchone()
        if heir == owner or not count:
            raise InputError("Those are the same person." if count else "They own no project.")
        return Handover(heir, count, doubt_about(self._root, heir))

    def hand_over(self, owner: str, heir: str) -> int:
        """All of one owner's projects. Returns how many."""
        heir = self.plan_handover(owner, heir).heir
        with transaction(self._root) as database:
            theirs = "SELECT id FROM projects WHERE owner = ?"
            database.execute(
                f"DELETE FROM members WHERE user = ? AND project IN ({theirs})", (heir, owner)
            )
            query = "UPDATE projects SET owner = ? WHERE owner = ?"
            return database.execute(query, (heir, owner)).rowcount


def keep_house() -> None:
    """What the server does every second or so."""
    projects = Projects(SYSTEM)
    queue.tend(projects.root)
    finish_deleting(projects.root)
    keep_reserve(projects.root)
    query = """
        SELECT id FROM projects WHERE owner LIKE :visitors AND updated < :long_ago
        AND id NOT IN (SELECT project FROM jobs WHERE finished IS NULL OR finished > :long_ago)
    """
    values = {"visitors": f"{VISITOR_PREFIX}%", "long_ago": time.time() - 3600 * DEMO_HOURS}
    for (key,) in connect(projects.root).execute(query, values).fetchall():
        if project := projects.get(key):
            projects.delete(project)
