"""One run of Webst on one draw, through the same pipeline as `webst train`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.metrics import matthews_corrcoef

from benchmarks.tasks import Draw, Task
from benchmarks.wrappings import WRAPPINGS
from webst_core.advice.footprint import footprint
from webst_core.arms import SAVED
from webst_core.corpus.corpus import Corpus, Document
from webst_core.evaluation.scores import score
from webst_core.events import ignore
from webst_core.model.task import decide
from webst_core.pipeline.comparing import run_all
from webst_core.pipeline.looking_up import as_read_by
from webst_core.pipeline.splitting import make_split
from webst_core.recipes.auto import AutoRecipe
from webst_core.recipes.auto.tuning import Tuning
from webst_core.recipes.settings import Settings
from webst_core.sources.registry import open_sources
from webst_core.text.arrays import Booleans, Floats
from webst_core.text.batch import RunBatch


@dataclass(frozen=True)
class Setup:
    per_class: int = 5
    recipe: str = "auto"
    encoder: str = "auto"
    own_texts: bool = False
    names: bool = True  # without them, the classes are numbered and have no descriptions
    descriptions: bool = True
    collections: tuple[Path, ...] = ()  # instead of the task's
    search: bool = True
    tuning: Tuning | None = None
    wrapping: str = ""  # of the scored texts
    wrapped_examples: bool = False
    compact: bool = False
    look_up: bool = False
    first_rows: int = 0  # of the pool, instead of a draw
    thorough: bool = False
    abstain: bool = True
    lists_classes: bool = False
    answered: bool = False  # the examples are own texts, labelled as on Improve


def mean_figure(task: Task, setup: Setup, draws: int, figure: str) -> float:
    """`figure` is an arm, for its accuracy, or another key of `trial`."""
    return fmean(trial(task, setup, number)[figure] for number in range(draws))


@cache
def trial(task: Task, setup: Setup, number: int) -> dict[str, float]:
    return trial_on(task, setup, task.draw(setup.per_class, number, setup.first_rows))


def trial_on(task: Task, setup: Setup, draw: Draw, **options: object) -> dict[str, float]:
    classes = sorted({document.label for document in draw.examples})
    # Whoever starts with few labels, or none, has named all the classes.
    named = dict.fromkeys({each.label for each in task.pool}, "") if setup.lists_classes else {}

    def labelled(documents: list[Document], wrapping: str) -> tuple[Document, ...]:
        return tuple(
            Document(WRAPPINGS[wrapping](text), label if setup.names else str(classes.index(label)))
            for text, label in documents
        )

    examples = labelled(draw.examples, setup.wrapping if setup.wrapped_examples else "")
    corpus = Corpus(
        documents=examples, language=task.language, multi_label=task.multi_label
    ).with_extras(
        named | (task.descriptions if setup.names and setup.descriptions else {}),
        draw.own_texts if setup.own_texts else (),
    )
    if setup.answered:
        corpus = corpus.changed(answered=corpus.texts)
    settings = Settings(
        recipe=setup.recipe,
        encoder=setup.encoder,
        compact=setup.compact,
        look_up=setup.look_up,
        target_first=task.has_target,
        seed=draw.seed,
        thorough=setup.thorough,
        abstain=setup.abstain,
        **options,
    )
    split = make_split(corpus, settings, labelled(draw.scored, setup.wrapping))
    names = tuple(map(str, setup.collections or [task.collection])) if setup.search else ()
    recipe = AutoRecipe(setup.tuning) if setup.tuning else None
    run = run_all(split, settings, open_sources(names, task.language), recipe=recipe)
    if setup.recipe == "auto" and setup.encoder != "none" and run.result.encoder is None:
        raise SystemExit(run.result.warnings[0])

    if task.multi_label:
        return {str(arm): run.result.micro_f1(arm) or 0.0 for arm in run.result.arms}
    texts = as_read_by(run.model, [document.text for document in split.test], run.pool)
    scored = RunBatch(texts, "test set", ignore)
    chances, truth = run.model.probabilities(scored), run.result.truth
    confidence, right = chances.max(axis=1), np.equal(decide(chances), truth)
    figures = {str(arm): run.result.accuracy(arm) or 0.0 for arm in run.result.arms}
    figures["f1"] = float(score(truth, run.result.arm(SAVED).predictions, "f1").mean())
    figures["mcc"] = float(matthews_corrcoef(truth, run.result.arm(SAVED).predictions))
    if run.teacher:
        compact, full = (footprint(each, scored.texts) for each in (run.model, run.teacher))
        figures["full"], figures["bytes"] = full.accuracy or 0.0, compact.bytes
        figures["speed"] = compact.texts_per_second / full.texts_per_second
    return figures | {"ece": calibration_error(confidence, right)}


def calibration_error(confidence: Floats, right: Booleans) -> float:
    """The expected one, over ten bins."""
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - right)
    return float(np.abs(gaps).sum() / len(right))
