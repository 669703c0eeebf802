"""Examples, snippets and test documents, read once for any number of runs."""

from collections.abc import Sequence

import numpy as np

from webst_core.corpus.corpus import Document
from webst_core.corpus.leaks import Leaks, copies_of
from webst_core.corpus.splits import Split
from webst_core.evaluation.answer_key import AnswerKey
from webst_core.events import Emit, ignore
from webst_core.learning.loop import Step
from webst_core.learning.redaction import Redactor
from webst_core.learning.trainer import TrainingData
from webst_core.model.model import Model
from webst_core.sources.evidence import Evidence
from webst_core.sources.pool import LeftOut, Pool
from webst_core.text.batch import RunBatch


class PreparedSplit:
    def __init__(self, split: Split, pool: Pool, emit: Emit = ignore) -> None:
        self.split, examples = split, split.examples
        number_of = {label: number for number, label in enumerate(examples.classes)}
        self.test = RunBatch((document.text for document in split.test), "test set", emit)
        self.key = AnswerKey(examples.classes, examples.multi_label)
        self.truth = self.key.numbers(document.label for document in split.test)

        candidates = [snippet for snippet in pool.usable if snippet.web_label]
        copies = copies_of(self.test.texts, [snippet.text for snippet in candidates])
        self.pool = pool.without([candidates[at].id for at in copies], LeftOut.COPIES_TEST_TEXT)
        snippets = [snippet for snippet in self.pool.usable if snippet.web_label in number_of]
        texts, reader = [snippet.text for snippet in snippets], examples.reader
        self.data = TrainingData(
            examples=examples,
            example_texts=RunBatch(examples.texts, "examples", emit).read_by(reader),
            own_texts=RunBatch(examples.unlabelled, "unlabelled texts", emit).read_by(reader),
            pool=self.pool,
            snippets=snippets,
            snippet_texts=RunBatch(texts, "snippets", emit).read_by(reader),
            web_labels=np.array([number_of[snippet.web_label] for snippet in snippets], np.intp),
            emit=emit,
        )
        self.redactor = Redactor(examples, texts, reader)

    @property
    def leaks(self) -> Leaks:
        copies = sum(each.left_out == LeftOut.COPIES_TEST_TEXT for each in self.pool.snippets)
        return self.split.leaks.changed(snippets=copies)

    def with_evidence(self, evidence: Evidence) -> "PreparedSplit":
        """Every text is followed by what was found for it."""
        examples, test = self.split.examples, self.split.test

        def informed(documents: Sequence[Document]) -> list[Document]:
            texts = evidence.beside(each.text for each in documents)
            return [each._replace(text=text) for each, text in zip(documents, texts, strict=True)]

        examples = examples.changed(
            documents=informed(examples.documents),
            unlabelled=evidence.beside(examples.unlabelled),
            answered=evidence.beside(examples.answered),
        )
        split = self.split.changed(examples=examples, test=informed(test))
        informed_split = PreparedSplit(split, Pool(), self.data.emit)
        informed_split.key = self.key
        return informed_split

    def as_saved(self, step: Step) -> Model:
        """Without any private word. Only such a model is tested or given out."""
        return self.redactor.redact(step.model, took_snippets=bool(step.taken))
