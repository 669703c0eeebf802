"""Cutting a text into sentences, and a long one into passages that an encoder can take whole."""

import math
import re
from collections.abc import Iterator

from webst_core.text.tokens import UNSPACED

_SHORT_TEXT = 100  # words, which make about as many tokens as an encoder reads
_LEAST_WORDS, _MOST_WORDS = 40, 90
_READ_CHARACTERS = 20_000
# A line that goes on in lower case was only wrapped.
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]?\s+|[。！？।]\s*|\n\s*\n\s*|\n(?![ \t]*[a-z\s])")  # noqa: RUF001
_PIECE = re.compile(rf"(?:\S{{1,20}}\s*){{1,{_LEAST_WORDS}}}")
_UNSPACED_PIECE = re.compile(rf".{{1,{_LEAST_WORDS}}}", re.DOTALL)


def word_count(text: str) -> int:
    if text.isascii():
        return len(text.split())
    return len(text.split()) + len(UNSPACED.findall(text)) // 2


def sentences_of(text: str) -> list[str]:
    """Each with the space that follows it, so that together they are the text."""
    ends = [found.end() for found in _SENTENCE_END.finditer(text)]
    spans = zip([0, *ends], [*ends, len(text)], strict=True)
    return [text[start:end] for start, end in spans if start < end]


def passages_of(text: str) -> list[str]:
    """A short text is one passage."""
    text = text[:_READ_CHARACTERS]
    if len(text) <= 2 * _SHORT_TEXT or word_count(text) <= _SHORT_TEXT:
        return [text]
    return [passage for paragraph in _paragraphs(text) for passage in _even_parts(paragraph)]


def _paragraphs(text: str) -> Iterator[list[tuple[str, int]]]:
    """The pieces of each, with their word counts. A short paragraph joins the next."""
    paragraph, words = [], 0
    for piece in _pieces(text):
        paragraph.append((piece, word_count(piece)))
        words += paragraph[-1][1]
        if words >= _LEAST_WORDS and piece.endswith("\n"):
            yield paragraph
            paragraph, words = [], 0
    if paragraph:
        yield paragraph


def _even_parts(paragraph: list[tuple[str, int]]) -> list[str]:
    total = sum(words for _, words in paragraph) + 1
    parts, before = [""] * math.ceil(total / _MOST_WORDS), 0
    for piece, words in paragraph:
        parts[(before + words // 2) * len(parts) // total] += piece
        before += words
    return list(filter(None, parts))


def _pieces(text: str) -> Iterator[str]:
    for sentence in sentences_of(text):
        if word_count(sentence) <= _MOST_WORDS:
            yield sentence
        else:
            yield from (_UNSPACED_PIECE if UNSPACED.search(sentence) else _PIECE).findall(sentence)
