"""How well each column would serve as the text, and as the label. Scores are roughly log-odds."""

import math
from collections.abc import Collection
from functools import cached_property

from webst_core.tables.guessing import vocabulary
from webst_core.tables.guessing.profiles import Profile, word_count
from webst_core.tables.labels import is_ticked, is_whole_number, label_key, labels_in
from webst_core.tables.table import Table

Labels = tuple[str, ...]  # one column, or one of ticks for each class

_LONGEST_LABEL = 60
_SAMPLE_ROWS = 2000
_FEW_NUMBERS, _MANY_VALUES = 10, 50
_FEW_EXAMPLES = 8  # so few that each could well have a class of its own


class Roles:
    def __init__(self, table: Table) -> None:
        self._table = table

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        return {name: Profile(self._table.column(name)) for name in self._table.columns}

    def texts(self, besides: Collection[str] = ()) -> dict[str, float]:
        """Best first."""
        names = [name for name in self._table.columns if name not in besides]
        scores = {name: _text_score(name, self.profiles[name]) for name in names}
        return dict(sorted(scores.items(), key=lambda item: -item[1]))

    def labels(self, texts: Collection[str]) -> dict[Labels, float]:
        """Best first, and only those that could be labels."""
        names = [name for name in self._table.columns if name not in texts]
        scores: dict[Labels, float] = {(name,): self._label_score(name, texts) for name in names}
        for name in names:
            if scores[name,] > 0 and any(self._is_part_of(name, other) for other in names):
                scores[name,] -= 3
        ticks = tuple(name for name in names if self._holds_ticks(name))
        if score := self._ticks_score(ticks):
            scores = {key: each for key, each in scores.items() if key[0] not in ticks}
            scores[ticks] = score
        ranked = sorted(scores.items(), key=lambda item: -item[1])
        return {labels: score for labels, score in ranked if score > 0}

    def same_classes(self, first: Labels, second: Labels) -> bool:
        """As a class's name and its number have."""
        if len(first) > 1 or len(second) > 1:
            return False
        left, right = (self._table.column(name, _SAMPLE_ROWS) for (name,) in (first, second))
        repeats = len(set(left)) < len(left)
        return repeats and len(set(zip(left, right, strict=True))) == len(set(left)) == len(
            set(right)
        )

    def _label_score(self, name: str, texts: Collection[str]) -> float:
        column, words = self._as_labels(name), vocabulary.words_in(name)
        if name.lower() == "label":
            return 9 if column.cells else 0
        hint = _label_hint(name)
        if not column.cells or column.shape in ("date", "link", "data") or _is_a_text(column):
            return 0
        if words & (vocabulary.IDS | vocabulary.TIMES) and not (hint and column.repeats):
            return 0
        if not (column.repeats or hint or self._could_be_one_each(name, texts)):
            return 0
        if column.shape != "words" and _counts_or_measures(column, bool(hint)):
            return 0
        score = hint + (1.5 if column.repeats else 0) + 0.8 * column.filled_share
        if column.shape == "words":
            score += 0.2
        elif len(column.counts) > _FEW_NUMBERS:
            score -= 1.2
        if words & vocabulary.BOOKKEEPING:
            score -= 2
        if self._lies_outside_the_header(name):
            score -= 1.2
        is_a_mark = column.filled_share < 0.5 or len(self._table.columns) > 2
        if len(column.counts) == 1 and is_a_mark:  # and no file of one class
            score -= 3
        return score

    def _as_labels(self, name: str) -> Profile:
        """Lists of labels are long and seldom repeat, but the labels in them do."""
        column = self.profiles[name]
        if (
            not column.cells
            or column.shape != "words"
            or column.typical_length > 4 * _LONGEST_LABEL
        ):
            return column
        listed = labels_in(column.cells)
        if all(len(labels) < 2 for labels in listed):
            return column
        single = Profile([label for labels in listed for label in labels])
        single.filled_share = column.filled_share
        return single if single.repeats else column

    def _could_be_one_each(self, name: str, texts: Collection[str]) -> bool:
        """With one example a class, labels are as unique as ids."""
        column, order = self.profiles[name], self._table.columns
        unnamed = vocabulary.is_unnamed(name)
        if column.shape != "words":
            after_text = all(order.index(text) < order.index(name) for text in texts)
            numbered = set(column.counts) <= set(map(str, range(max(3, len(column.cells)))))
            return unnamed and after_text and numbered and len(column.cells) <= _FEW_EXAMPLES
        if self._lies_outside_the_header(name):
            return False
        return unnamed or column.filled_share < 0.5 or len(column.cells) <= _FEW_EXAMPLES

    def _lies_outside_the_header(self, name: str) -> bool:
        """Such a column often holds what spilled over from a text."""
        is_unnamed = vocabulary.is_unnamed
        return is_unnamed(name) and not all(map(is_unnamed, self._table.columns))

    def _is_part_of(self, name: str, other: str) -> bool:
        """As a few gold labels beside a full column of the same classes are."""
        part, whole = self.profiles[name], self.profiles[other]
        if part.filled_share > whole.filled_share / 2 or not whole.repeats:
            return False
        return set(map(label_key, part.counts)) <= set(map(label_key, whole.counts))

    def _holds_ticks(self, name: str) -> bool:
        values = self.profiles[name].counts
        if name.lower() in vocabulary.STRONG_LABEL_HINTS or not 0 < len(values) <= 4:
            return False
        return all(is_ticked(value) is not None for value in values)

    def _ticks_score(self, names: Labels) -> float:
        """Two flags that are often both set are two questions, not two classes."""
        if len(names) < 2:
            return 0
        columns = [map(is_ticked, self._table.column(name, _SAMPLE_ROWS)) for name in names]
        ticked = [count for row in zip(*columns, strict=True) if (count := row.count(True))]
        if len(ticked) > 1 and max(ticked) == 1:
            return 5 if len(ticked) >= 0.9 * min(_SAMPLE_ROWS, len(self._table.rows)) else 3.6
        return 2.5 if ticked and len(names) > 2 else 0


