"""The default recipe's trainer: prototypes, a guard, and snippets chosen afresh each iteration."""

from functools import cached_property
from itertools import compress

import numpy as np
from scipy.special import softmax

from webst_core.errors import DownloadError
from webst_core.learning.guard import GuardedTrainer, Trust
from webst_core.learning.trainer import NO_PREDICTION, Judgement, Taken, TrainingData, one_hot
from webst_core.model.decision import MultiLabel, decide
from webst_core.model.embedding_scorer import EmbeddingScorer, Scope
from webst_core.model.model import Model
from webst_core.model.scorer import Scorer
from webst_core.model.word_scorer import WordScorer
from webst_core.recipes.auto.correction import MOST_ROWS, corrected
from webst_core.recipes.auto.learner import Learner
from webst_core.recipes.auto.multi_label import MultiLabelLearner
from webst_core.recipes.auto.options import ABSTAIN, EVERYTHING_ELSE, THOROUGH
from webst_core.recipes.auto.scope import fit_scope
from webst_core.recipes.auto.thorough import Thorough, weigh_entailment, why_not_thorough
from webst_core.recipes.auto.trust import echoing_classes, trust_in_snippets
from webst_core.recipes.auto.tuning import Tuning
from webst_core.recipes.auto.viewing import CUT, Viewer
from webst_core.recipes.auto.views import Linear, Views, weighted_sum
from webst_core.recipes.common_options import ENCODER, ITERATIONS, PER_ITERATION
from webst_core.recipes.settings import Settings, needs_only_english
from webst_core.text.arrays import Booleans, Floats, even_sample, unit_vectors
from webst_core.text.batch import RunBatch
from webst_core.text.encoders.catalogue import AUTO
from webst_core.text.encoders.encoder import Encoder
from webst_core.text.encoders.opening import choose_encoder
from webst_core.text.tokens import stop_words, terms_of

_MOST_ECHOED = 50  # examples of a class; the words of more would leave nothing of a snippet
_POOR_OWN_TEXTS = 0.25  # a trust below which the user is told


