"""Why a text got its class: the words that drove it, and the training texts most like it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import regex

from webst_core.advice.likeness import likeness
from webst_core.events import ignore
from webst_core.model.model import Model
from webst_core.model.task import decide
from webst_core.model.word_scorer import WordScorer
from webst_core.text.arrays import Floats
from webst_core.text.batch import Batch, RunBatch
from webst_core.text.parts import Evidence, Text
from webst_core.text.polarity import EMOJI, is_negation
from webst_core.text.stems import zipf
from webst_core.text.tokens import UNSPACED, fold, stop_words, words_of

_TRIED_WORDS, _SHOWN_WORDS, _READ_CHARACTERS = 16, 6, 20_000
_MOST_COMPARED, _NEAREST = 2000, 3


def driving_words(model: Model, given: Text) -> dict[str, float]:
    """How far the predicted class's lead falls without each word, where the most is 1."""
    language, (text,) = model.description.language, model.read(Batch([given]))
    text = replace(text, body=text.body[:_READ_CHARACTERS])
    said = text.all_words
    words = list(dict.fromkeys([*words_of(said, language), *EMOJI.findall(said)]))
    if model.encoder:  # taking out "the" only breaks the sentence
        words = [w for w in words if w not in stop_words(language) or is_negation(w, language)]
    scores = model.scores(Batch([text]))
    (predicted,), classes = decide(scores), scores.shape[1]
    towards = np.eye(classes)[predicted] - 1 / classes  # times the scores, this is the lead
    tried = _likeliest_words(model, words, towards)
    variants = [_without(word, text, language) for word in ("", *tried)]
    whole, *rest = model.leanings(Batch(variants)) @ towards
    falls = sorted(
        ((whole - each, word) for each, word in zip(rest, tried, strict=True)), reverse=True
    )
    return {word: float(fall / falls[0][0]) for fall, word in falls[:_SHOWN_WORDS] if fall > 1e-9}


def _likeliest_words(model: Model, words: list[str], towards: Floats) -> list[str]:
    """Each try runs the encoder, so only those that pull hardest or are rarest get one."""
    pulls = np.zeros(len(words))
    if scorer := model.scorer(WordScorer):
        leads = scorer.leanings(Batch(["", *words])) @ towards
        pulls = leads[1:] - leads[0]
    pull_of, language = dict(zip(words, pulls.clip(0), strict=True)), model.description.language
    return sorted(words, key=lambda word: (-pull_of[word], zipf(word, language)))[:_TRIED_WORDS]


def _without(word: str, text: Text, language: str) -> Text:
    def rest(part: str) -> str:
        return _word_pattern(word).sub("", fold(part, language))

    target = rest(text.target) or (text.target and " ")  # or the body's first line would become it
    return Text(rest(text.body), target, Evidence(rest(text.found)))


def _word_pattern(word: str) -> regex.Pattern[str]:
    alone = r"(?<![\p{L}\p{M}])" + regex.escape(word) + r"(?![\p{L}\p{M}])"
    return regex.compile(regex.escape(word) if UNSPACED.match(word) or EMOJI.match(word) else alone)


class Neighbours[Item]:
    """Of a great many texts, an even sample is searched."""

    def __init__(self, model: Model, items: Sequence[Item], texts: Sequence[str]) -> None:
        stride = len(items) // _MOST_COMPARED + 1
        self._model, self._items = model, items[::stride]
        self._batch = RunBatch(texts[::stride], "", ignore)

    def nearest(self, text: Text) -> list[Item]:
        if not self._items:
            return []
        (alike,) = likeness(self._model, Batch([text]), self._batch)
        return [
            self._items[at] for at in np.argsort(-alike, kind="stable")[:_NEAREST] if alike[at] > 0
        ]
