"""The default recipe's trainer: it gives the learner its rows, and the loop its models."""

import numpy as np

from webst_core.corpus.corpus import Document
from webst_core.corpus.names import class_phrases
from webst_core.errors import DownloadError, InputError
from webst_core.learning.guard import GuardedTrainer, Trust
from webst_core.learning.trainer import Judgement, Taken, TrainingData, one_hot
from webst_core.model.embedding_scorer import EmbeddingScorer, Scope
from webst_core.model.model import Description, Model
from webst_core.model.task import decide
from webst_core.model.word_scorer import WordScorer
from webst_core.recipes.auto.features import Featuriser, everyday_texts
from webst_core.recipes.auto.learner import Labelled, Learner, LeftOut, Linear
from webst_core.recipes.auto.objectives import objective_for
from webst_core.recipes.auto.options import ABSTAIN, EVERYTHING_ELSE, THOROUGH
from webst_core.recipes.auto.ridge import Features
from webst_core.recipes.auto.scope import fit_scope
from webst_core.recipes.auto.thorough import Thorough, weigh_entailment, why_not_thorough
from webst_core.recipes.auto.trust import echoing_classes, trust_in_snippets
from webst_core.recipes.auto.tuning import Tuning
from webst_core.recipes.common_options import (
    ENCODER,
    ITERATIONS,
    LOOK_UP,
    PER_ITERATION,
    TARGET_FIRST,
)
from webst_core.recipes.settings import Settings, needs_only_english
from webst_core.text.arrays import Booleans, Floats, even_sample, unit_vectors
from webst_core.text.batch import Batch, RunBatch
from webst_core.text.encoders.catalogue import AUTO
from webst_core.text.encoders.encoder import Encoder
from webst_core.text.encoders.opening import choose_encoder
from webst_core.text.parts import Part
from webst_core.text.tokens import stop_words, terms_of

_MOST_ECHOED = 50  # examples of a class; the words of more would leave nothing of a snippet
_ECHO_SAMPLE = 16  # snippets of each class that are read a second time


