"""Finding the texts of one class in a file: the ranking, what has been found, and when to stop."""

from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from webst_core.advice.ranking import Pile
from webst_core.caching import caching_for
from webst_core.corpus.corpus import Corpus
from webst_core.corpus.names import class_phrases
from webst_core.errors import InputError
from webst_core.evaluation.stopping import Sample
from webst_core.events import ignore
from webst_core.jobs.finding import batch_of, encoder_for, pile_rows
from webst_core.jobs.folder import Encoding
from webst_core.projects.project import Project
from webst_core.projects.remembering import Version, heavy, memoised
from webst_core.projects.snapshot import Snapshot
from webst_core.recipes.auto.ridge import Features
from webst_core.recipes.common_options import ENCODER
from webst_core.store.data import labels, rows
from webst_core.store.data.files import File
from webst_core.store.data.rows import Row
from webst_core.store.data.searching import Testing
from webst_core.store.job import Job
from webst_core.store.state import Finding
from webst_core.text.arrays import even_sample

MOST_ROWS = 20_000
_MOST_FROM_ELSEWHERE = 200  # labelled texts of other files, of the class and not of it


class Progress(NamedTuple):
    finds: list[bool]  # for each text that has been read, in that order
    unread: int
    sample: Sample | None
    to_sample: list[int]  # the rows to read next, in a random order


def files_to_search(project: Project) -> list[File]:
    return [each for each in project.files.all() if each.role != "test" and each.rows][::-1]


def start_finding(project: Project, class_id: int, file: File) -> None:
    if file.rows > MOST_ROWS:
        raise InputError(
            f"A class can be found among {MOST_ROWS:,} rows, and {file.name} has {file.rows:,}. "
            "`webst predict --scores` ranks any number."
        )
    project.jobs.start("encode", _encoding_of(project, file))
    project.update(finding=Finding(class_id=class_id, file=file.id))
    for earlier in [job for job in project.jobs.all() if job.kind == "encode"][1:]:
        project.jobs.delete(earlier)


def _encoding_of(project: Project, file: File) -> Encoding:
    language = project.texts.corpus().language
    return Encoding(file=file.id, language=language, encoder=project.settings[ENCODER])


class Finder:
    """Of a project in which a class is being found."""

    def __init__(self, project: Project, wanted: Finding, class_id: int, file: File) -> None:
        self._project, self._wanted, self.class_id, self.file = project, wanted, class_id, file

    @classmethod
    def of(cls, project: Project) -> Finder | None:
        """`None` also once its class or its file has gone."""
        wanted = project.state.finding
        live = wanted and project.naming.live(wanted.class_id)
        file = wanted and project.files.get(wanted.file)
        if wanted and live and file and file.role != "test":
            return cls(project, wanted, live.id, file)
        return None

    @property
    def job(self) -> Job | None:
        """The one that encodes the file, if that is under way or has not ended well."""
        job = next((each for each in self._project.jobs.all() if each.kind == "encode"), None)
        return job if job and job.status != "done" else None

    def ranked(self) -> list[int]:
        """The unread rows, the likeliest first."""
        project = self._project
        encoding = _encoding_of(project, self.file)
        version = project.version.changed(size=max(project.version.size, self.file.size))
        testing = tuple(map(tuple, project.texts.testing()))
        return _ranked(project.folder, version, encoding, self.class_id, *testing)

    def progress(self) -> Progress:
        naming, began = self._project.naming, self._wanted.sample_from
        when = labels.when_read(self._project.folder, self.file.id)
        pile = pile_rows(self._project.folder, self.file.id)
        is_wanted = {
            row.id: any(each.id == self.class_id for each in naming.classes_in(row.classes))
            for row in pile
            if naming.label(row.classes, row.source == "check")
        }
        finds = [is_wanted[key] for key in sorted(is_wanted, key=lambda key: when.get(key, 0))]
        unread = len(pile) - len(finds)
        if began is None:
            return Progress(finds, unread, None, [])
        order = [
            row.id for row in pile if when.get(row.id, began + 1) > began or row.id not in is_wanted
        ]
        # Each row has a place of its own, so one that leaves or joins moves no other.
        order.sort(key=lambda key: blake2b(b"%d %d" % (began, key), digest_size=8).digest())
        drawn = next((at for at, key in enumerate(order) if key not in is_wanted), len(order))
        since = sum(is_wanted.get(key, False) for key in order)
        wanted = sum(is_wanted[key] for key in order[:drawn])
        sample = Sample(len(order), sum(finds) - since, drawn, wanted, since, unread)
        return Progress(finds, unread, sample, [key for key in order if key not in is_wanted])

    def start_sample(self) -> None:
        """Of the rows that are unread now. Any earlier sample is forgotten, but not its labels."""
        began = labels.last_entry(self._project.folder)
        self._project.update(finding=self._wanted.changed(sample_from=began))


@memoised
def _pile(folder: Path, version: Version, encoding: Encoding) -> Pile:
    texts = [row.text for row in pile_rows(folder, encoding.file)]
    encoder = encoder_for(encoding, texts, ignore, may_download=False)
    return Pile(batch_of(texts, encoding.language, ignore), encoding.language, encoder)


@lru_cache(maxsize=4)
def _features(pile: Pile, texts: tuple[str, ...], language: str) -> Features:
    return pile.features_of(batch_of(texts, language, ignore))


@heavy
def _ranked(
    folder: Path,
    version: Version,
    encoding: Encoding,
    class_id: int,
    test_files: tuple[int, ...],
    holding_files: tuple[int, ...],
) -> list[int]:
    project, testing = Snapshot(folder, version), Testing(test_files, holding_files)
    naming, in_pile = project.naming, pile_rows(folder, encoding.file)

    def teaches(row: Row) -> bool:
        is_test = testing.is_test(row.file, row.source, row.is_held_out)
        return bool(naming.label(row.classes)) and not is_test

    def is_wanted(row: Row) -> bool:
        return any(each.id == class_id for each in naming.classes_in(row.classes))

    places = [at for at, row in enumerate(in_pile) if teaches(row)]
    others = [f for f in project.files("examples", "added") if f.id != encoding.file]
    labelled, outside = list(filter(teaches, rows.of_files(folder, others, True))), list[Row]()
    for side in (True, False):
        some = [row for row in labelled if is_wanted(row) == side]
        outside += [some[at] for at in even_sample(len(some), _MOST_FROM_ELSEWHERE)]
    described = {naming.name(each): each.description for each in naming.in_use}
    phrases = class_phrases(
        Corpus(documents=(), language=encoding.language, descriptions=described)
    )
    about = [phrases[naming.name(each)] for each in naming.in_use if each.id == class_id]
    with caching_for(folder.name):
        pile = _pile(folder, version.of_files, encoding)
        known = pile.features.rows(places).followed_by(
            _features(pile, tuple(row.text for row in outside), encoding.language)
        )
        description = _features(pile, tuple(filter(None, about)), encoding.language)
    marks = [is_wanted(row) for row in (*(in_pile[at] for at in places), *outside)]
    ranked = (in_pile[at] for at in pile.ranked(known, marks, description).tolist())
    return [row.id for row in ranked if not naming.label(row.classes, row.source == "check")]
