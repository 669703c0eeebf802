"""Wikipedia, or any other MediaWiki, through the Action API's full-text search."""

import html
import math
import re
from collections.abc import Sequence
from functools import partial
from urllib.parse import quote, urljoin

from pydantic import BaseModel, Field, JsonValue

from webst_core.environment import environment
from webst_core.errors import SourceError
from webst_core.events import Emit
from webst_core.sources.service import BusyError, Response, Service, web_address
from webst_core.sources.source import Capabilities, Hit, Reply, Search, Source
from webst_core.text.tokens import fold

# Wikimedia allows 10 requests a minute, or 200 with a contact in the User-Agent.
_ANONYMOUS_SECONDS, _IDENTIFIED_SECONDS = 6.05, 0.31
_CONTACT = re.compile(r"[\w.+-]@[\w-]+\.\w|https?://[\w-]+\.\w|\bUser:\w")
_SLOW_REPLY_SECONDS = 1.0
_MOST_OPENINGS, _OPENING_CHARACTERS = 20, 600
_WIKIMEDIA = re.compile(
    r"(^|\.)(wiktionary|wiki(pedia|media|news|books|quote|source|versity|voyage|data))\.org$"
)
_PASSING_ERRORS = {
    "maxlag",
    "ratelimited",
    "cirrussearch-too-busy-error",
    "cirrussearch-backend-error",
}
_QUERY = {"action": "query", "format": "json", "formatversion": 2, "uselang": "en"}
_OPENINGS = {
    "prop": "extracts|pageprops",
    "ppprop": "disambiguation",
    "exintro": 1,
    "explaintext": 1,
    "exchars": _OPENING_CHARACTERS,
    "exlimit": _MOST_OPENINGS,
}
_NO_TITLE = re.compile(r"[#<>\[\]{}|\x00-\x1f]")
_TAG = re.compile(r"<[^<>]*>")


class _Found(BaseModel):
    title: str
    snippet: str = ""


class _Page(BaseModel):
    title: str = ""
    ns: int = 0  # the namespace; articles are in 0
    extract: str = ""
    pageprops: dict[str, JsonValue] = {}


class _Move(BaseModel):
    old: str = Field(alias="from")
    to: str
    tofragment: str = ""


class _Results(BaseModel):
    search: list[_Found] | None = None
    pages: list[_Page] = []
    normalized: list[_Move] = []
    converted: list[_Move] = []  # between the scripts of Chinese
    redirects: list[_Move] = []


class _Continuation(BaseModel):
    sroffset: int | None = None


class _Problem(BaseModel):
    code: str = Field(pattern=r"^[\w-]{1,60}$")


class _Answer(BaseModel):
    query: _Results | None = None
    error: _Problem | None = None
    warnings: JsonValue = None
    continuation: _Continuation = Field(_Continuation(), alias="continue")

    @property
    def is_partial(self) -> bool:
        """The warning comes as its code or as an English sentence."""
        return bool(re.search("timed.out|partial", str(self.warnings)))


def has_contact() -> bool:
    """Wikimedia counts only an e-mail address, a URL or a wiki user's name."""
    return bool(_CONTACT.search(environment().contact))


def wikipedia(language: str) -> MediaWiki:
    return MediaWiki(environment().wikipedia_url.replace("{language}", language), language, True)


