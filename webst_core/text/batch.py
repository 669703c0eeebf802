"""Texts that are tokenised once, however many vocabularies they are read through."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from webst_core.text.tokens import words_of


class Batch:
    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = list(texts)

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def _counted(self) -> tuple[dict[str, int], sparse.csr_array]:
        columns: dict[str, int] = {}
        indices: list[int] = []
        row_ends = [0]
        for text in self.texts:
            indices += [columns.setdefault(word, len(columns)) for word in words_of(text)]
            row_ends.append(len(indices))
        counts = sparse.csr_array(
            (np.ones(len(indices)), np.array(indices, np.int32), np.array(row_ends, np.int32)),
            shape=(len(self), len(columns)),
        )
        counts.sum_duplicates()
        return columns, counts

    def frequencies(self, rows: Sequence[int] | None = None) -> dict[str, int]:
        """How often each word occurs in the given rows, or in all."""
        columns, counts = self._counted
        totals = (counts if rows is None else counts[list(rows)]).sum(axis=0).tolist()
        return {word: int(total) for word, total in zip(columns, totals, strict=True) if total}

    def counts(self, vocabulary: Sequence[str]) -> sparse.csr_array:
        """A row for each text and a column for each word of `vocabulary`."""
        columns, counts = self._counted
        pairs = [(columns[word], at) for at, word in enumerate(vocabulary) if word in columns]
        own, wanted = np.array(pairs, dtype=np.int32).reshape(-1, 2).T
        selection = sparse.csr_array(
            (np.ones(len(pairs)), (own, wanted)), shape=(len(columns), len(vocabulary))
        )
        # Sorted, so that a text's score is summed in one order whatever batch it is in.
        return (counts @ selection).sorted_indices()
