"""Choosing among the ways to read a file. Each is scored whole: dialect, header and columns."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from itertools import zip_longest
from typing import Generic, NamedTuple, TypeVar

from webst_core.errors import AmbiguousError, InputError
from webst_core.tables.guessing import headers
from webst_core.tables.guessing.profiles import Profile, shape_of
from webst_core.tables.guessing.roles import Labels, Roles
from webst_core.tables.guessing.vocabulary import is_unnamed
from webst_core.tables.table import Table, column_names
from webst_core.wording import counted

Dialect = TypeVar("Dialect", bound=Hashable)
Key = TypeVar("Key")
Rows = list[list[str]]

SAMPLE_ROWS = 150
_TITLE_ROWS, _HEADER_ROWS, _COMPARED_COLUMNS = 12, 3, 40
# Within these margins of the best score, Webst asks.
_CLOSE_LAYOUTS, _CLOSE_COLUMNS = 0.7, 1.0
_HEADER_COST, _PROSE_HEADER_COST, _FURTHER_HEADER_COST = 1.0, 3.5, 5.5
_EVEN_ROWS = 8.0  # what a dialect scores if it gives every row the same width
_TITLE_WORDS = 8
_MOST_FOR_A_LABEL = 2.5
_SHOWN_CHARACTERS, _MOST_CHOICES = 60, 6


class Sample(NamedTuple):
    """A file's first rows under one dialect, blank ones included."""

    rows: Rows
    prior: float = 0  # how likely the dialect is before its rows are seen
    prose: bool = False  # lines of text, which seldom have a header


class Layout(NamedTuple):
    start: int  # the first row that is no title
    end: int  # the first row of data
    header: list[str]  # empty where a column has no name

    def is_repeated_in(self, row: Sequence[object]) -> bool:
        """Files that were joined end to end repeat their header."""
        return self.end > self.start and list(row) == self.header


class Reading(NamedTuple, Generic[Dialect]):
    score: float
    dialect: Dialect
    layout: Layout


def best_reading(
    name: str, samples: Mapping[Dialect, Sample], header_rows: int | None, ask: bool
) -> Reading[Dialect]:
    readings = []
    for dialect, sample in samples.items():
        if layouts := _layouts(sample, header_rows):
            best = max(layouts, key=lambda scored: scored[0])[1]
            rest = sample.prior + _evenness(sample.rows, best) + _label_score(sample.rows, best)
            readings += [Reading(score + rest, dialect, layout) for score, layout in layouts]
    if not readings:
        raise InputError(f"{name} is empty.")
    readings.sort(key=lambda reading: -reading.score)
    best_one, rows = readings[0], samples[readings[0].dialect].rows
    choices: dict[int, str] = {}
    for score, dialect, layout in readings:
        if dialect == best_one.dialect and score > best_one.score - _CLOSE_LAYOUTS:
            above = sum(map(any, rows[: layout.end]))
            first = next(filter(any, rows[layout.end :]), ["nothing"])
            choices.setdefault(
                above, f"the data begins with “{_shown(', '.join(filter(None, first)))}”"
            )
    if ask and len(choices) > 1:
        raise AmbiguousError(f"How many rows of {name} are its header?", "header-rows", choices)
    return best_one


def best_text(table: Table, roles: Roles, besides: Sequence[str], ask: bool) -> str:
    scores = roles.texts(besides) or roles.texts()
    best, *rivals = _close(scores)
    rivals = [name for name in rivals if _is_another_text(roles, name, best)]
    if not roles.profiles[best].cells:
        if not rivals:
            raise InputError(f"The text column of {table.name}, “{best}”, is empty.")
        best, *rivals = rivals
    if ask and rivals:
        choices = {name: _example_of(roles, name) for name in [best, *rivals][:_MOST_CHOICES]}
        raise AmbiguousError(
            f"Which column of {table.name} holds the texts?", "text-column", choices
        )
    return best


def best_labels(table: Table, roles: Roles, texts: Sequence[str]) -> Labels:
    """Empty if no column could hold labels."""
    if not (scores := roles.labels(texts)):
        return ()
    best, *rivals = _close(scores)
    rivals = [labels for labels in rivals if not roles.same_classes(best, labels)]
    if rivals:
        choices = {
            ",".join(labels): _classes_of(roles, labels)
            for labels in [best, *rivals][:_MOST_CHOICES]
        }
        raise AmbiguousError(
            f"Which column of {table.name} holds the labels?", "label-column", choices
        )
    return best


def _close(scores: Mapping[Key, float]) -> list[Key]:
    least = max(scores.values()) - _CLOSE_COLUMNS
    return [key for key, score in scores.items() if score > least]


def _is_another_text(roles: Roles, name: str, best: str) -> bool:
    """Short values are no rival to sentences, and nor is a copy of them."""
    column, chosen = roles.profiles[name], roles.profiles[best]
    if not column.cells or column.shape != "words" or column.cells == chosen.cells:
        return False
    return column.is_prose or not (chosen.is_prose or column.repeats or is_unnamed(name))


def _example_of(roles: Roles, name: str) -> str:
    return f"such as “{_shown(roles.profiles[name].cells[0])}”"


def _classes_of(roles: Roles, labels: Labels) -> str:
    if len(labels) > 1:
        return "one column for each class"
    counts = roles.profiles[labels[0]].counts
    commonest = _shown(", ".join(value for value, _ in counts.most_common(3)))
    return f"{counted(len(counts), 'class', 'classes')}, such as {commonest}"


