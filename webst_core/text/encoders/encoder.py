"""What every sentence encoder provides: texts in, unit vectors out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from webst_core.caching import Cache
from webst_core.records import fingerprint

Embeddings = NDArray[np.float32]
Pooling = Literal["mean", "cls", "max", "last"]  # how the tokens' vectors become the text's

_CHUNK = 100
_PROBE = "A few labelled texts become a classifier."
_UNRELATED_PROBE = "Grandmother baked plum tarts by the sea."


class Encoder(ABC):
    name: str
    size: int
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

    def encode_cached(self, texts: Sequence[str], report: Callable[[int, int], None]) -> Embeddings:
        keys = {text: fingerprint(self.identity, text) for text in texts}
        with closing(Cache("embeddings")) as cache:
            known = cache.get(keys.values())
            missing = [text for text, key in keys.items() if key not in known]
            for start in range(0, len(missing), _CHUNK):
                report(start, len(missing))
                chunk = missing[start : start + _CHUNK]
                vectors = zip(chunk, self.encode(chunk), strict=True)
                fresh = {keys[text]: vector.tobytes() for text, vector in vectors}
                cache.put(fresh)
                known |= fresh
        joined = b"".join(known[keys[text]] for text in texts)
        return np.frombuffer(joined, np.float32).reshape(-1, self.size)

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
        return bool(self._probes[0] @ self._probes[1] > 0.6)
