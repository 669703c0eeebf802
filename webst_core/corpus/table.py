"""Rows and columns as a file held them, and which columns hold the text and the label."""

import json
import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from pydantic import ConfigDict

from webst_core.errors import InputError
from webst_core.records import Record

TEXT_NAMES = ("text", "texto", "content", "body", "sentence", "message", "document")
LABEL_NAMES = ("label", "class", "category", "etiqueta", "clase", "categoría", "target", "topic")
_SAMPLE_ROWS = 2000


class Table(Record):
    """Cells are strings, except that values read from JSON keep their type."""

    model_config = ConfigDict(allow_inf_nan=True)

    name: str
    columns: list[str]
    rows: list[list[Any]]
    notes: tuple[str, ...] = ()

    def column(self, name: str, limit: int | None = None) -> list[str]:
        position = self.columns.index(self.find(name))
        return [cell_text(row[position]) for row in self.rows[:limit]]

    def find(self, name: str) -> str:
        found = name if name in self.columns else self.named([name.strip().lower()])
        if found is None:
            raise InputError(
                f"{self.name} has no column “{name}”. Its columns are: {', '.join(self.columns)}."
            )
        return found

    def named(self, names: Sequence[str], besides: str | None = None) -> str | None:
        """The column with the first of these lower-case names, in any case."""
        columns = {column.strip().lower(): column for column in self.columns if column != besides}
        return next((columns[name] for name in names if name in columns), None)

    def guess_text_column(self, besides: str | None = None) -> str:
        def mean_length(column: str) -> float:
            return fmean([0, *map(len, self.column(column, _SAMPLE_ROWS))])

        label = besides or self.named(LABEL_NAMES)
        others = [column for column in self.columns if column != label] or self.columns
        return self.named(TEXT_NAMES, besides) or max(others, key=mean_length)

    def guess_label_column(self, besides: str) -> str | None:
        def unlikeliness(column: str) -> tuple[bool, int, int]:
            distinct = len(set(map(str.strip, self.column(column, _SAMPLE_ROWS))) - {""})
            # With one example a class a label is as unique as an id, and ids come first.
            return distinct < 2, distinct, -self.columns.index(column)

        others = [column for column in self.columns if column != besides]
        return self.named(LABEL_NAMES, besides) or min(others, key=unlikeliness, default=None)


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value, ensure_ascii=False)


def unique_name(name: str, taken: Sequence[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate
