"""Between scikit-learn's labels, of any type and shape, and a model's classes, which are text."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.validation import column_or_1d

from webst_core.errors import InputError
from webst_core.label_sets import joinable, joined
from webst_core.text.arrays import Booleans

_LOST_NAMES = (
    "The labels arrived as numbers, as they do in some of scikit-learn's tools. Name every class "
    "once, with `class_names=sorted(set(y))`."
)


class Labels:
    """`y` is a label for each text, a list of labels for each, a matrix of 0 and 1, or `None`."""

    def __init__(self, y: Any, described: Sequence[Any], class_names: Sequence[str] | None) -> None:
        y = y.toarray() if sparse.issparse(y) else [] if y is None else y
        self._is_a_matrix = len(getattr(y, "shape", ())) == 2 and y.shape[1] > 1
        if self._is_a_matrix and class_names is None and isinstance(y, pd.DataFrame):
            class_names = list(y.columns)
        self._rows, self.multi_label, self._type = self._read(y)
        given = {label for row in self._rows for label in row}
        if self._is_a_matrix:
            given = set(range(y.shape[1]))
        self.are_numbers = bool(given) and self._type.kind in "iu" and min(given) >= 0
        self.names = self._names(given, described, class_names)
        if self.multi_label:
            self.names = {label: joinable(name) for label, name in self.names.items()}
        # Every column of a matrix is a class, whether it has an example or not.
        self.declared = list(self.names.values()) if self._is_a_matrix or not given else []

    def _read(self, y: Any) -> tuple[list[list[Any]], bool, np.dtype[Any]]:
        if self._is_a_matrix:
            return [np.flatnonzero(row).tolist() for row in np.asarray(y)], True, np.dtype(int)
        cells = list(y.iloc[:, 0] if isinstance(y, pd.DataFrame) else y)
        are_lists = all(isinstance(cell, list | tuple | set | np.ndarray) for cell in cells)
        if are_lists and any(len(cell) != 1 for cell in cells):
            rows = [list(cell) for cell in cells]
            return rows, True, np.array([label for row in rows for label in row]).dtype
        given = np.asarray(y, dtype=object).ravel()  # or nan among strings would become "nan"
        if any(pd.isna(label) or not str(label).strip() for label in given):
            raise InputError("A label is missing. Give texts without one as `unlabelled`.")
        labels = column_or_1d(np.asarray(y)) if cells else np.array([], object)
        return [[label] for label in labels.tolist()], False, labels.dtype

    def _names(
        self, given: set[Any], described: Sequence[Any], class_names: Sequence[str] | None
    ) -> dict[Any, str]:
        by_name = [key for key in described if isinstance(key, str)]
        if self.are_numbers and (class_names is not None or not all(map(str.isdecimal, by_name))):
            listed = sorted(by_name) if class_names is None else list(map(str, class_names))
            distinct = set(listed)
            if max(given) >= len(listed) or len(distinct) < len(listed) or set(by_name) - distinct:
                raise InputError(_LOST_NAMES)
            return dict(enumerate(listed))
        written = set(map(str, given))
        more = [key for key in described if str(key) not in written]
        if self.are_numbers:
            more = list(map(int, more))
        elif not given:
            more += list(class_names if class_names is not None else ())
        if len({isinstance(label, str) for label in (*given, *more)}) > 1:
            raise InputError("The keys of `describe` must be of the same type as the labels.")
        return {label: str(label) for label in (*given, *more)}

    def __len__(self) -> int:
        return len(self._rows)

    def as_text(self) -> list[str]:
        return [joined(self.names[label] for label in row) for row in self._rows]

    def of_classes(self, classes: Iterable[str]) -> NDArray[Any]:
        """The labels that stand for these classes, in scikit-learn's order."""
        known = set(classes)
        labels = sorted(label for label, name in self.names.items() if name in known)
        return np.array(labels, str if self._type.kind == "U" else self._type)

    def like_y(self, classes: NDArray[Any], chosen: Booleans) -> NDArray[Any]:
        """Several labels for each text, in the form that `y` had."""
        if self._is_a_matrix:
            return chosen.astype(int)
        lists = (list(compress(classes.tolist(), row)) for row in chosen.tolist())
        return np.fromiter(lists, object, len(chosen))
