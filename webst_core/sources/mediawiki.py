"""Wikipedia, or any other MediaWiki, through the Action API's full-text search."""

import html
import math
import re
import time
from urllib.parse import quote, urljoin, urlsplit

import requests
import tenacity
from pydantic import BaseModel, Field, ValidationError
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from webst_core import __version__
from webst_core.environment import Environment
from webst_core.errors import InputError, SourceError
from webst_core.events import Emit, Working
from webst_core.sources.pacing import Pacer
from webst_core.sources.source import Hit, Reply, Terms

# Wikimedia allows 10 requests a minute, or 200 with a contact in the User-Agent. It also asks
# for a pause after a slow reply, and the same pause when a refusal names no time.
_ANONYMOUS_SECONDS, _IDENTIFIED_SECONDS = 6.05, 0.31
_SLOW_REPLY_SECONDS, _PAUSE_SECONDS = 1.0, 5.0
_LONGEST_WAIT_SECONDS = 65
_CONNECT_AND_READ_TIMEOUT = (3, 10)
_ATTEMPTS = 3
_PASSING_ERRORS = {
    "maxlag",
    "ratelimited",
    "cirrussearch-too-busy-error",
    "cirrussearch-backend-error",
}
_TAG = re.compile(r"<[^<>]*>")


class _BusyError(SourceError):
    pass


class _Found(BaseModel):
    title: str
    snippet: str = ""


class _Results(BaseModel):
    search: list[_Found]


class _Continuation(BaseModel):
    sroffset: int | None = None


class _Answer(BaseModel):
    query: _Results
    continuation: _Continuation = Field(_Continuation(), alias="continue")


def wikipedia(language: str) -> "MediaWiki":
    return MediaWiki(Environment().wikipedia_url.replace("{language}", language), wikimedia=True)


class MediaWiki:
    def __init__(self, api_url: str, wikimedia: bool = False) -> None:
        try:
            address = urlsplit(api_url)
            host = address.hostname if address.scheme in ("http", "https") else None
        except ValueError:
            host = None
        if not host:
            raise InputError("A MediaWiki address looks like https://example.org/w/api.php.")
        self._api_url = api_url
        self._public_url = address._replace(netloc=address.netloc.rpartition("@")[2]).geturl()
        self._wikimedia = wikimedia or host.endswith(".wikipedia.org")
        contact = quote(Environment().contact, safe="@:/+;=?& ")
        anonymous = self._wikimedia and not contact
        self._agent = (
            f"Webst/{__version__} ({contact or 'text classification'}) "
            f"requests/{requests.__version__}"
        )
        self.terms = Terms(
            destination=urlsplit(self._public_url).netloc,
            remote=True,
            every_word=True,
            page_size=500,
            queries_per_class=4 if anonymous else 10,
            seconds_per_request=_ANONYMOUS_SECONDS if anonymous else _IDENTIFIED_SECONDS,
        )

    def identity(self) -> str:
        return f"mediawiki:{self._api_url}"

    def search(self, words: tuple[str, ...], offset: int, emit: Emit) -> Reply:
        parameters = {
            "action": "query",
            "format": "json",
            "formatversion": "2",
            "list": "search",
            "srsearch": " ".join(words),
            "srwhat": "text",
            "srprop": "snippet",
            "srlimit": str(self.terms.page_size),
            "sroffset": str(offset),
        }
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_BusyError),
            stop=tenacity.stop_after_attempt(_ATTEMPTS),
            reraise=True,
        )
        response = retrying(self._request, parameters, emit)
        try:
            answer = _Answer.model_validate_json(response.content)
        except ValidationError as error:
            raise SourceError(
                f"{self.terms.destination} did not answer like a MediaWiki search. "
                "The address should end in api.php."
            ) from error
        return Reply(
            hits=tuple(map(self._hit, answer.query.search)),
            next_offset=answer.continuation.sroffset,
        )

    def _hit(self, found: _Found) -> Hit:
        text = " ".join(html.unescape(_TAG.sub("", found.snippet)).split())
        link = urljoin(self._public_url, f"index.php?title={quote(found.title.replace(' ', '_'))}")
        return Hit(text, found.title, link)

    def _request(self, parameters: dict[str, str], emit: Emit) -> requests.Response:
        name = self.terms.destination
        pacer = Pacer("wikimedia" if self._wikimedia else name)  # one limit spans all Wikipedias
        with pacer.lock:
            wait = pacer.seconds_to_wait()
            if wait > _LONGEST_WAIT_SECONDS:
                raise SourceError(f"{name} asks for a pause of {math.ceil(wait / 60)} minutes.")
            if wait > 1:
                emit(Working(message=f"Waiting {wait:.0f} s, as the rate limit of {name} asks"))
            time.sleep(wait)
            pacer.hold_for(self.terms.seconds_per_request)
            response = self._send(parameters)
            if self._wikimedia and response.elapsed.total_seconds() > _SLOW_REPLY_SECONDS:
                pacer.hold_for(_PAUSE_SECONDS)

            code, status = response.headers.get("MediaWiki-API-Error"), response.status_code
            if code in _PASSING_ERRORS or status == 429 or status >= 500:
                pacer.hold_for(_retry_after(response))
                raise _BusyError(f"{name} is too busy to answer ({code or f'HTTP {status}'}).")
            if code or status != 200:
                raise SourceError(f"{name} refused the search ({code or f'HTTP {status}'}).")
            return response

    def _send(self, parameters: dict[str, str]) -> requests.Response:
        try:
            return requests.get(
                self._api_url,
                params=parameters,
                headers={"User-Agent": self._agent},
                timeout=_CONNECT_AND_READ_TIMEOUT,
            )
        except requests.Timeout as error:
            raise SourceError(f"{self.terms.destination} did not answer in time.") from error
        except requests.RequestException as error:
            raise SourceError(f"{self.terms.destination} cannot be reached.") from error


def _retry_after(response: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(response.headers["Retry-After"])
    except (KeyError, InvalidHeader):
        return _PAUSE_SECONDS
