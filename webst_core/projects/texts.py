"""A project's examples, own texts and test documents, as they read today."""

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.splits import Split, corrected
from webst_core.corpus.statistics import ClassStatistics
from webst_core.projects import derived
from webst_core.projects.stored_project import StoredProject
from webst_core.recipes.option import Stage
from webst_core.recipes.settings import Settings
from webst_core.store.state import Data, Role
from webst_core.tables.columns import Columns
from webst_core.tables.table import Table


class Texts:
    def __init__(self, project: StoredProject) -> None:
        self._project, self._folder = project, project.folder

    @property
    def data(self) -> Data:
        """Without the labels given by hand, on which only the split depends."""
        return self._project.state.data.without_answers

    @property
    def _settings(self) -> Settings:
        return self._project.state.settings.up_to(Stage.SPLIT)

    def table(self, role: Role) -> Table | None:
        stored = self.data.table(role)
        return None if stored is None else self._project.stored_table(stored.id)

    def columns(self, role: Role) -> Columns:
        stored = self.data.table(role)
        assert stored is not None
        return stored.columns

    def has_unlabelled(self, role: Role) -> bool:
        if role == "unlabelled" or not self.columns(role).label:
            return True
        return bool(derived.corpus(self._folder, self.data.changed(unlabelled=None)).unlabelled)

    def corpus(self) -> Corpus:
        return derived.corpus(self._folder, self.data)

    def test_documents(self) -> tuple[Document, ...]:
        return derived.test_documents(self._folder, self.data)

    def statistics(self) -> dict[str, ClassStatistics]:
        return derived.statistics(self._folder, self.data)

    def read_otherwise(self) -> dict[str, str]:
        return derived.read_otherwise(self._folder, self.data)

    def reads_english(self) -> bool:
        return derived.all_english(self._folder, self.data, self._settings)

    def split(self) -> Split:
        return derived.split(self._folder, self._project.state.data, self._settings)

    def whole_split(self) -> Split | None:
        """With nothing held out, if `split` holds anything out."""
        if self.data.test or not self.split().test:
            return None
        data = self._project.state.data.changed(hold_out=False)
        return derived.split(self._folder, data, self._settings)

    def unanswered_split(self) -> Split:
        """Quicker than `split`, since it stays the same while someone is labelling."""
        return derived.unanswered_split(self._folder, self.data, self._settings)

    def file_labels(self) -> dict[str, str]:
        return derived.file_labels(self._folder, self.data)

    def corrected(self) -> tuple[Corpus, list[Document]]:
        """The corpus and the test documents, with the corrections that were made by hand.

        Labels on own texts are no fair sample, so they count only where there are no others.
        """
        answers = derived.answers(self._folder, self._project.state.data)
        corpus, given = self.corpus(), {text: each.label for text, each in answers.items()}
        if not given:
            return corpus, list(self.test_documents())
        documents = corrected(corpus.documents, given)
        if not documents:
            documents = [Document(t, given[t]) for t in corpus.unlabelled if given.get(t)]
            corpus = corpus.changed(unlabelled=[t for t in corpus.unlabelled if not given.get(t)])
        return corpus.changed(documents=documents), corrected(self.test_documents(), given)

    def askable(self) -> list[str]:
        """The own texts that the user could be asked to label."""
        answered = derived.answers(self._folder, self._project.state.data)
        own = derived.askable(self._folder, self.data, self._settings)
        return [text for text in own if text not in answered]
