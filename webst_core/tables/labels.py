"""From a column's cells to class names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from webst_core.text.cells import cell_text

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))
_SAME_LETTER = str.maketrans({"ı": "i", "\u0307": None, " ": None})  # noqa: RUF001
_LIST = re.compile(r"""(?:\{"choices": ?)?\[(\s*["'].*["']\s*)\]\}?""")
_QUOTED, _SEPARATOR = re.compile(r"""(["'])(.*?)\1"""), re.compile(r"\s*[,;|]\s*")
_WHOLE_NUMBER = re.compile(r"(-?\d+)(?:\.0+|,00?)?")
_VECTOR = re.compile(r"[\[(] *[01](?:\.0*)?(?:[, ]+[01](?:\.0*)?)+ *[\])]")
_TICKS = dict.fromkeys(("1", "1.0", "true", "yes", "x"), True)
_TICKS |= dict.fromkeys(("0", "0.0", "false", "no", ""), False)


def is_ticked(cell: str) -> bool | None:
    """`None` for a cell that is neither a tick nor the lack of one."""
    return _TICKS.get(cell.strip().lower())


def is_whole_number(cell: str) -> bool:
    return bool(_WHOLE_NUMBER.fullmatch(cell))


def _plain_number(label: str) -> str:
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(label)) else label


def tidy_label(label: str) -> str:
    return " ".join(unicodedata.normalize("NFC", label).translate(_INVISIBLE).split())


def label_key(label: str) -> str:
    """Equal for labels that differ only in case, spacing, letter width, a closing stop or “.0”."""
    folded = _plain_number(unicodedata.normalize("NFKC", label)).casefold()
    return folded.translate(_SAME_LETTER).removesuffix(".")


def labels_in(cells: Sequence[object]) -> list[list[str]]:
    """Each cell's labels. “a; b” is two only if both are also labels on their own."""
    written = list(map(cell_text, cells))
    listed = {text: _listed(cell) for text, cell in dict(zip(written, cells, strict=True)).items()}
    if positions := _positions(list(listed)):
        return [positions.get(text, []) for text in written]
    if all(is_whole_number(label) for labels in listed.values() for label in labels):
        listed = {text: list(map(_plain_number, labels)) for text, labels in listed.items()}
    alone = {label_key(labels[0]) for labels in listed.values() if len(labels) == 1}
    for text, labels in listed.items():
        parts = _SEPARATOR.split(labels[0]) if len(labels) == 1 else []
        if len(parts) > 1 and all(label_key(part) in alone for part in parts):
            listed[text] = parts
    return [listed[text] for text in written]


def _positions(written: Sequence[str]) -> dict[str, list[str]]:
    """If every cell is a list of as many zeros and ones: the places of each one's ones."""
    filled = [text for text in written if text.strip()]
    if not all(_VECTOR.fullmatch(text.strip()) for text in filled):
        return {}
    vectors = {text: re.findall(r"(?<![\d.])[01]", text) for text in filled}
    if len(set(map(len, vectors.values()))) > 1:
        return {}
    return {
        text: [str(at) for at, digit in enumerate(digits) if digit == "1"]
        for text, digits in vectors.items()
    }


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
