"""Asking a search service over HTTP: its rate limit, and every way in which it can fail."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import SplitResult, quote, urlsplit

import requests
import tenacity
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from webst_core import __version__
from webst_core.environment import environment
from webst_core.errors import InputError, SourceError
from webst_core.events import Emit, SourceStatus, Working
from webst_core.sources.pacing import Pacer
from webst_core.trust_store import web_session

PAUSE_SECONDS = 5.0  # after a refusal that names no time
MAX_REPLY_BYTES = 8 * 1024**2
CONNECT_SECONDS, REPLY_SECONDS = 3, 20
LONGEST_WAIT_SECONDS = 65
_ATTEMPTS = 3

_has_answered: set[str] = set()


class PassingError(SourceError):
    """Worth asking again."""

    pause = 0.0


class BusyError(PassingError):
    pause = PAUSE_SECONDS


class _UnreachableError(PassingError):
    pass


class Response(NamedTuple):
    status: int
    headers: Any
    body: bytes


def may_be_restarting(destination: str, error: SourceError) -> bool:
    """One that has never answered is more likely a wrong address, and is not waited for."""
    return isinstance(error, _UnreachableError) and destination in _has_answered


def web_address(url: str, example: str) -> SplitResult:
    try:
        address = urlsplit(url.strip())
        usable = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError(f"The address should look like {example}.")
    if "@" in address.netloc:
        raise InputError("Keep passwords out of the address, which is stored. Use ~/.netrc.")
    return address


class Service:
    def __init__(
        self, name: str, seconds_between: float, limit: str = "", slow_seconds: float = math.inf
    ) -> None:
        """Services with one `limit` share it. A reply past `slow_seconds` brings a pause."""
        self.name, self._between, self._slow = name, seconds_between, slow_seconds
        self._limit = (limit or name).lower()

    def ask[Parsed](
        self, read: Callable[[Response], Parsed], emit: Emit, method: str, url: str, **options: Any
    ) -> Parsed:
        """`read` raises a `SourceError` at a refusal, and a `ValueError` at a malformed reply."""

        def say(state: tenacity.RetryCallState) -> None:
            assert state.outcome is not None
            emit(SourceStatus(destination=self.name, problem=str(state.outcome.exception())))

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(PassingError),
            stop=tenacity.stop_after_attempt(_ATTEMPTS),
            wait=tenacity.wait_exponential(0.5, max=4),
            before_sleep=say,
            reraise=True,
        )
        parsed = retrying(lambda: self._attempt(read, emit, method, url, options))
        if retrying.statistics["attempt_number"] > 1:
            emit(SourceStatus(destination=self.name))
        return parsed

    def _attempt[Parsed](
        self, read: Callable[[Response], Parsed], emit: Emit, method: str, url: str, options: Any
    ) -> Parsed:
        pacer = Pacer(self._limit)
        with pacer.lock:
            wait = pacer.seconds_to_wait()
            if wait > LONGEST_WAIT_SECONDS:
                raise SourceError(
                    f"{self.name} asks for a pause of {math.ceil(wait / 60)} minutes."
                )
            if wait > 1:
                emit(
                    Working(message=f"Waiting {wait:.0f} s, as the rate limit of {self.name} asks")
                )
            time.sleep(wait)
            pacer.hold_for(self._between)
            sent = time.monotonic()
            response = self._send(method, url, options)
            if time.monotonic() - sent > self._slow:
                pacer.hold_for(PAUSE_SECONDS)
            try:
                parsed = self._checked(response, read)
            except PassingError as error:
                pacer.hold_for(retry_after(response.headers, error.pause))
                raise
        _has_answered.add(self.name)
        return parsed

    def _checked[Parsed](self, response: Response, read: Callable[[Response], Parsed]) -> Parsed:
        # No message quotes the reply, which may echo a key.
        if response.status in (502, 503, 504) and "Retry-After" not in response.headers:
            raise _UnreachableError(f"{self.name} is down (HTTP {response.status}).")
        if response.status in (408, 429) or response.status >= 500:
            raise BusyError(f"{self.name} is too busy to answer (HTTP {response.status}).")
        if 300 <= response.status < 400:
            raise SourceError(
                f"{self.name} sends the search elsewhere (HTTP {response.status}), and Webst does "
                "not follow. Give the final address, perhaps with https."
            )
        try:
            return read(response)
        except ValueError:
            if response.status != 200:
                raise SourceError(
                    f"{self.name} refused the search (HTTP {response.status})."
                ) from None
            raise PassingError(
                f"{self.name} sent something other than search results. Check the address."
            ) from None

    def _send(self, method: str, url: str, options: Any) -> Response:
        """On a thread, since a reply that trickles in never trips a socket's timeout."""
        reply: Future[Response] = Future()
        abandoned = threading.Event()

        def work() -> None:
            try:
                reply.set_result(self._download(method, url, options, abandoned))
            except Exception as error:
                reply.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            return reply.result(REPLY_SECONDS)
        except requests.exceptions.SSLError:
            raise SourceError(f"The certificate of {self.name} is not trusted.") from None
        except TimeoutError, requests.ReadTimeout:
            raise PassingError(f"{self.name} did not answer in time.") from None
        except requests.RequestException, ValueError:
            raise _UnreachableError(f"{self.name} cannot be reached.") from None
        finally:
            abandoned.set()

    def _download(
        self, method: str, url: str, options: Any, abandoned: threading.Event
    ) -> Response:
        contact = quote(environment().contact, safe="@:/+;=?& ") or "text classification"
        agent = f"Webst/{__version__} ({contact}) requests/{requests.__version__}"
        with (
            web_session() as session,
            session.request(
                method,
                url,
                headers={"User-Agent": agent},
                timeout=(CONNECT_SECONDS, REPLY_SECONDS),
                allow_redirects=False,
                stream=True,
                hooks={"response": _drop_location},
                **options,
            ) as response,
        ):
            body = bytearray()
            for chunk in response.iter_content(64 * 1024):
                body += chunk
                if len(body) > MAX_REPLY_BYTES or abandoned.is_set():
                    raise SourceError(f"{self.name} sent a reply of more than 8 MB.")
            return Response(response.status_code, response.headers, bytes(body))


def _drop_location(response: requests.Response, **_: Any) -> None:
    """Or requests would read all of a redirect's body, to prepare the next request."""
    response.headers.pop("Location", None)


def retry_after(headers: Any, otherwise: float) -> float:
    with suppress(KeyError, InvalidHeader, OverflowError, ValueError):
        return Retry().parse_retry_after(headers["Retry-After"])
    return otherwise
