"""The tables for starting with no labels, with several labels a text, and for checked shares."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks import peers
from benchmarks.everyday import EVERYDAY
from benchmarks.printing import Row
from benchmarks.tasks import TOPICS, Draw, Task, Tasks
from benchmarks.trials import Setup, mean_figure, trial_on
from webst_core.advice.groups import suggest_groups
from webst_core.corpus.corpus import Corpus
from webst_core.evaluation.shares import Checked, Tally, corrected_shares, wilson
from webst_core.events import ignore
from webst_core.label_sets import parted
from webst_core.model.decision import AnswerForm
from webst_core.pipeline.splitting import make_split
from webst_core.pipeline.training import train_model
from webst_core.recipes.settings import Settings
from webst_core.sources.pool import Pool
from webst_core.text.batch import RunBatch

MULTI_LABEL = ("restaurant_aspects", "nlupp_banking")
_DRAWS, _SAMPLES = 3, 1000


def no_labels_table(tasks: Tasks) -> Iterator[Row]:
    """Names or descriptions and own texts, and then a few of the pool's labels, as on Improve."""
    setup = Setup(0, own_texts=True, search=False, lists_classes=True, answered=True)

    def accuracy(task: Task, count: int) -> float:
        draw = task.draw(0, 0)
        starts = range(0, _DRAWS * 20, 20) if count else [0]
        draws = (replace(draw, examples=task.pool[start : start + count]) for start in starts)
        return fmean(trial_on(task, setup, each)["baseline"] for each in draws)

    yield ["Labels", *TOPICS, "mean", *EVERYDAY, "mean"]
    for count in (0, 1, 3, 10):
        topics, others = (
            [accuracy(tasks[n], count) for n in names] for names in (TOPICS, EVERYDAY)
        )
        yield [str(count), *topics, fmean(topics), *others, fmean(others)]


def groups_table(tasks: Tasks) -> Iterator[Row]:
    """The groups suggested for bbc's pool, each with the section that most of it is from."""
    pool = tasks["bbc"].pool
    corpus = Corpus(documents=(), unlabelled=[each.text for each in pool], language="en")
    sections = dict(pool)
    yield ["Telling words", "Texts", "Main section", "Its share"]
    for group in suggest_groups(corpus, "auto", 8, ignore):
        ((section, count),) = Counter(sections[text] for text in group.texts).most_common(1)
        yield [", ".join(group.words[:5]), str(len(group.texts)), section, count / len(group.texts)]


def multi_label_table(tasks: Tasks) -> Iterator[Row]:
    """Micro F1."""
    chosen = [tasks[name] for name in MULTI_LABEL]
    yield ["", *MULTI_LABEL]
    for rows in (30, 100):
        setup = Setup(first_rows=rows)
        for arm in ("baseline", "filter"):
            yield [f"{rows} rows: `{arm}`", *(mean_figure(task, setup, 1, arm) for task in chosen)]
        peer = (_logistic_for_each_label(task.draw(0, 0, rows)) for task in chosen)
        yield [f"{rows} rows: logistic regression for each label", *peer]


def _logistic_for_each_label(draw: Draw) -> float:
    every = [parted(each.label) for each in (*draw.examples, *draw.scored)]
    known, truth = np.split(MultiLabelBinarizer().fit_transform(every), [len(draw.examples)])
    examples, scored = peers.same_embeddings(draw)
    seen, predicted = known.any(axis=0), np.zeros_like(truth)
    model = OneVsRestClassifier(LogisticRegression(C=10, class_weight="balanced", max_iter=1000))
    predicted[:, seen] = model.fit(examples, known[:, seen]).predict(scored)
    return float(f1_score(truth, predicted, average="micro"))


def shares_table(tasks: Tasks) -> Iterator[Row]:
    """The test rows are the file. Random samples of them are checked, a thousand times over."""
    yield ["", *EVERYDAY, "mean"]
    for size in (25, 50):
        found = np.array([_simulate(tasks[name], size) for name in EVERYDAY])
        titles = (
            "shares held",
            "their width, against the rows' alone",
            "accuracy held",
            "its width",
        )
        for title, figures in zip(titles, found.T.tolist(), strict=True):
            yield [f"{size} rows: {title}", *figures, fmean(figures)]


def share_errors_table(tasks: Tasks) -> Iterator[Row]:
    """The share of a file that an estimate puts in the wrong class, in the mean over samples."""
    names = [*EVERYDAY, "patient_comments", "products", "ag_news", "screening"]
    yield ["", "raw count", "the rows alone", "corrected", "corrected and shrunk"]
    for size in (10, 40, 160):
        errors = {name: _share_errors(tasks[name], size) for name in names}
        yield [f"{size} rows, mean", *np.mean(list(errors.values()), axis=0).tolist()]
        if size == 40:
            for name in names:
                yield [f"40 rows, {name}", *errors[name]]


def _share_errors(task: Task, size: int) -> list[float]:
    rows, form = _classified(task)
    tally, chance, errors = (
        Tally.of((r.prediction for r in rows), form),
        np.random.default_rng(0),
        [],
    )
    truth = [fmean(each.label == label for each in rows) for label in form.classes]
    for _ in range(_SAMPLES):
        sample = [rows[at] for at in chance.choice(len(rows), size, replace=False)]
        estimates = [
            [tally.counts[label] / tally.rows for label in form.classes],
            [fmean(each.label == label for each in sample) for label in form.classes],
        ]
        for shrink in (False, True):
            shares = corrected_shares(tally, sample, form, shrink).shares
            estimates.append([each.estimate for each in shares.values()])
        errors.append(np.abs(np.subtract(estimates, truth)).sum(axis=1) / 2)
    return list(np.mean(errors, axis=0).tolist())


@cache
def _classified(task: Task) -> tuple[list[Checked], AnswerForm]:
    draw = task.draw(3, 0)
    corpus = Corpus(documents=draw.examples, language="en").with_extras(task.descriptions, ())
    model = train_model(make_split(corpus, Settings()), Pool(), Settings()).model
    predictions = model.predictions(RunBatch((each.text for each in draw.scored), "", ignore))
    rows = [Checked(p, each.label) for p, each in zip(predictions, draw.scored, strict=True)]
    return rows, model.answer_form


def _simulate(task: Task, size: int) -> list[float]:
    rows, form = _classified(task)
    sizes = Counter(each.label for each in rows)
    tally = Tally.of((each.prediction for each in rows), form)
    accuracy = fmean(form.answer(each.prediction) == each.label for each in rows)
    chance, trials = np.random.default_rng(0), []
    for _ in range(_SAMPLES):
        sample = [rows[at] for at in chance.choice(len(rows), size, replace=False)]
        found, counts = (
            corrected_shares(tally, sample, form),
            Counter(each.label for each in sample),
        )
        right = fmean(form.answer(each.prediction) == each.label for each in sample)
        shares = found.shares.items()
        trials.append(
            [
                fmean(each.low <= sizes[label] / len(rows) <= each.high for label, each in shares),
                fmean(each.width for _, each in shares),
                fmean(wilson(counts[label] / size, size).width for label, _ in shares),
                found.accuracy.low <= accuracy <= found.accuracy.high,
                found.accuracy.width,
                wilson(right, size).width,
            ]
        )
    held, width, alone, accuracy_held, its_width, its_alone = np.mean(trials, axis=0).tolist()
    return [held, width / alone, accuracy_held, its_width / its_alone]
