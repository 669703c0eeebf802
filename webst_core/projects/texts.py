"""A project's examples, own texts and test documents, as they read today."""

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.splits import Split
from webst_core.corpus.statistics import ClassStatistics
from webst_core.projects import derived, labelled
from webst_core.projects.remembering import Version
from webst_core.projects.stored_project import StoredProject
from webst_core.recipes.option import Stage
from webst_core.recipes.settings import Settings
from webst_core.store.data.searching import Testing


class Texts:
    def __init__(self, project: StoredProject) -> None:
        self._project, self._folder = project, project.folder

    @property
    def _version(self) -> Version:
        return self._project.version

    @property
    def _settings(self) -> Settings:
        return self._project.settings.up_to(Stage.SPLIT)

    # From the files of examples alone, so these stay the same while someone is labelling

    def corpus(self) -> Corpus:
        return derived.corpus(self._folder, self._version.of_files)

    def statistics(self) -> dict[str, ClassStatistics]:
        return derived.statistics(self._folder, self._version.of_files)

    def read_otherwise(self) -> dict[str, str]:
        return derived.read_otherwise(self._folder, self._version.of_files)

    def reads_english(self) -> bool:
        return derived.all_english(self._folder, self._version.of_files, self._settings)

    def testing(self) -> Testing:
        return derived.testing(self._folder, self._version.of_files)

    def query_split(self) -> Split:
        return derived.query_split(self._folder, self._version.of_files, self._settings)

    # With every label

    def split(self) -> Split:
        return labelled.split(self._folder, self._version, self._settings, False)

    def whole_split(self) -> Split | None:
        """With nothing held out, if `split` holds anything out."""
        if not self.testing().holding_files:
            return None
        return labelled.split(self._folder, self._version, self._settings, True)

    def corrected(self) -> tuple[Corpus, list[Document]]:
        """For experiments: the corpus and the test file's documents."""
        return labelled.corrected(self._folder, self._version)

    def askable(self) -> list[str]:
        """The own texts that the user could be asked to label."""
        own = derived.own_sample(self._folder, self._version.of_files, self._settings)
        return labelled.unlabelled_among(self._folder, self._version, own)

    def checked(self) -> list[str]:
        return [row.text for row in labelled.checks(self._folder, self._version)]

    def tests_on_checks(self) -> bool:
        return labelled.tests_on_checks(self._folder, self._version)

    def later_texts(self) -> tuple[str, ...]:
        return labelled.later_texts(self._folder, self._version)

    def counts(self) -> labelled.Counts:
        return labelled.counts(self._folder, self._version)

    def digest(self) -> str:
        return labelled.digest(self._folder, self._version)
