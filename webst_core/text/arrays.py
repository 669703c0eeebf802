"""Names for the kinds of array that pass between the parts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Booleans = NDArray[np.bool_]


def even_sample(count: int, most: int) -> list[int]:
    """Positions, spread from the first to the last."""
    return list(np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist())


def unit_vectors(rows: NDArray[Any]) -> NDArray[Any]:
    """A row of zeros stays as it is."""
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))
