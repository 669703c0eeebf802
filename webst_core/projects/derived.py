"""What follows from a project's rows. All of it is memoised, by the version of what it reads.

Callers pass the settings only up to the stage that matters, so that other changes reuse the work.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.from_table import language_of
from webst_core.corpus.leaks import copies_of
from webst_core.corpus.splits import Split, own_texts, sampling_notes
from webst_core.corpus.statistics import ClassStatistics, class_statistics
from webst_core.errors import InputError
from webst_core.label_sets import NO_LABEL
from webst_core.model.task import task_of
from webst_core.pipeline.splitting import make_split
from webst_core.projects.remembering import Version, heavy, memoised
from webst_core.recipes.common_options import SEED
from webst_core.recipes.settings import Settings, needs_only_english
from webst_core.records import fingerprint
from webst_core.store.data import rows
from webst_core.store.data.classes import Naming
from webst_core.store.data.dump import read_head
from webst_core.store.data.files import File, Role
from webst_core.store.data.rows import Row
from webst_core.store.data.searching import Testing
from webst_core.text.tokens import text_key
from webst_core.wording import agreeing

FEWEST_CHECKS = 10
_SHOWN_AS_READ = 500


class Counts(NamedTuple):
    sizes: dict[str, int]  # how many texts have each class, but for those that only test
    by_hand: int
    in_added_files: int
    checks: int


class _Project:
    """As it is stored now."""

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


# From the files of examples alone. These shape the queries, so no label given by hand changes them.


@heavy
def corpus(folder: Path, version: Version) -> Corpus:
    project = _Project(folder, version)
    if not (given := project.files("examples")):
        raise InputError("Add some texts first.")
    every_row = rows.of_files(folder, given)
    documents = project.examples(every_row, filed=True)
    unlabelled = [row.text for row in every_row if not project.naming.label(row.filed)]
    language, notes = language_of([d.text for d in documents] or unlabelled, version.data.language)
    plain = Corpus(
        documents=documents,
        unlabelled=unlabelled,
        language=language,
        text_columns=next((each for each in given if each.table), given[0]).columns.texts,
        multi_label=project.naming.task.several,
        notes=notes,
    )
    described = project.described(plain, declared_only=True)
    return described if len(described.classes) > 1 else project.described(plain)


@heavy
def statistics(folder: Path, version: Version) -> dict[str, ClassStatistics]:
    return class_statistics(corpus(folder, version))


@heavy
def read_otherwise(folder: Path, version: Version) -> dict[str, str]:
    return corpus(folder, version).read_otherwise(_SHOWN_AS_READ)


@memoised
def testing(folder: Path, version: Version) -> Testing:
    project = _Project(folder, version)
    test_files, holding = project.files("test"), project.files("examples")
    if test_files or not version.data.hold_out or not rows.holds_any_out(folder, holding):
        holding = []
    return Testing([each.id for each in test_files], [each.id for each in holding])


@heavy
def query_split(folder: Path, version: Version, settings: Settings) -> Split:
    project, whole = _Project(folder, version), corpus(folder, version)
    test, examples = project.judged(project.labelled("test"), filed=True), list(whole.documents)
    if project.files("test") and not test:
        raise InputError("No row of the test file has both a text and a label. Check its columns.")
    if testing(folder, version).holding_files:
        filed = project.labelled("examples")
        test = sorted(project.examples((row for row in filed if row.is_held_out), filed=True))
        examples = project.examples((row for row in filed if not row.is_held_out), filed=True)
    return _split(whole, examples, test, settings)


def _split(
    whole: Corpus, examples: list[Document], test: list[Document], settings: Settings
) -> Split:
    """An example that repeats a test text does not train."""
    tested = {text_key(each.text) for each in test}
    kept = [each for each in examples if text_key(each.text) not in tested] if test else examples
    if examples and not kept:
        raise InputError("Every example is also in the test set, so nothing is left to learn from.")
    split = make_split(whole.changed(documents=kept), settings, test)
    note = agreeing(
        len(examples) - len(kept),
        "example|examples repeats|repeat a test text, and trained nothing.",
    )
    return split.changed(notes=(*split.notes, note)) if len(kept) < len(examples) else split


@heavy
def all_english(folder: Path, version: Version, settings: Settings) -> bool:
    return needs_only_english(query_split(folder, version, settings).examples, settings)


@heavy
def own_sample(folder: Path, version: Version, settings: Settings) -> tuple[str, ...]:
    """It stays the same while they are labelled, so that retraining finds them encoded."""
    test = query_split(folder, version, settings).test
    return tuple(own_texts(corpus(folder, version), test, settings[SEED])[0])


@heavy
def _files_digest(folder: Path, version: Version) -> str:
    project, holds_out = _Project(folder, version), bool(testing(folder, version).holding_files)
    labels = [
        [
            (r.text, project.naming.label(r.filed), holds_out and r.is_held_out)
            for r in some
            if r.filed
        ]
        for some in map(project.labelled, get_args(Role))
    ]
    return fingerprint(project.described(corpus(folder, version)), labels)


# With the labels given by hand, and those of added files.


@memoised
def _by_hand(folder: Path, version: Version) -> list[Row]:
    return rows.labelled_by_hand(folder)


def checks(folder: Path, version: Version) -> list[Row]:
    test_files = testing(folder, version.of_files).test_files
    return [
        r for r in _by_hand(folder, version) if r.source == "check" and r.file not in test_files
    ]


def tests_on_checks(folder: Path, version: Version) -> bool:
    """In a project that has no other test set."""
    return (
        not any(testing(folder, version.of_files)) and len(checks(folder, version)) >= FEWEST_CHECKS
    )


def unlabelled_among(folder: Path, version: Version, texts: Iterable[str]) -> list[str]:
    naming = _Project(folder, version).naming
    given = _by_hand(folder, version)
    labelled = {row.text for row in given if naming.label(row.classes, row.source == "check")}
    return [text for text in texts if text not in labelled]


@memoised
def digest(folder: Path, version: Version) -> str:
    """It changes with what a run would learn from, or be tested on."""
    naming, counts_checks = _Project(folder, version).naming, tests_on_checks(folder, version)
    given = [
        (row.text, naming.label(row.classes), row.source == "check")
        for row in _by_hand(folder, version)
        if naming.label(row.classes) != naming.label(row.filed) or row.source == "check"
        if row.source != "check" or counts_checks
    ]
    return fingerprint(_files_digest(folder, version.of_files), given)


@heavy
def split(folder: Path, version: Version, settings: Settings, whole: bool) -> Split:
    """With `whole`, the held-out rows train too."""
    project, first = _Project(folder, version), query_split(folder, version.of_files, settings)
    holding = [] if whole else testing(folder, version.of_files).holding_files
    checked, test = checks(folder, version), project.judged(project.labelled("test"))
    training = [row for row in project.labelled("examples", "added") if row.source != "check"]
    if holding:
        test = sorted(project.examples(row for row in training if _is_held(row, holding)))
        training = [row for row in training if not _is_held(row, holding)]
    elif tests_on_checks(folder, version):
        test = project.judged(checked)

    given = {each.id for each in project.files("examples")}
    shaped = [row for row in training if row.file in given and project.naming.label(row.filed)]
    later = sorted(set(training) - set(shaped))
    copies = copies_of(
        [each.text for each in test] + [row.text for row in checked], [row.text for row in later]
    )
    later = [row for at, row in enumerate(later) if at not in copies]
    own = corpus(folder, version.of_files)
    known = own.changed(
        documents=project.examples([*shaped, *later]),
        descriptions={},
        unlabelled=unlabelled_among(folder, version, first.examples.unlabelled),
        answered=sorted(row.text for row in later if not project.naming.label(row.filed)),
    )
    made = _split(project.described(known), list(known.documents), test, settings)
    leaks = made.leaks.changed(own_texts=made.leaks.own_texts + first.leaks.own_texts)
    notes = dict.fromkeys([*made.notes, *(sampling_notes(own) if known.unlabelled else [])])
    return made.changed(leaks=leaks, notes=list(notes))


def _is_held(row: Row, holding: Sequence[int]) -> bool:
    return bool(row.is_held_out) and row.file in holding


@heavy
def corrected(folder: Path, version: Version) -> tuple[Corpus, list[Document]]:
    """Labels on own texts are no fair sample, so they count only where there are no others."""
    project, whole = _Project(folder, version), corpus(folder, version.of_files)
    training = [row for row in project.labelled("examples", "added") if row.source != "check"]
    documents = project.examples(row for row in training if project.naming.label(row.filed))
    if not documents:
        documents = project.examples(training)
        whole = whole.changed(unlabelled=unlabelled_among(folder, version, whole.unlabelled))
    return whole.changed(documents=documents), project.judged(project.labelled("test"))


@memoised
def later_texts(folder: Path, version: Version) -> tuple[str, ...]:
    """Those that train or test, though no file of examples need have brought them."""
    added = _Project(folder, version).labelled("added")
    return tuple(sorted({row.text for row in (*added, *_by_hand(folder, version))}))


@memoised
def counts(folder: Path, version: Version) -> Counts:
    project, sizes, sources = _Project(folder, version), Counter[str](), Counter[str]()
    naming = project.naming
    for role in ("examples", "added"):
        for _, ids, source, count in rows.label_counts(folder, project.files(role)):
            if naming.label(ids, source == "check"):
                sources[role if source == "file" else source] += count
            if source != "check":
                sizes.update(dict.fromkeys(map(naming.name, naming.classes_in(ids)), count))
    sized = {name: sizes[name] for name in map(naming.name, naming.in_use)}
    return Counts(
        sized, sources["person"] + sources["confirmed"], sources["added"], sources["check"]
    )
