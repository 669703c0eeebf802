"""How the default recipe chooses snippets, for topics and for authors."""

import numpy as np

from webst_core.learning.guard import Trust
from webst_core.learning.loop import NO_PREDICTION, NOTHING_TO_TAKE, Judgement, Stop, Taken
from webst_core.model.decision import decide
from webst_core.model.model import Model
from webst_core.text.arrays import Integers
from webst_core.text.batch import Batch

SETTLED_SHARE = 0.02  # of the pool, changing from one iteration to the next

SETTLED = Stop("The choice of snippets had settled.")
DISTRUSTED = Stop("The snippets looked off-topic or misleading, so none was used.")
TOO_LITTLE_ARRIVED = Stop("The fetch was partial, and what had arrived was too little to trust.")


def judge_by_probability(model: Model, snippets: Batch) -> Judgement:
    chances, known = model.probabilities(snippets), model.has_evidence(snippets)
    return Judgement(np.where(known, decide(chances), NO_PREDICTION), chances.max(axis=1))


def select_afresh(
    ranked: list[Integers], taken: Taken, most: int | None, trust: Trust, pool_size: int
) -> Taken | Stop:
    """Choosing afresh lets a later, better model undo an early mistake."""
    if not trust.source:
        return DISTRUSTED
    chosen = {
        row: label
        for label, candidates in enumerate(ranked)
        if trust.classes[label]
        for row in candidates[:most].tolist()
    }
    if not chosen:
        return NOTHING_TO_TAKE
    changed = {row for row, _ in chosen.items() ^ taken.items()}
    growing = any(len(candidates) > most for candidates in ranked) if most else False
    settled = taken and not growing and len(changed) < SETTLED_SHARE * pool_size
    return SETTLED if settled else chosen
