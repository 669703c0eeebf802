"""Encoding a file's texts ahead of ranking them, so that the page finds them in the cache."""

from collections.abc import Sequence
from pathlib import Path

from webst_core.corpus.corpus import Corpus
from webst_core.errors import DownloadError
from webst_core.events import Emit
from webst_core.jobs.folder import Encoding, JobFolder
from webst_core.store.data import rows
from webst_core.store.data.rows import Row
from webst_core.text.batch import Batch, RunBatch
from webst_core.text.encoders.catalogue import AUTO, folder_of, resolve
from webst_core.text.encoders.encoder import Encoder
from webst_core.text.encoders.opening import choose_encoder
from webst_core.text.reader import Reader


def pile_rows(project: Path, file_id: int) -> list[Row]:
    return [row for row in rows.first_of(project, file_id) if row.text]


def batch_of(texts: Sequence[str], language: str, emit: Emit) -> Batch:
    return RunBatch(texts, "texts", emit).read_by(Reader.of((), texts, language))


def encoder_for(
    wanted: Encoding, texts: Sequence[str], emit: Emit, may_download: bool = True
) -> Encoder | None:
    """Without one, words alone do nearly as well."""
    english = Corpus(documents=(), unlabelled=texts, language=wanted.language).all_english
    name = resolve(wanted.encoder, english)
    if not (name and (may_download or folder_of(name).is_dir())):
        return None
    try:
        return choose_encoder(wanted.encoder, english, emit)
    except DownloadError:
        if wanted.encoder != AUTO:
            raise
        return None


def encode(folder: JobFolder) -> None:
    wanted = folder.load(Encoding)
    texts = [row.text for row in pile_rows(folder.access.folder, wanted.file)]
    if encoder := encoder_for(wanted, texts, folder.add_event):
        batch_of(texts, wanted.language, folder.add_event).embeddings(encoder)
