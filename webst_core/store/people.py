"""Everyone who has signed in, and whether they may still."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from webst_core.store.database import connect, transaction


class Person(NamedTuple):
    removed: bool = False
    signed_out: float = 0  # every session that began earlier has ended


def find(root: Path, address: str) -> Person:
    query = "SELECT removed, signed_out FROM people WHERE id = ?"
    row = connect(root).execute(query, (address,)).fetchone()
    return Person(bool(row["removed"]), row["signed_out"]) if row else Person()


def known_people(root: Path) -> dict[str, bool]:
    """Each address, and whether that person has been removed."""
    rows = connect(root).execute("SELECT id, removed FROM people")
    return {address: bool(removed) for address, removed in rows}


def never_removed(root: Path) -> list[str]:
    query = "SELECT id FROM people WHERE NOT removed AND NOT readmitted"
    return [address for (address,) in connect(root).execute(query)]


def add(root: Path, addresses: Iterable[str]) -> None:
    rows = [(address,) for address in addresses]
    with transaction(root) as database:
        database.executemany("INSERT OR IGNORE INTO people (id) VALUES (?)", rows)


def sign_out(root: Path, address: str) -> None:
    with transaction(root) as database:
        database.execute("UPDATE people SET signed_out = ? WHERE id = ?", (time.time(), address))


def set_removed(root: Path, address: str, removed: bool) -> None:
    """Either way, their sessions end."""
    query = (
        "INSERT OR REPLACE INTO people (id, removed, signed_out, readmitted) VALUES (?, ?, ?, ?)"
    )
    with transaction(root) as database:
        database.execute(query, (address, removed, time.time(), not removed))