class AutoTrainer(GuardedTrainer):
    def __init__(self, data: TrainingData, settings: Settings, tuning: Tuning) -> None:
        super().__init__(data, settings.or_default(ITERATIONS), settings[PER_ITERATION])
        self._corpus, self._tuning = data.examples, tuning
        self.settled_share = tuning.settled_share
        all_english = needs_only_english(self._corpus, settings)
        self.encoder = self._open_encoder(settings[ENCODER], all_english)
        self.viewer = viewer = Viewer(data, self.encoder, tuning)
        self._lessons, phrases = viewer.lessons(), viewer.phrases
        self._description = data.describe("auto", "prototypes").changed(abstains=settings[ABSTAIN])
        self._thorough: Thorough | None = None
        self.log_proportions = np.zeros(len(phrases))
        self._learner: Learner | MultiLabelLearner
        if self._corpus.multi_label:
            self._learner = MultiLabelLearner(self._lessons, tuning)
            at_least_one = bool(self._lessons.members.any(axis=1).all())
            rule = MultiLabel(least=tuning.multi_label.least, at_least_one=at_least_one)
            self._description = self._description.changed(multi_label=rule)
        else:
            self._learner = learner = Learner(self._lessons, self.viewer.scales(), tuning)
            marked = settings[EVERYTHING_ELSE]
            self.log_proportions = np.log(self._proportions(learner, marked))
            self._description = self._description.changed(
                everything_else=marked, catch_alls=self._catch_alls(marked)
            )
        if settings[THOROUGH]:
            if reason := why_not_thorough(phrases, all_english, self._corpus.multi_label):
                self.warnings.append(reason)
            else:
                self._thorough = weigh_entailment(data, phrases, learner, tuning)
        if self.encoder and self._corpus.unlabelled and self._learner.own_trust < _POOR_OWN_TEXTS:
            self.warnings.append(
                "Your own texts fit these classes poorly, so they count for little."
            )

        self._snippets = self.viewer.views(data.snippet_texts)

    def measure_trust(self) -> Trust:
        asked = one_hot(self.data.web_labels, len(self.viewer.phrases))
        echoing = self._echoing(asked, self.viewer.phrases)
        return trust_in_snippets(asked, self._predicted(self._snippets), echoing, self._tuning)

    def fit(self, taken: Taken) -> Model:
        linear = self._learner.baseline
        if taken:
            labels = np.full(len(self.data.snippets), NO_PREDICTION)
            labels[list(taken)] = list(taken.values())
            enriched = self._learner.with_snippets(self._snippets, labels, self.trust.classes)
            share = self._tuning.web_share * self.trust.source
            linear = linear.towards(enriched, share)
            if self.encoder is None and not self._corpus.multi_label:
                # Word scores are flatter for prototypes made of many texts.
                linear = weighted_sum([linear], [1 + share])
        return self._as_model(linear)

    def judge(self, model: Model) -> Judgement:
        """As many snippets were fetched for one class as for another, however common it is."""
        words, *others = model.without_entailment().scorers
        assert isinstance(words, WordScorer)
        even = words.changed(bias=words.bias - self.log_proportions)
        plain = self._description.changed(everything_else=None)
        return super().judge(Model(plain, [even, *others]))

    def _proportions(self, learner: Learner, everything_else: str | None) -> Floats:
        """The texts that a user was asked to label are the doubtful ones, and no fair sample."""
        answered = set(self._corpus.answered)
        unprompted = np.array([text not in answered for text in self._corpus.texts], float)
        shares = learner.proportions(unprompted @ self._lessons.members)
        if everything_else is not None:
            size = self._corpus.class_sizes[everything_else] + 1
            believed = size / (size + self._tuning.proportions.everything_else)
            shares[self._corpus.classes.index(everything_else)] *= believed
        return shares

    def _catch_alls(self, everything_else: str | None) -> list[str]:
        if everything_else is not None:  # a misfit goes there, and the rest keep their classes
            return self._corpus.classes
        shares = softmax(self._learner.baseline.scores(self.viewer.everyday), axis=1).mean(axis=0)
        return list(compress(self._corpus.classes, shares >= self._tuning.scope.catch_all))

    def _predicted(self, texts: Views) -> Floats:
        return one_hot(decide(self._learner.baseline.scores(texts)), len(self._corpus.classes))

    def _echoing(self, asked: Floats, phrases: list[str]) -> Booleans:
        if self.encoder is None:  # words alone know nothing of a class but its own words
            return np.zeros(len(phrases), bool)
        language, rows, rests = self._corpus.language, [], []
        for number, examples in enumerate(self._corpus.by_class().values()):
            found = np.flatnonzero(asked[:, number])
            known = " ".join([phrases[number], *(each.text for each in examples[:_MOST_ECHOED])])
            own_words = set(terms_of(known, language)) - stop_words(language)
            for row in found[even_sample(len(found), self._tuning.echo_sample)].tolist():
                words = terms_of(self.data.snippet_texts.texts[row], language)
                rests.append(" ".join(word for word in words if word not in own_words))
                rows.append(row)
        rest = self.viewer.views(RunBatch(rests, "snippets", self.data.emit))
        return echoing_classes(asked[rows], self._predicted(rest), self._tuning)

    def _open_encoder(self, choice: str, all_english: bool) -> Encoder | None:
        try:
            return choose_encoder(choice, all_english, self.data.emit)
        except DownloadError as error:
            if choice != AUTO:
                raise
            self.warnings.append(f"{error} This run used words alone, which is less accurate.")
            return None

    @property
    def _needs_correction(self) -> bool:
        if self._corpus.multi_label or not self._corpus.documents:
            return False
        return bool(self._corpus.answered) or self.viewer.letter_runs

    def _corrected(self, linear: Linear) -> Linear:
        """On the labels that the user was asked for, and as many others as there is room for."""
        answered, texts, lessons = set(self._corpus.answered), self._corpus.texts, self._lessons
        rows = sorted(range(len(texts)), key=lambda at: texts[at] not in answered)[:MOST_ROWS]
        examples, truth = lessons.examples.rows(rows), lessons.members[rows]
        return corrected(linear, examples, truth, lessons.spread, self._tuning)

    @cached_property
    def _scope(self) -> Scope:
        assert self.encoder is not None
        everyday = unit_vectors(self.viewer.everyday.embeddings[:, : self.encoder.layer_size])
        marked = self._description.everything_else
        number = None if marked is None else self._corpus.classes.index(marked)
        return fit_scope(
            self._lessons, everyday, number, self.viewer.scales().scope_reach, self._tuning.scope
        )

    def _as_model(self, linear: Linear) -> Model:
        if self._needs_correction:
            linear = self._corrected(linear)
        if self._thorough:
            linear = weighted_sum([linear], [self._thorough.others])
        used = np.flatnonzero(linear.words.any(axis=0))
        scorers: list[Scorer] = [
            WordScorer(
                language=self._corpus.language,
                vocabulary=tuple(self.viewer.vocabulary[at] for at in used),
                cut=CUT,
                weighting="stems_and_runs" if self.viewer.letter_runs else "weighted_stems",
                weights=linear.words.T[used],
                bias=linear.bias + self.log_proportions,
            )
        ]
        if self.encoder:
            embedding = EmbeddingScorer(
                language=self._corpus.language,
                cut=CUT,
                encoder=self.encoder.name,
                pooling=self.encoder.pooling,
                signature=self.encoder.signature.astype(np.float64),
                weights=linear.embedding.T,
                passage_bias=linear.bias,
                topic_direction=self._lessons.usual_mean - self.viewer.everyday.mean,
            )
            scorers.append(
                embedding if self._corpus.multi_label else embedding.with_scope(self._scope)
            )
        if self._thorough:
            scorers.append(self._thorough.scorer)
        return Model(self._description, scorers)
