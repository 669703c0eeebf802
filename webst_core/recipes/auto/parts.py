"""Learning from the parts of a text apart: a name or a target, its sentence, and its evidence.

Each part has prototypes of its own, and the model adds up their scores.
"""

from copy import copy
from dataclasses import replace

from webst_core.corpus.corpus import Document
from webst_core.learning.trainer import ClassTrust, Judgement, Stop, Taken, Trainer, TrainingData
from webst_core.model.embedding_scorer import EmbeddingScorer
from webst_core.model.model import Model
from webst_core.model.scorer import Scorer
from webst_core.recipes.auto.options import COMPACT, GUARD, THOROUGH
from webst_core.recipes.auto.trainer import AutoTrainer
from webst_core.recipes.auto.tuning import Tuning
from webst_core.recipes.common_options import ENCODER, LOOK_UP, TARGET_FIRST
from webst_core.recipes.settings import Settings
from webst_core.text.arrays import Integers
from webst_core.text.batch import RunBatch
from webst_core.text.encoders.catalogue import AUTO, NO_ENCODER
from webst_core.text.parts import Part, part_of

_FOR_PLAIN_TEXTS = {
    COMPACT: "A compact model reads only plain texts, so this is a full one.",
    THOROUGH: "The thorough setting reads only plain texts, so it was left out.",
}


class PartsTrainer(Trainer):
    """Ordinary snippets have no target, so they teach the sentence's prototypes alone."""

    def __init__(self, data: TrainingData, settings: Settings, tuning: Tuning) -> None:
        shares = _shares(settings, tuning)
        self._lead: Part = next(iter(shares))
        ignored = [note for option, note in _FOR_PLAIN_TEXTS.items() if settings[option]]
        settings = settings.changed(thorough=False)
        lead = AutoTrainer(_only(self._lead, data), settings, tuning)
        super().__init__(data, lead.iterations, lead.per_iteration)
        self._trainer = lead if settings[GUARD] else lead.unguarded()
        self._shares, self.warnings = shares, lead.warnings + ignored
        self._description = data.describe("auto", "prototypes").changed(
            reader=None,
            has_target=settings[TARGET_FIRST],
            look_up="none" if settings[LOOK_UP] else None,
        )

        if settings[ENCODER] == AUTO:  # chosen once, for all the parts
            settings = settings.changed(encoder=lead.encoder.name if lead.encoder else NO_ENCODER)
        self._others: list[Scorer] = []
        for part in list(shares)[1:]:
            own = _only(part, data.without_snippets())
            if own.examples.documents:
                self._others += self._reading(part, AutoTrainer(own, settings, tuning).fit({}))

    def fit(self, taken: Taken) -> Model:
        scorers = self._reading(self._lead, self._trainer.fit(taken))
        return Model(self._description, [*scorers, *self._others])

    def judge(self, model: Model) -> Judgement:
        of_sentences = [each for each in model.scorers if each.reads == self._lead]
        plain = [each.changed(reads="whole", share=1) for each in of_sentences]
        return self._trainer.judge(Model(self.data.describe("auto", "prototypes"), plain))

    def select(self, ranked: list[Integers], taken: Taken, iteration: int) -> Taken | Stop:
        return self._trainer.select(ranked, taken, iteration)

    def class_trust(self) -> dict[str, ClassTrust]:
        return self._trainer.class_trust()

    def unguarded(self) -> "PartsTrainer":
        trusting = copy(self)
        trusting._trainer = self._trainer.unguarded()
        return trusting

    def _reading(self, part: Part, model: Model) -> list[Scorer]:
        scorers = []
        for scorer in model.scorers:
            if isinstance(scorer, EmbeddingScorer):  # names are all unlike everyday talk
                scorer = scorer.changed(scope_centre=None, scope_directions=None, scope_least=None)
            scorers.append(scorer.changed(reads=part, share=self._shares[part]))
        return scorers


def _shares(settings: Settings, tuning: Tuning) -> dict[Part, float]:
    """The first part leads."""
    weights = tuning.parts
    shares: dict[Part, float] = {"own": weights.name}
    if settings[TARGET_FIRST]:
        shares = {
            "sentence": weights.sentence,
            "target": weights.target,
            "target_in_sentence": weights.target_in_sentence,
        }
    if settings[LOOK_UP]:
        shares["evidence"] = weights.evidence
    return shares


def _only(part: Part, data: TrainingData) -> TrainingData:
    """An example without evidence stands in with its name, so that no class is left empty."""
    given = data.examples
    texts = [part_of(text, part) for text in given.texts]
    if any(texts):
        texts = [
            each or part_of(text, "own") for each, text in zip(texts, given.texts, strict=True)
        ]
    examples = given.changed(
        documents=[each for each in map(Document, texts, given.labels) if each.text],
        unlabelled=list(filter(None, (part_of(text, part) for text in given.unlabelled))),
        answered=[part_of(text, part) or part_of(text, "own") for text in given.answered],
    )
    return replace(
        data,
        examples=examples,
        example_texts=RunBatch(examples.texts, "examples", data.emit),
        own_texts=RunBatch(examples.unlabelled, "unlabelled texts", data.emit),
    )
