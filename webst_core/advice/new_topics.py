"""Noticing a subject that no class covers: texts that are alike, fit poorly, and share a word."""

from itertools import compress

import numpy as np

from webst_core.advice.groups import Group, telling_words
from webst_core.model.embedding_scorer import EmbeddingScorer
from webst_core.model.model import Model
from webst_core.model.word_scorer import WordScorer
from webst_core.text.arrays import Floats, Integers, unit_vectors
from webst_core.text.batch import Batch
from webst_core.text.stems import has_word_list, words_by_stem, zipfs
from webst_core.wording import quoted

NEW_TOPIC = "Something new may have appeared."
FEWEST_TEXTS, _MOST_TEXTS = 200, 1000
_NEIGHBOURS, _FEWEST_NEIGHBOURS = 0.035, 12  # a share of the texts, and a count
_LEAST_ZIPF = 2  # a word rarer than one in ten million is probably of another language
_ALARM = 0.95  # chosen on pool rows, for false alarms in under a tenth of the files
_MOST_TOPICS, _SHOWN_TEXTS, _SHOWN_WORDS = 3, 5, 5


class Watch:
    """It keeps a random sample of the texts that a model classifies, with their embeddings."""

    def __init__(self, model: Model) -> None:
        self._model, self._chance = model.without_entailment(), np.random.default_rng(0)
        self._embedding = model.scorer(EmbeddingScorer)
        self._parts: list[tuple[Batch, list[str], Floats]] = []
        self._cut = 1.0  # the sample is the texts whose random keys are no greater

    def __call__(self, batch: Batch) -> None:
        if self._embedding is None or self._model.description.reads_names:
            return
        keys = self._chance.random(len(batch))
        every_key = np.sort(np.concatenate([keys, *(each for *_, each in self._parts)]))
        self._cut = every_key[_MOST_TEXTS - 1] if len(every_key) >= _MOST_TEXTS else 1
        if rows := np.flatnonzero(keys <= self._cut).tolist():
            texts = [batch.texts[at] for at in rows]
            self._parts.append((self._model.read(batch).rows(rows), texts, keys[rows]))

    def new_topics(self) -> list[Group]:
        """None in a small file, or for a model with no encoder."""
        seen, parts, originals = set[str](), list[Batch](), list[str]()
        for batch, texts, keys in self._parts:
            rows = []
            for at in np.flatnonzero(keys <= self._cut).tolist():
                if batch.texts[at].strip() and batch.texts[at] not in seen:
                    seen.add(batch.texts[at])
                    rows.append(at)
            parts += [batch.rows(rows)] if rows else []
            originals += [texts[at] for at in rows]
        if self._embedding is None or len(seen) < FEWEST_TEXTS:
            return []
        encoder, sample = self._embedding.open(), Batch(t for part in parts for t in part.texts)
        places = np.vstack([part.embeddings(encoder)[:, : encoder.layer_size] for part in parts])
        misfit = _misfit(self._model, np.vstack([self._model.scores(part) for part in parts]))
        found = _new_topics(self._model, sample, unit_vectors(places - places.mean(axis=0)), misfit)
        topics = []
        for members in found:
            is_member = np.isin(np.arange(len(sample)), members).astype(float)
            words = telling_words(sample, is_member, self._model.description.language)
            typical = [originals[at] for at in members[:_SHOWN_TEXTS]]
            topics.append(Group(len(members) / len(sample), words, typical))
        return topics


def about(topic: Group) -> str:
    words = f", with words such as {quoted(topic.words[:_SHOWN_WORDS], _SHOWN_WORDS)}"
    return (
        f"About {topic.share:.0%} of the texts are alike and fit no class well"
        f"{words if topic.words else ''}."
    )


def _new_topics(model: Model, sample: Batch, places: Floats, misfit: Floats) -> list[Integers]:
    """The members of each, the most typical first."""
    size = max(_FEWEST_NEIGHBOURS, round(_NEIGHBOURS * len(places)))
    centres = places
    for _ in range(2):  # each text's neighbourhood moves towards the middle of its cluster
        neighbours = np.argsort(-(centres @ places.T), axis=1)[:, :size]
        centres = places[neighbours].mean(axis=1)
    alarms = misfit[neighbours].mean(axis=1) * _shared_word(model, sample, neighbours)
    topics: list[Integers] = []
    for at in np.argsort(-alarms, kind="stable"):
        if alarms[at] < _ALARM or len(topics) == _MOST_TOPICS:
            break
        if not any(np.isin(neighbours[at], members).any() for members in topics):
            likeness = places @ centres[at]
            order = np.argsort(-likeness)
            # It ends halfway between its core and the texts that lie well outside that.
            edge = (likeness[order[:size]].mean() + likeness[order[2 * size : 3 * size]].mean()) / 2
            topics.append(order[likeness[order] >= edge])
    return topics


def _misfit(model: Model, scores: Floats) -> Floats:
    """How far each text's best score is below the file's usual, in standard deviations."""
    facts = model.description
    is_real = [label != facts.everything_else for label in facts.classes]
    best = facts.task.deciding_part(scores[:, is_real]).max(axis=1)
    return np.asarray((best.mean() - best) / (best.std() + 1e-9))


def _shared_word(model: Model, sample: Batch, neighbours: Integers) -> Floats:
    """The best F1 of any one word as a mark of each neighbourhood. A known word counts half."""
    words = model.scorer(WordScorer)
    assert words is not None
    stems = sample.stems(words.language, cut=words.cut)
    terms = sample.terms(words.language)
    holders = terms.values.sign().sum(axis=0)
    common = [term for term, at in terms.columns.items() if holders[at] > neighbours.shape[1] / 4]
    if has_word_list(words.language):  # texts in another language are no new subject
        common = list(compress(common, (zipfs(common, words.language) >= _LEAST_ZIPF).tolist()))
    common = list(words_by_stem(common, words.language))
    holds = stems.over(common).sign().toarray()
    inside = np.zeros((len(sample), len(sample)))
    np.put_along_axis(inside, neighbours, 1, axis=1)
    f1 = 2 * (inside @ holds) / (neighbours.shape[1] + holds.sum(axis=0))
    is_new = ~np.isin(common, words.vocabulary)
    return np.asarray((f1.max(axis=1, initial=0) + (f1 * is_new).max(axis=1, initial=0)) / 2)
