"""A project's gate: the queries that its editors have approved, and the words that they struck.

Approvals are in no export or backup, so whoever opens one is asked afresh.
"""

from collections.abc import Sequence

from webst_core.errors import StruckError
from webst_core.sources.gate import ApprovalError, Outgoing
from webst_core.store.access import Access
from webst_core.store.database import connect, transaction
from webst_core.store.state import stored_state
from webst_core.text.tokens import terms_of


class Approvals:
    def __init__(self, access: Access) -> None:
        self._access = access

    def require(self, outgoing: Sequence[Outgoing]) -> None:
        """Before a job starts, and again before each of its requests."""
        self.refuse_struck(outgoing)
        database, project = connect(self._access.root), self._access.project
        query = "SELECT 1 FROM approvals WHERE project = ? AND source = ? AND query = ?"
        new = [
            each
            for each in outgoing
            if not database.execute(query, (project, each.source, each.query)).fetchall()
        ]
        if new:
            raise ApprovalError(outgoing, new)

    def refuse_struck(self, outgoing: Sequence[Outgoing]) -> None:
        self._access.require("editor")
        words = {word for each in outgoing for word in (*each.query.split(), *terms_of(each.query))}
        if struck := sorted(words.intersection(stored_state(self._access).struck)):
            raise StruckError(f"“{struck[0]}” has been struck out, so its query was not sent.")

    def grant(self, outgoing: Sequence[Outgoing]) -> None:
        with transaction(self._access.root) as database:
            self._access.require("editor")
            rows = [(self._access.project, each.source, each.query) for each in outgoing]
            database.executemany("INSERT OR IGNORE INTO approvals VALUES (?, ?, ?)", rows)
