"""The tables for files as people bring them. All is scored as `webst predict` answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks.everyday import EVERYDAY, UNSEEN
from benchmarks.printing import Row
from benchmarks.tasks import TOPICS, Task, Tasks
from benchmarks.trials import calibration_error
from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.from_table import read_corpus
from webst_core.events import ignore
from webst_core.pipeline.comparing import compare_prepared
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.pipeline.splitting import make_split
from webst_core.recipes.auto import AutoRecipe
from webst_core.recipes.auto.tuning import Tuning
from webst_core.recipes.settings import Settings
from webst_core.sources.pool import Pool
from webst_core.tables.columns import Columns
from webst_core.text.batch import RunBatch

WORK = ("patient_comments", "products", "screening")
ENGLISH = (*TOPICS, *EVERYDAY, *UNSEEN, *WORK)  # all with one label a text
_FILE_ROWS, _DRAWS = 150, 3


class Scored(NamedTuple):
    accuracy: float
    calibration_error: float


def scored(
    task: Task,
    examples: Sequence[Document],
    rows: Sequence[Document],
    own_texts: Sequence[str] = (),
    described: bool = True,
    tuning: Tuning | None = None,
    abstain: bool = True,
) -> Scored:
    """With no test set, so that the rows may also be the own texts."""
    names = dict.fromkeys({each.label for each in task.pool}, "") | task.descriptions
    corpus = Corpus(documents=examples, language=task.language)
    corpus = corpus.with_extras(names if described else {}, own_texts)
    settings = Settings(abstain=abstain)
    prepared = PreparedSplit(make_split(corpus, settings), Pool())
    run = compare_prepared(prepared, settings, ["baseline", "filter"], AutoRecipe(tuning))
    model = run.models["baseline"]
    predictions = model.predictions(RunBatch((each.text for each in rows), "", ignore))
    answers = map(model.answer_form.answer, predictions)
    right = [answer == each.label for answer, each in zip(answers, rows, strict=True)]
    confidences = np.array([each.confidence for each in predictions])
    return Scored(fmean(right), calibration_error(confidences, np.array(right)))


def lopsided_files(task: Task, share: float | None) -> list[list[Document]]:
    """One for each of the two commonest classes, or with no `share`, the rows as they come."""
    rows = task.draw(0, 0).scored
    if share is None:
        return [rows[:_FILE_ROWS], rows[_FILE_ROWS : 2 * _FILE_ROWS]]
    files = []
    for label, _ in Counter(each.label for each in rows).most_common(2):
        main = [each for each in rows if each.label == label][: round(share * _FILE_ROWS)]
        others = [each for each in rows if each.label != label]
        files.append(main + others[: round(len(main) * (1 - share) / share)])
    return files


def on_lopsided_files(
    task: Task, share: float | None, per_class: int, own: bool, tuning: Tuning | None = None
) -> float:
    figures = []
    for number, rows in enumerate(lopsided_files(task, share)):
        texts = [each.text for each in rows] if own else []
        examples = task.draw(per_class, number).examples
        figures.append(scored(task, examples, rows, texts, tuning=tuning).accuracy)
    return fmean(figures)


def lopsided_table(tasks: Tasks) -> Iterator[Row]:
    """The file is both the own texts and what is classified. Each cell is a mean over tasks."""
    shares = {"As it comes": None, "70% one class": 0.7, "90% one class": 0.9}
    yield ["", *shares]
    for title, names in {"Topics": TOPICS, "Everyday": EVERYDAY}.items():
        for per_class, own in ((0, True), (1, False), (1, True), (8, False), (8, True)):
            figures = [
                fmean(on_lopsided_files(tasks[name], share, per_class, own) for name in names)
                for share in shares.values()
            ]
            yield [f"{title}, {per_class} a class{', own texts' if own else ''}", *figures]


def typed_table(tasks: Tasks) -> Iterator[Row]:
    """Three short, alike, model-written examples a class."""
    yield ["", "Default", "With own texts", "`--no-abstain`", "With own texts, `--no-abstain`"]
    for file in sorted((tasks["ag_news"].data / "typed").glob("*.csv")):
        task, typed = tasks[file.stem], read_corpus(file, Columns())
        draw = task.draw(0, 0)
        rows = [each for each in draw.scored if each.label in typed.classes]
        figures = [
            scored(task, typed.documents, rows, own, described=False, abstain=abstain).accuracy
            for abstain in (True, False)
            for own in ((), draw.own_texts)
        ]
        yield [file.stem, *figures]


def without_labels(task: Task, tuning: Tuning | None = None) -> Scored:
    draw = task.draw(0, 0)
    return scored(task, [], draw.scored, draw.own_texts, tuning=tuning)


def work_table(tasks: Tasks) -> Iterator[Row]:
    """Survey answers, shops' titles and abstracts to screen."""
    yield ["", *WORK]
    chosen = [tasks[name] for name in WORK]
    yield ["No labels, own texts", *(without_labels(task).accuracy for task in chosen)]
    figures = []
    for task in chosen:
        draws = [task.draw(8, number) for number in range(_DRAWS)]
        figures.append(fmean(scored(task, each.examples, each.scored).accuracy for each in draws))
    yield ["8 a class", *figures]
    first = (scored(task, task.pool[:400], task.draw(0, 0).scored) for task in chosen)
    yield ["400 labels", *(each.accuracy for each in first)]


def no_labels_confidence_table(tasks: Tasks) -> Iterator[Row]:
    groups = {"Topics": TOPICS, "Everyday": EVERYDAY, **{name: (name,) for name in WORK}}
    found = {name: without_labels(tasks[name]) for name in ENGLISH}
    yield ["", *groups, f"all {len(ENGLISH)} tasks"]
    errors = [fmean(found[n].calibration_error for n in names) for names in groups.values()]
    yield ["Calibration error", *errors, fmean(each.calibration_error for each in found.values())]


def on_picked_examples(task: Task, sizes: Sequence[int], tuning: Tuning | None = None) -> float:
    """The first rows of each class in the pool, with the classes in the order of their names."""
    classes = sorted({each.label for each in task.pool})
    examples = []
    for label, size in zip(classes, sizes, strict=True):
        examples += [each for each in task.pool if each.label == label][:size]
    return scored(task, examples, task.draw(0, 0).scored, tuning=tuning).accuracy


def picked_table(tasks: Tasks) -> Iterator[Row]:
    names = ("tweet_sentiment", "phrasebank")
    yield ["Negative, neutral, positive", *names]
    for sizes in ((8, 8, 8), (10, 8, 40), (40, 10, 8), (8, 40, 10)):
        yield [", ".join(map(str, sizes)), *(on_picked_examples(tasks[n], sizes) for n in names)]