class MediaWiki(Source):
    def __init__(self, api_url: str, language: str, wikimedia: bool = False) -> None:
        address = web_address(api_url, "https://example.org/w/api.php")
        self._url, self._language = address.geturl(), language
        wikimedia = wikimedia or bool(_WIKIMEDIA.search(address.hostname or ""))
        anonymous = wikimedia and not has_contact()
        self.capabilities = Capabilities(
            destination=address.netloc,
            remote=True,
            every_word=True,
            page_size=500,
            smaller_pages=(10, 20, 50, 100, 200),
            titles_per_request=_MOST_OPENINGS,
            # The same at either rate, or giving a contact would outdate every finished run.
            queries_per_class=4 if wikimedia else 10,
            seconds_per_request=_ANONYMOUS_SECONDS if anonymous else _IDENTIFIED_SECONDS,
        )
        self._service = Service(
            address.netloc,
            self.capabilities.seconds_per_request,
            limit="wikimedia" if wikimedia else "",  # one limit spans all of its wikis
            slow_seconds=_SLOW_REPLY_SECONDS if wikimedia else math.inf,
        )

    def identity(self) -> str:
        return f"mediawiki:{self._url}"

    def search(self, asked: Search, emit: Emit) -> Reply:
        parameters = _QUERY | {
            "list": "search",
            "srsearch": asked.text,
            "srwhat": "text",
            "srprop": "snippet",
            "srlimit": asked.size,
            "sroffset": asked.offset,
        }
        if not asked.offset:  # the same request brings the openings of the best pages
            parameters |= _OPENINGS | {
                "generator": "search",
                "gsrsearch": asked.text,
                "gsrwhat": "text",
                "gsrlimit": min(asked.size, _MOST_OPENINGS),
            }
        read = partial(self._read_hits, asked)
        return self._service.ask(read, emit, "GET", self._url, params=parameters)

    def articles(self, names: Sequence[str], emit: Emit) -> dict[str, Hit]:
        if not (titles := [name for name in names if not _NO_TITLE.search(name)]):
            return {}
        wanted = {"titles": "|".join(titles), "redirects": 1, "converttitles": 1}
        # By POST, since twenty long titles are more than an address can hold.
        form = _QUERY | _OPENINGS | wanted
        _, results = self._service.ask(self._read, emit, "POST", self._url, data=form)
        hits = {
            page.title: Hit(page.extract, page.title, self._link(page.title))
            for page in results.pages
            if page.extract.strip() and page.ns == 0 and "disambiguation" not in page.pageprops
        }
        # A redirect to a section leads to an article about something larger.
        every_move = [*results.normalized, *results.converted, *results.redirects]
        moves = {move.old: move.to for move in every_move if not move.tofragment}
        found = {}
        for name in titles:
            title = name
            for _ in moves:  # no chain of them is longer
                title = moves.get(title, title)
            if hit := hits.get(title):
                found[name] = hit
        return found

    def _read(self, response: Response) -> tuple[_Answer, _Results]:
        answer, name = _Answer.model_validate_json(response.body), self.capabilities.destination
        if answer.error and answer.error.code in _PASSING_ERRORS:
            raise BusyError(f"{name} is too busy to answer ({answer.error.code}).")
        if answer.error:
            raise SourceError(f"{name} refused the search ({answer.error.code}).")
        if answer.query is None or response.status != 200:
            raise ValueError("no results")
        return answer, answer.query

    def _read_hits(self, asked: Search, response: Response) -> Reply:
        (answer, results), name = self._read(response), self.capabilities.destination
        if results.search is None:
            raise ValueError("no list of hits")
        openings = {page.title: page.extract for page in results.pages}
        ambiguous = {page.title for page in results.pages if "disambiguation" in page.pageprops}
        return Reply(
            hits=[
                self._hit(each, openings.get(each.title, ""), asked)
                for each in results.search
                if each.title not in ambiguous
            ],
            next_offset=answer.continuation.sroffset,
            gap=f"{name} ran out of time on a query." if answer.is_partial else "",
        )

    def _hit(self, found: _Found, opening: str, asked: Search) -> Hit:
        """An opening teaches more than a fragment, unless the page is about something else."""
        folded, fragment = fold(opening, self._language), html.unescape(_TAG.sub("", found.snippet))
        text = opening if any(word in folded for word in asked.words) else fragment
        return Hit(text, found.title, self._link(found.title))

    def _link(self, title: str) -> str:
        return urljoin(self._url, f"index.php?title={quote(title.replace(' ', '_'))}")
