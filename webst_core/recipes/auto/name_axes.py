"""Linear discriminant analysis in the few directions that part the classes' names.

So few directions can be learned from a few examples. They also let a class lie between two others,
as "neutral" does, and they show how far the classes overlap, which keeps the confidence modest.
"""

import numpy as np
from scipy import linalg

from webst_core.recipes.auto.tuning import AxesTuning
from webst_core.recipes.auto.views import Lessons, Linear
from webst_core.text.arrays import Floats, unit_vectors

_DOUBT = 4  # examples that a usual value counts as


class NameAxes:
    def __init__(self, lessons: Lessons, centre: Floats, tuning: AxesTuning) -> None:
        self._lessons, self._centre, self._tuning = lessons, centre, tuning
        self._directions = unit_vectors(lessons.name_offsets)
        self._axes = np.zeros((len(centre), 0))
        if self._directions.any():
            self._axes = linalg.orth(self._directions.T, rcond=1e-6)
        count = self._axes.shape[1]
        # With many classes, the directions are no longer few.
        self.share = min(1, tuning.few / count) if count else 0.0
        embeddings = np.vstack([lessons.examples.embeddings, lessons.own.embeddings])
        self._places = (embeddings @ self._axes - centre @ self._axes) / lessons.spread

    def classifier(self, own_members: Floats | None = None) -> Linear:
        """`own_members` says how likely each own text is to be in each class."""
        tuning, members = self._tuning, self._lessons.members
        if own_members is not None:
            members = np.vstack([members, tuning.own_text * own_members])
        weights, bias = tuning.names_alone * self._directions, np.zeros(len(self._directions))
        if self.share:
            means, covariance = self._gaussians(members)
            slopes = tuning.sharpness * self.share * np.linalg.solve(covariance, means.T).T
            weights, bias = weights + slopes @ self._axes.T, -(slopes * means).sum(axis=1) / 2
        weights = weights / self._lessons.spread
        return Linear(
            np.zeros(self._lessons.names.words.shape), weights, bias - weights @ self._centre
        )

    def _gaussians(self, members: Floats) -> tuple[Floats, Floats]:
        """Each mean is drawn towards the class's name, and the covariance towards a sphere."""
        tuning, places, names = (
            self._tuning,
            self._places[: len(members)],
            self._directions @ self._axes,
        )
        sizes, sums, axes = members.sum(axis=0), members.T @ places, places.shape[1]
        means = sums / np.maximum(sizes, 1e-9)[:, None]
        believed = sizes / (sizes + _DOUBT)
        middle, named_middle = (
            believed @ each / (believed.sum() + 1e-9) for each in (means, names)
        )
        along = believed @ ((means - middle) * (names - named_middle)).sum(axis=1)
        out_of = believed @ ((names - named_middle) ** 2).sum(axis=1)
        reach = max(
            0, (along + tuning.reach_doubt * tuning.usual_reach) / (out_of + tuning.reach_doubt)
        )
        expected = middle + reach * (names - named_middle)

        scatter = (places * members.sum(axis=1)[:, None]).T @ places - sums.T @ means
        freedom = np.maximum(sizes - 1, 0).sum()
        variance = (np.trace(scatter) / axes + _DOUBT * tuning.usual_variance) / (freedom + _DOUBT)
        sphere = tuning.sphere * len(sizes)
        return (
            (sums + tuning.name * expected) / (sizes + tuning.name)[:, None],
            (scatter + sphere * variance * np.eye(axes)) / (freedom + sphere),
        )
