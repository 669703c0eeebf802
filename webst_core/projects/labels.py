"""The labels that a user gives to own texts, and corrections to the examples'."""

from collections.abc import Iterable, Sequence

from webst_core.corpus.corpus import Document
from webst_core.projects import derived
from webst_core.projects.stored_project import StoredProject
from webst_core.projects.tables import Tables
from webst_core.projects.texts import Texts
from webst_core.store.state import Answer, ProjectState
from webst_core.tables.labels import label_key, tidy_label


class Labels:
    def __init__(self, project: StoredProject, texts: Texts, tables: Tables) -> None:
        self._project, self._texts, self._tables = project, texts, tables

    def answer(self, answers: Iterable[Document], guesses: Iterable[Document] = ()) -> None:
        """Label own texts. An empty label means "do not ask again".

        A guess that is left as it is gives way to another editor's correction.
        """
        spelling = {label_key(label): label for label in self._texts.split().examples.classes}
        given = {
            text: spelling.setdefault(label_key(label), tidy_label(label))
            for text, label in answers
        }
        texts, earlier = self._row_texts(), self.answers()
        updated = [
            each._replace(label=given.get(texts.get(each.row, each.text), each.label))
            for each in self._project.state.data.answers
        ]
        new = [Answer(text, label) for text, label in given.items() if text not in earlier]
        guessed = self._with_rows([Answer(*each) for each in guesses if each.text not in earlier])

        def as_shown(state: ProjectState) -> ProjectState:
            rows = {each.row for each in state.data.answers}
            shown = [*state.data.answers, *(each for each in guessed if each.row not in rows)]
            return state.changed(data=state.data.changed(answers=shown))

        data = self._project.state.data.changed(answers=self._with_rows([*updated, *new]))
        self._project.save(self._project.state.changed(data=data), as_shown)

    def answers(self) -> dict[str, str]:
        """Each own text that has been labelled, or passed over."""
        self._project.access.require()
        return dict(derived.answers(self._project.folder, self._project.state.data))

    def idle_answers(self) -> int:
        """Labels that are kept, but whose rows are not among today's own texts."""
        stored = self._project.state.data.answers
        if not stored:
            return 0
        texts, used = self._row_texts(), self.answers()
        return sum(texts.get(each.row, each.text) not in used for each in stored if each.label)

    def relabel(self, text: str, label: str) -> None:
        """Correct an example, or an earlier answer."""
        if text in self.answers():
            self.answer([Document(text, label)])
        else:
            self._tables.relabel_example(text, label)

    def _row_texts(self) -> dict[str, str]:
        return derived.row_texts(self._project.folder, self._texts.data)

    def _with_rows(self, answers: Sequence[Answer]) -> list[Answer]:
        return derived.with_rows(self._project.folder, self._texts.data, answers)
