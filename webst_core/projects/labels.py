"""The labels that a user gives by hand: to own texts, and in place of a file's."""

from collections.abc import Iterable, Mapping

from webst_core.errors import InputError
from webst_core.label_sets import joined, parted
from webst_core.projects import derived
from webst_core.projects.stored_project import Edit, StoredProject
from webst_core.projects.texts import Texts
from webst_core.store.state import Answer, Data
from webst_core.tables.labels import label_key


class Labels:
    def __init__(self, project: StoredProject, texts: Texts) -> None:
        self._project, self._texts = project, texts

    def answers(self) -> dict[str, Answer]:
        """By their texts."""
        self._project.access.require()
        return derived.answers(self._project.folder, self._project.state.data)

    def classes(self) -> list[str]:
        corpus, labels = self._texts.corpus(), {each.label for each in self.answers().values()}
        by_hand = (each for label in filter(None, labels) for each in corpus.task.classes_in(label))
        return sorted({*corpus.classes, *by_hand})

    def give(self, labels: Mapping[str, str], confirmed: bool = False) -> Edit:
        """Each text's label. An empty one takes back whatever was given by hand."""
        spelling, multi_label = (
            {label_key(c): c for c in self.classes()},
            self._texts.corpus().multi_label,
        )

        def checked(label: str) -> str:
            parts = parted(label) if multi_label else [label]
            if unknown := [each for each in parts if label_key(each) not in spelling]:
                raise InputError(f"There is no class “{unknown[0]}”. Add it first.")
            return joined(spelling[label_key(each)] for each in parts)

        given = {text: label and checked(label) for text, label in labels.items()}
        data = self.data_with(given, self._project.access.user.id, confirmed)
        return self._project.save(self._project.state.changed(data=data))

    def confirm(self, texts: Iterable[str]) -> Edit:
        return self.give({text: now for text, now in self.current(texts).items() if now}, True)

    def switch(self, texts: Iterable[str], label: str) -> Edit:
        """Where a text may have several: add this one to all, or remove it if all have it."""
        sets = {text: set(parted(now)) for text, now in self.current(texts).items()}
        if all(label in each for each in sets.values()):
            return self.give({text: joined(each - {label}) for text, each in sets.items()})
        return self.give({text: joined(each | {label}) for text, each in sets.items()})

    def current(self, texts: Iterable[str]) -> dict[str, str]:
        """Given by hand, or else by a file, or else empty."""
        answers, in_files = self.answers(), self._texts.file_labels()
        by_hand = {text: answer.label for text, answer in answers.items()}
        return {text: by_hand.get(text) or in_files.get(text, "") for text in texts}

    def data_with(self, labels: Mapping[str, str], by: str, confirmed: bool = False) -> Data:
        data, in_files = self._project.state.data, self._texts.file_labels()
        texts, is_a_set = self._row_texts(), self._texts.corpus().multi_label
        kept = [each for each in data.answers if texts.get(each.row, each.text) not in labels]
        new = [
            Answer(
                text,
                label,
                by=by,
                replaces=in_files[text],
                is_a_set=is_a_set,
                is_confirmed=confirmed,
            )
            for text, label in labels.items()
            if label and text in in_files
        ]
        return data.changed(answers=derived.with_rows(self._project.folder, data, [*kept, *new]))

    def idle_answers(self) -> int:
        """Labels that are kept, but whose rows have gone or have been labelled in their file."""
        stored = self._project.state.data.answers
        if not stored:
            return 0
        texts, used = self._row_texts(), self.answers()
        return sum(texts.get(each.row, each.text) not in used for each in stored if each.label)

    def _row_texts(self) -> dict[str, str]:
        return derived.row_texts(self._project.folder, self._texts.data)
