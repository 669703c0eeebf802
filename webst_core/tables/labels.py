"""From a column's cells to class names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from webst_core.text.cells import cell_text

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))
_SAME_LETTER = str.maketrans({"ı": "i", "\u0307": None, " ": None})  # noqa: RUF001
_LIST = re.compile(r"""(?:\{"choices": ?)?\[(\s*["'].*["']\s*)\]\}?""")
_QUOTED, _NO_LABEL = re.compile(r"""(["'])(.*?)\1"""), re.compile(r"\[[0., ]*\]")
_SEPARATORS = ";|#,"
_ANY_SEPARATOR = re.compile(rf"\s*[{_SEPARATORS}]\s*")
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


def labels_in(cells: Sequence[object], several: bool = False) -> list[list[str]]:
    """Each cell's labels. `several` says that cells are known to hold more than one."""
    written = list(map(cell_text, cells))
    listed = {text: _listed(cell) for text, cell in dict(zip(written, cells, strict=True)).items()}
    if positions := _positions(list(listed)):
        return [positions.get(text, []) for text in written]
    if all(is_whole_number(label) for labels in listed.values() for label in labels):
        listed = {text: list(map(_plain_number, labels)) for text, labels in listed.items()}
    plain = {text: labels[0] for text, labels in listed.items() if len(labels) == 1}
    alone = set(map(label_key, plain.values()))
    are_lists = any(len(labels) > 1 for labels in listed.values())
    separator = None if are_lists else _separator_of(list(plain.values()), alone, several)
    for text, label in plain.items():
        parts = _ANY_SEPARATOR.split(label)
        if separator:
            listed[text] = _split(label, separator)
        elif all(label_key(part) in alone for part in parts):
            listed[text] = parts
    return [listed[text] for text in written]


def says_no_label(cell: object) -> bool:
    """An empty list, or one of zeros. A blank cell says nothing."""
    return bool(_NO_LABEL.fullmatch(cell_text(cell).strip()))


def _split(label: str, separator: str) -> list[str]:
    if separator == "#" and not all(map(str.strip, label.split("#"))):  # as in “C#” and “#1”
        return [label]
    return list(dict.fromkeys(filter(None, map(str.strip, label.split(separator))))) or [label]


def _separator_of(labels: list[str], alone: set[str], several: bool) -> str | None:
    """Parts must turn up again elsewhere. “Food, drink and tobacco” is one class."""
    for separator in _SEPARATORS:
        cells = [list(map(label_key, _split(label, separator))) for label in labels]
        cells = [parts for parts in cells if len(parts) > 1]
        if not cells:
            continue
        uses = Counter(part for parts in cells for part in parts)
        known = alone | {part for part, count in uses.items() if count > 1}
        # In “Billing | Refund” and “Billing | Tax”, each part keeps to its level.
        moves_about = {parts[0] for parts in cells} & {parts[-1] for parts in cells}
        convincing = all if separator == "," else any
        supported = sum(convincing(part in known for part in parts) for parts in cells)
        if several or (2 * supported > len(cells) and (moves_about or alone & uses.keys())):
            return separator
    return None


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
    if isinstance(cell, str) and cell.strip() == "[]":
        return []
    labels = map(cell_text, cell if isinstance(cell, list) else [cell])
    return list(dict.fromkeys(filter(None, map(tidy_label, labels))))


def common_spellings(labels: Iterable[str]) -> dict[str, str]:
    """Each label, to the most frequent spelling of its class."""
    counts = Counter(labels)
    chosen: dict[str, str] = {}
    for label in sorted(counts, key=lambda label: (-counts[label], label.swapcase())):
        chosen.setdefault(label_key(label), label)
    return {label: chosen[label_key(label)] for label in sorted(counts)}
