"""A file or folder of texts on this machine, ranked by BM25 through tantivy."""

import shutil
import zlib
from functools import cached_property, lru_cache, partial, reduce
from importlib.metadata import version
from pathlib import Path

import tantivy
from filelock import FileLock
from pydantic_core import from_json, to_json

from webst_core.environment import environment
from webst_core.errors import InputError
from webst_core.events import Emit, Working
from webst_core.queries.names import core_words
from webst_core.records import fingerprint
from webst_core.sources.passages import collection_files, passages_of
from webst_core.sources.source import Capabilities, Hit, Reply, Search, Source
from webst_core.text.stems import with_stemmer
from webst_core.text.tokens import terms_of

_REPLY_VERSION = 2  # raise it when passages or their analysis change
_INDEX_VERSION = 4  # raise it when the index's fields do
# How much more than one of its words a name counts for.
_AS_A_TITLE, _AS_A_PHRASE = 10.0, 2.0
_SEAL = ".checksum"
_REPORT_EVERY = 10_000


class Collection(Source):
    def __init__(self, path: Path, language: str, name: str) -> None:
        self._path = path.resolve()
        self._language = language
        self._index: tantivy.Index | None = None
        self.capabilities = Capabilities(
            destination=name,
            remote=False,
            every_word=False,
            page_size=100,
            queries_per_class=10,
            seconds_per_request=0,
        )

    def identity(self) -> str:
        return self._version

    def files(self) -> list[Path]:
        return collection_files(self._path)

    @cached_property
    def _version(self) -> str:
        files = [(str(file), file.stat()) for file in self.files()]
        stamps = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in files]
        return fingerprint(_REPLY_VERSION, version("tantivy"), self._language, stamps)

    @cached_property
    def _analyzer(self) -> tantivy.TextAnalyzer:
        builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
        return with_stemmer(builder, self._language)

    def _terms(self, text: str) -> list[str]:
        return self._analyzer.analyze(" ".join(terms_of(text, self._language)))

    def search(self, asked: Search, emit: Emit) -> Reply:
        index = self._index = self._index or self._open(emit)
        terms = self._terms(asked.text)
        parts = [
            tantivy.Query.term_query(index.schema, "text", term, "freq")
            for term in dict.fromkeys(terms)
        ]
        size, offset = self.capabilities.page_size, asked.offset
        if asked.name:
            parts, size = [*parts, *self._about(asked.name, index.schema)], asked.size
        searcher = index.searcher()
        any_part = tantivy.Query.boolean_query([(tantivy.Occur.Should, part) for part in parts])
        found = searcher.search(any_part, limit=size, offset=offset, count=False).hits
        hits = tuple(Hit(*from_json(searcher.doc(address)["hit"][0])) for _, address in found)
        return Reply(hits=hits, next_offset=offset + size if len(hits) == size else None)

    def _about(self, name: str, schema: tantivy.Schema) -> list[tantivy.Query]:
        """The opening of an entry with this title comes first, and then the name as a phrase."""
        core = " ".join(core_words(name, self._language))
        titled = tantivy.Query.term_query(schema, "opens", core)
        queries = [tantivy.Query.boost_query(titled, _AS_A_TITLE)]
        if len(terms := self._terms(core)) > 1:
            phrase = tantivy.Query.phrase_query(schema, "text", list(terms))
            queries.append(tantivy.Query.boost_query(phrase, _AS_A_PHRASE))
        return queries

    def _open(self, emit: Emit) -> tantivy.Index:
        home = environment().cache_folder("indexes") / fingerprint(str(self._path), self._language)
        folder = home / fingerprint(_INDEX_VERSION, self._version)
        with FileLock(home.with_suffix(".lock")):
            if not _is_whole(folder):
                shutil.rmtree(home, ignore_errors=True)  # outdated, half built or damaged
                self._build(home / "building", emit)
                (home / "building" / _SEAL).write_text(_checksum(home / "building"))
                (home / "building").rename(folder)
            return tantivy.Index.open(str(folder))

    def _build(self, folder: Path, emit: Emit) -> None:
        files = self.files()
        unique: set[Hit] = set()
        openings: dict[str, Hit] = {}  # by title
        for done, file in enumerate(files):
            if done % (len(files) // 20 + 1) == 0:
                emit(Working(message="Reading the collection", done=done, total=len(files)))
            for hit in passages_of(file):
                unique.add(hit)
                openings.setdefault(hit.title, hit)
        if not unique:
            raise InputError(f"{self.capabilities.destination} holds no text to search.")

        schema = tantivy.SchemaBuilder()
        schema.add_text_field("text", tokenizer_name="words", index_option="position")
        schema.add_text_field("opens", tokenizer_name="raw", index_option="basic")
        schema.add_bytes_field("hit", stored=True)
        folder.mkdir(parents=True)
        index = tantivy.Index(schema.build(), path=str(folder))
        index.register_tokenizer("words", self._analyzer)
        # Sorted and on one thread, so that equal scores always come back in the same order.
        writer = index.writer(heap_size=1_000_000_000, num_threads=1)
        for done, hit in enumerate(sorted(unique)):
            if done % _REPORT_EVERY == 0:
                emit(Working(message="Indexing the collection", done=done, total=len(unique)))
            words = " ".join(terms_of(hit.text, self._language))
            document = tantivy.Document(text=words, hit=to_json(hit))
            if openings[hit.title] == hit:
                document.add_text("opens", " ".join(core_words(hit.title, self._language)))
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()


def _is_whole(folder: Path) -> bool:
    """tantivy panics at a damaged index."""
    try:
        return (folder / _SEAL).read_bytes() == _checksum(folder).encode()
    except OSError:
        return False


def _checksum(folder: Path) -> str:
    files = sorted(file for file in folder.iterdir() if not file.name.startswith("."))
    return fingerprint([_crc(file, file.stat().st_mtime_ns) for file in files])


@lru_cache(maxsize=100)
def _crc(file: Path, modified: int) -> int:
    with file.open("rb") as opened:
        return reduce(
            lambda crc, block: zlib.crc32(block, crc), iter(partial(opened.read, 2**20), b""), 0
        )
