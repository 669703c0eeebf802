"""Weighted ridge regression over blocks of features, drawn towards a prior and not towards zero.

It is solved for one coefficient a row, since there are fewer rows than words. docs/learner.md has
the formulas.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, cg

from webst_core.text.arrays import Floats, Integers

Weights = list[Floats]  # for each block, its columns × the classes
Centre = list[Floats]  # for each block

_TOLERANCE = 1e-3  # of the solver. A tighter one changes no answer.


class Block(NamedTuple):
    """The words, or the embedding, of one part of each text."""

    values: Any  # a sparse or a dense matrix, with a row for each text
    present: Floats  # 0 where a text lacks this part. The block then adds nothing to its scores.


@dataclass(frozen=True)
class Features:
    blocks: list[Block]

    def __len__(self) -> int:
        return len(self.blocks[0].present)

    def rows(self, positions: Integers | list[int]) -> Features:
        return Features([Block(b.values[positions], b.present[positions]) for b in self.blocks])

    def followed_by(self, others: Features) -> Features:
        blocks = []
        for first, second in zip(self.blocks, others.blocks, strict=True):
            both = [first.values, second.values]
            values = sparse.vstack(both, "csr") if sparse.issparse(both[0]) else np.vstack(both)
            blocks.append(Block(values, np.concatenate([first.present, second.present])))
        return Features(blocks)

    def scores(self, weights: Weights, centre: Centre) -> Floats:
        total = np.zeros((len(self), weights[0].shape[1]))
        for block, each, middle in zip(self.blocks, weights, centre, strict=True):
            total += block.values @ each.astype(block.values.dtype, copy=False)
            total -= np.outer(block.present, middle @ each)
        return total

    def sums(self, coefficients: Floats, centre: Centre) -> Weights:
        """Of the centred rows, once for each column of `coefficients`."""
        sums = []
        for block, middle in zip(self.blocks, centre, strict=True):
            plain = block.values.T @ coefficients.astype(block.values.dtype, copy=False)
            sums.append(plain - np.outer(middle, block.present @ coefficients))
        return sums

    def kernel(self, centre: Centre) -> Floats:
        """The product of each centred row with each other."""
        total = np.zeros((len(self), len(self)))
        for (values, present), middle in zip(self.blocks, centre, strict=True):
            products = values @ values.T
            total += products.toarray() if sparse.issparse(products) else products
            offsets = np.outer(values @ middle - present * (middle @ middle) / 2, present)
            total -= offsets + offsets.T
        return total


class Rows(NamedTuple):
    """Training rows of one kind."""

    features: Features
    centre: Centre
    targets: Floats  # rows × classes
    weights: Floats  # how many examples each row counts as


def fit_ridge(kinds: Sequence[Rows], prior: Weights, penalty: float) -> Weights:
    """By conjugate gradients, whose time grows in step with the number of rows."""
    kinds = [kind for kind in kinds if len(kind.features)]
    if not kinds:
        return prior
    roots = np.sqrt(np.concatenate([kind.weights for kind in kinds]))[:, None]
    starts = np.cumsum([len(kind.features) for kind in kinds])[:-1]

    def scores_of(weights: Weights) -> Floats:
        return np.vstack([kind.features.scores(weights, kind.centre) for kind in kinds])

    def weights_of(flat: Floats) -> Weights:
        coefficients = np.split(roots * flat.reshape(len(roots), -1), starts)
        sums = [k.features.sums(c, k.centre) for k, c in zip(kinds, coefficients, strict=True)]
        return [np.asarray(sum(of_block)) for of_block in zip(*sums, strict=True)]

    def multiply(flat: Floats) -> Floats:
        return np.asarray((roots * scores_of(weights_of(flat))).ravel() + penalty * flat)

    residuals = roots * (np.vstack([kind.targets for kind in kinds]) - scores_of(prior))
    system = LinearOperator((residuals.size, residuals.size), multiply, dtype=np.float64)
    solution, _ = cg(system, residuals.ravel(), rtol=_TOLERANCE)
    return [start + change for start, change in zip(prior, weights_of(solution), strict=True)]


def leave_one_out(rows: Rows, shares: Floats, prior: Weights, penalty: float) -> Floats:
    """Each row's scores from a fit to all the others, in closed form.

    `shares` are the rows' shares in the centre. Through it, two rows that have nothing in common
    still have a product, which would give the left-out one's class away. So that is taken back.
    """
    if not len(rows.features):
        return rows.targets
    kernel = rows.features.kernel(rows.centre) + np.diag(penalty / rows.weights)
    inverse = linalg.inv(kernel, overwrite_a=True, check_finite=False)
    coefficients = inverse @ (rows.targets - rows.features.scores(prior, rows.centre))
    errors = coefficients / inverse.diagonal()[:, None]
    leak = shares @ shares - np.add.outer(shares, shares)
    leaked = leak @ coefficients - (leak * inverse).sum(axis=1)[:, None] * errors
    return np.asarray(rows.targets - errors - leaked)
