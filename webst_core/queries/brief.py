"""What a language model is told about the classes. The examples left out of it can examine it."""

from collections.abc import Collection
from itertools import chain, zip_longest
from typing import Self

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.names import class_phrases
from webst_core.records import Record, fingerprint
from webst_core.text.tokens import terms_of

_SHOWN_A_CLASS, _SAMPLES = 3, 3


class Brief(Record):
    descriptions: dict[str, str]  # of every class. One may be empty.
    language: str
    examples: tuple[Document, ...] = ()
    samples: tuple[str, ...] = ()  # own texts, which show the manner where no example does
    multi_label: bool = False
    has_target: bool = False
    use_names: bool = True
    struck: tuple[str, ...] = ()

    @classmethod
    def of(cls, corpus: Corpus, shown: Corpus, struck: Collection[str] = ()) -> Self:
        return cls(
            descriptions={label: corpus.descriptions.get(label, "") for label in corpus.classes},
            language=corpus.language,
            examples=shown.documents,
            samples=sorted(corpus.unlabelled, key=fingerprint)[:_SAMPLES],
            multi_label=corpus.multi_label,
            use_names=corpus.use_names,
            struck=sorted(struck),
        )

    def may_send(self, text: str) -> bool:
        if not self.struck:
            return True
        return {*terms_of(text), *terms_of(text, self.language)}.isdisjoint(self.struck)

    def names(self) -> dict[str, str]:
        """What each class is called in a prompt: a number, if its name may not be sent."""
        return {
            label: label if self.use_names and self.may_send(label) else f"#{number}"
            for number, label in enumerate(self.descriptions, start=1)
        }

    def description(self, label: str) -> str:
        return " ".join(filter(self.may_send, self.descriptions[label].split()))


def shown_part(corpus: Corpus, keep_one_back: bool = False) -> Corpus:
    """The corpus with up to three examples a class, and at most half. The classes take turns.

    A class's only example is shown, unless `keep_one_back` is set and its name can stand in.
    Labels given to own texts are never shown, so that labelling more changes no prompt.
    """
    answered, phrases, shown = set(corpus.answered), class_phrases(corpus), []
    for label, documents in corpus.by_class().items():
        given = sorted({each for each in documents if each.text not in answered}, key=fingerprint)
        fewest = 0 if keep_one_back and phrases[label] else 1
        shown.append(given[: max(fewest, min(_SHOWN_A_CLASS, len(given) // 2))])
    return corpus.changed(
        documents=list(dict.fromkeys(filter(None, chain(*zip_longest(*shown))))),
        descriptions=dict.fromkeys(corpus.classes, "") | corpus.descriptions,
    )
