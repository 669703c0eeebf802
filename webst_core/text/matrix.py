"""Sparse matrices with a row for each text and a named column for each term."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class TermMatrix:
    """Columns are in sorted order, so a row sums the same way whatever rows are beside it."""

    columns: dict[str, int]
    values: sparse.csr_array

    @classmethod
    def count(cls, rows: Iterable[Iterable[str]]) -> "TermMatrix":
        seen: dict[str, int] = {}
        cells: list[int] = []
        row_ends = [0]
        for terms in rows:
            cells += [seen.setdefault(term, len(seen)) for term in terms]
            row_ends.append(len(cells))
        columns = {term: at for at, term in enumerate(sorted(seen))}
        moved = np.array([columns[term] for term in seen], np.int32)
        counts = sparse.csr_array(
            (np.ones(len(cells)), moved[cells], np.array(row_ends, np.int32)),
            shape=(len(row_ends) - 1, len(columns)),
        )
        counts.sum_duplicates()
        return cls(columns, counts)

    def totals(self, rows: Sequence[int] | None = None) -> dict[str, float]:
        """Each term's sum over the given rows, or over all, where it is not zero."""
        sums = (self.values if rows is None else self.values[list(rows)]).sum(axis=0).tolist()
        return {term: total for term, total in zip(self.columns, sums, strict=True) if total}

    def over(self, vocabulary: Sequence[str]) -> sparse.csr_array:
        """The same rows, with a column for each term of `vocabulary`."""
        pairs = [(self.columns[t], at) for at, t in enumerate(vocabulary) if t in self.columns]
        own, wanted = np.array(pairs, dtype=np.int32).reshape(-1, 2).T
        selection = sparse.csr_array(
            (np.ones(len(pairs)), (own, wanted)), shape=(len(self.columns), len(vocabulary))
        )
        return (self.values @ selection).sorted_indices()


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return matrix.multiply(1 / np.where(lengths > 0, lengths, 1)[:, None]).tocsr()
