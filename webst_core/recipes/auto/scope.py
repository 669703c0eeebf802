"""Learning to tell that a text fits no class, with no example of such a text.

Everyday texts stand in for them. Measured from their mean, a text that fits points the same way as
its class. The bound lies between the two kinds, where a misfit becomes the likelier.
"""

import numpy as np

from webst_core.model.embedding_scorer import Scope
from webst_core.recipes.auto.tuning import ScopeTuning
from webst_core.recipes.auto.views import Lessons
from webst_core.text.arrays import Floats, unit_vectors

_DOUBT = 8  # examples that the usual deviation counts as
_NEVER = 2.0  # above any cosine


def fit_scope(
    lessons: Lessons,
    everyday: Floats,
    everything_else: int | None,
    reach: float,
    tuning: ScopeTuning,
) -> Scope:
    """It reads as much of each embedding as `everyday` has columns."""
    centre = everyday.mean(axis=0)
    examples, names, own = (
        unit_vectors(each.embeddings[:, : len(centre)]) - centre
        for each in (lessons.examples, lessons.names, lessons.own)
    )
    needs_its_name = lessons.named & (lessons.sizes < 2)
    sums = lessons.members.T @ examples + tuning.name * needs_its_name[:, None] * names
    if everything_else is not None:
        sums[everything_else] = 0
    directions, fitting = unit_vectors(sums), lessons.labels != everything_else
    # Examples of everything else show how near such texts come, if that is nearer.
    misfits = [each for each in (everyday - centre, examples[~fitting]) if len(each)]
    outside, high = np.max([np.quantile(_best(m, directions), [0.5, 0.9]) for m in misfits], axis=0)
    examples, labels = examples[fitting], lessons.labels[fitting]

    cosines, rows = unit_vectors(examples) @ directions.T, np.arange(len(labels))
    without_itself = unit_vectors(sums[labels] - examples)
    cosines[rows, labels] = (unit_vectors(examples) * without_itself).sum(axis=1)
    gap = _subject_gap(cosines, cosines[rows, labels])
    log_odds = float(np.interp(gap, tuning.subject_gap, tuning.log_odds))

    best = cosines.max(axis=1)
    usual = best.sum() / len(best) if len(best) else 1.0
    sizes = np.bincount(labels, minlength=len(sums))
    inside = (np.bincount(labels, best, len(sums)) + usual) / (sizes + 1)
    squares = ((best - inside[labels]) ** 2).sum()
    variance = (squares + _DOUBT * tuning.usual_deviation**2) / (len(best) + _DOUBT - 1)
    if len(own):  # examples that someone wrote or picked are often clearer than real texts
        inside -= max(0, usual - np.median(_best(own, directions)))
    least = (inside + outside) / 2 - log_odds * variance / np.maximum(inside - outside, 1e-3)
    least = np.minimum(least, inside - tuning.least_deviations * np.sqrt(variance))
    # However alike the examples are, a text fits if it is far closer than everyday texts get.
    least = np.minimum(least, outside + reach * (high - outside))
    return Scope(centre, directions.T, np.where(directions.any(axis=1), least, _NEVER))


def _best(texts: Floats, directions: Floats) -> Floats:
    return np.asarray((unit_vectors(texts) @ directions.T).max(axis=1))


def _subject_gap(cosines: Floats, with_own_class: Floats) -> float:
    """Near 0 where all classes share one subject. Like sentiments, those apply to any text."""
    with_others = (cosines.sum(axis=1) - with_own_class) / (cosines.shape[1] - 1)
    if with_own_class.sum() <= 0:
        return 0
    return float(1 - with_others.sum() / with_own_class.sum())
