"""A project's gate: the queries that its editors have approved, and the words that they struck.

Approvals are in no export or backup, so whoever opens one is asked afresh.
"""

from collections.abc import Sequence

from webst_core.errors import InputError
from webst_core.sources.gate import ApprovalError, Outgoing
from webst_core.store.access import Access
from webst_core.store.database import connect, transaction
from webst_core.store.state import stored_state


class Approvals:
    def __init__(self, access: Access) -> None:
        self._access = access

    def require(self, outgoing: Sequence[Outgoing]) -> None:
        """Before a job starts, and again before each of its requests."""
        self.refuse_struck(outgoing)
        query = "SELECT source, query FROM approvals WHERE project = ?"
        rows = connect(self._access.root).execute(query, (self._access.project,))
        approved = set(map(tuple, rows))
        if new := [each for each in outgoing if (each.source, each.query) not in approved]:
            raise ApprovalError(outgoing, new)

    def refuse_struck(self, outgoing: Sequence[Outgoing]) -> None:
        self._access.require("editor")
        words = {word for each in outgoing for word in each.query.split()}
        if struck := sorted(words.intersection(stored_state(self._access).struck)):
            raise InputError(f"“{struck[0]}” has been struck out, so its query was not sent.")

    def grant(self, outgoing: Sequence[Outgoing]) -> None:
        with transaction(self._access.root) as database:
            self._access.require("editor")
            rows = [(self._access.project, each.source, each.query) for each in outgoing]
            database.executemany("INSERT OR IGNORE INTO approvals VALUES (?, ?, ?)", rows)
