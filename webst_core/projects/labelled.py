"""What a run learns from and is tested on, with the labels given by hand and in added files."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.leaks import copies_of
from webst_core.corpus.splits import Split, sampling_notes
from webst_core.projects.derived import (
    corpus,
    files_digest,
    query_split,
    split_without_copies,
    testing,
)
from webst_core.projects.remembering import Version, heavy, memoised
from webst_core.projects.snapshot import Snapshot
from webst_core.recipes.settings import Settings
from webst_core.records import fingerprint
from webst_core.store.data import rows
from webst_core.store.data.rows import Row

FEWEST_CHECKS = 10


class Counts(NamedTuple):
    sizes: dict[str, int]  # how many texts have each class, but for those that only test
    by_hand: int
    in_added_files: int
    checks: int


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
    naming = Snapshot(folder, version).naming
    given = _by_hand(folder, version)
    labelled = {row.text for row in given if naming.label(row.classes, row.source == "check")}
    return [text for text in texts if text not in labelled]


@memoised
def digest(folder: Path, version: Version) -> str:
    """It changes with what a run would learn from, or be tested on."""
    naming, counts_checks = Snapshot(folder, version).naming, tests_on_checks(folder, version)
    given = [
        (row.text, naming.label(row.classes), row.source == "check")
        for row in _by_hand(folder, version)
        if naming.label(row.classes) != naming.label(row.filed) or row.source == "check"
        if row.source != "check" or counts_checks
    ]
    return fingerprint(files_digest(folder, version.of_files), given)


@heavy
def split(folder: Path, version: Version, settings: Settings, whole: bool) -> Split:
    """With `whole`, the held-out rows train too."""
    project, first = Snapshot(folder, version), query_split(folder, version.of_files, settings)
    holding = [] if whole else testing(folder, version.of_files).holding_files
    checked, test = checks(folder, version), project.judged(project.labelled("test"))
    training = [row for row in project.labelled("examples", "added") if row.source != "check"]
    if holding:
        test = sorted(project.examples(row for row in training if _is_held(row, holding)))
        training = [row for row in training if not _is_held(row, holding)]
    elif tests_on_checks(folder, version):
        test = project.judged(checked)

    given = {each.id for each in project.files("examples")}
    shaped, later = list[Row](), list[Row]()
    for row in training:
        (shaped if row.file in given and project.naming.label(row.filed) else later).append(row)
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
    made = split_without_copies(project.described(known), list(known.documents), test, settings)
    leaks = made.leaks.changed(own_texts=made.leaks.own_texts + first.leaks.own_texts)
    notes = dict.fromkeys([*made.notes, *(sampling_notes(own) if known.unlabelled else [])])
    return made.changed(leaks=leaks, notes=list(notes))


def _is_held(row: Row, holding: Sequence[int]) -> bool:
    return bool(row.is_held_out) and row.file in holding


@heavy
def corrected(folder: Path, version: Version) -> tuple[Corpus, list[Document]]:
    """Labels on own texts are no fair sample, so they count only where there are no others."""
    project, whole = Snapshot(folder, version), corpus(folder, version.of_files)
    training = [row for row in project.labelled("examples", "added") if row.source != "check"]
    documents = project.examples(row for row in training if project.naming.label(row.filed))
    if not documents:
        documents = project.examples(training)
        whole = whole.changed(unlabelled=unlabelled_among(folder, version, whole.unlabelled))
    return whole.changed(documents=documents), project.judged(project.labelled("test"))


@memoised
def later_texts(folder: Path, version: Version) -> tuple[str, ...]:
    """Those that train or test, though no file of examples need have brought them."""
    added = Snapshot(folder, version).labelled("added")
    return tuple(sorted({row.text for row in (*added, *_by_hand(folder, version))}))


@memoised
def counts(folder: Path, version: Version) -> Counts:
    project, sizes, sources = Snapshot(folder, version), Counter[str](), Counter[str]()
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
