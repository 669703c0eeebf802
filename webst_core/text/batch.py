"""Texts that are read, tokenised and embedded once, however many models use them."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import partial

import numpy as np

from webst_core.events import Emit, Working
from webst_core.text.arrays import Booleans, Floats, Integers
from webst_core.text.encoders.encoder import Embeddings, Encoder
from webst_core.text.encoders.entailment import EntailmentModel, Pair
from webst_core.text.language import foreign_rows
from webst_core.text.matrix import TermMatrix
from webst_core.text.ngrams import CUTS, Cut
from webst_core.text.parts import Evidence, Part, Text
from webst_core.text.pooling import Passages, passages_to_encode
from webst_core.text.reader import Reader
from webst_core.text.stems import real_words, weigh_stems, with_letter_runs


class Batch:
    """`texts` are the bodies. Most texts have nothing else, and are given as strings."""

    def __init__(self, texts: Iterable[str | Text]) -> None:
        self._hold(texts, None)

    def _hold(self, texts: Iterable[str | Text], reader: Reader | None) -> None:
        self._given, self.reader = list(texts), reader
        self.texts = [each.body if isinstance(each, Text) else each for each in self._given]
        self._with_targets: Batch | None = None
        self._read: dict[Reader, Batch] = {}
        self._terms: dict[tuple[str, Cut], TermMatrix] = {}
        self._stems: dict[tuple[str, bool, Cut], TermMatrix] = {}
        self._passages: dict[Encoder, Passages] = {}
        self._parts: dict[Part, Batch] = {}
        self._foreign: dict[str, list[int]] = {}
        self._real: dict[tuple[str, Cut, bool], Booleans] = {}
        self._entailments: dict[Pair, float] = {}

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[Text]:
        return map(Text.of, self._given)

    @property
    def evidence(self) -> dict[int, Evidence]:
        """Of the rows that were looked up."""
        rows = enumerate(self._given)
        return {at: each.evidence for at, each in rows if isinstance(each, Text) and each.evidence}

    def distinct_rows(self) -> Integers:
        """One for each text, however often it occurs."""
        return np.array(sorted({text: at for at, text in enumerate(self._given)}.values()), np.intp)

    def read_by(self, reader: Reader | None) -> Batch:
        """Texts that have been read are not read again."""
        if reader is None or self.reader is not None:
            return self
        if reader not in self._read:
            self._read[reader] = self._holding(map(reader.message, self.texts), reader)
        return self._read[reader]

    def adopt_reading(self, read: Batch) -> None:
        """`read` holds these same texts, and all that has been worked out for them."""
        if read.reader:
            self._read[read.reader] = read

    def part(self, part: Part) -> Batch:
        if part == "whole":
            return self
        if part not in self._parts:
            self._parts[part] = self._holding((text.part(part) for text in self), self.reader)
        return self._parts[part]

    def with_targets(self) -> Batch:
        if self._with_targets is None:
            split = self._holding((text.with_target() for text in self), self.reader)
            self._with_targets = split._with_targets = split
        return self._with_targets

    def _holding(self, texts: Iterable[str | Text], reader: Reader | None) -> Batch:
        """One of the same kind, which caches and reports as this one does."""
        other = copy(self)
        other._hold(texts, reader)
        return other

    def terms(self, language: str, cut: Cut = "words") -> TermMatrix:
        if (language, cut) not in self._terms:
            cutter = CUTS[cut]
            self._terms[language, cut] = TermMatrix.count(cutter(t, language) for t in self.texts)
        return self._terms[language, cut]

    def stems(self, language: str, letter_runs: bool = False, cut: Cut = "words") -> TermMatrix:
        key = (language, letter_runs, cut)
        if key in self._stems:
            return self._stems[key]
        if letter_runs:
            stems = self.stems(language, cut=cut)
            self._stems[key] = with_letter_runs(stems, self.terms(language), language)
        else:
            self._stems[key] = weigh_stems(self.terms(language, cut), language)
        return self._stems[key]

    def rows(self, positions: list[int]) -> Batch:
        """Some of the texts, with all that has been worked out for them."""
        part = Batch(self._given[at] for at in positions)
        part.reader = self.reader
        part._terms = {key: each.rows(positions) for key, each in self._terms.items()}
        part._stems = {key: each.rows(positions) for key, each in self._stems.items()}
        part._passages = {key: each.rows(positions) for key, each in self._passages.items()}
        part._parts = {key: each.rows(positions) for key, each in self._parts.items()}
        return part

    def passages(self, encoder: Encoder) -> Passages:
        """Of a text that no reader has read, only the opening."""
        if encoder not in self._passages:
            chosen = [
                passages_to_encode(text, self.reader.language) if self.reader else [text]
                for text in self.texts
            ]
            vectors = self._embed(encoder, [passage for each in chosen for passage in each])
            self._passages[encoder] = Passages.of(vectors, list(map(len, chosen)))
        return self._passages[encoder]

    def embeddings(self, encoder: Encoder) -> Embeddings:
        return self.passages(encoder).mean

    def foreign_rows(self, language: str, cut: Cut) -> list[int]:
        if language not in self._foreign:
            self._foreign[language] = foreign_rows(self.texts, self.terms(language, cut), language)
        return self._foreign[language]

    def has_real_word(self, language: str, cut: Cut, or_foreign: bool) -> Booleans:
        key = (language, cut, or_foreign)
        if key not in self._real:
            counts = self.terms(language, cut)
            words = real_words(list(counts.columns), language, or_foreign)
            self._real[key] = np.diff(counts.over(words).indptr) > 0
        return self._real[key]

    def entailments(self, model: EntailmentModel, wanted: Sequence[tuple[int, str]]) -> Floats:
        """For each row and hypothesis, the log odds that the one entails the other."""
        pairs = [(self.texts[row], hypothesis) for row, hypothesis in wanted]
        missing = [pair for pair in dict.fromkeys(pairs) if pair not in self._entailments]
        self._entailments |= zip(missing, self._entail(model, missing).tolist(), strict=True)
        return np.array([self._entailments[pair] for pair in pairs])

    def _embed(self, encoder: Encoder, texts: Sequence[str]) -> Embeddings:
        return encoder.encode(texts)

    def _entail(self, model: EntailmentModel, pairs: Sequence[Pair]) -> Embeddings:
        return model.read(pairs)


class RunBatch(Batch):
    """Texts that the next run is likely to meet again, so their embeddings go in the cache."""

    def __init__(self, texts: Iterable[str | Text], name: str, emit: Emit) -> None:
        super().__init__(texts)
        self._name, self._emit = name, emit

    def _embed(self, encoder: Encoder, texts: Sequence[str]) -> Embeddings:
        return encoder.encode_cached(texts, partial(self._report, f"Encoding the {self._name}"))

    def _entail(self, model: EntailmentModel, pairs: Sequence[Pair]) -> Embeddings:
        return model.read_cached(pairs, partial(self._report, f"Reading the {self._name} closely"))

    def _report(self, message: str, done: int, total: int) -> None:
        self._emit(Working(message=message, done=done, total=total))
