"""Every text of a project, with its label, who gave that, and what the model makes of it."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import pandas as pd

from webst_core.arms import KEPT
from webst_core.corpus.corpus import Document
from webst_core.errors import InputError
from webst_core.jobs.folder import JobFolder
from webst_core.label_sets import parted
from webst_core.model.decision import Prediction
from webst_core.model.task import unsure_among
from webst_core.projects import derived
from webst_core.projects.classified import classified_texts, kept_tables_classified
from webst_core.projects.final_labels import BY_THE_MODEL, COLUMNS, IN_THE_FILE, giver_of
from webst_core.projects.project import Project
from webst_core.recipes.option import Stage
from webst_core.recipes.settings import Settings
from webst_core.records import Code
from webst_core.store.state import Data
from webst_core.tables.table import Table

_DOUBTFUL = 0.5


class View(Code):
    SUGGESTED = "suggested", "Worth labelling"
    ALL = "all", "All"
    UNLABELLED = "unlabelled", "Unlabelled"
    BY_HAND = "by_hand", "Labelled here"
    UNSURE = "unsure", "Unsure"
    DISAGREES = "disagrees", "Disagrees with its label"
    TEST_ERRORS = "test_errors", "Test errors"


class TextTable:
    """`frame` has a row for each different text. `version` changes when those rows might."""

    def __init__(self, project: Project) -> None:
        job = project.runs.in_use()
        run = project.jobs.folder(job) if job else None
        classified = kept_tables_classified(project, run, KEPT) if run else ()
        settings = project.state.settings.up_to(Stage.SPLIT)
        self.version = (project.texts.data, settings, run, classified)
        self.multi_label = project.texts.corpus().multi_label
        self.unsure = unsure_among(project.labels.classes())
        self._suggested = [each.text for each in run.advice().suggestions] if run else []
        self.frame = frame = _without_answers(
            project.folder, *self.version, project.state.threshold
        ).copy()
        answers = {text: each for text, each in project.labels.answers().items() if each.label}
        rows = frame.index.get_indexer(pd.Index(list(answers), dtype=object))
        for column, values in {
            "label": [each.label for each in answers.values()],
            "by": [giver_of(each) for each in answers.values()],
            "is_confirmed": [each.is_confirmed for each in answers.values()],
        }.items():
            cells = frame[column].to_numpy(copy=True)
            cells[rows] = values
            frame[column] = pd.Series(cells, frame.index, dtype=cells.dtype)

    def rows(self, view: View, label: str = "", words: str = "") -> list[int]:
        """Those that the view shows, that have or are given this class, and that hold the words."""
        frame = self.frame.reset_index(drop=True)
        frame = frame[self._shown(frame, view)]
        if label:
            answers = frame["label"].where(frame["label"] != "", frame["predicted"])
            if self.multi_label:
                frame = frame[
                    answers.isin([each for each in set(answers) if label in parted(each)])
                ]
            else:
                frame = frame[answers == label]
        for word in words.casefold().split():
            frame = frame[frame["folded"].str.contains(word, regex=False)]
        if view in (View.DISAGREES, View.TEST_ERRORS, View.UNSURE):
            frame = frame.sort_values("confidence", ascending=view == View.UNSURE, kind="stable")
        return list(frame.index)

    def _shown(self, frame: pd.DataFrame, view: View) -> "pd.Series[bool]":
        is_labelled, in_file = frame["label"] != "", frame["by"] == IN_THE_FILE
        differs = is_labelled & (frame["predicted"] != "") & (frame["predicted"] != frame["label"])
        match view:
            case View.SUGGESTED:
                return frame["text"].isin(self._suggested)
            case View.ALL:
                return frame["text"] != ""
            case View.UNLABELLED:
                return ~is_labelled
            case View.BY_HAND:
                return is_labelled & ~in_file
            case View.UNSURE:
                return ~is_labelled & (frame["unsure"] | (frame["confidence"] < _DOUBTFUL))
            case View.DISAGREES:
                return differs & ~frame["is_test"] & ~frame["is_confirmed"]
            case View.TEST_ERRORS:
                return frame["is_test"] & (differs | frame["unsure"])

    @property
    def has_suggestions(self) -> bool:
        return bool(self._suggested)

    @property
    def unclassified(self) -> int:
        return int((self.frame["predicted"] == "").sum())

    def export(self) -> Table:
        rows = []
        columns = self.frame[["text", "label", "by", "predicted", "confidence", "unsure"]]
        for text, label, by, guess, confidence, unsure in columns.itertuples(index=False):
            predicted = self.unsure if unsure else guess
            final = (label, by) if label else (predicted, BY_THE_MODEL if guess else "")
            rows.append([text, label, predicted, confidence if guess else None, *final])
        names = ["text", "label", "predicted", "confidence", *COLUMNS]
        return Table(name="texts", columns=names, rows=rows)


@lru_cache(maxsize=8)
def _without_answers(
    folder: Path,
    data: Data,
    settings: Settings,
    run: JobFolder | None,
    classified: Sequence[JobFolder],
    threshold: float,
) -> pd.DataFrame:
    labels = derived.file_labels(folder, data)
    tested = {each.text for each in _test_documents(folder, data, settings)}
    predictions: dict[str, Prediction] = {}
    for job in classified:
        predictions |= classified_texts(job)
    if run:
        predictions |= _predictions_of(run)
    found = [predictions.get(text) for text in labels]
    texts = pd.Index(list(labels), dtype=object)

    def column(values: list[str]) -> pd.Series:
        return pd.Series(values, texts, dtype=object)

    return pd.DataFrame(
        {
            "text": column(list(labels)),
            "folded": pd.Series([text.casefold() for text in labels], texts, dtype="str"),
            "is_test": [text in tested for text in labels],
            "is_confirmed": False,
            "label": column(list(labels.values())),
            "by": column([IN_THE_FILE if label else "" for label in labels.values()]),
            "predicted": column([each.label if each else "" for each in found]),
            "confidence": [each.confidence if each else float("nan") for each in found],
            "unsure": [bool(each and not each.is_sure(threshold)) for each in found],
        },
        index=texts,
    )


def _test_documents(folder: Path, data: Data, settings: Settings) -> Sequence[Document]:
    try:
        return derived.unanswered_split(folder, data, settings).test
    except InputError:  # the classes have yet to be named
        return derived.test_documents(folder, data)


def _predictions_of(run: JobFolder) -> dict[str, Prediction]:
    """A run of format 4 or earlier kept them only for the texts that it advised on."""
    request, advice = run.request(), run.advice()
    texts = [*request.split.examples.texts, *request.askable, *(d.text for d in request.split.test)]
    advised = [*advice.suggestions, *((text, c, p) for text, _, c, p in advice.suspects)]
    return {
        **{text: Prediction(label, confidence, False) for text, label, confidence in advised},
        **dict(zip(texts, advice.predictions, strict=False)),
    }
