"""Who a user is, and what they may do."""

import math
import re
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from webst_core.environment import environment
from webst_core.errors import AccessError
from webst_core.store import people
from webst_core.store.database import BriefCache, connect

Standing = Literal["viewer", "editor", "owner"]
_RANKS: tuple[Standing, ...] = ("viewer", "editor", "owner")
VISITOR_PREFIX = "visitor "  # no address holds a space
_ADDRESS = re.compile(r"[\w!#$%&'*+/=?^`{|}~.-]+@[\w-]+(\.[\w-]+)*", re.ASCII)
NOT_FOUND = "This project does not exist, or is not shared with you."


class User(NamedTuple):
    id: str  # a verified address, in lower case
    signed_in: float = math.inf

    @property
    def is_operator(self) -> bool:
        return self == SYSTEM or self.id in environment().operators


LOCAL = User("")  # whoever uses a dashboard without sign-in
SYSTEM = User("*")  # workers and commands, which can read the files anyway


def is_address(text: str) -> bool:
    return len(text) <= 254 and bool(_ADDRESS.fullmatch(text))


def is_allowed(address: str) -> bool:
    """By the operator's list, in which a domain may be written with or without its @."""
    settings, domain = environment(), address.partition("@")[2]
    listed = {address, domain, f"@{domain}"} & {*settings.allow, *settings.operators}
    return bool(listed) and is_address(address)


def is_welcome(root: Path, user: User) -> bool:
    settings = environment()
    if user in (SYSTEM, LOCAL):
        return user == SYSTEM or not settings.shared
    if user.id.startswith(VISITOR_PREFIX):
        return settings.demo
    person = people.find(root, user.id)
    earliest = max(person.signed_out, time.time() - 3600 * settings.session_hours)
    return is_allowed(user.id) and not person.removed and user.signed_in > earliest


def require_welcome(root: Path, user: User) -> None:
    if not is_welcome(root, user):
        raise AccessError("You are no longer signed in. Reload the page.")


@dataclass(frozen=True)
class Access:
    """One user's way to one project."""

    root: Path
    project: str
    user: User

    @property
    def folder(self) -> Path:
        return self.root / "projects" / self.project

    @cached_property
    def standing(self) -> BriefCache[Standing | None]:
        return BriefCache(self._read_standing)

    def _read_standing(self) -> Standing | None:
        query = """
            SELECT CASE WHEN owner = :user OR :system THEN 'owner' ELSE role END FROM projects
            LEFT JOIN members ON project = id AND user = :user WHERE id = :project
        """
        values = {"user": self.user.id, "project": self.project, "system": self.user == SYSTEM}
        row = connect(self.root).execute(query, values).fetchone()
        return row[0] if row and is_welcome(self.root, self.user) else None

    def allows(self, needed: Standing) -> bool:
        return self.standing() in _RANKS[_RANKS.index(needed) :]

    def require(self, needed: Standing = "viewer") -> None:
        if self.allows(needed):
            return
        if self.standing() is None:
            raise AccessError(NOT_FOUND)
        if needed == "owner":
            raise AccessError("Only the project's owner can do that.")
        raise AccessError("You can view this project, but not change it. Ask its owner.")
