"""Texts that are tokenised and embedded once, however many models read them."""

from collections.abc import Iterable

from webst_core.events import Emit, Working
from webst_core.text.encoders.encoder import Embeddings, Encoder
from webst_core.text.matrix import TermMatrix
from webst_core.text.ngrams import CUTS, Cut
from webst_core.text.stems import weigh_stems


class Batch:
    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = list(texts)
        self._terms: dict[Cut, TermMatrix] = {}
        self._stems: dict[str, TermMatrix] = {}
        self._embeddings: dict[Encoder, Embeddings] = {}

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def counts(self) -> TermMatrix:
        return self.terms("words")

    def terms(self, cut: Cut) -> TermMatrix:
        if cut not in self._terms:
            self._terms[cut] = TermMatrix.count(map(CUTS[cut], self.texts))
        return self._terms[cut]

    def stems(self, language: str) -> TermMatrix:
        if language not in self._stems:
            self._stems[language] = weigh_stems(self.counts, language)
        return self._stems[language]

    def embeddings(self, encoder: Encoder) -> Embeddings:
        if encoder not in self._embeddings:
            self._embeddings[encoder] = self._embed(encoder)
        return self._embeddings[encoder]

    def _embed(self, encoder: Encoder) -> Embeddings:
        return encoder.encode(self.texts)


class RunBatch(Batch):
    """Texts that the next run is likely to meet again, so their embeddings go in the cache."""

    def __init__(self, texts: Iterable[str], name: str, emit: Emit) -> None:
        super().__init__(texts)
        self._message, self._emit = f"Encoding the {name}", emit

    def _embed(self, encoder: Encoder) -> Embeddings:
        def report(done: int, total: int) -> None:
            self._emit(Working(message=self._message, done=done, total=total))

        return encoder.encode_cached(self.texts, report)
