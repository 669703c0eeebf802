"""From texts to blocks of features, and from a model's weights back to scorers that read texts."""

from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from webst_core.errors import InputError
from webst_core.events import Emit, ignore
from webst_core.model.embedding_scorer import EmbeddingScorer
from webst_core.model.scorer import Scorer
from webst_core.model.word_scorer import WordScorer
from webst_core.recipes.auto.ridge import Block, Centre, Features, Weights
from webst_core.recipes.auto.tuning import Tuning
from webst_core.text.arrays import Floats, unit_vectors
from webst_core.text.batch import Batch, RunBatch
from webst_core.text.encoders.encoder import Embeddings, Encoder
from webst_core.text.matrix import TermMatrix
from webst_core.text.ngrams import Cut
from webst_core.text.parts import Part

CUT: Cut = "marked_words"
_EVERYDAY = files(__package__) / "everyday.txt"  # model-written, on no one subject
_ENGLISH_NAME_FORMS = ("{}", "This text is about {}.")  # their embeddings are averaged


def everyday_texts() -> Batch:
    return RunBatch(_EVERYDAY.read_text().splitlines(), "", ignore)


class Featuriser:
    """Each part of a text gives a block of words and, with an encoder, one for its embedding.

    The first part is the main one. A snippet or an everyday text has only that.
    """

    def __init__(
        self,
        parts: dict[Part, float],
        language: str,
        encoder: Encoder | None,
        given: Sequence[Batch],
        plain: Sequence[Batch],
        tuning: Tuning,
    ) -> None:
        """`given` are the user's texts, and `plain` all others whose words may be learned."""
        self._parts, self._language, self._encoder = list(parts), language, encoder
        self._letter_runs = encoder is None and language != "en"
        self._vocabularies = {}
        for part in parts:
            batches = [*(each.part(part) for each in given), *plain]
            self._vocabularies[part] = sorted({s for b in batches for s in self._stems(b).columns})
        if not (encoder or any(self._vocabularies.values())):
            raise InputError("The examples hold no words: there is nothing to learn from.")
        # The blocks' weights add up to one, so the same penalty suits any set of blocks.
        kinds = [tuning.words, 1 - tuning.words] if encoder else [1]
        total = sum(parts.values())
        self._scales = {part: np.sqrt(np.multiply(kinds, parts[part] / total)) for part in parts}
        if encoder:
            everyday = everyday_texts().embeddings(encoder)
            self._origin = everyday.mean(axis=0)
            self._spread = float(np.sqrt(everyday.var(axis=0).sum()))

    def features(self, texts: Batch) -> Features:
        blocks = []
        for part in self._parts:
            read = texts.part(part)
            present = np.array([bool(text) or part != "evidence" for text in read.texts], float)
            blocks += self._blocks(part, read, present)
        return Features(blocks)

    def plain_features(self, texts: Batch) -> Features:
        blocks = []
        for part in self._parts:
            blocks += self._blocks(part, texts, np.full(len(texts), float(part == self._parts[0])))
        return Features(blocks)

    def prior(self, phrases: list[str], tuning: Tuning, emit: Emit) -> Weights:
        """The weights that score a text by its likeness to each class's name or description."""
        directions = np.zeros((len(phrases), 0))
        if self._encoder:
            forms = _ENGLISH_NAME_FORMS if self._language == "en" else ("{}",)
            worded = [RunBatch(map(form.format, phrases), "class names", emit) for form in forms]
            names = np.mean([each.embeddings(self._encoder) for each in worded], axis=0)
            named = np.array([bool(phrase) for phrase in phrases], float)
            middle = named @ names / max(1, named.sum())
            directions = unit_vectors(named[:, None] * (names - middle))
        stems, prior = self._stems(Batch(phrases)), []
        for part in self._parts:
            words = stems.over(self._vocabularies[part]).toarray()
            both = (tuning.name_words * words, tuning.name_meaning * directions)
            for scale, each in zip(self._scales[part], both, strict=False):
                prior.append(scale * each.T)
        return prior

    def scorers(
        self, weights: Weights, centre: Centre, bias: Floats, usual: Centre
    ) -> list[Scorer]:
        """`usual` is the mean of the user's texts, by which a long text's passages are weighed."""
        blocks = iter(zip(weights, centre, usual, strict=True))
        scorers: list[Scorer] = []
        for part in self._parts:
            of_words, middle, _ = next(blocks)
            offset = (bias if part == self._parts[0] else 0) - middle @ of_words
            embedding = []
            if self._encoder:
                of_embedding, middle, mean = next(blocks)
                scale = self._scales[part][1] / self._spread
                offset = offset - (middle + scale * self._origin) @ of_embedding
                embedding.append(
                    EmbeddingScorer(
                        reads=part,
                        language=self._language,
                        cut=CUT,
                        encoder=self._encoder.name,
                        pooling=self._encoder.pooling,
                        signature=self._encoder.signature.astype(np.float64),
                        weights=scale * of_embedding,
                        passage_bias=offset,
                        topic_direction=mean / scale,
                    )
                )
            scorers += [self._word_scorer(part, of_words, offset), *embedding]
        return scorers

    def _word_scorer(self, part: Part, weights: Floats, bias: Floats) -> WordScorer:
        used = np.flatnonzero(weights.any(axis=1))
        return WordScorer(
            reads=part,
            language=self._language,
            vocabulary=tuple(self._vocabularies[part][at] for at in used),
            cut=CUT,
            weighting="stems_and_runs" if self._letter_runs else "weighted_stems",
            weights=self._scales[part][0] * weights[used],
            bias=bias,
        )

    def _blocks(self, part: Part, texts: Batch, present: Floats) -> list[Block]:
        scales = self._scales[part]
        stems = self._stems(texts).over(self._vocabularies[part])
        blocks = [Block(stems.multiply(scales[0] * present[:, None]).tocsr(), present)]
        if self._encoder:
            standardised = (texts.embeddings(self._encoder) - self._origin) / self._spread
            scaled: Embeddings = standardised * (scales[1] * present[:, None]).astype(np.float32)
            blocks.append(Block(scaled, present))
        return blocks

    def _stems(self, texts: Batch) -> TermMatrix:
        return texts.stems(self._language, self._letter_runs, CUT)
