"""A project's stored rows as documents, under their classes' names of today."""

from collections.abc import Iterable
from pathlib import Path

from webst_core.corpus.corpus import Corpus, Document
from webst_core.label_sets import NO_LABEL
from webst_core.model.task import task_of
from webst_core.projects.remembering import Version
from webst_core.store.data import rows
from webst_core.store.data.classes import Naming
from webst_core.store.data.dump import read_head
from webst_core.store.data.files import File, Role
from webst_core.store.data.rows import Row


class Snapshot:
    def __init__(self, folder: Path, version: Version) -> None:
        head = read_head(folder)
        self._folder, self._files = folder, head.files
        self.naming = Naming(head.classes, task_of(bool(version.data.multi_label)))

    def files(self, *roles: Role) -> list[File]:
        return [each for each in self._files if each.role in roles]

    def labelled(self, *roles: Role) -> list[Row]:
        return rows.of_files(self._folder, self.files(*roles), labelled_only=True)

    def examples(self, some: Iterable[Row], filed: bool = False) -> list[Document]:
        """A text of no class can teach only the class for everything else."""
        labels = {} if self.naming.task.several else {NO_LABEL: self.naming.everything_else or ""}
        given = ((row.text, self.naming.label(row.filed if filed else row.classes)) for row in some)
        documents = (Document(text, labels.get(label, label)) for text, label in given)
        return [each for each in documents if each.label]

    def judged(self, some: Iterable[Row], filed: bool = False) -> list[Document]:
        given = ((row.text, row.filed if filed else row.classes) for row in some)
        return [Document(text, self.naming.label(ids, True)) for text, ids in given if ids]

    def described(self, corpus: Corpus, declared_only: bool = False) -> Corpus:
        chosen = (each for each in self.naming.in_use if each.is_declared or not declared_only)
        return corpus.with_extras({each.name: each.description for each in chosen}, ())
