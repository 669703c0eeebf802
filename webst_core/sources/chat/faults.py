"""From an endpoint's error to what should be done about it. No message quotes its reply."""

import re

from webst_core.errors import SourceError
from webst_core.sources.chat.endpoint import Endpoint
from webst_core.sources.service import PAUSE_SECONDS, PassingError, retry_after

_SPENT = re.compile(r"insufficient_quota|credit.balance|billing_hard_limit|spend_limit")
_FILTERED = re.compile(r"content_filter|content.management|moderation|flagged")
_TOO_LONG = re.compile(r"context.(length|size|window)|maximum context|too (long|many tokens)")
_DELAY = re.compile(r"retrydelay\W+([\d.]+)s")  # Gemini's, in the body
# Each parameter that a service may refuse, and the words by which it does.
_PARAMETERS = {
    "max_tokens": "max_tokens",
    "temperature": "temperature",
    "reasoning_effort": "reasoning|thinking",
    "response_format": "response_format|schema|structured",
}


class RefusedError(Exception):
    """It will not answer about these texts, and may about others."""


class TooLongError(Exception):
    """The prompt does not fit its context."""


class ParameterError(Exception):
    def __init__(self, names: list[str]) -> None:
        self.names = names


def fault_of(endpoint: Endpoint, status: int, headers: object, body: str) -> Exception:
    host, said = endpoint.host, body.lower()
    if status == 402 or _SPENT.search(said):
        return SourceError(f"The quota or credit at {host} is spent. Finished replies are kept.")
    if status in (408, 409, 429) or status >= 500:
        error = PassingError(f"{host} is too busy to answer (HTTP {status}).")
        delay = _DELAY.search(said)
        usual = PAUSE_SECONDS if status == 429 else 0
        error.pause = retry_after(headers, float(delay[1]) if delay else usual)
        return error
    if status in (400, 403) and _FILTERED.search(said):
        return RefusedError()
    if status == 413 or (status == 400 and _TOO_LONG.search(said)):
        return TooLongError()
    if status in (400, 422):
        return ParameterError([n for n, words in _PARAMETERS.items() if re.search(words, said)])
    if status in (401, 403):
        return SourceError(f"{host} refused the key, or needs one (HTTP {status}).")
    if status == 404:
        return SourceError(
            f"{host} has no model “{endpoint.model}” at that address, which usually ends in /v1."
        )
    return SourceError(f"{host} refused the request (HTTP {status}). Check the address.")
