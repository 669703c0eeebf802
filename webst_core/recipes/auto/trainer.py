"""The default recipe's trainer: prototypes, a guard, and snippets chosen afresh each iteration."""

import math
from functools import cached_property
from importlib.resources import files

import numpy as np

from webst_core.corpus.names import class_phrases
from webst_core.errors import DownloadError, InputError
from webst_core.events import ignore
from webst_core.learning.guard import GuardedTrainer
from webst_core.learning.trainer import NO_PREDICTION, Taken, TrainingData, one_hot
from webst_core.model.decision import decide
from webst_core.model.embedding_scorer import EmbeddingScorer
from webst_core.model.model import Model
from webst_core.model.word_scorer import WordScorer
from webst_core.recipes.auto.correction import MOST_ROWS, corrected
from webst_core.recipes.auto.prototypes import Prototypes
from webst_core.recipes.auto.trust import echoing_classes, trust_in_snippets
from webst_core.recipes.auto.tuning import Scales, Tuning
from webst_core.recipes.auto.views import Linear, Views
from webst_core.recipes.common_options import ENCODER, ITERATIONS, PER_ITERATION
from webst_core.recipes.settings import Settings, needs_only_english
from webst_core.text.arrays import Booleans, Floats, even_sample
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
_POOR_OWN_TEXTS = 0.25  # a trust below which the user is told


class AutoTrainer(GuardedTrainer):
    def __init__(self, data: TrainingData, settings: Settings, tuning: Tuning) -> None:
        super().__init__(data, settings.or_default(ITERATIONS), settings[PER_ITERATION])
        self._corpus, self._tuning = data.examples, tuning
        self.settled_share = tuning.settled_share
        self.encoder = self._open_encoder(
            settings[ENCODER], needs_only_english(self._corpus, settings)
        )
        self._letter_runs = self.encoder is None and self._corpus.language != "en"

        phrases = list(class_phrases(self._corpus).values())
        own = RunBatch(self._corpus.unlabelled, "unlabelled texts", data.emit)
        own_as_read = own.read_by(data.example_texts.reader)
        self.given_texts = (data.example_texts, own_as_read)
        batches = (*self.given_texts, Batch(phrases), data.snippet_texts)
        self._vocabulary = sorted({s for each in batches for s in self._stems(each).columns})
        if not (self._vocabulary or self.encoder):
            raise InputError("The examples hold no words: there is nothing to learn from.")

        self._examples, self._own = self._views(data.example_texts), self._views(own_as_read)
        self._prototypes = Prototypes(
            examples=self._examples,
            labels=np.array(self._corpus.class_numbers),
            names=self._views_of_names(phrases),
            named=np.array([bool(phrase) for phrase in phrases]),
            own=self._own,
            word_weight=self._scales(self.encoder).words if self.encoder else 1,
            tuning=tuning,
        )
        self._baseline = self._prototypes.without_snippets()
        if self.encoder and len(own) and self._prototypes.own_trust < _POOR_OWN_TEXTS:
            self.warnings.append(
                "Your own texts fit these classes poorly, so they count for little."
            )

        self._snippets = self._views(data.snippet_texts)
        asked = one_hot(data.web_labels, len(phrases))
        self.trust = trust_in_snippets(
            asked, self._predicted(self._snippets), self._echoing(asked, phrases), tuning
        )

    def fit(self, taken: Taken) -> Model:
        if not taken:
            return self._as_model(self._baseline, web_share=0)
        labels = np.full(len(self.data.snippets), NO_PREDICTION)
        labels[list(taken)] = list(taken.values())
        enriched = self._prototypes.with_snippets(self._snippets, labels, self.trust.classes)
        share = self._tuning.web_share * self.trust.source
        return self._as_model(self._baseline.towards(enriched, share), share)

    def _predicted(self, texts: Views) -> Floats:
        return one_hot(decide(self._baseline.scores(texts)), len(self._corpus.classes))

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

    def _scales(self, encoder: Encoder) -> Scales:
        return self._tuning.crowded_encoder if encoder.crowded else self._tuning.other_encoder

    def _sharpness(self, web_share: float) -> float:
        if self.encoder:
            return self._scales(self.encoder).sharpness
        # Word scores are flatter for long texts, and for prototypes made of many texts.
        stems = self.data.example_texts.stems(self._corpus.language, cut=CUT)
        examples = len(self._corpus.documents)
        for_length = max(1, stems.values.nnz / examples) ** 0.3
        root_size = math.sqrt(examples / len(self._corpus.classes))
        sharpness = self._tuning.words_sharpness * for_length * root_size / (root_size + 1.6)
        return float(sharpness * (1 + web_share))

    def _corrected(self, linear: Linear, sharpness: float) -> Linear:
        """On the labels that the user was asked for, and as many others as there is room for."""
        answered, texts = set(self._corpus.answered), self._corpus.texts
        rows = sorted(range(len(texts)), key=lambda at: texts[at] not in answered)[:MOST_ROWS]
        truth = one_hot(np.array(self._corpus.class_numbers)[rows], len(self._corpus.classes))
        return corrected(linear, self._examples.rows(rows), truth, sharpness, self._tuning)

    @cached_property
    def _topic(self) -> tuple[Floats, float | None]:
        """The way from everyday texts to the user's, and where along it the topic begins."""
        ours = np.vstack([self._examples.embeddings, self._own.embeddings])
        everyday = self._embed(RunBatch(_EVERYDAY.read_text().splitlines(), "class names", ignore))
        direction = ours.mean(axis=0) - everyday.mean(axis=0)
        if len(ours) < 2 or not all(self._corpus.class_sizes.values()):
            return direction, None
        # Each text is part of its own group's mean, which would push the groups apart.
        inside = (ours @ direction).mean() - _variance_of_the_mean(ours)
        outside = (everyday @ direction).mean() + _variance_of_the_mean(everyday)
        return direction, float(outside + self._tuning.topic_begins * (inside - outside))

    def _as_model(self, linear: Linear, web_share: float) -> Model:
        sharpness = self._sharpness(web_share)
        if self._corpus.answered or self._letter_runs:
            linear = self._corrected(linear, sharpness)
        description = self.data.describe("auto", "prototypes")
        used = np.flatnonzero(linear.words.any(axis=0))
        words = WordScorer(
            language=self._corpus.language,
            vocabulary=tuple(self._vocabulary[at] for at in used),
            cut=CUT,
            weighting="stems_and_runs" if self._letter_runs else "weighted_stems",
            weights=sharpness * linear.words.T[used],
            bias=sharpness * linear.bias,
        )
        if self.encoder is None:
            return Model(description, [words])
        direction, least = self._topic
        embedding = EmbeddingScorer(
            language=self._corpus.language,
            cut=CUT,
            encoder=self.encoder.name,
            pooling=self.encoder.pooling,
            signature=self.encoder.signature.astype(np.float64),
            weights=sharpness * linear.embedding.T,
            passage_bias=words.bias,
            topic_direction=direction,
            off_topic_below=least,
        )
        return Model(description, [words, embedding])


def _variance_of_the_mean(embeddings: Floats) -> float:
    return float(embeddings.var(axis=0, ddof=1).sum() / len(embeddings))
