"""Scores from an entailment model, which reads a text against a sentence about each class."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np

from webst_core.model.scorer import Scorer, Shape
from webst_core.text.arrays import Booleans, Floats
from webst_core.text.batch import Batch
from webst_core.text.encoders.catalogue import MOST_HYPOTHESES
from webst_core.text.encoders.opening import open_entailment_model


class EntailmentScorer(Scorer):
    kind: ClassVar[str] = "entailment"

    hypotheses: tuple[str, ...]  # for each class
    bias: Floats

    def scores(self, texts: Batch) -> Floats:
        return self.scores_after(np.zeros((len(texts), len(self.hypotheses))), texts)

    def scores_after(self, so_far: Floats, texts: Batch) -> Floats:
        """A class that is not read gets the lowest score of those that are."""
        likeliest = np.argsort(-so_far, axis=1, kind="stable")[:, :MOST_HYPOTHESES]
        pairs = [(row, self.hypotheses[at]) for row, each in enumerate(likeliest) for at in each]
        read = texts.entailments(open_entailment_model(), pairs).reshape(likeliest.shape)
        scores = np.broadcast_to(read.min(axis=1, keepdims=True), so_far.shape).copy()
        np.put_along_axis(scores, likeliest, read, axis=1)
        return np.asarray(scores + self.bias)

    def leanings(self, texts: Batch) -> Floats:
        """An explanation tries many versions of a text, for which this is too slow."""
        return np.zeros((len(texts), len(self.hypotheses)))

    def has_evidence(self, texts: Batch) -> Booleans:
        return np.zeros(len(texts), bool)  # it makes something of any string

    def keeping_only_terms_of(self, texts: Sequence[Batch]) -> Self:
        return self

    def shapes(self, classes: int) -> dict[str, Shape]:
        return {"bias": (classes,)} if len(self.hypotheses) == classes else {}
