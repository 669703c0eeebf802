"""Figures that count label by label, so that they also serve texts that have several."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from webst_core.evaluation.scores import Measure
from webst_core.model.card import ClassScore
from webst_core.model.task import Task
from webst_core.text.arrays import Floats


class Marks(NamedTuple):
    """Documents × classes: 1 where the one has the other."""

    classes: list[str]
    true: sparse.csr_array
    said: sparse.csr_array

    @classmethod
    def of(
        cls,
        truth: Sequence[str],
        predicted: Sequence[str],
        classes: Sequence[str],
        task: Task,
    ) -> Marks:
        """Any further answer that occurs follows the classes."""
        sides = [list(map(task.classes_in, side)) for side in (truth, predicted)]
        others = {label for side in sides for labels in side for label in labels} - set(classes)
        numbers = {label: at for at, label in enumerate([*classes, *sorted(others)])}

        def marked(side: list[list[str]]) -> sparse.csr_array:
            columns = np.array([numbers[label] for labels in side for label in labels], np.intp)
            ends = np.cumsum([0, *map(len, side)])
            return sparse.csr_array(
                (np.ones(len(columns)), columns, ends), (len(side), len(numbers))
            )

        return cls(list(numbers), *map(marked, sides))

    @property
    def micro_f1(self) -> float:
        hits = self.true.multiply(self.said).sum()
        return float(2 * hits / max(1, self.true.sum() + self.said.sum()))

    @property
    def macro_f1(self) -> float:
        """Over the classes that the documents have."""
        scores = [each.f1 or 0 for each in self.class_scores().values() if each.documents]
        return sum(scores) / max(1, len(scores))

    def class_scores(self) -> dict[str, ClassScore]:
        counts = (
            m.sum(axis=0).tolist() for m in (self.true.multiply(self.said), self.true, self.said)
        )
        return {
            label: ClassScore(
                documents=round(actual),
                precision=hits / claimed if claimed else None,
                recall=hits / actual if actual else None,
                f1=2 * hits / (actual + claimed) if actual + claimed else None,
            )
            for label, hits, actual, claimed in zip(self.classes, *counts, strict=True)
        }

    def parts(self, measure: Measure) -> Floats:
        """Of a macro average, as `scores.score` gives them for one label a document."""
        true, said = self.true.toarray(), self.said.toarray()
        out_of = {"precision": said, "recall": true, "f1": (true + said) / 2}[measure]
        hits, tested = true * said, max(1, np.count_nonzero(true.any(axis=0)))
        whole = (hits.sum(axis=0) / np.maximum(out_of.sum(axis=0), 0.5)).sum() / tested
        without = (hits.sum(axis=0) - hits) / np.maximum(out_of.sum(axis=0) - out_of, 0.5)
        left_out = without.sum(axis=1) / tested
        return np.asarray(whole - (len(true) - 1) * (left_out - left_out.mean()))
