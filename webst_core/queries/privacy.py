"""The words of the user's texts that no generated query may hold."""

import re
import string
from collections import Counter
from collections.abc import Callable, Iterable

from webst_core.text.tokens import words_of

_AT_SIGNS = ("@", "\uff20", "%40", "[at]", "(at)", "{at}", " dot ")
_AT = re.compile(
    r"\uff20|%40|\s?[\[({]at[\])}]\s?|\s@\s(?=\S{1,80}\.\w)|\sat\s(?=\S{1,80}\sdot\s)",
    re.IGNORECASE,
)
_DOT = re.compile(r"\s?[\[({]dot[\])}]\s?|\sdot\s", re.IGNORECASE)
_LONGEST_SIDE = 250
_SIDE = re.compile(rf"[^\s@<>()\[\],;:\"\u3000-\u9fff\uff00-\uff20]{{0,{_LONGEST_SIDE}}}")
_OPERATOR = re.compile(
    r"\b(?:site|filetype|ext|(?:all)?in(?:title|url|text|anchor|source|category|language)|related"
    r"|morelike|hastemplate|linksto|deepcat|prefix|articletopic):(?:\"[^\"]{0,200}\"|\S+)"
    r"|(?<!\S)!!?[a-z]\S*",
    re.IGNORECASE,
)
_OPERATOR_HINT = re.compile(r":\S|!\w")
# Letters become a and digits 0, and punctuation goes, to see quickly whether the two ever meet.
_SHAPE_OF = dict.fromkeys(string.ascii_letters, "a") | dict.fromkeys(string.digits, "0")
_SHAPES = bytes(ord(_SHAPE_OF.get(chr(code), " ")) for code in range(256))
_PUNCTUATION = string.punctuation.encode()
_NUMBER_SHAPES = (b"a0000", b"0000a", b"aa00 ", b"aa 00 00 00 a")
_MIXED = re.compile(rb"0a+0")
_NUMBER = re.compile(
    r"\b[A-Za-z]{2}\d\d(?: [A-Za-z]{4})?(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?\b"  # an IBAN
    r"|\b[A-Z]{2} \d\d \d\d \d\d [A-D]\b"
    r"|(?<![!-~])(?=(?:[!-/:-~]*+\d){4})[!-~]+"  # letters joined to four digits or more
)
_SYNTAX = {"and", "or", "not", "xor", "mailto"}


def private_words(
    texts: Iterable[str], language: str, frequency: Callable[[str], float]
) -> set[str]:
    """All words of addresses and operators, and those that occur only inside numbers."""
    private, in_numbers = set(_SYNTAX), Counter[str]()
    for text in texts:
        shape = text.encode(errors="replace").translate(_SHAPES, _PUNCTUATION)
        spans = addresses_in(text)
        if (":" in text or "!" in text) and _OPERATOR_HINT.search(text):
            spans += _OPERATOR.findall(text)
        if spans:
            private.update(words_of(" ".join(spans), language))
        if any(each in shape for each in _NUMBER_SHAPES) or _MIXED.search(shape):
            in_numbers.update(words_of(" ".join(_NUMBER.findall(text)), language))
    return private | {word for word, count in in_numbers.items() if count >= frequency(word)}


def addresses_in(text: str) -> list[str]:
    plain, spans = _find_addresses(text)
    return [f"{plain[start:end].replace('@', ' at ')} dot" for start, end in spans]


def without_addresses(text: str) -> str:
    plain, spans = _find_addresses(text)
    if not spans:
        return text
    gap_starts = [0, *(end for _, end in spans)]
    gap_ends = [*(start for start, _ in spans), len(plain)]
    return " ".join(plain[start:end] for start, end in zip(gap_starts, gap_ends, strict=True))


def _find_addresses(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text with spelled-out signs put back, and each address, read outwards from its @."""
    lower = text.lower()
    if not any(sign in lower for sign in _AT_SIGNS):
        return text, []
    plain, spans = _DOT.sub(".", _AT.sub("@", text)), []
    for sign in re.finditer("@", plain):
        before = plain[max(0, sign.start() - _LONGEST_SIDE) : sign.start()]
        name, domain = _SIDE.match(before[::-1]), _SIDE.match(plain, sign.end())
        if name and domain and name[0] and domain[0]:
            spans.append((sign.start() - len(name[0]), domain.end()))
    return plain, spans
