"""The words of the user's texts that no generated query may hold."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from webst_core.text.tokens import words_of

_DOT = r"(?:\.|\s?[\[(]dot[\])]\s?|\sdot\s)"
_NAME = r"[^\s@<>()\[\],;:\"\u3001\u3002\uff0c\uff1a]{1,80}"
_AT = re.compile(r"@|\uff20|%40|[\[({]at[\])}]|\sdot\s", re.IGNORECASE)
_ADDRESS = re.compile(
    rf"(?<![^\s<>()\[\],;:\"\u3001\u3002\uff0c\uff1a]){_NAME}(?:{_DOT}{_NAME}){{0,3}}?"
    rf"(?:(?:@|\uff20|%40|\s?[\[({{]at[\])}}]\s?|\s@\s(?=\S+\.\w)|\sat\s(?=\S+\sdot\s))"
    rf"{_NAME}(?:{_DOT}{_NAME}){{0,3}})",
    re.IGNORECASE,
)
_OPERATOR = re.compile(
    r"\b(?:site|filetype|ext|(?:all)?in(?:title|url|text|anchor|source|category|language)|related"
    r"|morelike|hastemplate|linksto|deepcat|prefix|articletopic):(?:\"[^\"]{0,200}\"|\S+)"
    r"|(?<!\S)!!?[a-z]\S*",
    re.IGNORECASE,
)
_OPERATOR_HINT = re.compile(r":\S|!\w")
_DIGITS = re.compile(r"\d(?:[^\s\d]*+\d){3}")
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
        spans = _ADDRESS.findall(text) if _AT.search(text) else []
        spans += _OPERATOR.findall(text) if _OPERATOR_HINT.search(text) else []
        private.update(words_of(" ".join(spans), language))
        if _DIGITS.search(text):
            in_numbers.update(words_of(" ".join(_NUMBER.findall(text)), language))
    return private | {word for word, count in in_numbers.items() if count >= frequency(word)}


def has_address(text: str) -> bool:
    return bool(_ADDRESS.search(text))
