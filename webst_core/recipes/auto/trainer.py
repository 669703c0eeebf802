"""The default recipe's trainer: prototypes, a guard, and snippets chosen afresh each iteration."""

import math
from functools import cached_property
from importlib.resources import files
from itertools import compress

import numpy as np
from scipy.special import softmax

from webst_core.corpus.names import class_phrases
from webst_core.errors import DownloadError, InputError
from webst_core.events import ignore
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
from webst_core.recipes.auto.tuning import Scales, Tuning
from webst_core.recipes.auto.views import Lessons, Linear, Views, weighted_sum
from webst_core.recipes.common_options import ENCODER, ITERATIONS, PER_ITERATION
from webst_core.recipes.settings import Settings, needs_only_english
from webst_core.text.arrays import Booleans, Floats, even_sample, unit_vectors
from webst_core.text.batch import Batch, RunBatch
from webst_core.text.encoders.catalogue import AUTO
from webst_core.text.encoders.encoder import Encoder
from webst_core.text.encoders.opening import choose_encoder
from webst_core.text.matrix import TermMatrix
from webst_core.text.ngrams import Cut
from webst_core.text.tokens import stop_words, terms_of

CUT: Cut = "marked_words"
_EVERYDAY = files(__package__) / "everyday.txt"  # model-written, on no one subject
_MOST_ECHOED = 50  # examples of a class; the words of more would leave nothing of a snippet
_VARIED = 20  # own texts, to show how much such texts differ
_POOR_OWN_TEXTS = 0.25  # a trust below which the user is told


