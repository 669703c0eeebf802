"""Information gain: H(class) − H(class | the term is in the document), in bits."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import xlogy

_ZERO_GAIN = 1e-12


def membership(labels: Sequence[int], classes: int) -> sparse.csr_array:
    """A row for each class, with a one in the columns of its documents."""
    places = (np.array(labels, dtype=np.int32), np.arange(len(labels), dtype=np.int32))
    return sparse.csr_array((np.ones(len(labels)), places), shape=(classes, len(labels)))


def information_gain(members: sparse.csr_array, counts: sparse.csr_array) -> NDArray[np.float64]:
    holders, sizes = (members @ counts.sign()).toarray(), members.sum(axis=1)[:, None]
    remaining = _total_entropy(holders) + _total_entropy(sizes - holders)
    gain = (_total_entropy(sizes) - remaining) / (sizes.sum() * np.log(2))
    return np.asarray(np.where(gain > _ZERO_GAIN, gain, 0.0))


def _total_entropy(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    # Summed in sorted order, so that terms with equal gain tie exactly.
    total = counts.sum(axis=0)
    return np.asarray(xlogy(total, total) - np.sort(xlogy(counts, counts), axis=0).sum(axis=0))
