"""How far to trust the snippets, judged without any test label."""

import numpy as np

from webst_core.learning.guard import Trust
from webst_core.recipes.auto.tuning import Tuning
from webst_core.text.arrays import Booleans, Floats


def trust_in_snippets(asked: Floats, given: Floats, echoing: Booleans, tuning: Tuning) -> Trust:
    """`asked` and `given` are one-hot: each snippet's web label, and the baseline's prediction.

    A class's agreement is the share of its snippets that the baseline puts in it, less the share of
    the other classes' snippets that it puts there. Off-topic snippets score about 0.
    """
    agreement = np.maximum(_affinities(asked, given).diagonal(), 0) * ~echoing
    return Trust(
        agreement=agreement,
        classes=np.interp(agreement, tuning.class_agreement, (0, 1)),
        source=float(np.interp(agreement.mean(), tuning.source_agreement, (0, 1))),
    )


def echoing_classes(asked: Floats, given_the_rest: Floats, tuning: Tuning) -> Booleans:
    """Those whose snippets, once the class's own words are taken out, go to one other class.

    Such snippets only echo what was searched for, and all that they add belongs elsewhere.
    """
    affinities = _affinities(asked, given_the_rest)
    return np.asarray(affinities.max(axis=1) > np.maximum(affinities.diagonal(), tuning.echo))


def _affinities(asked: Floats, given: Floats) -> Floats:
    """How much more often a row's snippets are put in a column's class than the others' are."""
    own, others = asked.sum(axis=0)[:, None], (1 - asked).sum(axis=0)[:, None]
    hits = asked.T @ given / np.maximum(own, 1)
    strays = (1 - asked).T @ given / np.maximum(others, 1)
    return np.asarray(np.where(own * others > 0, hits - strays, 0.0))