def _shown(text: str) -> str:
    text = " ".join(text.split())
    return f"{text[:_SHOWN_CHARACTERS]}…" if len(text) > _SHOWN_CHARACTERS else text


def _layouts(sample: Sample, header_rows: int | None) -> list[tuple[float, Layout]]:
    rows = sample.rows
    filled = [at for at, row in enumerate(rows) if any(row)]
    if not filled:
        return []
    if header_rows is None:
        return list(_LayoutScorer(sample).candidates(filled[:_TITLE_ROWS]))
    end = filled[:header_rows][-1] + 1 if header_rows else filled[0]
    evidence = max(score for score, _ in _layouts(sample, None))  # it still tells the dialect
    return [(evidence, _layout(rows, filled[0], end))]


class _LayoutScorer:
    def __init__(self, sample: Sample) -> None:
        self._rows = sample.rows
        self._header_cost = _PROSE_HEADER_COST if sample.prose else _HEADER_COST
        self._columns = cache(self._profile_columns)

    def candidates(self, starts: list[int]) -> Iterator[tuple[float, Layout]]:
        for start in starts:
            if (titles := self._titles_score(start, headed=False)) > -3:
                yield titles, _layout(self._rows, start, start)
            if (titles := self._titles_score(start, headed=True)) < -6:
                continue
            for end in range(start + 1, min(start + _HEADER_ROWS, len(self._rows)) + 1):
                layout = _layout(self._rows, start, end)
                if (score := self._header_score(layout)) is not None:
                    yield titles + score, layout

    def _titles_score(self, start: int, headed: bool) -> float:
        """A title has one cell, or stands apart. Otherwise it is more likely a row of the table."""
        score, width = 0.0, len(self._rows[start])
        for at, row in enumerate(self._rows[:start]):
            if not any(row):
                continue
            apart = not all(map(any, self._rows[at:start]))
            alone = sum(map(bool, row)) == 1 and sum(map(bool, self._rows[start])) > 1
            if not headed:
                is_short = len(row) < width and len(row[0].split()) <= _TITLE_WORDS
                score += 1 if alone and (apart or is_short) else -3
            elif width == 1:
                score -= 1 if apart else 9
            elif not (alone or apart):
                score -= 3
        return min(1, score)

    def _header_score(self, layout: Layout) -> float | None:
        header_rows = self._rows[layout.start : layout.end]
        columns = self._columns(layout.end, tuple(header_rows[0]))
        shift = len(layout.header) - max(map(len, header_rows))
        first, *further = (
            headers.header_evidence(row[:_COMPARED_COLUMNS], columns[max(0, shift) :])
            for row in header_rows
        )
        if not all(map(any, header_rows)) or any(sum(e > 0 for e in each) < 2 for each in further):
            return None
        unnamed = sum(
            column.filled_share > 0.5 and not name
            for name, column in zip(layout.header[1:], columns[1:], strict=False)
        )
        score = headers.total(first) - self._header_cost - 2 * min(2, unnamed)
        return score + sum(headers.total(each) - _FURTHER_HEADER_COST for each in further)

    def _profile_columns(self, first: int, header: tuple[str, ...]) -> list[Profile]:
        body = [row for row in self._rows[first:] if any(row) and tuple(row) != header]
        width = min(_COMPARED_COLUMNS, max([len(header), *map(len, body)]))
        return [Profile([row[at] if len(row) > at else "" for row in body]) for at in range(width)]


def _layout(rows: Rows, start: int, end: int) -> Layout:
    body = [row for row in rows[end:] if any(row)]
    widths = Counter(map(len, body))
    if start == end:
        usual = max((width for width, count in widths.items() if 5 * count >= len(body)), default=0)
        return Layout(start, end, [""] * max(usual, len(body[0])))
    header = _names(rows[start:end])
    # R's write.table leaves the column of row numbers out of the header.
    if set(widths) == {len(header) + 1} and all(
        row[0] and shape_of(row[0]) == "number" for row in body
    ):
        header = ["", *header]
    return Layout(start, end, header)


def _names(rows: Rows) -> list[str]:
    """From the first row, unless it only groups a later one's names. The rest fill its gaps."""
    named = [{at for at, cell in enumerate(row) if cell} for row in rows]
    main = 0
    for later in range(1, len(rows)):
        only_groups = named[main] < named[later] and shape_of(rows[later][0]) != "data"
        if only_groups or len(named[main]) <= 1 < len(named[later]):
            main = later
    return [next(filter(None, cells), "") for cells in zip_longest(*rows[main:], fillvalue="")]


def _evenness(rows: Rows, layout: Layout) -> float:
    """Any file can be read as one column, so that is worth half of a perfect fit."""
    if len(layout.header) == 1 and all(len(row) <= 1 for row in rows):
        return _EVEN_ROWS / 2
    table = [row for row in rows if any(row)]
    fitting = sum(len(row) == len(layout.header) > 1 for row in table)
    titles = sum(map(any, rows[: layout.start])) if layout.end > layout.start else 0
    return _EVEN_ROWS * min(1, fitting / max(1, len(table) - titles))


def _label_score(rows: Rows, layout: Layout) -> float:
    """The right dialect is the one that sets a column of labels apart."""
    names = column_names(layout.header[:_COMPARED_COLUMNS], "")
    body = [(row + [""] * len(names))[: len(names)] for row in rows[layout.end :] if any(row)]
    roles = Roles(Table.model_construct(name="", columns=names, rows=body))
    text = next(iter(roles.texts()))
    return min(_MOST_FOR_A_LABEL, max(roles.labels([text]).values(), default=0))
