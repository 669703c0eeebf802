"""The published recipe as one would first write it with scikit-learn."""

import numpy as np
from scipy.special import logsumexp
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from webst_core.corpus.splits import Split
from webst_core.sources.pool import Snippet
from webst_core.text.tokens import stop_words, words_of


def plain_arms(
    split: Split, snippets: list[Snippet], m: int, iterations: int
) -> dict[str, list[str]]:
    """Each arm's last predictions. Like Webst, it scores the test set after every iteration."""
    return {
        arm: _plain_arm(split, snippets, m, 0 if arm == "baseline" else iterations, arm == "filter")
        for arm in ("baseline", "filter", "no_filter")
    }


def _plain_arm(
    split: Split, snippets: list[Snippet], m: int, iterations: int, filtered: bool
) -> list[str]:
    texts, labels, left = split.examples.texts, split.examples.labels, list(snippets)
    common = list(stop_words(split.examples.language))
    for iteration in range(iterations + 1):
        words = CountVectorizer(tokenizer=words_of, token_pattern=None, stop_words=common)
        counts = words.fit_transform(texts)
        repeated = np.flatnonzero(counts.sum(axis=0) > 1)
        learner = MultinomialNB().fit(counts[:, repeated], labels)
        test = words.transform(document.text for document in split.test)[:, repeated]
        predictions = learner.predict(test).tolist()
        if iteration == iterations:
            break
        candidates = words.transform(snippet.text for snippet in left)[:, repeated]
        scores = learner.predict_joint_log_proba(candidates)
        said, ranked = learner.classes_[scores.argmax(axis=1)], np.sort(scores, axis=1)
        odds = ranked[:, -1] - logsumexp(ranked[:, :-1], axis=1)
        usable = candidates.getnnz(axis=1) > 0
        if filtered:
            usable &= said == [snippet.web_label for snippet in left]
        order = np.argsort(-odds.round(9), kind="stable")
        taken = {at for c in learner.classes_ for at in order[(usable & (said == c))[order]][:m]}
        texts, labels = texts + [left[at].text for at in taken], labels + [said[at] for at in taken]
        left = [snippet for at, snippet in enumerate(left) if at not in taken]
    return list(predictions)
