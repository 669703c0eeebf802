"""Wikipedia, or any other MediaWiki, through the Action API's full-text search."""

import html
import math
import re
from urllib.parse import quote, urljoin

from pydantic import BaseModel, Field

from webst_core.environment import environment
from webst_core.errors import SourceError
from webst_core.events import Emit
from webst_core.sources.service import BusyError, Response, Service, web_address
from webst_core.sources.source import Capabilities, Hit, Reply, Source

# Wikimedia allows 10 requests a minute, or 200 with a contact in the User-Agent.
_ANONYMOUS_SECONDS, _IDENTIFIED_SECONDS = 6.05, 0.31
_SLOW_REPLY_SECONDS = 1.0
_WIKIMEDIA = re.compile(
    r"(^|\.)(wiktionary|wiki(pedia|media|news|books|quote|source|versity|voyage|data))\.org$"
)
_PASSING_ERRORS = {
    "maxlag",
    "ratelimited",
    "cirrussearch-too-busy-error",
    "cirrussearch-backend-error",
}
_TAG = re.compile(r"<[^<>]*>")


class _Found(BaseModel):
    title: str
    snippet: str = ""


class _Results(BaseModel):
    search: list[_Found]


class _Continuation(BaseModel):
    sroffset: int | None = None


class _Error(BaseModel):
    code: str = Field(pattern=r"^[\w-]{1,60}$")


class _Answer(BaseModel):
    query: _Results | None = None
    error: _Error | None = None
    continuation: _Continuation = Field(_Continuation(), alias="continue")


def wikipedia(language: str) -> "MediaWiki":
    return MediaWiki(environment().wikipedia_url.replace("{language}", language), wikimedia=True)


class MediaWiki(Source):
    def __init__(self, api_url: str, wikimedia: bool = False) -> None:
        address = web_address(api_url, "https://example.org/w/api.php")
        self._url = address.geturl()
        wikimedia = wikimedia or bool(_WIKIMEDIA.search(address.hostname or ""))
        anonymous = wikimedia and not environment().contact
        self.capabilities = Capabilities(
            destination=address.netloc,
            remote=True,
            every_word=True,
            page_size=500,
            queries_per_class=4 if anonymous else 10,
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

    def search(self, words: tuple[str, ...], offset: int, emit: Emit) -> Reply:
        parameters = {
            "action": "query",
            "format": "json",
            "formatversion": "2",
            "list": "search",
            "srsearch": " ".join(words),
            "srwhat": "text",
            "srprop": "snippet",
            "srlimit": str(self.capabilities.page_size),
            "sroffset": str(offset),
        }
        return self._service.ask(self._read, emit, "GET", self._url, params=parameters)

    def _read(self, response: Response) -> Reply:
        answer, name = _Answer.model_validate_json(response.body), self.capabilities.destination
        if answer.error and answer.error.code in _PASSING_ERRORS:
            raise BusyError(f"{name} is too busy to answer ({answer.error.code}).")
        if answer.error:
            raise SourceError(f"{name} refused the search ({answer.error.code}).")
        if answer.query is None or response.status != 200:
            raise ValueError("no results")
        return Reply(
            hits=tuple(map(self._hit, answer.query.search)),
            next_offset=answer.continuation.sroffset,
        )

    def _hit(self, found: _Found) -> Hit:
        link = urljoin(self._url, f"index.php?title={quote(found.title.replace(' ', '_'))}")
        return Hit(html.unescape(_TAG.sub("", found.snippet)), found.title, link)
