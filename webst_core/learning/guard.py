"""How far to trust the snippets and the own texts, judged without any test label."""

from typing import NamedTuple

import numpy as np

from webst_core.learning.loop import ClassTrust
from webst_core.text.arrays import Floats, Integers

# The agreements at which snippets count not at all, and in full.
CLASS_AGREEMENT = (0.1, 1.0)
SOURCE_AGREEMENT = (0.45, 0.95)  # the mean over the classes
OWN_CORRELATION = (0.15, 0.5)  # the same for own texts


class Trust(NamedTuple):
    agreement: Floats
    classes: Floats
    source: float

    def lifted(self) -> "Trust":
        """As it would be with no guard."""
        return Trust(self.agreement, np.ones_like(self.classes), 1.0)

    def by_class(self, labels: list[str], web_labels: Integers) -> dict[str, ClassTrust]:
        return {
            labels[at]: ClassTrust(
                agreement=self.agreement[at], weight=self.classes[at] * self.source
            )
            for at in np.unique(web_labels).tolist()
        }


def judge_snippets(asked: Floats, given: Floats) -> Trust:
    """`asked` and `given` are one-hot: each snippet's web label, and the baseline's prediction.

    A class's agreement is the share of its snippets that the baseline puts in it, less the share of
    the other classes' snippets that it puts there. Off-topic snippets score about 0.
    """
    hits = (given * asked).sum(axis=0) / np.maximum(asked.sum(axis=0), 1)
    others = (1 - asked).sum(axis=0)
    strays = np.where(others, (given * (1 - asked)).sum(axis=0) / np.maximum(others, 1), hits)
    agreement = np.maximum(hits - strays, 0)
    return Trust(
        agreement=agreement,
        classes=np.interp(agreement, CLASS_AGREEMENT, (0, 1)),
        source=float(np.interp(agreement.mean(), SOURCE_AGREEMENT, (0, 1))),
    )


def judge_own_texts(by_words: Floats, by_embedding: Floats) -> float:
    """From 0 to 1, by how well two views' class scores go together over the texts.

    Texts that span the classes move both views alike. Other texts move them at random.
    """
    first, second = (scores - scores.mean(axis=0) for scores in (by_words, by_embedding))
    first, second = (scores - scores.mean(axis=1, keepdims=True) for scores in (first, second))
    spread = np.sqrt((first**2).sum(axis=0) * (second**2).sum(axis=0) + 1e-12)
    return float(np.interp(((first * second).sum(axis=0) / spread).mean(), OWN_CORRELATION, (0, 1)))
