"""A project's gate: the queries that its editors have approved, and the words that they struck.

Approvals are in no export or backup, so whoever opens one is asked afresh.
"""

from collections.abc import Sequence

from webst_core.environment import environment
from webst_core.errors import StruckError
from webst_core.records import fingerprint
from webst_core.sources.gate import ApprovalError, Gate, Outgoing, tokens_of
from webst_core.store import chat_quota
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
            if not database.execute(query, (project, *_key(each))).fetchall()
        ]
        if new:
            raise ApprovalError(outgoing, new)

    def refuse_struck(self, outgoing: Sequence[Outgoing]) -> None:
        self._access.require("editor")
        if not (struck_words := stored_state(self._access).struck):
            return
        words = {word for each in outgoing for word in (*each.query.split(), *terms_of(each.query))}
        if struck := sorted(words.intersection(struck_words)):
            raise StruckError(f"“{struck[0]}” has been struck out, so its query was not sent.")

    def gate_for(self, user: str) -> Gate:
        """For the requests of that user's job."""

        def gate(outgoing: Sequence[Outgoing]) -> None:
            self.require(outgoing)
            self.charge(user, outgoing)

        return gate

    def charge(self, user: str, outgoing: Sequence[Outgoing]) -> None:
        if environment().shared and (tokens := tokens_of(outgoing)):
            chat_quota.charge(self._access.root, user, tokens)

    def grant(self, outgoing: Sequence[Outgoing]) -> None:
        with transaction(self._access.root) as database:
            self._access.require("editor")
            rows = [(self._access.project, *_key(each)) for each in outgoing]
            database.executemany("INSERT OR IGNORE INTO approvals VALUES (?, ?, ?)", rows)


def _key(outgoing: Outgoing) -> tuple[str, str]:
    """A whole text is kept only as a fingerprint, so that none outlasts its file."""
    return outgoing.source, fingerprint(outgoing.query) if outgoing.errand else outgoing.query
