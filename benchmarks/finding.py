"""The tables for finding one class, for knowing when to stop, and for noticing a new one."""

import json
import math
import os
import random
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, mode
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.printing import Row
from benchmarks.tasks import Task, Tasks
from webst_core.advice.new_topics import Watch
from webst_core.advice.ranking import LAG, Pile
from webst_core.corpus.corpus import Corpus, Document
from webst_core.evaluation.stopping import RECALL, Sample
from webst_core.events import ignore
from webst_core.jobs.finding import batch_of
from webst_core.model.model import Model
from webst_core.pipeline.splitting import make_split
from webst_core.pipeline.training import train_model
from webst_core.recipes.settings import Settings
from webst_core.sources.pool import Pool
from webst_core.text.batch import RunBatch
from webst_core.text.encoders.opening import choose_encoder

_STARTS, _START_LABELS, _SIMULATIONS = 5, 5, 1000
_NEW_TOPICS = (
    "products",
    "stackoverflow",
    "dbpedia",
    "clinc30_oos",
    "ag_news",
    "airline_reasons",
    "patient_comments",
    "trec",
)
_FILE_ROWS, _NEW_SHARE, _LEFT_OUT, _EXAMPLES = 500, 0.05, 8, 10


def finding_table(tasks: Tasks) -> Iterator[Row]:
    """ASREVIEW_PYTHON names a Python that has asreview, which needs older libraries than Webst."""
    task = tasks["screening"]
    parts = (
        {"pool": task.pool} if task.tuning else {"test": task.test, "all": task.pool + task.test}
    )
    yield ["texts read", "Webst", "ASReview", "of ASReview's"]
    for part, rows in parts.items():
        texts, wanted = [each.text for each in rows], [each.label == "include" for each in rows]
        pile = Pile(batch_of(texts, "en", ignore), "en", choose_encoder("auto", True))
        starts = [_start(wanted, seed) for seed in range(_STARTS)]
        ours = fmean(_read(pile, wanted, start, task.descriptions["include"]) for start in starts)
        theirs = fmean(_read_by_asreview(texts, wanted, starts))
        title = f"{part}: {sum(wanted)} wanted of {len(rows):,}"
        yield [title, f"{ours:.0f}", f"{theirs:.0f}", ours / theirs]


def _start(wanted: Sequence[bool], seed: int) -> list[int]:
    chance = random.Random(seed)
    sides = ([at for at, each in enumerate(wanted) if each == side] for side in (True, False))
    return [at for side in sides for at in chance.sample(side, _START_LABELS)]


def _read(pile: Pile, wanted: Sequence[bool], start: list[int], description: str) -> int:
    """As on the page, where the next few texts keep their places."""
    about, read = pile.features_of(batch_of([description], "en", ignore)), list(start)
    waiting: list[int] = []
    while sum(wanted[at] for at in read) < math.ceil(RECALL * sum(wanted)):
        ranked = pile.ranked(pile.features.rows(read), [wanted[at] for at in read], about)
        placed = {*read, *waiting}
        waiting += [at for at in ranked.tolist() if at not in placed][: LAG + 1 - len(waiting)]
        read.append(waiting.pop(0))
    return len(read)


def _read_by_asreview(texts: list[str], wanted: list[bool], starts: list[list[int]]) -> list[int]:
    command = [
        os.environ["ASREVIEW_PYTHON"],
        "-P",
        str(Path(__file__).with_name("asreview_peer.py")),
    ]
    given = json.dumps([texts, wanted, starts, RECALL])
    with TemporaryDirectory() as folder:  # asreview leaves a cache where it is run
        done = subprocess.run(
            command, input=given, stdout=subprocess.PIPE, text=True, check=True, cwd=folder
        )
    return list(json.loads(done.stdout))


def stopping_table(tasks: Tasks) -> Iterator[Row]:
    """Made-up piles of 2,000. The test is looked at after every text, as on the page."""
    yield ["wanted", "found before the sample", "promise held", "of the rest, read"]
    chance = np.random.default_rng(0)
    for wanted, found in ((100, 80), (100, 90), (100, 94), (100, 98), (20, 18), (400, 370)):
        runs = [_sampled(wanted, found, 2000 - 3 * found, chance) for _ in range(_SIMULATIONS)]
        yield [str(wanted), str(found), *np.mean(runs, axis=0).tolist()]


def _sampled(wanted: int, found: int, unread: int, chance: np.random.Generator) -> list[float]:
    """Whether enough had been found when it stopped, and the share of the rest that was read."""
    finds = np.sort(chance.choice(unread, wanted - found, replace=False)).tolist()
    for since, next_find in enumerate([*finds, unread]):
        drawn = finds[since - 1] + 1 if since else 0
        stop = drawn + Sample(unread, found, drawn, since, since, unread - drawn).more_to_draw
        if stop <= next_find:
            break
    return [found + since >= RECALL * wanted, stop / unread]


def new_topics_table(tasks: Tasks) -> Iterator[Row]:
    """A class is left out of training, and is then a twentieth of a file, or none of it."""
    yield ["", "files", "false alarms", "the new class is found"]
    means = []
    for name in _NEW_TOPICS:
        alarms, found = np.array(list(_left_out(tasks[name]))).T
        means.append([float(alarms.mean()), float(found.mean())])
        yield [name, str(len(found)), *means[-1]]
    yield ["mean", "", *np.mean(means, axis=0).tolist()]


def _left_out(task: Task) -> Iterator[tuple[bool, bool]]:
    classes = {each.label for each in task.pool}
    rows = sorted(
        {each for each in (task.pool if task.tuning else task.test) if each.label in classes}
    )
    rows, chance = random.Random(0).sample(rows, min(1300, len(rows))), random.Random(1)
    size = min(_FILE_ROWS, len(rows) * 3 // 5)
    count = round(_NEW_SHARE * size)
    large = [c for c in sorted(classes) if sum(each.label == c for each in rows) >= count]
    for number in range(_LEFT_OUT):
        gone = large[number * max(1, len(large) // _LEFT_OUT) % len(large)]
        examples = [each for each in task.draw(_EXAMPLES, number).examples if each.label != gone]
        described = {label: words for label, words in task.descriptions.items() if label != gone}
        corpus = Corpus(documents=examples, language="en").with_extras(described, ())
        model = train_model(make_split(corpus, Settings()), Pool(), Settings()).model
        old = [each for each in rows if each.label != gone and each not in examples]
        new = [each for each in rows if each.label == gone]
        for _ in range(2):
            known = chance.sample(old, min(size, len(old)))
            mixed = known[count:] + chance.sample(new, count)
            yield bool(_topics(model, known)), gone in _topics(model, mixed)


def _topics(model: Model, rows: list[Document]) -> list[str]:
    """The commonest true class among each new topic's typical texts."""
    watch, batch = Watch(model), RunBatch((each.text for each in rows), "", ignore)
    model.predictions(batch)
    watch(batch)
    labels = dict(rows)
    return [mode(labels[text] for text in topic.texts) for topic in watch.new_topics()]
