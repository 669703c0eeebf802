"""The tables for a language model as the source, the teacher and a second opinion."""

import os
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean
from unittest.mock import patch

import numpy as np

from benchmarks.chat_server import ChatServer, Json, Recording
from benchmarks.printing import Row
from benchmarks.tasks import Task, Tasks
from webst_core.arms import CONTROL, SAVED, Scored
from webst_core.corpus.corpus import Corpus, Document
from webst_core.events import ignore
from webst_core.pipeline.asking import SecondOpinion
from webst_core.pipeline.comparing import Run, run_all
from webst_core.pipeline.splitting import make_split
from webst_core.recipes.auto import AutoRecipe
from webst_core.recipes.auto.tuning import Tuning
from webst_core.recipes.settings import Settings
from webst_core.sources.registry import open_sources
from webst_core.text.batch import RunBatch

RECORDED = (
    "airline_reasons",
    "counterfactual",
    "emotion",
    "phrasebank",
    "sst5",
    "trec",
    "tweet_sentiment",
)
_PER_CLASS, _SCORED, _DRAWS = 8, 300, 3
_ARMS: tuple[Scored, ...] = ("baseline", "filter", "no_filter", CONTROL, SAVED)


@contextmanager
def serving(answer: Callable[[Json, Json], Json]) -> Iterator[None]:
    with ChatServer(answer) as server:
        # A name of its own, so that no earlier server's replies come from the cache.
        settings = {"WEBST_CHAT_URL": server.url, "WEBST_CHAT_MODEL": os.urandom(4).hex()}
        with patch.dict(os.environ, settings):
            yield


def run_of(
    task: Task,
    examples: Sequence[Document],
    scored: Sequence[Document],
    own: Sequence[str] = (),
    source: tuple[str, ...] = (),
    tuning: Tuning | None = None,
    **options: object,
) -> Run:
    corpus = Corpus(documents=examples, language="en").with_extras(task.descriptions, own)
    settings = Settings(**options)
    split = make_split(corpus, settings, scored[:_SCORED])
    return run_all(split, settings, open_sources(source, "en"), recipe=AutoRecipe(tuning))


def recording_of(task: Task, written: str = "written") -> Recording:
    return Recording(task.data / "teacher" / task.name, written)


def _with_mean(rows: dict[str, list[float]]) -> Iterator[Row]:
    for name, figures in rows.items():
        yield [name, *figures]
    yield ["mean", *np.mean(list(rows.values()), axis=0).tolist()]


def written_figures(task: Task, number: int = 0, tuning: Tuning | None = None) -> list[float]:
    draw = task.draw(_PER_CLASS, number)
    result = run_of(task, draw.examples, draw.scored, source=("chat",), tuning=tuning).result
    return [result.accuracy(arm) or 0 for arm in _ARMS]


def source_table(tasks: Tasks) -> Iterator[Row]:
    """The recorded texts were written after seeing draw 0, so only that draw is run."""
    yield ["", "examples alone", "filter", "no filter", "all trusted", "saved"]
    for writer, file in (("strong", "written"), ("SmolLM2-1.7B", "written-small")):
        rows = {}
        for name in RECORDED:
            with serving(recording_of(tasks[name], file)):
                rows[name] = written_figures(tasks[name])
        *each, mean = _with_mean(rows)
        yield from each if file == "written" else ()
        yield [f"mean, {writer} writer", *mean[1:]]


def recorded_draw(task: Task, number: int) -> tuple[list[Document], list[Document]]:
    """Examples from the recorded rows, and the rest of those rows."""
    recorded = recording_of(task).labels
    rows = sorted({each for each in task.pool if each.text in recorded})
    chance, examples = random.Random(number + 10 * task.tuning), []
    for label in sorted({each.label for each in rows}):
        of_class = [each for each in rows if each.label == label]
        examples += chance.sample(of_class, min(_PER_CLASS, len(of_class)))
    return examples, [each for each in rows if each not in examples]


def scored_rows(task: Task) -> list[Document]:
    recorded = recording_of(task).labels
    return [each for each in task.draw(0, 0).scored if each.text not in recorded]


def taught_figures(task: Task, number: int) -> list[float]:
    """The accuracy without the teacher and with it, and the weight that it earned."""
    examples, rest = recorded_draw(task, number)
    own = [each.text for each in rest]
    result = run_of(task, examples, scored_rows(task), own, teacher="chat").result
    assert result.teaching
    untaught = np.equal((result.untaught or result.arm(SAVED)).predictions, result.truth).mean()
    return [float(untaught), result.accuracy(SAVED) or 0, result.teaching.weight]


def spoiled(recording: Recording, share: float, seed: int) -> Callable[[Json, Json], Json]:
    """A made-up worse teacher: for that share of the texts, it gives a class at random."""

    def answer(data: Json, request: Json) -> Json:
        said = recording(data, request)
        for number, text in data["texts"].items():
            chance = random.Random(f"{seed} {text}")
            if chance.random() < share:
                said[number] = chance.choice(list(data["classes"]))
        return said

    return answer


def teacher_table(tasks: Tasks) -> Iterator[Row]:
    yield ["", "no teacher", "teacher", "its weight", "true labels", "half random", "all random"]
    rows = {}
    for name in RECORDED:
        task, draws = tasks[name], []
        for number in range(_DRAWS):
            examples, rest = recorded_draw(task, number)
            true = run_of(task, [*examples, *rest], scored_rows(task)).result.accuracy(SAVED) or 0
            figures = []
            for share in (0, 0.5, 1):
                with serving(spoiled(recording_of(task), share, number)):
                    figures.append(taught_figures(task, number))
            draws.append([*figures[0], true, figures[1][1], figures[2][1]])
        rows[name] = np.mean(draws, axis=0).tolist()
    yield from _with_mean(rows)


def second_opinion_table(tasks: Tasks) -> Iterator[Row]:
    """The recorded rows that are no examples are the file."""
    shares = (0, 0.1, 0.2, 0.3, 0.5, 1)
    yield ["", *(f"{share:.0%} asked" for share in shares)]
    rows: dict[str, list[float]] = {}
    for name in RECORDED:
        examples, rest = recorded_draw(tasks[name], 0)
        model, texts = run_of(tasks[name], examples, ()).model, [each.text for each in rest]
        predictions, rows[name] = model.predictions(RunBatch(texts, "", ignore)), []
        with serving(recording_of(tasks[name])):
            for share in shares:
                said = SecondOpinion.for_model("chat", model, share).revise(texts, predictions)
                pairs = zip(said, rest, strict=True)
                rows[name].append(fmean(each.label == true.label for each, true in pairs))
    yield list(_with_mean(rows))[-1]


def live_table(tasks: Tasks) -> Iterator[Row]:
    """It sends public texts to the language model that WEBST_CHAT_URL names."""
    yield [
        "",
        "examples alone",
        "filter",
        "all trusted",
        "saved",
        "no teacher",
        "teacher",
        "weight",
    ]
    rows = {}
    for name in RECORDED:
        alone, filtered, _, trusted, saved = written_figures(tasks[name])
        rows[name] = [alone, filtered, trusted, saved, *taught_figures(tasks[name], 0)]
    yield from _with_mean(rows)
