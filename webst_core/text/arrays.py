"""Names for the kinds of array that pass between the parts."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Booleans = NDArray[np.bool_]


def even_sample(count: int, most: int) -> list[int]:
    """Positions, spread from the first to the last."""
    return list(np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist())