class AutoTrainer(GuardedTrainer):
    def __init__(self, data: TrainingData, settings: Settings, tuning: Tuning) -> None:
        super().__init__(data, settings.or_default(ITERATIONS), settings[PER_ITERATION])
        self._corpus = corpus = data.examples
        self._tuning, self.settled_share = tuning, tuning.settled_share
        self._phrases = list(class_phrases(corpus).values())
        if not (corpus.documents or all(self._phrases)):
            raise InputError(
                "With no labelled texts, each class needs a name that says what it is about, or a "
                "description."
            )
        all_english = needs_only_english(corpus, settings)
        self.encoder = self._open_encoder(settings[ENCODER], all_english)
        members = corpus.members([*corpus.labels, *data.taught.labels.values()])
        self._objective = objective_for(corpus.task, members, tuning)
        self._plain = data.describe("auto", "ridge").for_task(self._objective.task)
        self._description = self._plain.changed(
            abstains=settings[ABSTAIN] and not settings.reads_names,
            everything_else=settings[EVERYTHING_ELSE],
            has_target=settings[TARGET_FIRST],
            look_up="none" if settings[LOOK_UP] else None,
        )
        if settings.reads_names:  # a name is no message, so nothing of it is set aside
            self._description = self._description.changed(reader=None)
        given = (data.given_examples, data.given_own_texts)
        self.given_texts = list(map(self._description.reading, given))
        self.strays = everyday_texts() if settings[EVERYTHING_ELSE] else Batch([])
        parts = _parts_of(self.given_texts, self._description, tuning)
        self._main_part = next(iter(parts))
        plain = [Batch(self._phrases), self.strays, data.snippet_texts]
        self._featuriser = Featuriser(
            parts, corpus.language, self.encoder, self.given_texts, plain, tuning
        )
        examples, own = map(self._featuriser.features, self.given_texts)
        prior = self._featuriser.prior(self._phrases, tuning, data.emit)
        taught = list(data.taught.labels)
        unlabelled = own.rows(np.setdiff1d(np.arange(len(own)), taught))
        strengths = np.repeat([1, data.taught.weight], [len(examples), len(taught)])
        distinct = np.append(
            self.given_texts[0].distinct_rows(), np.arange(len(examples), len(members))
        )
        self._learner = Learner(
            examples.followed_by(own.rows(taught)),
            unlabelled,
            prior,
            self._objective,
            tuning,
            self._stray_rows(),
            distinct,
            strengths,
        )
        self._usual = _mean_of(examples, own)
        self._snippets = self._featuriser.plain_features(data.snippet_texts)
        self._scope = self._fit_scope(own)
        # The texts that a user was asked to label are the doubtful ones, and no fair sample.
        answered = set(corpus.answered)
        self._unprompted = np.array([text not in answered for text in corpus.texts], bool)
        fairness = np.append(self._unprompted, strengths[len(examples) :])
        self.log_proportions = self._objective.log_proportions(fairness @ members)
        self._thorough: Thorough | None = None
        if settings[THOROUGH]:
            if reason := why_not_thorough(self._phrases, all_english):
                self.warnings.append(reason)
            else:
                left_out = self._left_out_examples()
                self._thorough = weigh_entailment(
                    data, self._phrases, left_out, self._objective, tuning
                )

    def left_out_chances(self) -> dict[Document, Floats]:
        rows, logits = self._left_out()
        chances = self._objective.task.chances(logits)
        return {self._corpus.documents[at]: each for at, each in zip(rows, chances, strict=True)}

    def _left_out_examples(self) -> LeftOut:
        """Without the teacher's rows, which follow them."""
        rows, logits = self._learner.left_out
        is_example = rows < len(self._corpus.documents)
        return LeftOut(rows[is_example], logits[is_example])

    def _left_out(self) -> LeftOut:
        rows, logits = self._left_out_examples()
        return LeftOut(rows, logits + self.log_proportions)

    def right_when_left_out(self) -> Booleans:
        if self._thorough:  # the ridge regression is then only a part of the model
            return super().right_when_left_out()
        rows, logits = self._left_out()
        return np.asarray(self._objective.are_right(logits, rows)[self._unprompted[rows]])

    def measure_trust(self) -> Trust:
        asked = one_hot(self.data.web_labels, self._objective.classes)
        predicted = self._predicted(self._snippets)
        return trust_in_snippets(asked, predicted, self._echoing(asked), self._tuning)

    def fit(self, taken: Taken) -> Model:
        if not taken:
            return self._as_model(self._learner.baseline)
        rows = sorted(taken)
        members = one_hot(np.array([taken[row] for row in rows]), self._objective.classes)
        trust = self.trust.source * (members @ self.trust.classes)
        # Snippets teach words. What those mean, an encoder knows already.
        need = self._tuning.words if self.encoder else 1
        weights = need * self._learner.weak_weights(len(rows))
        weights[[self.data.snippets[row].written for row in rows]] = self._tuning.written_weight
        weights *= trust
        snippets = Labelled(self._snippets.rows(rows), members, weights)
        return self._as_model(self._learner.with_snippets(snippets))

    def judge(self, model: Model) -> Judgement:
        """As many snippets were fetched for one class as for another, however common it is."""
        scorers = model.without_entailment().scorers
        words, *others = (s.changed(reads="whole") for s in scorers if s.reads == self._main_part)
        assert isinstance(words, WordScorer)
        even = words.changed(bias=words.bias - self.log_proportions)
        return super().judge(Model(self._plain, [even, *others]))

    def _stray_rows(self) -> Labelled:
        """Everyday texts are examples of the class for everything else, if there is one."""
        is_marked = [label == self._description.everything_else for label in self._corpus.classes]
        members = np.tile(np.array(is_marked, float), (len(self.strays), 1))
        weights = np.full(len(members), self._tuning.stray_examples / max(1, len(members)))
        return Labelled(self._featuriser.plain_features(self.strays), members, weights)

    def _fit_scope(self, own: Features) -> Scope | None:
        encoder, facts = self.encoder, self._description
        if encoder is None or facts.task.several or facts.reads_names:
            return None
        *given, everyday = (
            unit_vectors(each.embeddings(encoder)[:, : encoder.layer_size]).astype(float)
            for each in (*self.given_texts, everyday_texts())
        )
        members = np.vstack([self._corpus.members(self._corpus.labels), self._predicted(own)])
        if not members.any(axis=0).all():  # nothing shows what the texts of some class look like
            return None
        return fit_scope(np.vstack(given), members, everyday, self._tuning)

    def _predicted(self, texts: Features) -> Floats:
        return one_hot(decide(self._learner.baseline.logits(texts)), self._objective.classes)

    def _echoing(self, asked: Floats) -> Booleans:
        if self.encoder is None:  # words alone know nothing of a class but its own words
            return np.zeros(self._objective.classes, bool)
        language, rows, rests = self._corpus.language, [], []
        for number, examples in enumerate(self._corpus.by_class().values()):
            found = np.flatnonzero(asked[:, number])
            known = [self._phrases[number], *(each.text for each in examples[:_MOST_ECHOED])]
            own_words = set(terms_of(" ".join(known), language)) - stop_words(language)
            for row in found[even_sample(len(found), _ECHO_SAMPLE)].tolist():
                words = terms_of(self.data.snippet_texts.texts[row], language)
                rests.append(" ".join(word for word in words if word not in own_words))
                rows.append(row)
        rest = self._featuriser.plain_features(RunBatch(rests, "snippets", self.data.emit))
        return echoing_classes(asked[rows], self._predicted(rest), self._tuning)

    def _open_encoder(self, choice: str, all_english: bool) -> Encoder | None:
        try:
            return choose_encoder(choice, all_english, self.data.emit)
        except DownloadError as error:
            if choice != AUTO:
                raise
            self.warnings.append(f"{error} This run used words alone, which is less accurate.")
            return None

    def _as_model(self, linear: Linear) -> Model:
        share = self._thorough.others if self._thorough else 1
        weights = [share * each for each in linear.weights]
        bias = share * linear.bias + self.log_proportions
        scorers = self._featuriser.scorers(weights, linear.centre, bias, self._usual)
        if self._scope:
            words, embedding = scorers
            assert isinstance(embedding, EmbeddingScorer)
            scorers = [words, embedding.with_scope(self._scope)]
        if self._thorough:
            scorers.append(self._thorough.scorer)
        return Model(self._description, scorers)


def _parts_of(given: list[Batch], model: Description, tuning: Tuning) -> dict[Part, float]:
    """What is read of each text, with its weight. The main part comes first."""
    if not model.reads_names:
        return {"whole": 1}
    parts: dict[Part, float] = {"own": tuning.side_part}
    if model.has_target:
        parts = {"sentence": tuning.side_part, "target": tuning.side_part, "target_in_sentence": 1}
    if any(texts.evidence for texts in given):
        parts["evidence"] = 1
    return parts


def _mean_of(examples: Features, unlabelled: Features) -> list[Floats]:
    means = []
    for first, second in zip(examples.blocks, unlabelled.blocks, strict=True):
        total = first.values.sum(axis=0, dtype=float) + second.values.sum(axis=0, dtype=float)
        means.append(total / (len(examples) + len(unlabelled)))
    return means
