"""The steps of a run. The pages, the commands and the estimator all come through here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from webst_core.corpus.corpus import Corpus
from webst_core.corpus.leaks import copies_of
from webst_core.corpus.splits import Split
from webst_core.evaluation.outcome import ArmOutcome, Outcome
from webst_core.events import Emit, IterationFinished, TakenSnippet, ignore
from webst_core.learning.history import Fate, History
from webst_core.learning.loop import SelfTraining, Step
from webst_core.learning.model import Model
from webst_core.learning.recipes import RECIPES
from webst_core.queries.plan import ClassEdits, Plan, share_out
from webst_core.queries.word_statistics import WordStatistics
from webst_core.settings import ARMS, Arm, Settings
from webst_core.sources.fetching import Fetch
from webst_core.sources.pool import COPIES_TEST_TEXT, Pool
from webst_core.sources.source import Source
from webst_core.text.batch import Batch

_QUERIES_WITHOUT_A_SOURCE = 10


@dataclass(frozen=True)
class Run:
    outcome: Outcome
    pool: Pool
    models: dict[Arm, Model]
    fates: dict[Arm, dict[str, Fate]]


def run_all(split: Split, settings: Settings, source: Source | None, emit: Emit = ignore) -> Run:
    pool = Pool()
    if source is not None:
        pool = Fetch(plan_queries(split.examples, settings, source).queries, source, emit).run()
    return train_arms(split, pool, settings, emit)


def plan_queries(
    examples: Corpus,
    settings: Settings,
    source: Source | None,
    edits: Mapping[str, ClassEdits] | None = None,
) -> Plan:
    recipe = RECIPES[settings.recipe]
    allowed = source.terms.queries_per_class if source else _QUERIES_WITHOUT_A_SOURCE
    snippets = settings.snippets_per_class or recipe.snippets_per_class
    statistics = WordStatistics(examples)
    classes = {}
    for row, label in enumerate(statistics.classes):
        edited = (edits or {}).get(label, ClassEdits())
        plan = recipe.plan_class(statistics, row, edited, settings.queries_per_class or allowed)
        queries = plan.queries if edited.queries is None else edited.queries
        classes[label] = plan.changed(queries=share_out(queries, snippets))
    return Plan(classes=classes)


def train_arms(split: Split, pool: Pool, settings: Settings, emit: Emit = ignore) -> Run:
    """The arms share examples, snippets, seed and test set. Test labels are only ever scored."""
    candidates = pool.usable
    leaks = copies_of((document.text for document in split.test), [s.text for s in candidates])
    pool = pool.without([candidates[at].id for at in leaks], COPIES_TEST_TEXT)
    arms = _Arms(split, pool, settings)
    # The arms advance together, so that their charts grow side by side.
    for events in zip_longest(*(arms.train(arm) for arm in ARMS)):
        for event in filter(None, events):
            emit(event)
    leak_note = f"{len(leaks):,} snippet(s) copy a test document, and were kept out of training."
    outcome = Outcome(
        classes=tuple(split.examples.classes),
        examples=len(split.examples.documents),
        test=split.test,
        arms={arm: arms.outcomes[arm] for arm in ARMS},
        fetched=len(pool.snippets),
        requests=pool.requests,
        notes=(*split.notes, *([leak_note] if leaks else [])),
    )
    return Run(outcome, pool, arms.models, arms.fates)


class _Arms:
    def __init__(self, split: Split, pool: Pool, settings: Settings) -> None:
        self._classes = split.examples.classes
        self._snippets = [each for each in pool.usable if each.web_label in self._classes]
        self._web_labels = np.array([self._classes.index(s.web_label) for s in self._snippets])
        texts = Batch(snippet.text for snippet in self._snippets)
        self._trainer = RECIPES[settings.recipe].trainer(split.examples, texts, settings)
        self._start = Step(0, self._trainer.fit({}), {})
        self._test = Batch(document.text for document in split.test)
        self._truth = [document.label for document in split.test]
        self.outcomes: dict[Arm, ArmOutcome] = {}
        self.models: dict[Arm, Model] = {}
        self.fates: dict[Arm, dict[str, Fate]] = {}

    def train(self, arm: Arm) -> Iterator[IterationFinished]:
        yield self._report(arm, self._start, ())
        if arm == "baseline":
            return
        training = SelfTraining(self._trainer, self._web_labels, use_filter=arm == "filter")
        history = History(self._snippets, self._classes)
        for step in training.steps(self._start):
            added = tuple(
                TakenSnippet(
                    text=snippet.text,
                    query=snippet.query,
                    web_label=snippet.web_label,
                    predicted=fate.predicted,
                    confidence=fate.confidence,
                )
                for snippet, fate in history.record(step)
            )
            yield self._report(arm, step, added)
        self.outcomes[arm] = self.outcomes[arm].changed(stop_reason=training.stop_reason)
        self.fates[arm] = history.fates(training)

    def _report(self, arm: Arm, step: Step, added: tuple[TakenSnippet, ...]) -> IterationFinished:
        predictions = step.model.classes_[step.model.scores(self._test).argmax(axis=1)]
        accuracy = float(np.mean(predictions == self._truth)) if self._truth else None
        self.models[arm] = step.model
        self.outcomes[arm] = ArmOutcome(
            accuracy=accuracy,
            snippets=len(step.taken),
            iterations=step.iteration,
            stop_reason="It takes no snippets.",
            predictions=tuple(predictions),
        )
        return IterationFinished(
            arm=arm,
            iteration=step.iteration,
            planned=self._trainer.iterations,
            accuracy=accuracy,
            vocabulary=len(step.model.description.vocabulary),
            snippets=len(step.taken),
            refused=step.refused,
            taken=added,
        )
