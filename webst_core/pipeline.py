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
from webst_core.learning.loop import Materials, SelfTraining, Step
from webst_core.learning.model import Model
from webst_core.learning.recipes import RECIPES
from webst_core.queries.plan import Budget, ClassEdits, Plan, share_out
from webst_core.settings import ARMS, Arm, Settings
from webst_core.sources.fetching import Fetch
from webst_core.sources.pool import COPIES_TEST_TEXT, Pool
from webst_core.sources.source import Source
from webst_core.text.batch import RunBatch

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
    every_word = source is not None and source.terms.every_word
    planner = recipe.planner(examples, Budget(settings.queries_per_class or allowed, every_word))
    snippets = settings.snippets_per_class or recipe.snippets_per_class
    classes = {}
    for label in examples.classes:
        edited = (edits or {}).get(label, ClassEdits())
        plan = planner.plan_class(label, edited)
        queries = plan.queries if edited.queries is None else edited.queries
        classes[label] = plan.changed(queries=share_out(queries, snippets))
    return Plan(classes=classes)


def train_arms(split: Split, pool: Pool, settings: Settings, emit: Emit = ignore) -> Run:
    """The arms share examples, snippets, seed and test set. Test labels are only ever scored."""
    candidates = pool.usable
    leaks = copies_of((document.text for document in split.test), [s.text for s in candidates])
    pool = pool.without([candidates[at].id for at in leaks], COPIES_TEST_TEXT)
    arms = _Arms(split, pool, settings, emit)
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
        encoder=arms.models["filter"].description.encoder,
        trust=arms.trainer.trust,
        warnings=tuple(arms.trainer.warnings),
        notes=(*split.notes, *([leak_note] if leaks else [])),
    )
    return Run(outcome, pool, arms.models, arms.fates)


class _Arms:
    def __init__(self, split: Split, pool: Pool, settings: Settings, emit: Emit) -> None:
        self._classes = split.examples.classes
        self._snippets = [each for each in pool.usable if each.web_label in self._classes]
        self._web_labels = np.array([self._classes.index(s.web_label) for s in self._snippets])
        texts = RunBatch((snippet.text for snippet in self._snippets), "snippets", emit)
        materials = Materials(split.examples, texts, self._web_labels, settings, emit)
        self.trainer = RECIPES[settings.recipe].trainer(materials)
        self._start = Step(0, self.trainer.fit({}), {})
        self._test = RunBatch((document.text for document in split.test), "test set", emit)
        self._truth = [document.label for document in split.test]
        self.outcomes: dict[Arm, ArmOutcome] = {}
        self.models: dict[Arm, Model] = {}
        self.fates: dict[Arm, dict[str, Fate]] = {}

    def train(self, arm: Arm) -> Iterator[IterationFinished]:
        yield self._report(arm, self._start, ())
        if arm == "baseline":
            return
        training = SelfTraining(self.trainer, self._web_labels, use_filter=arm == "filter")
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
        self.outcomes[arm] = self.outcomes[arm].changed(stop_reason=training.stop.reason)
        trust = self.trainer.trust
        distrusted = [c for c in self._classes if trust and not (c in trust and trust[c].weight)]
        self.fates[arm] = history.fates(training, distrusted)

    def _report(self, arm: Arm, step: Step, added: tuple[TakenSnippet, ...]) -> IterationFinished:
        predictions = step.model.labels(self._test)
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
            planned=self.trainer.iterations,
            accuracy=accuracy,
            vocabulary=len(step.model.description.vocabulary),
            snippets=len(step.taken),
            refused=step.refused,
            taken=added,
        )
