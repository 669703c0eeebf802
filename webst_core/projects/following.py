"""Following classified files over time: how the shares move, and what is new."""

from collections import Counter
from pathlib import Path

from webst_core.advice.groups import Group
from webst_core.evaluation.breakdown import MOST_PERIODS, Breakdown, break_down, date_column
from webst_core.evaluation.trend import Trend, trend_of
from webst_core.projects.classified import makers_of, predicted_rows, version_of
from webst_core.projects.project import Project
from webst_core.projects.remembering import Version, heavy, remembered_table
from webst_core.store.data import files, rows
from webst_core.store.data.files import File

_ROWS_A_PERIOD = 30

type _Answers = list[tuple[str, str, tuple[str, ...]]]  # each row's date, text and classes


def trend_in(project: Project, file: File) -> Trend | None:
    """Over the added files that the same model has classified. Another would shift the shares."""
    series = [file]
    if file.role == "added":
        makers = makers_of(project, file)
        series = [each for each in project.files.all("added") if makers_of(project, each) == makers]
    version = version_of(project, file).changed(size=sum(each.size for each in series))
    ids = tuple(each.id for each in series)
    return _trend(project.folder, version, ids, file.id, project.state.threshold)


def new_topics_in(project: Project, file: File) -> list[Group]:
    """But for those whose texts have been labelled or removed since."""
    if {run for run, _ in makers_of(project, file)} != {file.topics_by}:
        return []
    topics = []
    for topic in file.topics:
        held = rows.holding(project.folder, topic.texts)
        if {row.text for row in held} == set(topic.texts) and not any(row.classes for row in held):
            topics.append(topic)
    return topics


@heavy
def _trend(
    folder: Path, version: Version, ids: tuple[int, ...], shown: int, threshold: float
) -> Trend | None:
    series = [file for key in ids if (file := files.find(folder, key))]
    dated = {file.id: dates for file in series if (dates := _dates(folder, file))}
    if shown in dated:
        series = [file for file in series if file.id in dated]
    elif len(series) < 2:
        return None
    answers: dict[str, _Answers] = {}
    for number, file in enumerate(series, start=1):
        form, found = predicted_rows(folder, version, file.id, threshold)
        dates = dated.get(file.id)
        answers[f"{file.name} ({number})" if file.name in answers else file.name] = [
            (dates[row.position] if dates else "", row.text, tuple(form.counted_as(said)))
            for row, said in found
        ]
    return trend_of(_by_date(answers) if shown in dated else _by_file(answers))


def _dates(folder: Path, file: File) -> list[str] | None:
    if not file.table:
        return None
    table = remembered_table(folder, file.table)
    column = date_column(table, file.columns.texts)
    return list(table.column(column)) if column else None


def _by_date(answers: dict[str, _Answers]) -> Breakdown:
    """Exports often overlap, so a row that an earlier file has too counts once."""
    joined = Counter[tuple[str, str, tuple[str, ...]]]()
    for of_one_file in answers.values():
        joined |= Counter(of_one_file)
    dates = [date for date, _, _ in joined.elements()]
    classes = [each for _, _, each in joined.elements()]
    return break_down("", dates, classes, min(MOST_PERIODS, len(dates) // _ROWS_A_PERIOD))


def _by_file(answers: dict[str, _Answers]) -> Breakdown:
    counts = Counter(
        (name, label) for name, found in answers.items() for *_, each in found for label in each
    )
    sizes = tuple((name, len(found)) for name, found in answers.items() if found)
    return Breakdown("", False, sizes, tuple((*pair, count) for pair, count in counts.items()))
