import sqlite3
from contextlib import closing

import diskcache
import pytest

from webst_core.errors import InputError, SourceError
from webst_core.events import ignore
from webst_core.queries.plan import Query
from webst_core.sources.fetching import Fetch
from webst_core.sources.pool import LeftOut
from webst_core.sources.progress import FetchProgress
from webst_core.sources.registry import open_source, open_sources, path_source
from webst_core.sources.source import Search


def ask(**shares):
    return [Query(words=(word,), weight=1, share=share) for word, share in shares.items()]


def fetch(path, emit=ignore, **queries):
    return Fetch(queries, open_sources((str(path),), "en"), emit).run()


@pytest.fixture
def collection(tmp_path):
    lines = [f"rain fell on day {n}" for n in range(250)]
    lines += ["hail stones", "Hail, stones!", "smoke and ash", "smoke after hail"]
    (tmp_path / "notes.txt").write_text("\n".join(lines))
    return tmp_path / "notes.txt"


def test_an_unfilled_share_passes_to_the_next_query_and_back(collection):
    onward = fetch(collection, wet=ask(zebra=100, hail=100, rain=10))
    back = fetch(collection, wet=ask(rain=10, hail=100, zebra=100))
    for pool in (onward, back):
        assert [snippet.query for snippet in pool.snippets].count("hail") == 2  # one duplicate
        assert len(pool.snippets) == 210


def test_a_snippet_found_for_two_classes_is_dropped(collection):
    pool = fetch(collection, wet=ask(hail=5), dry=ask(smoke=5))
    assert [s.text for s in pool.snippets if s.left_out == LeftOut.FOUND_TWICE] == [
        "smoke after hail"
    ] * 2
    assert len(pool.usable) == 2


def test_a_repeated_fetch_sends_no_request(collection):
    queries, events = {"wet": ask(rain=150, zebra=5)}, []
    first, again = fetch(collection, **queries), fetch(collection, events.append, **queries)
    assert (first.requests, again.requests, again.cache_hits) == (3, 0, 3)
    assert again.snippets == first.snippets
    (progress,) = FetchProgress(queries, events).classes
    assert (progress.snippets, progress.cache_hits, progress.empty) == (155, 3, 1)


def test_a_collection_is_indexed_once_until_it_changes(collection):
    def indexes(**shares):
        events = []
        pool = fetch(collection, events.append, wet=ask(**shares))
        return any("Indexing" in getattr(e, "message", "") for e in events), len(pool.snippets)

    assert [indexes(hail=9), indexes(smoke=9)] == [(True, 2), (False, 2)]
    collection.write_text("hail again")
    assert indexes(hail=9) == (True, 1)


def test_a_folder_of_mixed_files_is_cut_into_ranked_passages(tmp_path):
    folder = tmp_path / "texts"
    (folder / "deep").mkdir(parents=True)
    (folder / "deep" / "long.md").write_text("Filler goes here. " * 60 + "\n\nRivers\nflooded.")
    (folder / "rows.csv").write_text("title,text,url\nBank,The river bank,https://example.org/1\n")
    source = open_source(str(folder), "en")
    assert source.search(Search(("river", "flood"), 10), ignore).hits == (
        ("Rivers flooded.", "long", ""),
        ("The river bank", "Bank", "https://example.org/1"),
    )
    filler = source.search(Search(("filler",), 10), ignore).hits
    assert filler and all(len(hit.text) <= 401 and hit.text.endswith("here.") for hit in filler)


def test_an_unusable_source_is_refused(tmp_path):
    for name in (str(tmp_path / "missing"), "", "mediawiki:ftp://host", "mediawiki:http://["):
        with pytest.raises(InputError):
            open_source(name, "en")
    with pytest.raises(InputError, match="holds no"):
        fetch(tmp_path, wet=ask(rain=1))


def test_a_typed_path_is_never_taken_for_a_service():
    with pytest.raises(InputError, match="no file or folder"):
        open_source(path_source("wikipedia"), "en")


def test_a_failed_fetch_keeps_what_arrived_and_resumes(fake_wiki):
    queries = {"wet": ask(rain=3), "windy": ask(gale=3)}
    source = open_sources((f"mediawiki:{fake_wiki.url}",), "en")
    fake_wiki.script = [None, (403, {}, "")]
    broken = Fetch(queries, source, ignore)
    with pytest.raises(SourceError, match="403"):
        broken.run()
    assert len(broken.pool.snippets) == 3
    assert len(Fetch(queries, source, ignore).run().snippets) == 6
    assert fake_wiki.queries == ["rain", "gale", "gale"]


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_a_pickle_planted_in_the_cache_is_never_loaded(collection, home, tmp_path):
    first = fetch(collection, wet=ask(hail=5))
    folder = home / "cache" / "replies"
    with diskcache.Cache(folder) as plain:
        for key in list(plain):
            plain[key] = Trap(tmp_path / "sprung")
    with closing(sqlite3.connect(folder / "cache.db")) as database:
        assert database.execute("SELECT mode FROM Cache").fetchall() == [
            (diskcache.core.MODE_PICKLE,)
        ]
    assert fetch(collection, wet=ask(hail=5)) == first
    assert not (tmp_path / "sprung").exists()
    assert folder.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "damage", [lambda b: b"junk", lambda b: b[:-3000], lambda b: b.replace(b"hail", b"snow")]
)
@pytest.mark.parametrize("part", ["replies", "indexes"])
def test_a_corrupt_cache_changes_no_snippet(collection, home, part, damage):
    first = fetch(collection, wet=ask(hail=5))
    for file in (home / "cache" / part).rglob("*"):
        if file.is_file():
            file.write_bytes(damage(file.read_bytes()))
    again = fetch(collection, wet=ask(hail=5), dry=ask(ash=1))
    assert again.snippets[:2] == first.snippets and len(again.snippets) == 3
    assert fetch(collection, wet=ask(hail=5)).requests == 0
