"""Each member's daily share of a shared server's language model."""

from datetime import UTC, datetime
from pathlib import Path

from webst_core.environment import environment
from webst_core.errors import SourceError
from webst_core.store.database import transaction


def charge(root: Path, user: str, tokens: int) -> None:
    """Before a request leaves, for the most that it can cost."""
    most, today = environment().chat_tokens, datetime.now(UTC).date().isoformat()
    query = """
        INSERT INTO chat_tokens VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET tokens = tokens + excluded.tokens RETURNING tokens
    """
    with transaction(root) as database:
        database.execute("DELETE FROM chat_tokens WHERE day < ?", (today,))
        [(used,)] = database.execute(query, (user, today, tokens)).fetchall()
        if used > most:
            raise SourceError(
                f"You have used today's {most:,} tokens of this server's language model. Finished "
                "replies are kept, so you can go on after midnight UTC."
            )
