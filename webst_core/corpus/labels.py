"""From a column's cells to class names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from webst_core.corpus.table import cell_text

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))
_SAME_LETTER = str.maketrans({"ı": "i", "\u0307": None, " ": None})  # noqa: RUF001
_LIST = re.compile(r"""(?:\{"choices": ?)?\[(\s*["'].*["']\s*)\]\}?""")
_QUOTED, _SEPARATOR = re.compile(r"""(["'])(.*?)\1"""), re.compile(r"\s*[,;|]\s*")


def tidy_label(label: str) -> str:
    return " ".join(unicodedata.normalize("NFC", label).translate(_INVISIBLE).split())


def label_key(label: str) -> str:
    """Equal for labels that differ only in case, spacing, letter width or a closing full stop."""
    folded = unicodedata.normalize("NFKC", label).casefold()
    return folded.translate(_SAME_LETTER).removesuffix(".")


def labels_in(cells: Sequence[object]) -> list[list[str]]:
    """Each cell's labels. “a; b” is two only if both are also labels on their own."""
    written = list(map(cell_text, cells))
    listed = {text: _listed(cell) for text, cell in dict(zip(written, cells, strict=True)).items()}
    alone = {label_key(labels[0]) for labels in listed.values() if len(labels) == 1}
    for text, labels in listed.items():
        parts = _SEPARATOR.split(labels[0]) if len(labels) == 1 else []
        if parts[1:] and all(label_key(part) in alone for part in parts):
            listed[text] = parts
    return [listed[text] for text in written]


def _listed(cell: object) -> list[str]:
    if isinstance(cell, dict):  # Label Studio's short export
        cell = cell.get("choices", cell)
    if isinstance(cell, str) and (written := _LIST.fullmatch(cell.strip())):
        cell = [label for _, label in _QUOTED.findall(written[1])]
    labels = map(cell_text, cell if isinstance(cell, list) else [cell])
    return list(dict.fromkeys(filter(None, map(tidy_label, labels))))


def common_spellings(labels: Iterable[str]) -> dict[str, str]:
    """Each label, to the most frequent spelling of its class."""
    counts = Counter(labels)
    chosen: dict[str, str] = {}
    for label in sorted(counts, key=lambda label: (-counts[label], label.swapcase())):
        chosen.setdefault(label_key(label), label)
    return {label: chosen[label_key(label)] for label in sorted(counts)}
