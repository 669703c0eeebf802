"""The snippets' gain, told as the examples that the baseline would need to match it."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.setup import Setup


class Worth(NamedTuple):
    """In more examples a class. The curve is not extended past the sizes that were tried."""

    setup: Setup
    examples: float
    low: float
    high: float
    at_least: bool  # the gain reaches past the end of the baseline's curve
    is_clear: bool

    @property
    def phrase(self) -> str:
        amount = f"{self.examples:.0f}" if self.examples >= 2 else f"{self.examples:.1f}"
        return f"{'at least' if self.at_least else 'about'} {amount} more examples a class"


def worth_of_snippets(comparison: Comparison) -> list[Worth]:
    curves: dict[str, list[Setup]] = defaultdict(list)
    for setup in comparison.searching:
        curves[comparison.series(setup)].append(setup)
    worths = []
    for curve in curves.values():
        curve.sort(key=comparison.size)
        sizes = np.array([comparison.size(setup) for setup in curve])
        # More examples cannot truly hurt, so a dip is noise. The tilt keeps the curve invertible.
        heights = np.maximum.accumulate([comparison.mean(setup, "baseline") for setup in curve])
        heights += 1e-9 * np.arange(len(curve))
        for setup, size, height in zip(curve[:-1], sizes, heights, strict=False):
            if gain := comparison.differences().get((setup, comparison.web_pair)):
                reached = height + np.array(gain[:3])
                more, low, high = np.exp(np.interp(reached, heights, np.log(sizes))) - size
                worths.append(Worth(setup, more, low, high, reached[0] > heights[-1], gain.low > 0))
    return worths
