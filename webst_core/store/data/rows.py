"""Rows with their labels and predictions, as they read today. Every page and download asks here."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from webst_core.model.decision import Doubt, Prediction
from webst_core.store.data.classes import Ids, Naming
from webst_core.store.data.database import reading
from webst_core.store.data.files import LISTED, File, listed
from webst_core.store.data.labels import Source

_DOUBTS = {each.value: each for each in Doubt}
_NO_TEXT = Prediction("", 0, False)
_LABELLED = "id, file, position, text, is_held_out, filed, texts.classes, source, by"
WITH_PREDICTIONS = """
    texts LEFT JOIN predictions AS said ON said.row = id
    LEFT JOIN (
        SELECT row AS taught_row, classes AS taught, by AS teacher FROM latest WHERE giver = 2
    ) ON taught_row = id
"""
_PREDICTED = "said.classes, confidence, off_topic, evidence, link, abstention, answered_by"


class Row(NamedTuple):
    id: int
    file: int
    position: int
    text: str
    is_held_out: bool | None  # `None` until that has been drawn
    filed: Ids | None  # the label that its file gives it
    classes: Ids | None  # a person's label, or else the file's
    source: Source
    by: str


class Predicted(NamedTuple):
    row: Row
    prediction: Prediction | None
    guess: Ids | None  # the prediction's classes
    taught: Ids | None
    teacher: str | None


def of_files(folder: Path, files: Iterable[File], labelled_only: bool = False) -> list[Row]:
    """Those that have a text."""
    condition = f"file IN {LISTED} AND text != ''" + " AND classes IS NOT NULL" * labelled_only
    return _select(folder, condition, listed(each.id for each in files))


def of_ids(folder: Path, ids: Iterable[int]) -> list[Row]:
    return _select(folder, f"id IN {LISTED}", listed(ids))


def labelled_by_hand(folder: Path) -> list[Row]:
    by_hand = "id IN (SELECT row FROM latest WHERE giver = 1 AND classes IS NOT NULL)"
    return _select(folder, f"{by_hand} AND text != ''")


def first_of(folder: Path, file_id: int, count: int = -1) -> list[Row]:
    return _select(folder, "file = ?", file_id, most=count)


def holding(folder: Path, texts: Iterable[str]) -> list[Row]:
    return _select(folder, f"text IN {LISTED}", listed(texts))


def _select(folder: Path, condition: str, *values: object, most: int = -1) -> list[Row]:
    query = f"SELECT {_LABELLED} FROM texts WHERE {condition} ORDER BY id LIMIT ?"
    with reading(folder) as database:
        return list(map(Row._make, database.execute(query, (*values, most))))


def holds_any_out(folder: Path, files: Iterable[File]) -> bool:
    return bool(
        _select(folder, f"is_held_out AND file IN {LISTED}", listed(f.id for f in files), most=1)
    )


def has_unfiled(folder: Path, file_id: int) -> bool:
    """Whether the file leaves any of its texts without a label."""
    return bool(_select(folder, "file = ? AND filed IS NULL AND text != ''", file_id, most=1))


def with_a_text(folder: Path, file_id: int) -> list[int]:
    """Removed ones included."""
    with reading(folder) as database:
        query = "SELECT id FROM rows WHERE file = ? AND text != '' ORDER BY id"
        return [key for (key,) in database.execute(query, (file_id,))]


def label_counts(folder: Path, files: Iterable[File]) -> list[tuple[Ids | None, Ids, Source, int]]:
    """How many texts have each file's label, label, and source of that."""
    query = f"""
        SELECT filed, classes, source, COUNT(*) FROM texts
        WHERE file IN {LISTED} AND classes IS NOT NULL AND text != '' GROUP BY 1, 2, 3
    """
    with reading(folder) as database:
        return database.execute(query, [listed(each.id for each in files)]).fetchall()


def predicted_in(folder: Path, naming: Naming, file_id: int) -> Iterator[Predicted]:
    return _predicted(folder, naming, "file = ?", file_id)


def predicted_for(folder: Path, naming: Naming, ids: Sequence[int]) -> list[Predicted]:
    """In this order, but for any that have left the project."""
    found = {e.row.id: e for e in _predicted(folder, naming, f"id IN {LISTED}", listed(ids))}
    return [found[key] for key in ids if key in found]


def _predicted(folder: Path, naming: Naming, condition: str, value: object) -> Iterator[Predicted]:
    query = (
        f"SELECT {_LABELLED}, taught, teacher, {_PREDICTED} FROM {WITH_PREDICTIONS} "
        f"WHERE {condition} ORDER BY id"
    )
    with reading(folder) as database:
        found = database.execute(query, (value,)).fetchall()
    for values in found:
        row = Row._make(values[: len(Row._fields)])
        taught, teacher, *said = values[len(Row._fields) :]
        prediction = prediction_of(naming, *said) if row.text else _NO_TEXT
        yield Predicted(row, prediction, said[0], taught, teacher)


def prediction_of(
    naming: Naming,
    ids: Ids | None,
    confidence: float,
    off_topic: int,
    evidence: str | None = None,
    link: str = "",
    abstention: str | None = None,
    answered_by: str = "",
) -> Prediction | None:
    if ids is None:
        return None
    label = naming.label(ids)
    doubt = _DOUBTS.get(abstention or "") if label else Doubt.CLASS_DELETED
    return Prediction(
        label, confidence, bool(off_topic), evidence, link, doubt, answered_by if label else ""
    )
