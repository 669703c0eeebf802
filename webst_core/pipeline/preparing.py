"""Examples, snippets and test documents, read once for any number of runs."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from webst_core.corpus.corpus import Corpus
from webst_core.corpus.leaks import Leaks, copies_of
from webst_core.corpus.splits import Split
from webst_core.evaluation.answer_key import AnswerKey
from webst_core.events import Emit, ignore
from webst_core.learning.loop import Step
from webst_core.learning.redaction import Redactor
from webst_core.learning.trainer import Taught, TrainingData
from webst_core.model.model import Model
from webst_core.sources.chat.usage import Lesson
from webst_core.sources.evidence import Findings
from webst_core.sources.pool import LeftOut, Pool
from webst_core.text.batch import RunBatch


class PreparedSplit:
    def __init__(
        self, split: Split, pool: Pool, emit: Emit = ignore, findings: Findings | None = None
    ) -> None:
        def batch(texts: Sequence[str], name: str) -> RunBatch:
            return RunBatch(findings.beside(texts) if findings else texts, name, emit)

        self.split, examples = split, split.examples
        number_of = {label: number for number, label in enumerate(examples.classes)}
        self.test = batch([document.text for document in split.test], "test set")
        self.key = AnswerKey(examples.classes, examples.task)
        self.truth = self.key.numbers(document.label for document in split.test)

        candidates = [snippet for snippet in pool.usable if snippet.web_label]
        copies = copies_of(self.test.texts, [snippet.text for snippet in candidates])
        self.pool = pool.without([candidates[at].id for at in copies], LeftOut.COPIES_TEST_TEXT)
        snippets = [snippet for snippet in self.pool.usable if snippet.web_label in number_of]
        texts, reader = [snippet.text for snippet in snippets], examples.reader
        self.data = TrainingData(
            examples=examples,
            given_examples=batch(examples.texts, "examples"),
            given_own_texts=batch(examples.unlabelled, "unlabelled texts"),
            reader=reader,
            pool=self.pool,
            snippets=snippets,
            snippet_texts=RunBatch(texts, "snippets", emit).read_by(reader),
            web_labels=np.array([number_of[snippet.web_label] for snippet in snippets], np.intp),
            emit=emit,
            taught=_taught(examples, pool.lesson),
        )
        given = [self.data.given_examples, self.data.given_own_texts]
        self.redactor = Redactor(examples, given, texts, reader)

    @property
    def leaks(self) -> Leaks:
        copies = sum(each.left_out == LeftOut.COPIES_TEST_TEXT for each in self.pool.snippets)
        return self.split.leaks.changed(snippets=copies)

    def with_lesson(self, lesson: Lesson | None) -> PreparedSplit:
        other = copy(self)
        other.pool = self.pool.changed(lesson=lesson)
        other.data = replace(self.data, taught=_taught(self.split.examples, lesson))
        return other

    def with_evidence(self, findings: Findings) -> PreparedSplit:
        informed = PreparedSplit(
            self.split, Pool(lesson=self.pool.lesson), self.data.emit, findings
        )
        informed.key = self.key
        return informed

    def as_saved(self, step: Step) -> Model:
        """Without any private word. Only such a model is tested or given out."""
        return self.redactor.redact(step.model, took_snippets=bool(step.taken))


def _taught(examples: Corpus, lesson: Lesson | None) -> Taught:
    """Only own texts can be taught, so never a test text, or one that a person has labelled."""
    if lesson is None:
        return Taught()
    own = enumerate(examples.unlabelled)
    labels = {at: lesson.labels[text] for at, text in own if text in lesson.labels}
    return Taught(labels, lesson.teaching.weight)