class AutoTrainer(GuardedTrainer):
    def __init__(self, data: TrainingData, settings: Settings, tuning: Tuning) -> None:
        super().__init__(data, settings.or_default(ITERATIONS), settings[PER_ITERATION])
        self._corpus, self._tuning = data.examples, tuning
        self.settled_share = tuning.settled_share
        all_english = needs_only_english(self._corpus, settings)
        self.encoder = self._open_encoder(settings[ENCODER], all_english)
        self._letter_runs = self.encoder is None and self._corpus.language != "en"

        phrases = list(class_phrases(self._corpus).values())
        if not (self._corpus.documents or all(phrases)):
            raise InputError(
                "With no labelled texts, each class needs a name that says what it is about, or a "
                "description."
            )
        own = RunBatch(self._corpus.unlabelled, "unlabelled texts", data.emit)
        own_as_read = own.read_by(data.example_texts.reader)
        self.given_texts = (data.example_texts, own_as_read)
        batches = (*self.given_texts, Batch(phrases), data.snippet_texts)
        self._vocabulary = sorted({s for each in batches for s in self._stems(each).columns})
        if not (self._vocabulary or self.encoder):
            raise InputError("The examples hold no words: there is nothing to learn from.")

        self._everyday = self._views(RunBatch(_EVERYDAY.read_text().splitlines(), "", ignore))
        self._lessons = self._lessons_from(own_as_read, phrases)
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
            self._learner = learner = Learner(self._lessons, self._scales(), tuning)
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
        if self.encoder and len(own) and self._learner.own_trust < _POOR_OWN_TEXTS:
            self.warnings.append(
                "Your own texts fit these classes poorly, so they count for little."
            )

        self._snippets = self._views(data.snippet_texts)
        self._phrases = phrases

    def measure_trust(self) -> Trust:
        asked = one_hot(self.data.web_labels, len(self._phrases))
        echoing = self._echoing(asked, self._phrases)
        return trust_in_snippets(asked, self._predicted(self._snippets), echoing, self._tuning)

    def fit(self, taken: Taken) -> Model:
        linear = self._learner.baseline
        if taken:
            labels = np.full(len(self.data.snippets), NO_PREDICTION)
            labels[list(taken)] = list(taken.values())
            enriched = self._learner.with_snippets(self._snippets, labels, self.trust.classes)
            share = self._tuning.web_share * self.trust.source
            linear = linear.towards(enriched, share)
            if self.encoder is None:  # word scores are flatter for prototypes made of many texts
                linear = weighted_sum([linear], [1 + share])
        return self._as_model(linear)

    def judge(self, model: Model) -> Judgement:
        """As many snippets were fetched for one class as for another, however common it is."""
        words, *others = model.without_entailment().scorers
        assert isinstance(words, WordScorer)
        even = words.changed(bias=words.bias - self.log_proportions)
        plain = self._description.changed(everything_else=None)
        return super().judge(Model(plain, [even, *others]))

    def _members(self) -> Floats:
        numbers = {label: number for number, label in enumerate(self._corpus.classes)}
        members = np.zeros((len(self._corpus.documents), len(numbers)))
        for row, label in enumerate(self._corpus.labels):
            members[row, [numbers[each] for each in self._corpus.classes_in(label)]] = 1
        return members

    def _lessons_from(self, own_texts: Batch, phrases: list[str]) -> Lessons:
        examples, own = self._views(self.data.example_texts), self._views(own_texts)
        count, varied = len(examples) + len(own), own if len(own) >= _VARIED else self._everyday
        return Lessons(
            examples=examples,
            members=self._members(),
            names=self._views_of_names(phrases),
            named=np.array([bool(phrase) for phrase in phrases]),
            own=own,
            usual_mean=(len(examples) * examples.mean + len(own) * own.mean) / count,
            usual_variance=varied.squares / len(varied),
        )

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
        shares = softmax(self._learner.baseline.scores(self._everyday), axis=1).mean(axis=0)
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
        rest = self._views(RunBatch(rests, "snippets", self.data.emit))
        return echoing_classes(asked[rows], self._predicted(rest), self._tuning)

    def _open_encoder(self, choice: str, all_english: bool) -> Encoder | None:
        try:
            return choose_encoder(choice, all_english, self.data.emit)
        except DownloadError as error:
            if choice != AUTO:
                raise
            self.warnings.append(f"{error} This run used words alone, which is less accurate.")
            return None

    def _embed(self, batch: Batch) -> Floats:
        if self.encoder is None:
            return np.zeros((len(batch), 0))
        return batch.embeddings(self.encoder).astype(np.float64)

    def _stems(self, batch: Batch) -> TermMatrix:
        return batch.stems(self._corpus.language, self._letter_runs, CUT)

    def _views(self, batch: Batch) -> Views:
        return Views(self._stems(batch).over(self._vocabulary), self._embed(batch))

    def _views_of_names(self, phrases: list[str]) -> Views:
        forms = self._tuning.english_name_forms if self._corpus.language == "en" else ("{}",)
        embeddings = [
            self._embed(RunBatch(map(form.format, phrases), "class names", self.data.emit))
            for form in forms
        ]
        return Views(
            self._stems(Batch(phrases)).over(self._vocabulary), np.mean(embeddings, axis=0)
        )

    def _scales(self) -> Scales:
        if self.encoder:
            tuning = self._tuning
            return tuning.crowded_encoder if self.encoder.crowded else tuning.other_encoder
        # Word scores are flatter for long texts, and for prototypes made of many texts.
        texts = self.given_texts[0] if self._corpus.documents else self.given_texts[1]
        stems = texts.stems(self._corpus.language, cut=CUT)
        for_length = max(1, stems.values.nnz / len(texts)) ** 0.3
        root_size = math.sqrt(max(1, self._lessons.sizes.mean()))
        return Scales(1, self._tuning.words_sharpness * for_length * root_size / (root_size + 1.6))

    @property
    def _needs_correction(self) -> bool:
        if self._corpus.multi_label or not self._corpus.documents:
            return False
        return bool(self._corpus.answered) or self._letter_runs

    def _corrected(self, linear: Linear) -> Linear:
        """On the labels that the user was asked for, and as many others as there is room for."""
        answered, texts, lessons = set(self._corpus.answered), self._corpus.texts, self._lessons
        rows = sorted(range(len(texts)), key=lambda at: texts[at] not in answered)[:MOST_ROWS]
        examples, truth = lessons.examples.rows(rows), lessons.members[rows]
        return corrected(linear, examples, truth, lessons.spread, self._tuning)

    @cached_property
    def _scope(self) -> Scope:
        assert self.encoder is not None
        everyday = unit_vectors(self._everyday.embeddings[:, : self.encoder.layer_size])
        marked = self._description.everything_else
        number = None if marked is None else self._corpus.classes.index(marked)
        return fit_scope(
            self._lessons, everyday, number, self._scales().scope_reach, self._tuning.scope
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
                vocabulary=tuple(self._vocabulary[at] for at in used),
                cut=CUT,
                weighting="stems_and_runs" if self._letter_runs else "weighted_stems",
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
                topic_direction=self._lessons.usual_mean - self._everyday.mean,
            )
            scorers.append(
                embedding if self._corpus.multi_label else embedding.with_scope(self._scope)
            )
        if self._thorough:
            scorers.append(self._thorough.scorer)
        return Model(self._description, scorers)
