"""The steps of a run. The pages, the commands and the estimator all come through here."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import PurePath

import numpy as np

from webst_core.arms import ARMS, CONTROL, Arm
from webst_core.corpus.corpus import Corpus
from webst_core.corpus.leaks import Leaks, copies_of
from webst_core.corpus.splits import Split
from webst_core.evaluation.outcome import ArmOutcome, Outcome, Stage
from webst_core.evaluation.verdict import judge_outcome
from webst_core.events import Emit, IterationFinished, TakenSnippet, ignore
from webst_core.learning.history import Fate, History
from webst_core.learning.loop import Materials, SelfTraining, Step
from webst_core.learning.recipes import recipe_for, snippets_wanted
from webst_core.learning.redaction import Redactor
from webst_core.learning.selection import DISTRUSTED, TOO_LITTLE_ARRIVED
from webst_core.model.card import Card
from webst_core.model.decision import decide
from webst_core.model.model import Model
from webst_core.queries.people import people_named
from webst_core.queries.plan import (
    Budget,
    ClassEdits,
    Plan,
    Planner,
    Wording,
    share_out,
    without_words,
)
from webst_core.settings import Settings
from webst_core.sources.fetching import Fetch
from webst_core.sources.pool import COPIES_TEST_TEXT, Pool
from webst_core.sources.source import Sources
from webst_core.text.arrays import Integers
from webst_core.text.batch import RunBatch
from webst_core.text.encoders.catalogue import NO_ENCODER
from webst_core.text.tokens import terms_of

_QUERIES_WITHOUT_A_SOURCE = 10


@dataclass(frozen=True)
class Run:
    outcome: Outcome
    pool: Pool
    models: dict[Arm, Model]
    fates: dict[Arm, dict[str, Fate]]
    held_back: list[str] = field(default_factory=list)  # from the queries, by `run_all`


def run_all(
    split: Split,
    settings: Settings,
    source: Sources | None,
    emit: Emit = ignore,
    released: Iterable[str] = (),
) -> Run:
    """Whoever names the source has approved it."""
    if source is None:
        return train_arms(split, Pool(), settings, emit)
    plan = plan_queries(split.examples, settings, source, released=released)
    pool = Fetch(plan.queries, source, emit).run()
    return replace(train_arms(split, pool, settings, emit), held_back=plan.held_back)


def plan_queries(
    examples: Corpus,
    settings: Settings,
    source: Sources | None,
    edits: Mapping[str, ClassEdits] | None = None,
    struck: Iterable[str] = (),
    released: Iterable[str] = (),
) -> Plan:
    planner = recipe_for(settings).planner(examples, budget_for(settings, source))
    names = people_named(examples) if source and source.remote else frozenset()
    held_back = names.difference(terms_of(" ".join(released), examples.language))
    wanted = snippets_wanted(settings)
    return plan_with(planner, examples.classes, wanted, edits or {}, frozenset(struck), held_back)


def budget_for(settings: Settings, source: Sources | None) -> Budget:
    """One plan serves all the sources, so it suits the strictest."""
    capabilities = [each.capabilities for each in source.each] if source else []
    allowed = min(
        (each.queries_per_class for each in capabilities), default=_QUERIES_WITHOUT_A_SOURCE
    )
    return Budget(
        settings.queries_per_class or allowed, any(each.every_word for each in capabilities)
    )


def plan_with(
    planner: Planner,
    labels: Iterable[str],
    snippets: int,
    edits: Mapping[str, ClassEdits],
    struck: frozenset[str],
    held_back: frozenset[str],
) -> Plan:
    """A struck word is in no query. A name that is held back is only in those that were typed."""
    classes = {}
    for label in labels:
        edited = edits.get(label, ClassEdits())
        added = [word for word in edited.added if word not in struck]
        plan = planner.plan_class(label, Wording(added, struck))
        if names := [w.word for w in plan.words if w.word in held_back and w.origin != "user"]:
            plan = planner.plan_class(label, Wording(added, struck, held_back))
        queries = plan.queries if edited.queries is None else without_words(edited.queries, struck)
        classes[label] = plan.changed(queries=share_out(queries, snippets), held_back=names)
    return Plan(classes=classes)


def train_arms(split: Split, pool: Pool, settings: Settings, emit: Emit = ignore) -> Run:
    return Bench(split, pool, emit).train(settings)


class Bench:
    """Examples, snippets and test documents, read once for any number of runs."""

    def __init__(self, split: Split, pool: Pool, emit: Emit = ignore) -> None:
        self.split, self.emit, self.classes = split, emit, split.examples.classes
        self.test = RunBatch((document.text for document in split.test), "test set", emit)
        candidates = pool.usable
        leaks = copies_of(self.test.texts, [snippet.text for snippet in candidates])
        self.pool = pool.without([candidates[at].id for at in leaks], COPIES_TEST_TEXT)
        numbers = {label: number for number, label in enumerate(self.classes)}
        self.snippets = [each for each in self.pool.usable if each.web_label in numbers]
        self.truth = np.array([numbers[document.label] for document in split.test], np.intp)
        snippets, reader = [snippet.text for snippet in self.snippets], split.examples.reader
        self.redactor = Redactor(split.examples, snippets, reader)
        self._materials = Materials(
            examples=split.examples,
            texts=RunBatch(split.examples.texts, "examples", emit).read_by(reader),
            snippets=RunBatch(snippets, "snippets", emit).read_by(reader),
            web_labels=np.array([numbers[each.web_label] for each in self.snippets], np.intp),
            settings=Settings(),
            emit=emit,
        )

    def materials(self, settings: Settings) -> Materials:
        return replace(self._materials, settings=settings)

    def train(self, settings: Settings, control: bool = False) -> Run:
        """The arms share examples, snippets, seed and test set. Test labels are only scored."""
        arms, names = _Arms(self, settings), (*ARMS, CONTROL) if control else ARMS
        # The arms advance together, so that their charts grow side by side.
        for events in zip_longest(*map(arms.train, names)):
            for event in filter(None, events):
                self.emit(event)
        leaked = sum(snippet.left_out == COPIES_TEST_TEXT for snippet in self.pool.snippets)
        outcome = Outcome(
            classes=tuple(self.classes),
            examples=len(self.split.examples.documents),
            test=self.split.test,
            arms={arm: arms.outcomes[arm] for arm in names},
            fetched=len(self.pool.snippets),
            requests=self.pool.requests,
            source=self.pool.source,
            shortfall=self.pool.shortfall,
            encoder=arms.models["filter"].encoder,
            trust=arms.trainer.trust,
            leaks=self.split.leaks.changed(snippets=leaked),
            warnings=(*arms.trainer.warnings, *self.redactor.warnings),
            notes=(*self.split.notes, *Leaks(snippets=leaked).notes()),
        )
        models = {
            arm: replace(model, card=self._card(arm, settings, outcome))
            for arm, model in arms.models.items()
        }
        return Run(outcome, self.pool, models, arms.fates)

    def _card(self, arm: Arm, settings: Settings, outcome: Outcome) -> Card:
        examples = self.split.examples
        return Card(
            arm=arm,
            settings=dict(settings.changed(encoder=PurePath(outcome.encoder or NO_ENCODER).name)),
            examples=examples.class_sizes,
            own_texts=len(examples.unlabelled),
            snippets=outcome.arms[arm].snippets,
            source=self.pool.source,
            text_columns=examples.text_columns,
            test_documents=len(outcome.test),
            accuracy=outcome.arms[arm].accuracy,
            baseline_accuracy=outcome.arms["baseline"].accuracy,
            verdict=judge_outcome(outcome).headline if arm == "filter" else "",
        )


class _Arms:
    def __init__(self, bench: Bench, settings: Settings) -> None:
        self._bench, self._materials = bench, bench.materials(settings)
        self.trainer = recipe_for(settings).trainer(self._materials)
        self._start = Step(0, self.trainer.fit({}), {})
        self._start_tested = self._test(self._start)
        self.outcomes: dict[Arm, ArmOutcome] = {}
        self.models: dict[Arm, Model] = {}
        self.fates: dict[Arm, dict[str, Fate]] = {}

    def train(self, arm: Arm) -> Iterator[IterationFinished]:
        yield self._report(arm, self._start, ())
        if arm == CONTROL:
            yield from self._trust_every_label()
        elif arm != "baseline":
            yield from self._self_train(arm)

    def _trust_every_label(self) -> Iterator[IterationFinished]:
        settings = self._materials.settings.changed(guard=False)
        if taken := dict(enumerate(self._materials.web_labels.tolist())):
            unguarded = recipe_for(settings).trainer(self._bench.materials(settings))
            yield self._report(CONTROL, Step(1, unguarded.fit(taken), taken), ())
        self.outcomes[CONTROL] = self.outcomes[CONTROL].changed(stop_reason="It does not iterate.")

    def _self_train(self, arm: Arm) -> Iterator[IterationFinished]:
        bench, web_labels = self._bench, self._materials.web_labels
        training = SelfTraining(self.trainer, web_labels, arm == "filter", self._pools())
        history = History(bench.snippets, bench.classes)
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
        stop = (
            TOO_LITTLE_ARRIVED
            if training.stop == DISTRUSTED and bench.pool.shortfall
            else training.stop
        )
        self.outcomes[arm] = self.outcomes[arm].changed(stop_reason=stop.reason)
        trust = self.trainer.trust
        distrusted = [c for c in bench.classes if trust and not (c in trust and trust[c].weight)]
        self.fates[arm] = history.fates(training, set(distrusted))

    def _pools(self) -> Integers | None:
        if not self._materials.settings.effective().fresh_pools:
            return None
        pool_of = self._bench.pool.successive(self.trainer.iterations)
        return np.array([pool_of[snippet.id] for snippet in self._bench.snippets], np.intp)

    def _test(self, step: Step) -> tuple[Model, Integers]:
        """The model as it would be saved, so that its accuracy is the one reported."""
        model = self._bench.redactor.redact(step.model, bool(step.taken))
        return model, decide(model.scores(self._bench.test))

    def _report(self, arm: Arm, step: Step, added: tuple[TakenSnippet, ...]) -> IterationFinished:
        bench = self._bench
        model, predicted = self._start_tested if step is self._start else self._test(step)
        right = predicted == bench.truth
        accuracy = float(right.mean()) if right.size else None
        hits, sizes = np.bincount(bench.truth, right), np.bincount(bench.truth)
        recalls = {bench.classes[at]: hits[at] / sizes[at] for at in np.flatnonzero(sizes)}
        earlier = self.outcomes[arm].course if arm in self.outcomes else ()
        self.models[arm] = model
        self.outcomes[arm] = ArmOutcome(
            accuracy=accuracy,
            snippets=len(step.taken),
            iterations=step.iteration,
            stop_reason="It takes no snippets.",
            predictions=tuple(model.classes_[predicted]),
            course=() if accuracy is None else (*earlier, Stage(accuracy, recalls)),
        )
        return IterationFinished(
            arm=arm,
            iteration=step.iteration,
            planned=self.trainer.iterations,
            accuracy=accuracy,
            vocabulary=len(model.vocabulary),
            snippets=len(step.taken),
            refused=step.refused,
            taken=added,
        )
