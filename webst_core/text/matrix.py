"""Sparse matrices with a row for each text and a named column for each term."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, repeat

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class TermMatrix:
    """Columns are in sorted order, so a row sums the same way whatever rows are beside it."""

    columns: dict[str, int]
    values: sparse.csr_array

    @classmethod
    def count(cls, rows: Iterable[Iterable[str]]) -> TermMatrix:
        seen: defaultdict[str, int] = defaultdict(count().__next__)
        cells, row_ends = array("i"), [0]
        for terms in rows:
            cells.extend(map(seen.__getitem__, terms))
            row_ends.append(len(cells))
        columns = {term: at for at, term in enumerate(sorted(seen))}
        moved = np.array([columns[term] for term in seen], np.int32)
        counts = sparse.csr_array(
            (
                np.ones(len(cells)),
                moved[np.frombuffer(cells, np.int32)],
                np.array(row_ends, np.int32),
            ),
            shape=(len(row_ends) - 1, len(columns)),
        )
        by_column = counts.tocsc()  # going by way of the columns sorts in linear time
        by_column.sum_duplicates()
        return cls(columns, by_column.tocsr())

    def rows(self, positions: list[int]) -> TermMatrix:
        return TermMatrix(self.columns, self.values[positions])

    def over(self, vocabulary: Sequence[str]) -> sparse.csr_array:
        """The same rows, with a column for each term of `vocabulary`."""
        own = np.fromiter(map(self.columns.get, vocabulary, repeat(-1)), np.int32, len(vocabulary))
        wanted = np.full(len(self.columns), -1, np.int32)
        wanted[own[own >= 0]] = np.flatnonzero(own >= 0)
        moved = wanted[self.values.indices]
        kept = np.flatnonzero(moved >= 0)
        row_ends = np.searchsorted(kept, self.values.indptr).astype(np.int32)
        shape = (self.values.shape[0], len(vocabulary))
        matrix = sparse.csr_array((self.values.data[kept], moved[kept], row_ends), shape=shape)
        matrix.sort_indices()
        return matrix


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), shape=matrix.shape)
    lengths = np.repeat(np.sqrt(squares @ np.ones(matrix.shape[1])), np.diff(matrix.indptr))
    values = matrix.data / np.where(lengths > 0, lengths, 1)
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def root_shares(counts: TermMatrix) -> TermMatrix:
    """The root of each term's share of its text, which evens out common and rare terms."""
    return TermMatrix(counts.columns, unit_rows(counts.values.sqrt()))