def _text_score(name: str, column: Profile) -> float:
    words = vocabulary.words_in(name)
    # Without a name, only the length tells a text from its title.
    score = (1 if vocabulary.is_unnamed(name) else 0.5) * math.log1p(column.letters)
    if name.lower() == "text":
        score += 4 if column.cells else 2
    elif name.lower() in vocabulary.TEXT_HINTS:
        score += 1.8
    elif words & (vocabulary.BOOKKEEPING | vocabulary.IDS) and word_count(name) <= 3:
        score -= 1.1
    elif words & vocabulary.TEXT_HINTS or name.endswith("?"):
        score += 1.1
    if name.lower() in vocabulary.STRONG_LABEL_HINTS:
        score -= 3
    if not column.cells:
        return score - 1.5
    if column.shape != "words":
        return score - 6
    if column.typical_words < 3:
        return score - (2.5 if column.repeats else 1.1)
    could_be_labels = column.repeats and column.typical_length <= _LONGEST_LABEL
    return score - 1.2 if could_be_labels else score


def _label_hint(name: str) -> float:
    if name.lower() in vocabulary.STRONG_LABEL_HINTS:
        return 3.2
    is_a_question = word_count(name) > 4
    return 2 if vocabulary.words_in(name) & vocabulary.LABEL_HINTS and not is_a_question else 0


def _is_a_text(column: Profile) -> bool:
    if column.repeats:
        return column.typical_length > 2 * _LONGEST_LABEL
    return column.typical_length > _LONGEST_LABEL or column.typical_words > 4


def _counts_or_measures(column: Profile, hinted: bool) -> bool:
    """Of numbers and codes: whether they are too many, or too large, to stand for classes."""
    values = list(column.counts)
    if column.shape == "number" and not all(map(is_whole_number, values)):
        return len(values) > _FEW_NUMBERS or not hinted
    if hinted:
        return len(values) > _MANY_VALUES and not column.repeats
    is_long = sum(map(str.isdigit, max(values, key=len).removesuffix(".0"))) >= 4
    return is_long or (len(values) > _MANY_VALUES and column.distinct_share > 0.1)
