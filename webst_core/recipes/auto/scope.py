"""Telling that a text fits no class: it lies further from them all than nearly any real text does.

That takes enough of the user's texts to show what real ones look like. A few typed examples do not.
"""

import numpy as np

from webst_core.model.embedding_scorer import Scope
from webst_core.recipes.auto.tuning import Tuning
from webst_core.text.arrays import Floats, unit_vectors


def fit_scope(texts: Floats, members: Floats, everyday: Floats, tuning: Tuning) -> Scope | None:
    """`texts` and `everyday` are embeddings. `members` is one-hot: each text's class."""
    if len(texts) < tuning.texts_to_refuse:
        return None
    centre = everyday.mean(axis=0)
    offsets = texts - centre
    sums = members.T @ offsets
    directions = unit_vectors(sums)
    cosines = unit_vectors(offsets) @ directions.T
    without_itself = (unit_vectors(offsets) * unit_vectors(members @ sums - offsets)).sum(axis=1)
    closest = np.where(members > 0, without_itself[:, None], cosines).max(axis=1)
    of_everyday = (unit_vectors(everyday - centre) @ directions.T).max(axis=1)
    # However alike the user's texts are, one that is closer than nearly all everyday texts is kept.
    furthest = np.quantile(closest, tuning.refused_share, method="lower")
    least = min(furthest, np.quantile(of_everyday, tuning.everyday_share))
    return Scope(centre, directions.T, np.full(len(sums), least))
