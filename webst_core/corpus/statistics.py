"""The size of each class, in documents, words and sentences."""

import regex

from webst_core.corpus.corpus import Corpus
from webst_core.records import Record
from webst_core.text.tokens import words_of

_SENTENCE_BREAK = regex.compile(r"[\u3002\uff01\uff1f](?=\S)|\p{Sentence_Terminal}\s")


class ClassStatistics(Record):
    documents: int
    words: int
    distinct_words: int
    sentences: int
    words_per_document: float
    distinct_words_per_document: float
    sentences_per_document: float


def class_statistics(corpus: Corpus) -> dict[str, ClassStatistics]:
    statistics = {}
    for label, documents in corpus.by_class().items():
        words = [words_of(document.text, corpus.language) for document in documents]
        total, count = sum(map(len, words)), max(1, len(documents))
        sentences = sum(1 + len(_SENTENCE_BREAK.findall(document.text)) for document in documents)
        statistics[label] = ClassStatistics(
            documents=len(documents),
            words=total,
            distinct_words=len(set().union(*words)),
            sentences=sentences,
            words_per_document=total / count,
            distinct_words_per_document=sum(len(set(each)) for each in words) / count,
            sentences_per_document=sentences / count,
        )
    return statistics
