"""The default recipe's trainer: prototypes, a guard, and snippets chosen afresh each iteration."""

import math
from functools import cached_property
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from webst_core.corpus.names import class_phrases
from webst_core.errors import DownloadError, InputError
from webst_core.events import ignore
from webst_core.learning.correction import MOST_ROWS, corrected
from webst_core.learning.guard import judge_snippets
from webst_core.learning.loop import NO_PREDICTION, Judgement, Materials, Stop, Taken
from webst_core.learning.prototypes import Linear, Prototypes, Views
from webst_core.learning.selection import judge_by_probability, select_afresh
from webst_core.model.embedding_scorer import EmbeddingScorer
from webst_core.model.model import Description, Model
from webst_core.model.word_scorer import WordScorer
from webst_core.text.arrays import Floats, Integers
from webst_core.text.batch import Batch, RunBatch
from webst_core.text.encoders import catalogue
from webst_core.text.encoders.encoder import Encoder
from webst_core.text.encoders.opening import choose_encoder
from webst_core.text.matrix import TermMatrix
from webst_core.text.ngrams import Cut

DEFAULT_ITERATIONS = 5
WEB_SHARE = 0.8  # the most of the final model that has seen snippets; the rest is the baseline
WORDS_SHARPNESS = 25  # without an encoder
TOPIC_BEGINS = 0.45
_CUT: Cut = "marked_words"
_EVERYDAY = files(__package__) / "everyday.txt"  # model-written, on no one subject
NAME_FORMS = {"en": ["{}", "This text is about {}."]}  # a name's embedding is the mean over these


class _Scales(NamedTuple):
    words: float  # the word view's weight beside the embedding's
    sharpness: float  # turns scores into calibrated probabilities


def _scales(encoder: Encoder) -> _Scales:
    return _Scales(0.7, 16) if encoder.crowded else _Scales(2, 9)


