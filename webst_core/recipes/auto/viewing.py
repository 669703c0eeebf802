"""Turning the user's texts, the classes' names and the snippets into their two views."""

import math
from importlib.resources import files

import numpy as np

from webst_core.corpus.names import class_phrases
from webst_core.errors import InputError
from webst_core.events import ignore
from webst_core.learning.trainer import TrainingData
from webst_core.recipes.auto.tuning import Scales, Tuning
from webst_core.recipes.auto.views import Lessons, Views
from webst_core.text.arrays import Floats
from webst_core.text.batch import Batch, RunBatch
from webst_core.text.encoders.encoder import Encoder
from webst_core.text.matrix import TermMatrix
from webst_core.text.ngrams import Cut

CUT: Cut = "marked_words"
_EVERYDAY = files(__package__) / "everyday.txt"  # model-written, on no one subject
_VARIED = 20  # own texts, to show how much such texts differ


class Viewer:
    def __init__(self, data: TrainingData, encoder: Encoder | None, tuning: Tuning) -> None:
        self._data, self._corpus, self._encoder, self._tuning = data, data.examples, encoder, tuning
        self.letter_runs = encoder is None and self._corpus.language != "en"
        self.phrases = list(class_phrases(self._corpus).values())
        if not (self._corpus.documents or all(self.phrases)):
            raise InputError(
                "With no labelled texts, each class needs a name that says what it is about, or a "
                "description."
            )
        self.given_texts = (data.example_texts, data.own_texts)
        batches = (*self.given_texts, Batch(self.phrases), data.snippet_texts)
        self.vocabulary = sorted({stem for each in batches for stem in self._stems(each).columns})
        if not (self.vocabulary or encoder):
            raise InputError("The examples hold no words: there is nothing to learn from.")
        self.everyday = self.views(RunBatch(_EVERYDAY.read_text().splitlines(), "", ignore))

    def views(self, batch: Batch) -> Views:
        return Views(self._stems(batch).over(self.vocabulary), self._embed(batch))

    def lessons(self) -> Lessons:
        examples, own = map(self.views, self.given_texts)
        count, varied = len(examples) + len(own), own if len(own) >= _VARIED else self.everyday
        return Lessons(
            examples=examples,
            members=self._members(),
            names=self._views_of_names(),
            named=np.array([bool(phrase) for phrase in self.phrases]),
            own=own,
            usual_mean=(len(examples) * examples.mean + len(own) * own.mean) / count,
            usual_variance=varied.squares / len(varied),
        )

    def scales(self) -> Scales:
        tuning, (examples, own) = self._tuning, self.given_texts
        if self._encoder:
            return tuning.crowded_encoder if self._encoder.crowded else tuning.other_encoder
        # Word scores are flatter for long texts, and for prototypes made of many texts.
        texts = examples if len(examples) else own
        stems = texts.stems(self._corpus.language, cut=CUT)
        for_length = max(1, stems.values.nnz / len(texts)) ** 0.3
        root_size = math.sqrt(max(1, len(examples) / len(self.phrases)))
        return Scales(1, tuning.words_sharpness * for_length * root_size / (root_size + 1.6))

    def _members(self) -> Floats:
        numbers = {label: number for number, label in enumerate(self._corpus.classes)}
        members = np.zeros((len(self._corpus.documents), len(numbers)))
        for row, label in enumerate(self._corpus.labels):
            members[row, [numbers[each] for each in self._corpus.classes_in(label)]] = 1
        return members

    def _views_of_names(self) -> Views:
        forms = self._tuning.english_name_forms if self._corpus.language == "en" else ("{}",)
        embeddings = [
            self._embed(RunBatch(map(form.format, self.phrases), "class names", self._data.emit))
            for form in forms
        ]
        stems = self._stems(Batch(self.phrases)).over(self.vocabulary)
        return Views(stems, np.mean(embeddings, axis=0))

    def _embed(self, batch: Batch) -> Floats:
        if self._encoder is None:
            return np.zeros((len(batch), 0))
        return batch.embeddings(self._encoder).astype(np.float64)

    def _stems(self, batch: Batch) -> TermMatrix:
        return batch.stems(self._corpus.language, self.letter_runs, CUT)
