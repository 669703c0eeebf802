"""What every sentence encoder provides: texts in, unit vectors out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Final, Literal

import numpy as np
from numpy.typing import NDArray

from webst_core.text.arrays import unit_vectors
from webst_core.text.encoders.remembering import Report, remembered

Embeddings = NDArray[np.float32]
# How the tokens' vectors become the text's.
Pooling = Literal["mean", "cls", "max", "last", "two_layers"]
# The last layer's mean, followed by a middle layer's, which keeps more of the wording and the tone.
TWO_LAYERS: Final = "two_layers"

_PROBE = "A few labelled texts become a classifier."
_UNRELATED_PROBE = "Grandmother baked plum tarts by the sea."


class Encoder(ABC):
    name: str
    size: int
    layer_size: int  # how much of a vector comes from the last layer
    pooling: Pooling
    english_only: bool
    identity: str  # changes whenever the same text could get another vector

    @abstractmethod
    def encode(self, texts: Sequence[str]) -> Embeddings:
        """A row for each text, which depends on that text alone.

        If the text marks a span, the row is for those words, as they are used there.
        """

    def word_vectors(self, words: Sequence[str]) -> Embeddings:
        """Words of like meaning get close ones. They need not lie among the texts' vectors."""
        return self.encode_cached(words, lambda *_: None)

    def encode_cached(self, texts: Sequence[str], report: Report) -> Embeddings:
        return remembered(self.identity, self.encode, texts, report).reshape(-1, self.size)

    @cached_property
    def _probes(self) -> Embeddings:
        """Through the cache, so that a run whose texts are all there never loads the network."""
        return self.encode_cached([_PROBE, _UNRELATED_PROBE], lambda *_: None)

    @property
    def signature(self) -> Embeddings:
        """Tells this encoder from another, whatever its name or file format."""
        return np.asarray(self._probes[0])

    @property
    def crowded(self) -> bool:
        """Whether even unrelated texts get close vectors, as in the E5 family."""
        one, unrelated = unit_vectors(self._probes[:, : self.layer_size])
        return bool(one @ unrelated > 0.6)
