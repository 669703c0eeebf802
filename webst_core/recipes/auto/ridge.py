"""Ridge regression on the examples' words and embeddings together.

Unlike a prototype, it finds the few words or directions that tell two similar classes apart. It
matters more the more labels there are.
"""

import numpy as np
from scipy import linalg

from webst_core.recipes.auto.tuning import RidgeTuning
from webst_core.recipes.auto.views import Lessons, Linear
from webst_core.text.arrays import Floats, even_sample

_MOST_ROWS = 2500  # the time grows with the cube of this


def ridge(lessons: Lessons, tuning: RidgeTuning) -> Linear:
    """Solved for one coefficient an example, since there are fewer of those than words."""
    if not len(lessons.labels):
        names = lessons.names
        return Linear(np.zeros(names.words.shape), 0 * names.embeddings, np.zeros(len(names)))
    if len(lessons.labels) > _MOST_ROWS:
        by_class = np.argsort(lessons.labels, kind="stable")
        lessons = lessons.with_examples(by_class[even_sample(len(by_class), _MOST_ROWS)])
    words, members = lessons.examples.words, lessons.members
    # Small classes count for more than their size, though not for as much as large ones.
    shares = 1 / np.sqrt(lessons.sizes[lessons.labels])
    shares /= shares.sum()
    centre, mean_words = shares @ lessons.examples.embeddings, shares @ words
    standardised = (lessons.examples.embeddings - centre) / lessons.spread
    word_kernel = _centred((words @ words.T).toarray(), shares)
    kernel = standardised @ standardised.T + tuning.words * word_kernel
    penalty = tuning.penalty * (lessons.has_embeddings + tuning.words)
    kernel[np.diag_indices_from(kernel)] += penalty / (len(shares) * shares)
    factor = linalg.cho_factor(kernel, overwrite_a=True, check_finite=False)
    duals = tuning.sharpness * linalg.cho_solve(factor, members - shares @ members)
    word_weights = tuning.words * (words.T @ duals).T  # the duals sum to zero
    weights = duals.T @ standardised / lessons.spread
    return Linear(word_weights, weights, -word_weights @ mean_words - weights @ centre)


def _centred(kernel: Floats, shares: Floats) -> Floats:
    means = kernel @ shares
    return np.asarray(kernel - means - means[:, None] + means @ shares)
