"""Which habits of writing are counted, and how much each weighs."""

import numpy as np

from webst_core.errors import InputError
from webst_core.recipes.style.tuning import Tuning
from webst_core.text.arrays import Floats
from webst_core.text.matrix import TermMatrix, root_shares
from webst_core.text.ngrams import LETTERS, WORDS
from webst_core.text.tokens import stop_words

_FEW_EXAMPLES = 10  # up to which a term that only one of them holds is kept


def choose_terms(counts: TermMatrix, tuning: Tuning) -> tuple[list[str], Floats]:
    """The vocabulary, and what to multiply each term by."""
    terms, shares = list(counts.columns), root_shares(counts).values
    deviations = np.sqrt(np.maximum(shares.power(2).mean(axis=0) - shares.mean(axis=0) ** 2, 0))
    if not (deviations > 1e-6).any():
        raise InputError("The examples do not differ: there is nothing to learn from.")
    holders = counts.values.sign().sum(axis=0)
    least_holders = 2 if shares.shape[0] > _FEW_EXAMPLES else 1
    commonest = np.argsort(-counts.values.sum(axis=0), kind="stable")
    commonest = commonest[holders[commonest] >= least_holders].tolist()
    letter_runs = [at for at in commonest if terms[at].startswith(LETTERS)]
    word_runs = [at for at in commonest if terms[at].startswith(WORDS)]
    single_words = [at for at in word_runs if terms[at].count(" ") == 1]

    squared_scales = np.zeros(len(terms))
    for ranked, group in [
        (letter_runs, tuning.letter_runs),
        (word_runs, tuning.word_runs),
        (single_words, tuning.common_words),
    ]:
        chosen = ranked[: group.most]
        if (own := deviations[chosen]).any():
            damped = 1 / (own + own.mean() / 2)  # or a term that hardly varies would dominate
            squared_scales[chosen] += group.share * damped**2 / ((own * damped) ** 2).sum()
    kept = np.flatnonzero(squared_scales)
    total_variance = squared_scales @ deviations**2
    return [terms[at] for at in kept], np.sqrt(squared_scales[kept] / total_variance)


def function_words_in(vocabulary: list[str], language: str) -> list[int]:
    wanted = {WORDS + word for word in stop_words(language)}
    return [at for at, term in enumerate(vocabulary) if term in wanted]
