"""How far to trust the snippets, the own texts and the names, judged without any test label."""

import numpy as np

from webst_core.learning.guard import Trust
from webst_core.recipes.auto.tuning import Tuning
from webst_core.text.arrays import Booleans, Floats, Integers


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
    return np.where(own * others > 0, hits - strays, 0.0)


def trust_in_own_texts(by_words: Floats, by_embedding: Floats, tuning: Tuning) -> float:
    """From 0 to 1, by how well two views' class scores go together over the texts.

    Texts that span the classes move both views alike. Other texts move them at random.
    """
    first, second = _double_centred(by_words), _double_centred(by_embedding)
    spread = np.sqrt((first**2).sum(axis=0) * (second**2).sum(axis=0) + 1e-12)
    correlation = ((first * second).sum(axis=0) / spread).mean()
    return float(np.interp(correlation, tuning.own_correlation, (0, 1)))


def _double_centred(scores: Floats) -> Floats:
    by_class = scores - scores.mean(axis=0)
    return np.asarray(by_class - by_class.mean(axis=1, keepdims=True))


def trust_in_names(similarity: Floats, labels: Integers, named: Booleans, tuning: Tuning) -> float:
    """From 0 to 1, by how often an example is nearer its own class's name than another's."""
    rows = np.flatnonzero(named[labels])
    if len(rows) < 2 or named.sum() < 2:
        return 1.0
    wins = similarity[rows, labels[rows], None] > similarity[rows][:, named]
    # Two or three examples that stray are not yet a reason to give the names up.
    fit = (wins.sum() / (named.sum() - 1) + tuning.name_credit) / (len(rows) + tuning.name_credit)
    return float(np.interp(fit, tuning.name_fit, (0, 1)))
