"""Texts that are tokenised and embedded once, however many models read them."""

from collections.abc import Iterable

from webst_core.events import Emit, Working
from webst_core.text.encoders.encoder import Embeddings, Encoder
from webst_core.text.matrix import TermMatrix
from webst_core.text.ngrams import CUTS, Cut
from webst_core.text.stems import weigh_stems, with_letter_runs


class Batch:
    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = list(texts)
        self._terms: dict[tuple[str, Cut], TermMatrix] = {}
        self._stems: dict[tuple[str, bool], TermMatrix] = {}
        self._embeddings: dict[Encoder, Embeddings] = {}

    def __len__(self) -> int:
        return len(self.texts)

    def terms(self, language: str, cut: Cut = "words") -> TermMatrix:
        if (language, cut) not in self._terms:
            cutter = CUTS[cut]
            self._terms[language, cut] = TermMatrix.count(cutter(t, language) for t in self.texts)
        return self._terms[language, cut]

    def stems(self, language: str, letter_runs: bool = False) -> TermMatrix:
        if (language, letter_runs) not in self._stems:
            counts = self.terms(language)
            self._stems[language, letter_runs] = (
                with_letter_runs(self.stems(language), counts, language)
                if letter_runs
                else weigh_stems(counts, language)
            )
        return self._stems[language, letter_runs]

    def rows(self, positions: list[int]) -> "Batch":
        """Some of the texts, with all that has been worked out for them."""
        part = Batch(self.texts[at] for at in positions)
        part._terms = {key: each.rows(positions) for key, each in self._terms.items()}
        part._stems = {key: each.rows(positions) for key, each in self._stems.items()}
        part._embeddings = {key: each[positions] for key, each in self._embeddings.items()}
        return part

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
