"""What follows from a project's files of examples, and so shapes its queries.

No label given by hand changes any of it. It is memoised by the version of the files. Callers pass
the settings only up to the stage that matters, so that other changes reuse the work.
"""

from pathlib import Path
from typing import get_args

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.from_table import language_of
from webst_core.corpus.splits import Split, own_texts
from webst_core.corpus.statistics import ClassStatistics, class_statistics
from webst_core.errors import InputError
from webst_core.pipeline.splitting import make_split
from webst_core.projects.remembering import Version, heavy, memoised
from webst_core.projects.snapshot import Snapshot
from webst_core.recipes.common_options import SEED
from webst_core.recipes.settings import Settings, needs_only_english
from webst_core.records import fingerprint
from webst_core.store.data import rows
from webst_core.store.data.files import Role
from webst_core.store.data.searching import Testing
from webst_core.text.tokens import text_key
from webst_core.wording import agreeing

_SHOWN_AS_READ = 500


@heavy
def corpus(folder: Path, version: Version) -> Corpus:
    project = Snapshot(folder, version)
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
    project = Snapshot(folder, version)
    test_files, holding = project.files("test"), project.files("examples")
    if test_files or not version.data.hold_out or not rows.holds_any_out(folder, holding):
        holding = []
    return Testing([each.id for each in test_files], [each.id for each in holding])


@heavy
def query_split(folder: Path, version: Version, settings: Settings) -> Split:
    project, whole = Snapshot(folder, version), corpus(folder, version)
    test, examples = project.judged(project.labelled("test"), filed=True), list(whole.documents)
    if project.files("test") and not test:
        raise InputError("No row of the test file has both a text and a label. Check its columns.")
    if testing(folder, version).holding_files:
        filed = project.labelled("examples")
        test = sorted(project.examples((row for row in filed if row.is_held_out), filed=True))
        examples = project.examples((row for row in filed if not row.is_held_out), filed=True)
    return split_without_copies(whole, examples, test, settings)


def split_without_copies(
    whole: Corpus, examples: list[Document], test: list[Document], settings: Settings
) -> Split:
    """An example that repeats a test text does not train. If all do, those texts go unscored."""
    tested = {text_key(each.text) for each in test}
    kept = [each for each in examples if text_key(each.text) not in tested] if test else examples
    kept = kept or examples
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
def files_digest(folder: Path, version: Version) -> str:
    project, holds_out = Snapshot(folder, version), bool(testing(folder, version).holding_files)
    labels = []
    for role in get_args(Role):
        for row in project.labelled(role):
            if row.filed:
                is_held_out = holds_out and row.is_held_out
                labels.append((role, row.text, project.naming.label(row.filed), is_held_out))
    return fingerprint(project.described(corpus(folder, version)), labels)
