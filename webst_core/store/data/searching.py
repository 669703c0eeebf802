"""Finding and ordering the rows that the workbench shows."""

import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from webst_core.records import Code
from webst_core.store.data.classes import Ids, Naming
from webst_core.store.data.database import reading
from webst_core.store.data.files import listed
from webst_core.store.data.labels import Source
from webst_core.store.data.rows import WITH_PREDICTIONS, prediction_of

Order = Literal["place", "text", "label", "by", "prediction", "confidence"]


class View(Code):
    SUGGESTED = "suggested", "Worth labelling"
    ALL = "all", "All"
    UNLABELLED = "unlabelled", "Unlabelled"
    BY_HAND = "by_hand", "Labelled here"
    TAUGHT = "taught", "Model-labelled"
    UNSURE = "unsure", "Unsure"
    DISAGREES = "disagrees", "Disagrees with its label"
    TEST_ERRORS = "test_errors", "Test errors"


class Search(NamedTuple):
    view: View = View.ALL
    file: int | None = None
    class_id: int | None = None  # that the rows have, or else are given
    words: str = ""
    order: Order = "place"
    descending: bool = False


class Testing(NamedTuple):
    """Which rows are kept from training."""

    test_files: Sequence[int]
    holding_files: Sequence[int]  # those whose held-out rows are the test set

    def is_judged(self, file: int, source: Source) -> bool:
        """Such a row's right answer may be that no class fits."""
        return source == "check" or file in self.test_files

    def is_test(self, file: int, source: Source, is_held_out: bool | None) -> bool:
        return self.is_judged(file, source) or bool(is_held_out and file in self.holding_files)


_LABEL = "label(texts.classes, is_judged(file, source))"
_HAS_LABEL = f"(texts.classes NOTNULL AND {_LABEL} != '')"
_GUESS, _IS_TEST = "label(said.classes)", "is_test(file, source, is_held_out)"
_UNSURE = "(answered_by = '' AND is_unsure(said.classes, confidence, off_topic, abstention))"
_VIEWS = {
    View.SUGGESTED: "text IN (SELECT value FROM json_each(:suggested))",
    View.ALL: "TRUE",
    View.UNLABELLED: f"NOT {_HAS_LABEL}",
    View.BY_HAND: f"source != 'file' AND {_HAS_LABEL}",
    View.TAUGHT: f"taught NOTNULL AND NOT {_HAS_LABEL}",
    View.UNSURE: f"answered_by = '' AND NOT {_HAS_LABEL} AND (confidence < 0.5 OR {_UNSURE})",
    View.DISAGREES: f"""
        confidence NOTNULL AND {_HAS_LABEL} AND {_GUESS} NOT IN ('', {_LABEL})
        AND source != 'confirmed' AND NOT {_IS_TEST}
    """,
    View.TEST_ERRORS: f"""
        confidence NOTNULL AND {_HAS_LABEL} AND {_IS_TEST}
        AND is_wrong({_LABEL}, {_GUESS}, {_UNSURE})
    """,
}
_OWN_ORDERS = {
    View.TAUGHT: "id * 2654435761 % 4294967296",  # shuffled, so that the first ten are a sample
    View.UNSURE: "confidence",
    View.DISAGREES: "-confidence",
    View.TEST_ERRORS: "-confidence",
}
_ORDERS: dict[Order, str] = {
    "text": "text COLLATE NOCASE",
    "label": f"NULLIF({_LABEL}, '') COLLATE NOCASE",
    "by": f"IIF({_HAS_LABEL}, source || by, NULL)",
    "prediction": f"NULLIF({_GUESS}, '') COLLATE NOCASE",
    "confidence": "confidence",
}


def search(
    folder: Path,
    naming: Naming,
    testing: Testing,
    wanted: Search,
    threshold: float,
    suggested: Sequence[str],
) -> list[int]:
    conditions = ["text != ''", _VIEWS[wanted.view]]
    if wanted.file:
        conditions.append("file = :file")
    if wanted.class_id:
        conditions.append(f"has_class(IIF({_HAS_LABEL}, texts.classes, said.classes))")
    if wanted.words.split():
        conditions.append("has_words(text)")
    order = _ORDERS.get(wanted.order) or _OWN_ORDERS.get(wanted.view, "id")
    query = f"""
        SELECT id FROM {WITH_PREDICTIONS} WHERE {" AND ".join(conditions)}
        ORDER BY {order} {"DESC" if wanted.descending else ""} NULLS LAST, id
    """
    with reading(folder) as database:
        _define_functions(database, naming, testing, wanted, threshold)
        values = {"suggested": listed(suggested), "file": wanted.file}
        return [key for (key,) in database.execute(query, values)]


def _define_functions(
    database: sqlite3.Connection, naming: Naming, testing: Testing, wanted: Search, threshold: float
) -> None:
    words = wanted.words.casefold().split()

    def has_words(text: str) -> bool:
        return all(map(text.casefold().__contains__, words))

    def has_class(ids: Ids | None) -> bool:
        return any(each.id == wanted.class_id for each in naming.classes_in(ids))

    def is_unsure(ids: Ids | None, confidence: float, off_topic: int, why: str | None) -> bool:
        said = prediction_of(naming, ids, confidence, off_topic, abstention=why)
        return said is not None and not said.is_sure(threshold)

    def is_wrong(label: str, guess: str, unsure: bool) -> bool:
        return not naming.is_right(label, None if unsure else guess)

    functions: list[Callable[..., Any]] = [has_words, has_class, is_unsure, is_wrong]
    functions += [testing.is_judged, testing.is_test, naming.label]
    for each in functions:
        database.create_function(each.__name__, -1, each, deterministic=True)
