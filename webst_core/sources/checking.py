"""Trying a source with one real search, past the cache."""

import time

from webst_core.errors import WebstError
from webst_core.events import Emit, ignore
from webst_core.records import Record
from webst_core.sources.cleaning import clean_hit
from webst_core.sources.gate import Gate, approved_by_naming, search
from webst_core.sources.registry import open_source, source_title
from webst_core.sources.source import Search
from webst_core.text.tokens import terms_of
from webst_core.wording import counted

USUAL_QUERY = "water"
_ASKED_FOR = 10


class Check(Record):
    source: str
    ok: bool
    message: str
    hits: int = 0
    seconds: float = 0
    sample: str = ""


def check_source(
    name: str,
    language: str,
    query: str = USUAL_QUERY,
    emit: Emit = ignore,
    gate: Gate = approved_by_naming,
) -> Check:
    """A name that is no source raises `InputError`. A source that fails gives a failed check."""
    source, title, started = open_source(name, language), source_title(name), time.monotonic()
    words = tuple(terms_of(query, language))[:10] or (USUAL_QUERY,)
    try:
        reply = search(source, Search(words, _ASKED_FOR), emit, gate)
    except WebstError as error:
        return Check(source=title, ok=False, message=str(error))
    hits = reply.hits
    if reply.gap and not hits:
        return Check(source=title, ok=False, message=reply.gap)
    results = counted(len(hits), "result")
    seconds = round(time.monotonic() - started, 2)
    return Check(
        source=title,
        ok=True,
        message=f"It answered “{' '.join(words)}” with {results}, in {seconds:.1f} s.",
        hits=len(hits),
        seconds=seconds,
        sample=clean_hit(hits[0]).text if hits else "",
    )
