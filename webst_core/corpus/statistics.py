"""The size of each class, in documents, words and sentences."""

import regex

from webst_core.corpus.corpus import Corpus
from webst_core.records import Record
from webst_core.text.tokens import words_of

_SENTENCE_BREAK = regex.compile(r"(?<=\p{Sentence_Terminal})\s+")


class ClassStatistics(Record):
    documents: int
    words: int
    distinct_words: int
    sentences: int
    words_per_document: float


def class_statistics(corpus: Corpus) -> dict[str, ClassStatistics]:
    statistics = {}
    for label, documents in corpus.by_class().items():
        words = [word for document in documents for word in words_of(document.text)]
        statistics[label] = ClassStatistics(
            documents=len(documents),
            words=len(words),
            distinct_words=len(set(words)),
            sentences=sum(len(_SENTENCE_BREAK.split(document.text)) for document in documents),
            words_per_document=len(words) / max(1, len(documents)),
        )
    return statistics