class AutoTrainer:
    def __init__(self, materials: Materials) -> None:
        corpus, settings, emit = materials.examples, materials.settings, materials.emit
        self._corpus, self._snippets = corpus, materials.snippets
        self._per_iteration = settings.per_iteration
        self.iterations = settings.iterations or DEFAULT_ITERATIONS
        self.warnings: list[str] = []
        try:
            self._encoder = choose_encoder(settings.encoder, corpus.all_english, emit)
        except DownloadError as error:
            if settings.encoder != catalogue.AUTO:
                raise
            self._encoder = None
            self.warnings.append(f"{error} This run used words alone, which is less accurate.")

        phrases = list(class_phrases(corpus).values())
        examples = materials.texts
        self._reader = examples.reader
        own = RunBatch(corpus.unlabelled, "unlabelled texts", emit).read_by(examples.reader)
        names = Batch(phrases)
        self._letter_runs = self._encoder is None and corpus.language != "en"
        batches = (examples, own, names, self._snippets)
        self._vocabulary = sorted({s for each in batches for s in self._stems(each).columns})
        if not (self._vocabulary or self._encoder):
            raise InputError("The examples hold no words: there is nothing to learn from.")
        self._examples = self._views(examples)
        self._stem_count = examples.stems(corpus.language, cut=_CUT).values.nnz
        own_views = self._views(own)
        self._usual = np.vstack([self._examples.embeddings, own_views.embeddings])
        forms = NAME_FORMS.get(corpus.language, ["{}"])
        name_embeddings = [
            self._embed(RunBatch(map(form.format, phrases), "class names", emit)) for form in forms
        ]
        self._prototypes = Prototypes(
            examples=self._examples,
            labels=np.array(corpus.class_numbers),
            names=Views(
                self._stems(names).over(self._vocabulary),
                np.mean(name_embeddings, axis=0),
            ),
            named=np.array([bool(phrase) for phrase in phrases]),
            own=own_views,
            word_weight=_scales(self._encoder).words if self._encoder else 1,
        )
        self._baseline = self._prototypes.without_snippets()
        if self._encoder and len(own) and self._prototypes.own_trust < 0.25:
            self.warnings.append(
                "Your own texts fit these classes poorly, so they count for little."
            )

        self._pool = self._views(self._snippets)
        predicted = self._baseline.scores(self._pool).argmax(axis=1)
        self._trust = judge_snippets(
            *map(self._prototypes.one_hot, (materials.web_labels, predicted))
        )
        self.trust = self._trust.by_class(corpus.classes, materials.web_labels)
        if not settings.guard:
            self._trust, self.trust = self._trust.lifted(), {}

    def fit(self, taken: Taken) -> Model:
        if not taken:
            return self._as_model(self._baseline, web_share=0)
        labels = np.full(len(self._snippets), NO_PREDICTION)
        labels[list(taken)] = list(taken.values())
        enriched = self._prototypes.with_snippets(self._pool, labels, self._trust.classes)
        share = WEB_SHARE * self._trust.source
        return self._as_model(self._baseline.towards(enriched, share), share)

    def judge(self, model: Model) -> Judgement:
        return judge_by_probability(model, self._snippets)

    def select(self, ranked: list[Integers], taken: Taken, iteration: int) -> Taken | Stop:
        most = self._per_iteration and self._per_iteration * iteration
        return select_afresh(ranked, taken, most, self._trust, len(self._snippets))

    def _embed(self, batch: Batch) -> Floats:
        if self._encoder is None:
            return np.zeros((len(batch), 0))
        return batch.embeddings(self._encoder).astype(np.float64)

    def _stems(self, batch: Batch) -> TermMatrix:
        return batch.stems(self._corpus.language, self._letter_runs, _CUT)

    def _views(self, batch: Batch) -> Views:
        return Views(self._stems(batch).over(self._vocabulary), self._embed(batch))

    def _sharpness(self, web_share: float) -> float:
        if self._encoder:
            return _scales(self._encoder).sharpness
        # Word scores are flatter for long texts, and for prototypes made of many texts.
        examples = len(self._corpus.documents)
        stems_per_text = max(1, self._stem_count / examples)
        root = math.sqrt(examples / len(self._corpus.classes))
        return float(WORDS_SHARPNESS * stems_per_text**0.3 * root / (root + 1.6) * (1 + web_share))

    def _corrected(self, linear: Linear, sharpness: float) -> Linear:
        answered, texts = set(self._corpus.answered), self._corpus.texts
        rows = sorted(range(len(texts)), key=lambda at: texts[at] not in answered)[:MOST_ROWS]
        truth = self._prototypes.one_hot(np.array(self._corpus.class_numbers)[rows])
        return corrected(linear, Views(*(view[rows] for view in self._examples)), truth, sharpness)

    @cached_property
    def _topic(self) -> tuple[Floats, float | None]:
        """The way from everyday texts to the user's, and where along it the topic begins."""
        ours = self._usual
        everyday = self._embed(RunBatch(_EVERYDAY.read_text().splitlines(), "class names", ignore))
        direction = ours.mean(axis=0) - everyday.mean(axis=0)
        if len(ours) < 2 or not all(self._corpus.class_sizes.values()):
            return direction, None
        # Each text is part of its own group's mean, which would push the groups apart.
        inside, outside = (
            (each @ direction).mean() - side * each.var(axis=0, ddof=1).sum() / len(each)
            for each, side in ((ours, 1), (everyday, -1))
        )
        return direction, float(outside + TOPIC_BEGINS * (inside - outside))

    def _as_model(self, linear: Linear, web_share: float) -> Model:
        sharpness = self._sharpness(web_share)
        if self._corpus.answered or self._letter_runs:
            linear = self._corrected(linear, sharpness)
        used = np.flatnonzero(linear.words.any(axis=0))
        description = Description(
            recipe="auto",
            learner="prototypes",
            language=self._corpus.language,
            classes=tuple(self._corpus.classes),
            reader=self._reader,
        )
        words = WordScorer(
            language=self._corpus.language,
            vocabulary=tuple(self._vocabulary[at] for at in used),
            cut=_CUT,
            weighting="stems_and_runs" if self._letter_runs else "weighted_stems",
            weights=sharpness * linear.words.T[used],
            bias=sharpness * linear.bias,
        )
        if self._encoder is None:
            return Model(description, [words])
        direction, least = self._topic
        embedding = EmbeddingScorer(
            language=self._corpus.language,
            cut=_CUT,
            encoder=self._encoder.name,
            pooling=self._encoder.pooling,
            signature=self._encoder.signature.astype(np.float64),
            weights=sharpness * linear.embedding.T,
            passage_bias=words.bias,
            topic_direction=direction,
            off_topic_below=least,
        )
        return Model(description, [words, embedding])
