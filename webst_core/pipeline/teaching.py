"""A language model labels own texts, and counts as far as an exam on the user's labels allows."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from statistics import NormalDist, fmean

import numpy as np

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.splits import Split
from webst_core.errors import InputError
from webst_core.events import Emit, ignore
from webst_core.learning.trainer import Trainer
from webst_core.model.task import Task
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.queries.brief import Brief, shown_part
from webst_core.recipes.auto.options import NO_TEACHER, TEACHER, TEACHER_TEXTS
from webst_core.recipes.common_options import TARGET_FIRST
from webst_core.recipes.settings import Settings, recipe_for
from webst_core.records import fingerprint
from webst_core.sources.chat.endpoint import open_endpoint
from webst_core.sources.chat.labelling import Labeller
from webst_core.sources.chat.usage import Lesson, Teaching
from webst_core.sources.gate import Gate, Outgoing, approved_by_naming
from webst_core.sources.pool import Pool
from webst_core.text.tokens import text_key

NOTHING_TO_TEACH = (
    "A teacher labels your unlabelled texts, and none is in use. Add some, or do without it."
)
_FEWEST_EXAMINED, _MOST_EXAMINED = 6, 80
_ALLOWANCE = 0.05  # a teacher that is only as good as Webst still helps, since it errs elsewhere
_LEAST_KAPPA = 0.3  # of an untested teacher's agreement with Webst


def brief_for_labelling(examples: Corpus, settings: Settings, struck: Collection[str]) -> Brief:
    brief = Brief.of(examples, shown_part(examples, keep_one_back=True), struck)
    return brief.changed(has_target=settings.is_on(TARGET_FIRST))


def has_teacher(settings: Settings) -> bool:
    return settings.uses(TEACHER) and settings[TEACHER] != NO_TEACHER


def with_lesson(
    pool: Pool,
    split: Split,
    settings: Settings,
    emit: Emit = ignore,
    gate: Gate = approved_by_naming,
    struck: Collection[str] = (),
) -> Pool:
    """A pool that has a lesson keeps it, so that a stored run replays without the service."""
    if pool.lesson or not has_teacher(settings):
        return pool
    return pool.changed(lesson=Teacher(split, settings, struck).lesson(emit, gate))


class Teacher:
    """It never sees a test document. Making one sends nothing."""

    def __init__(self, split: Split, settings: Settings, struck: Collection[str] = ()) -> None:
        self._split, self._settings = split.changed(test=()), settings
        examples, self._budget = split.examples, settings[TEACHER_TEXTS]
        endpoint, brief = (
            open_endpoint(settings[TEACHER]),
            brief_for_labelling(examples, settings, struck),
        )
        if not examples.unlabelled:
            raise InputError(NOTHING_TO_TEACH)
        shown = {text_key(each.text) for each in brief.examples}
        unseen = {d for d in examples.documents if text_key(d.text) not in shown}
        exam = sorted((d for d in unseen if brief.may_send(d.text)), key=fingerprint)
        self._exam = exam[:_MOST_EXAMINED] if len(exam) >= _FEWEST_EXAMINED else []
        self._labeller = Labeller(
            endpoint,
            brief,
            f"to sit an exam on your labels, and then to label up to {self._budget:,} others",
            [*(each.text for each in self._exam), *examples.unlabelled],
            len(self._exam) + self._budget,
        )

    def outgoing(self) -> list[Outgoing]:
        """Every text that may be chosen, since the choice takes a trained model."""
        return self._labeller.outgoing()

    def lesson(self, emit: Emit, gate: Gate) -> Lesson:
        name, task = self._labeller.endpoint.model, self._split.examples.task
        student, teaching = self._student(self._split, emit), Teaching(teacher=name)
        if self._exam:
            texts = [each.text for each in self._exam]
            said, usage = self._labeller.label(texts, f"Examining {name}", emit, gate)
            theirs = _marks(self._exam, said, task)
            ours = _marks(self._exam, self._left_out_answers(student, emit), task)
            teaching = teaching.changed(
                examined=len(theirs),
                score=fmean(theirs),
                student_score=fmean(ours),
                weight=weight_earned(theirs, ours, self._chance()),
                usage=usage,
            )
            if not teaching.weight:
                return Lesson(teaching=teaching)
        guesses = self._most_worth_it(student)
        labels, usage = self._labeller.label(list(guesses), f"{name} is labelling", emit, gate)
        if not self._exam:
            agrees = _kappa(labels, guesses, task) >= _LEAST_KAPPA
            teaching, labels = teaching.changed(weight=float(agrees)), labels if agrees else {}
        teaching = teaching.changed(labelled=len(labels), usage=teaching.usage + usage)
        return Lesson(teaching=teaching, labels=labels)

    def _student(self, split: Split, emit: Emit) -> Trainer:
        plain = self._settings.changed(compact=False, thorough=False)
        return recipe_for(plain).trainer_for(PreparedSplit(split, Pool(), emit).data, plain)

    def _chance(self) -> float:
        """What the best single answer scores on the exam."""
        task, texts = self._split.examples.task, [each.text for each in self._exam]
        answers = {each.label for each in self._exam}
        return max(fmean(_marks(self._exam, dict.fromkeys(texts, a), task)) for a in answers)

    def _left_out_answers(self, student: Trainer, emit: Emit) -> dict[str, str]:
        examples, chances = self._split.examples, student.left_out_chances()
        if alone := [each for each in self._exam if each not in chances]:  # in their classes
            rest = shown_part(examples).changed(
                documents=[each for each in examples.documents if each not in alone]
            )
            model = self._student(self._split.changed(examples=rest), emit).fit({})
            chances |= zip(alone, model.predict_proba([d.text for d in alone]), strict=True)
        rows = np.array([chances[each] for each in self._exam])
        answers, _ = student.fit({}).best_answers(rows)
        return {each.text: answer for each, answer in zip(self._exam, answers, strict=True)}

    def _most_worth_it(self, student: Trainer) -> dict[str, str]:
        """With Webst's own guess for each. Those that are paid for already come first."""
        model, own = student.fit({}), student.data.given_own_texts
        scores = model.scores(own)
        guesses, _ = model.best_answers(model.description.task.chances(scores))
        order = np.argsort(model.description.task.margins(scores), kind="stable").tolist()
        paid_for = self._labeller.stored(own.texts)
        order.sort(key=lambda at: own.texts[at] not in paid_for)
        sendable = [at for at in order if self._labeller.may_send(own.texts[at])]
        return {own.texts[at]: guesses[at] for at in sendable[: self._budget]}


