"""Training the arms side by side, and testing each after every iteration."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import NamedTuple

from webst_core.arms import ARMS, CONTROL, KEPT, Arm
from webst_core.corpus.corpus import Document
from webst_core.corpus.splits import Split
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.quality import Quality, quality_of
from webst_core.evaluation.result import (
    ArmResult,
    IterationScore,
    LeftOutScore,
    Result,
    document_number,
)
from webst_core.evaluation.verdict import Verdict, verdict_of
from webst_core.events import Emit, IterationFinished, TakenSnippet, ignore
from webst_core.learning.fates import Fate, FateRecorder, Selection
from webst_core.learning.loop import SelfTraining, Step
from webst_core.learning.trainer import Stop, Taught
from webst_core.model.model import Model
from webst_core.pipeline.examining import examine_arms
from webst_core.pipeline.looking_up import Informed, train_informed
from webst_core.pipeline.planning import fetch_snippets
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.pipeline.steps import first_step, training_for
from webst_core.pipeline.teaching import with_lesson
from webst_core.pipeline.training import untested_card
from webst_core.recipes.common_options import LOOK_UP
from webst_core.recipes.recipe import Recipe
from webst_core.recipes.settings import Settings, recipe_for
from webst_core.sources.pool import Pool, Snippet
from webst_core.sources.source import Sources
from webst_core.text.arrays import Floats, Integers
from webst_core.wording import quoted


@dataclass(frozen=True)
class Run:
    result: Result
    quality: Quality | None  # none without test documents
    verdict: Verdict
    pool: Pool
    models: dict[Arm, Model]
    fates: dict[Arm, dict[str, Fate]]
    selections: dict[Arm, list[Selection]]
    teacher: Model | None  # the full model, if the arms are compact ones
    left_out: dict[Document, Floats]  # the examples' chances, if the trainer has those for free
    held_back: list[str] = field(default_factory=list)  # from the queries, by `run_all`

    @property
    def model(self) -> Model:
        """The one that is saved."""
        return self.models[self.result.kept]


def run_all(
    split: Split,
    settings: Settings,
    sources: Sources | None,
    emit: Emit = ignore,
    released: Iterable[str] = (),
    recipe: Recipe | None = None,
) -> Run:
    """Plan, fetch and compare. `recipe` replaces the one that the settings name."""
    pool, held_back = fetch_snippets(split, settings, sources, emit, released, recipe)
    pool = with_lesson(pool, split, settings, emit)
    run = compare_prepared(PreparedSplit(split, pool, emit), settings, recipe=recipe)
    return replace(run, held_back=held_back)


def compare_arms(split: Split, pool: Pool, settings: Settings, emit: Emit = ignore) -> Run:
    return compare_prepared(PreparedSplit(split, pool, emit), settings)


def compare_prepared(
    prepared: PreparedSplit,
    settings: Settings,
    arms: Sequence[Arm] = ARMS,
    recipe: Recipe | None = None,
) -> Run:
    """The arms share examples, snippets, seed and test set. Test labels are only scored."""
    recipe = recipe or recipe_for(settings)
    if prepared.pool.writing:
        arms = list(dict.fromkeys([*arms, CONTROL]))
    trainer = recipe.trainer_for(prepared.data, settings)
    start = _tested(prepared, first_step(trainer), recipe.always_chooses)
    runs = {arm: _ArmRun(arm, training_for(arm, trainer), prepared, start, recipe) for arm in arms}
    # The arms advance together, so that their charts grow side by side.
    for events in zip_longest(*(each.iterations() for each in runs.values())):
        for event in filter(None, events):
            prepared.data.emit(event)
    if settings.is_on(LOOK_UP) and prepared.pool.source:
        for arm in arms:
            if arm != "baseline":
                runs[arm].end_with(train_informed(prepared, settings, recipe, arm))

    split, pool = prepared.split, prepared.pool
    exam = examine_arms(prepared, settings, recipe, trainer)
    kept = runs.get(exam.kept if exam else KEPT, runs[arms[0]])
    untaught = _untaught(prepared, settings, recipe)  # first, since it may add a set of labels
    result = Result(
        classes=split.examples.classes,
        examples=len(split.examples.documents),
        documents=list(map(document_number, split.test)),
        truth=prepared.truth.tolist(),
        arms={arm: each.result() for arm, each in runs.items()},
        label_sets=prepared.key.answers if split.examples.multi_label else (),
        fetched=len(pool.snippets),
        source=pool.source,
        shortfall=pool.shortfall,
        encoder=(trainer.teacher or start.model).encoder,
        trust=trainer.class_trust(),
        leaks=prepared.leaks,
        written=sum(each.written for each in pool.snippets),
        writing=pool.writing,
        exam=exam,
        teaching=pool.lesson.teaching if pool.lesson else None,
        untaught=untaught,
        notes=(*split.notes, *_about_guesses(kept.latest)),
        warnings=(
            *_about_missing_snippets(prepared),
            *trainer.warnings,
            *prepared.redactor.warnings,
        ),
        left_out=None if split.test else LeftOutScore.of(trainer.right_when_left_out()),
    )
    comparison = Comparison.of_run(result, settings)
    verdict = verdict_of(comparison)
    models = {}
    for arm, each in runs.items():
        model = each.latest.model
        card = untested_card(prepared, settings, arm, model, result.arms[arm].snippets).changed(
            test_documents=result.tested,
            accuracy=result.accuracy(arm),
            answered=result.answered(arm),
            baseline_accuracy=result.accuracy("baseline"),
            micro_f1=result.micro_f1(arm),
            scores=result.class_scores(arm),
            verdict=verdict.headline if arm == result.kept else "",
        )
        models[arm] = replace(model, card=card)
    fates = {arm: each.recorder.fates() for arm, each in runs.items()}
    selections = {arm: each.recorder.selections for arm, each in runs.items()}
    teacher = trainer.teacher and _with_card(prepared, settings, trainer.teacher)
    left_out = kept.trainer.left_out_chances()
    quality = quality_of(comparison)
    return Run(result, quality, verdict, pool, models, fates, selections, teacher, left_out)


def _untaught(prepared: PreparedSplit, settings: Settings, recipe: Recipe) -> ArmResult | None:
    if not (prepared.data.taught.labels and prepared.split.test):
        return None
    trainer = recipe.trainer_for(replace(prepared.data, taught=Taught()), settings)
    tested = _tested(prepared, first_step(trainer))
    return ArmResult(predictions=tested.predicted.tolist(), snippets=0, unsure=tested.unsure)


def _with_card(prepared: PreparedSplit, settings: Settings, teacher: Model) -> Model:
    tested = _tested(prepared, Step(0, teacher, {}))
    model, score = tested.model, tested.score
    accuracy = score.accuracy if score else None
    card = untested_card(prepared, settings.changed(compact=False), "baseline", model, 0).changed(
        test_documents=len(prepared.test), accuracy=accuracy, baseline_accuracy=accuracy
    )
    return replace(model, card=card)


class _Tested(NamedTuple):
    step: Step
    model: Model  # as it would be saved, so that its accuracy is the one reported
    predicted: Integers
    score: IterationScore | None  # none without test documents
    unsure: int
    guessed: int  # scored by their likeliest class, though the model in use would be unsure


def _tested(prepared: PreparedSplit, step: Step, always_chooses: bool = False) -> _Tested:
    model = prepared.as_saved(step)
    predictions = model.predictions(prepared.test)
    answers = list(map(model.answer_form.answer, predictions))
    doubted = answers.count(None)
    if always_chooses:
        answers = [each.label for each in predictions]
    predicted, unsure = prepared.key.numbers(answers), answers.count(None)
    score = IterationScore.of(prepared.truth, predicted, prepared.key.answers)
    return _Tested(step, model, predicted, score, unsure, doubted - unsure)


def _about_guesses(tested: _Tested) -> list[str]:
    if not tested.guessed:
        return []
    return [
        "The published method always chooses a class, and is scored that way. In use, its model "
        "answers “unsure” for a text with no word that it knows, as some test documents are."
    ]


def _about_missing_snippets(prepared: PreparedSplit) -> list[str]:
    """A partial fetch, or one that found nothing at all, is told of by the verdict."""
    pool, served = prepared.pool, {snippet.web_label for snippet in prepared.data.snippets}
    told = pool.shortfall.without if pool.shortfall else ()
    warnings = []
    if pool.unasked:
        warnings.append(
            f"No query was left for {quoted(pool.unasked)}, so nothing was searched for there."
        )
    others = [
        c for c in prepared.split.examples.classes if c not in {*served, *told, *pool.unasked}
    ]
    if served and others:
        warnings.append(f"There was no usable snippet for {quoted(others)}. Try other queries.")
    return warnings


class _ArmRun:
    def __init__(
        self,
        arm: Arm,
        training: SelfTraining,
        prepared: PreparedSplit,
        start: _Tested,
        recipe: Recipe,
    ) -> None:
        self._always_chooses = recipe.always_chooses
        self._arm, self._training, self._prepared = arm, training, prepared
        self.latest, self._course = start, [start.score]
        self.recorder, self._hits = FateRecorder(training), 0
        self.trainer = training.trainer

    def iterations(self) -> Iterator[IterationFinished]:
        yield self._event([])
        for step in self._training.steps(self.latest.step):
            self.latest = _tested(self._prepared, step, self._always_chooses)
            self._course.append(self.latest.score)
            yield self._event(self.recorder.record(step))

    def end_with(self, informed: Informed) -> None:
        self.latest, self._hits = _tested(informed.prepared, informed.step), informed.hits
        self._course.append(self.latest.score)
        self.trainer = informed.trainer

    def result(self) -> ArmResult:
        stop = Stop.LOOKED_UP if self._hits else self._training.stop
        if stop == Stop.DISTRUSTED and self._prepared.pool.shortfall:
            stop = Stop.TOO_LITTLE_ARRIVED
        return ArmResult(
            predictions=self.latest.predicted.tolist(),
            snippets=self._hits or len(self.latest.step.taken),
            iterations=self.latest.step.iteration,
            stop=stop,
            unsure=self.latest.unsure,
            course=[score for score in self._course if score],
        )

    def _event(self, added: list[tuple[Snippet, Fate]]) -> IterationFinished:
        step, model, _, score, *_ = self.latest
        return IterationFinished(
            arm=self._arm,
            iteration=step.iteration,
            planned=self._training.trainer.iterations,
            accuracy=score.accuracy if score else None,
            vocabulary=len(model.vocabulary),
            snippets=len(step.taken),
            refused=len(step.refused),
            taken=[
                TakenSnippet(
                    text=snippet.text,
                    query=snippet.query,
                    web_label=snippet.web_label,
                    predicted=fate.predicted,
                    confidence=fate.confidence,
                )
                for snippet, fate in added
            ],
        )
