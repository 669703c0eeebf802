"""From a column's cells to class names."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from webst_core.text.cells import cell_text

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))
_SAME_LETTER = str.maketrans({"ı": "i", "\u0307": None, " ": None})  # noqa: RUF001
_LIST = re.compile(r"""\[(\s*["'].*["']\s*)\]""")
_QUOTED, _NO_LABEL = re.compile(r"""(["'])(.*?)\1"""), re.compile(r"\[[0., ]*\]")
_SEPARATORS = ";|#,"
_ANY_SEPARATOR = re.compile(rf"\s*[{_SEPARATORS}]\s*")
_WHOLE_NUMBER = re.compile(r"(-?\d+)(?:\.0+|,00?)?")
_VECTOR = re.compile(r"[\[(] *[01](?:\.0*)?(?:[, ]+[01](?:\.0*)?)+ *[\])]")
_DECIMAL_COMMA = re.compile(r"-?\d+(?:,\d+)?")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^][]*\]")
# What spreadsheets, databases and pandas write for no value. “None” and “NA” may be classes.
_MISSING = re.compile(
    r"#(?:N/A|NV|N/D|(?:REF|VALUE|NULL|DIV/0)!|NAME\?)|NULL|null|\\N|NaN|nan|<NA>"
)
_TICKS = dict.fromkeys(("1", "1.0", "true", "yes", "x"), True)
_TICKS |= dict.fromkeys(("0", "0.0", "false", "no", ""), False)


def is_ticked(cell: str) -> bool | None:
    """`None` for a cell that is neither a tick nor the lack of one."""
    return _TICKS.get(cell.strip().lower())


def is_missing(cell: object) -> bool:
    return isinstance(cell, str) and bool(_MISSING.fullmatch(cell.strip()))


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
    are_decimals = not several and all(map(_DECIMAL_COMMA.fullmatch, plain.values()))
    if not are_decimals and all(len(labels) < 2 for labels in listed.values()):
        parts = _split_labels(Counter(plain[text] for text in written if text in plain), several)
        listed |= {text: parts[label] for text, label in plain.items()}
    return [listed[text] for text in written]


def says_no_label(cell: object) -> bool:
    """An empty list, or one of zeros. A blank cell says nothing."""
    return bool(_NO_LABEL.fullmatch(cell_text(cell).strip()))


def _split_labels(counts: Counter[str], several: bool) -> dict[str, list[str]]:
    """Each cell's labels, if the column has a separator. `counts` are of its cells."""
    alone = set(map(label_key, counts))
    for separator in _SEPARATORS:
        parts = {label: _split(label, separator) for label in counts}
        if separator == ",":
            parts = _with_names_rejoined(parts, counts)
        lists = [list(map(label_key, each)) for each in parts.values() if len(each) > 1]
        if lists and (several or _are_lists(lists, alone, separator)):
            return parts
    # A rare slip, such as one “wet; cold” among many cells of “wet” and of “cold”.
    parts = {label: _ANY_SEPARATOR.split(label) for label in counts}
    return {
        label: each if alone.issuperset(map(label_key, each)) else [label]
        for label, each in parts.items()
    }


def _split(label: str, separator: str) -> list[str]:
    """Never inside brackets, nor at the mark in “C#” and “#1”."""
    masked = _BRACKETS.sub(lambda inside: "_" * len(inside[0]), label)
    cuts = [at for at, character in enumerate(masked) if character == separator]
    parts = [label[start + 1 : end].strip() for start, end in pairwise([-1, *cuts, len(label)])]
    if separator == "#" and not all(parts):
        return [label]
    return list(dict.fromkeys(filter(None, parts))) or [label]


def _with_names_rejoined(parts: dict[str, list[str]], counts: Counter[str]) -> dict[str, list[str]]:
    """“Prices, fees and refunds” is one name if its two halves never occur apart."""
    uses, pairs = Counter[str](), Counter[tuple[str, str]]()
    for label, each in parts.items():
        uses.update(dict.fromkeys(each, counts[label]))
        pairs.update(dict.fromkeys(pairwise(each), counts[label]))
    rejoined = {}
    for label, each in parts.items():
        names = each[:1]
        for left, right in pairwise(each):
            never_apart = uses[left] == uses[right] == pairs[left, right]
            runs_on = names[-1][0].isupper() and right[0].islower()
            if never_apart and (runs_on or uses[left] > 1):
                names[-1] += f", {right}"
            else:
                names.append(right)
        rejoined[label] = names if len(names) > 1 else [label.strip(", ") or label]
    return rejoined


def _are_lists(lists: list[list[str]], alone: set[str], separator: str) -> bool:
    """Parts must turn up again elsewhere. “Food, drink and tobacco” is one class."""
    uses = Counter(part for parts in lists for part in parts)
    known = alone | {part for part, count in uses.items() if count > 1}
    # In “Billing | Refund” and “Billing | Tax”, each part keeps to its level.
    moves_about = {parts[0] for parts in lists} & {parts[-1] for parts in lists}
    convincing = all if separator == "," else any
    supported = sum(convincing(part in known for part in parts) for parts in lists)
    return 2 * supported > len(lists) and bool(moves_about or alone & uses.keys())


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
    if isinstance(cell, str) and cell.startswith('{"'):
        with suppress(ValueError):
            cell = json.loads(cell)
    if isinstance(cell, dict) and all(value in (0, 1) for value in cell.values()):  # spaCy's
        cell = [label for label, value in cell.items() if value]
    if isinstance(cell, dict):  # Label Studio's short export
        cell = cell.get("choices", cell)
    if isinstance(cell, str) and (written := _LIST.fullmatch(cell.strip())):
        cell = [label for _, label in _QUOTED.findall(written[1])]
    if is_missing(cell) or cell_text(cell).strip() == "[]":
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
