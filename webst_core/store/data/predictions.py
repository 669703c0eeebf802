"""Each row's latest prediction, in class ids."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from webst_core.arms import Arm
from webst_core.model.decision import Prediction
from webst_core.model.task import Task
from webst_core.store.data.classes import Ids, as_ids
from webst_core.store.data.database import reading, writing

# A "review" is a labelled row's answer from before the run's model had learned from that row.
# A "rough" one was given without the slow part of a thorough model.
Kind = Literal["answer", "review", "rough"]


class Predictor(NamedTuple):
    run: str
    arm: Arm
    task: Task
    class_ids: Mapping[str, int]  # by the names that the classes had in that run

    def ids_of(self, label: str) -> Ids:
        return as_ids(self.class_ids[name] for name in self.task.classes_in(label))


def save(
    folder: Path, predictor: Predictor, predictions: Iterable[tuple[int, Kind, Prediction]]
) -> None:
    """Each after its row. A model's answer does not replace its own review."""
    ids_of = cache(predictor.ids_of)
    query = """
        REPLACE INTO predictions SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11
        WHERE NOT EXISTS
        (SELECT * FROM predictions WHERE (row, kind, run, arm) = (?1, 'review', ?3, ?4))
    """
    values = (
        (row, kind, predictor.run, predictor.arm, ids_of(each.label), *each[1:])
        for row, kind, each in predictions
    )
    with writing(folder, "predictions") as database:
        database.executemany(query, values)


def save_by_text(
    folder: Path, predictor: Predictor, predictions: Mapping[str, tuple[Kind, Prediction]]
) -> None:
    """For every row that holds one of these texts."""
    with writing(folder) as database:
        database.create_function("is_known", 1, predictions.__contains__)
        rows = database.execute("SELECT id, text FROM rows WHERE is_known(text)").fetchall()
        save(folder, predictor, ((row, *predictions[text]) for row, text in rows))


def revise(folder: Path, predictor: Predictor, labels: Mapping[int, str], by: str) -> None:
    """A language model's answers for these rows, until they are next classified."""
    query = "UPDATE predictions SET classes = ?, answered_by = ? WHERE row = ?"
    with writing(folder, "predictions") as database:
        database.executemany(query, ((predictor.ids_of(e), by, row) for row, e in labels.items()))


def makers(folder: Path, file_id: int) -> list[tuple[str, str, int]]:
    """How many of a file's texts each run and arm has classified. The others have no run."""
    query = """
        SELECT IFNULL(run, ''), IFNULL(arm, ''), COUNT(*)
        FROM rows LEFT JOIN predictions ON row = id AND kind != 'rough'
        WHERE file = ? AND NOT is_removed AND text != '' GROUP BY run, arm
    """
    with reading(folder) as database:
        return database.execute(query, (file_id,)).fetchall()
