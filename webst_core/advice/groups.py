"""Groups of similar texts, for someone who has no classes in mind yet."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from webst_core.corpus.corpus import Corpus
from webst_core.errors import DownloadError, InputError
from webst_core.events import Emit
from webst_core.text.arrays import Floats, even_sample, unit_vectors
from webst_core.text.batch import Batch, RunBatch
from webst_core.text.encoders.catalogue import AUTO
from webst_core.text.encoders.opening import choose_encoder
from webst_core.text.stems import words_by_stem
from webst_core.text.tokens import stop_words

TYPICAL = 3  # texts of a group that are shown
_MENTION = re.compile(r"(?<!\S)(?:\.?@\w+|https?://\S+)")
_MOST_TEXTS, _DIMENSIONS, _WORDS = 1000, 40, 8


class Group(NamedTuple):
    share: float
    words: list[str]  # the most telling first
    texts: list[str]  # the most typical first


def texts_to_group(corpus: Corpus) -> list[str]:
    texts = sorted({*corpus.texts, *corpus.unlabelled})
    return [texts[at] for at in even_sample(len(texts), _MOST_TEXTS)]


def check_count(groups: int, texts: int) -> None:
    if texts < 2 * groups:
        raise InputError(
            f"{groups} groups take {2 * groups} different texts. Ask for fewer groups."
        )


def suggest_groups(corpus: Corpus, encoder: str, count: int, emit: Emit) -> list[Group]:
    """By k-means, the largest first."""
    from sklearn.cluster import KMeans  # slow to import

    texts = texts_to_group(corpus)
    check_count(count, len(texts))
    # Or messages would be grouped by whom they were sent to.
    unaddressed = (_MENTION.sub(" ", text).strip() or text for text in texts)
    batch = RunBatch(unaddressed, "texts", emit).read_by(corpus.reader)
    places = _places(batch, corpus, encoder, emit)
    clustering = KMeans(count, n_init=10, random_state=0).fit(places)
    distances, numbers = clustering.transform(places), clustering.labels_
    nearest, second = np.sort(distances, axis=1)[:, :2].T
    groups = []
    for number, _ in Counter(numbers.tolist()).most_common():
        rows = np.flatnonzero(numbers == number)
        typical = rows[np.argsort((2 * nearest - second)[rows], kind="stable")]
        words = telling_words(batch, (numbers == number).astype(float), corpus.language)
        groups.append(Group(len(rows) / len(texts), words, [texts[at] for at in typical]))
    return groups


def _places(batch: Batch, corpus: Corpus, choice: str, emit: Emit) -> Floats:
    from sklearn.decomposition import PCA

    try:
        encoder = choose_encoder(choice, corpus.all_english, emit)
    except DownloadError:
        if choice != AUTO:
            raise
        encoder = None
    features = batch.stems(corpus.language).values
    if encoder:  # the middle layer would group texts by their style
        features = batch.embeddings(encoder)[:, : encoder.layer_size]
    if min(features.shape) < 3:
        raise InputError("These texts hold too few words to be grouped.")
    dimensions = min(_DIMENSIONS, min(features.shape) - 1)
    return unit_vectors(PCA(dimensions, random_state=0).fit_transform(features))


def telling_words(batch: Batch, members: Floats, language: str) -> list[str]:
    """Those that many of the group's texts hold, and few of the others. One for each stem."""
    counts = batch.terms(language)
    words = [word for word in counts.columns if len(word) > 1 and word not in stop_words(language)]
    holds = counts.over(words).sign()
    inside, outside = ((part @ holds + 0.5) / (part.sum() + 1) for part in (members, 1 - members))
    telling = inside * np.log(inside / outside) * (members @ holds > 1)
    best = [
        words[at] for at in np.argsort(-telling, kind="stable")[: 3 * _WORDS] if telling[at] > 0
    ]
    return list(words_by_stem(best, language).values())[:_WORDS]