def weight_earned(theirs: Sequence[float], ours: Sequence[float], chance: float) -> float:
    """From the marks of the teacher and of Webst on the same texts.

    It is the odds-on share of the belief that the teacher beats both Webst and guessing.
    """
    count = len(theirs)
    leads = np.subtract(theirs, ours)
    error = math.sqrt(((leads - leads.mean()) ** 2).sum() + 1) / count
    beats_webst = NormalDist().cdf((leads.mean() + _ALLOWANCE) / error)
    beats_chance = fmean(theirs) - chance > 2 * math.sqrt(chance * (1 - chance) / count)
    return round(max(0.0, 2 * beats_webst - 1), 2) if beats_chance else 0.0


def _marks(exam: Sequence[Document], answers: Mapping[str, str], task: Task) -> list[float]:
    """Each text's F1, which is 1 or 0 if it has one label."""
    marks = []
    for text, label in exam:
        true = set(task.classes_in(label))
        said = set(task.classes_in(answers[text])) if text in answers else {None}
        marks.append(2 * len(true & said) / (len(true) + len(said)) if true or said else 1)
    return marks


def _kappa(labels: Mapping[str, str], guesses: Mapping[str, str], task: Task) -> float:
    """Cohen's: how much of the agreement that luck would miss is there."""
    if not labels:
        return 0
    pairs = [Document(text, label) for text, label in labels.items()]
    agreement, by_luck = fmean(_marks(pairs, guesses, task)), 0.0
    for guess, count in Counter(guesses[text] for text in labels).items():
        by_luck += count / len(labels) * fmean(_marks(pairs, dict.fromkeys(labels, guess), task))
    return (agreement - by_luck) / (1 - by_luck) if by_luck < 1 else 0
