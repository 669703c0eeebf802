"""Requests to a chat endpoint: each passes the gate, stays under the cap, and is tried again."""

import json
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from multiprocessing.pool import ThreadPool
from typing import TYPE_CHECKING, Any, NamedTuple

import tenacity

from webst_core.errors import InputError, SourceError
from webst_core.events import Emit, SourceStatus
from webst_core.sources.chat.endpoint import Endpoint
from webst_core.sources.chat.faults import ParameterError, RefusedError, TooLongError, fault_of
from webst_core.sources.chat.replies import Completion
from webst_core.sources.chat.usage import Usage
from webst_core.sources.gate import Errand, Gate
from webst_core.sources.service import LONGEST_WAIT_SECONDS, PassingError

if TYPE_CHECKING:
    import openai

AT_ONCE, _ATTEMPTS = 4, 5
_CONNECT_SECONDS, _REPLY_SECONDS = 5, 600  # a local model answers the four in turn
_BYTES_A_TOKEN, _THINKING_TOKENS = 3.5, 4000
_SMALLEST_CONTEXT = 2048
_SHORTEST_SECRET = 12
_CAP_TIMES = 3  # the estimate, which leaves room for retries and for other tokenizers
_HEADERS = {
    "host",
    "accept",
    "accept-encoding",
    "content-type",
    "content-length",
    "user-agent",
    "x-stainless-raw-response",
}


def tokens_in(text: str) -> int:
    """An estimate, since each model has a tokenizer of its own."""
    return math.ceil(len(text.encode()) / _BYTES_A_TOKEN)


class Prompt(NamedTuple):
    """All that comes from the user is in `data`, which goes in a message of its own."""

    instructions: str
    data: dict[str, Any]
    schema: dict[str, Any]
    pieces: Sequence[str]  # of `data`, as the user approves them
    reply_tokens: int
    temperature: float = 0

    @property
    def message(self) -> str:
        return json.dumps(self.data, ensure_ascii=False)

    @property
    def tokens(self) -> int:
        return tokens_in(self.instructions + self.message)


def errand_for(endpoint: Endpoint, purpose: str, sample: Prompt, tokens: int) -> Errand:
    prompt = f"{sample.instructions}\n\n{json.dumps(sample.data, ensure_ascii=False, indent=1)}"
    destination = f"{endpoint.model} at {endpoint.host}"
    tokens = math.ceil(tokens / 100) * 100
    cap = _CAP_TIMES * tokens + 2 * AT_ONCE * _THINKING_TOKENS
    return Errand(endpoint.identity, destination, purpose, prompt, tokens, cap)


class Answer(NamedTuple):
    content: dict[str, Any]
    is_cut_off: bool


class Chat:
    """It learns which parameters its model takes, and counts what each thread has spent."""

    def __init__(self, endpoint: Endpoint, errand: Errand, gate: Gate, emit: Emit) -> None:
        self._endpoint, self._errand, self._gate, self._emit = endpoint, errand, gate, emit
        self._refused: set[str] = set()  # parameters
        self._thinks = False
        self._efforts = ["none", "low"]  # of thinking, as far as they have not been refused
        self._lock, self._committed, self._paused_until = threading.Lock(), 0, 0.0
        self._thread = threading.local()

    def each[Item, Output](
        self, work: Callable[[Item], Output], items: Sequence[Item]
    ) -> Iterator[tuple[Item, Output, Usage]]:
        """A few at once. After a failure, those under way still end, since they are paid for."""
        failures: list[Exception] = []

        def one(item: Item) -> tuple[Item, Output, Usage] | None:
            self._thread.usage = Usage()
            try:
                return None if failures else (item, work(item), self._thread.usage)
            except Exception as error:
                failures.append(error)
                return None

        # The first goes alone, so that a refused parameter or key is met only once.
        with ThreadPool(AT_ONCE) as threads:  # whose threads, unlike an executor's, delay no exit
            last = time.monotonic()
            for some in (items[:1], items[1:]):
                for item, output, usage in filter(None, threads.imap_unordered(one, some)):
                    yield item, output, usage.changed(seconds=time.monotonic() - last)
                    last = time.monotonic()
        if failures:
            raise failures[0]

    def ask(self, prompt: Prompt) -> Answer:
        """Only within `each`. Raises `RefusedError` or `TooLongError` if other texts may work."""
        while True:
            thinks, parameters = self._thinks, self._parameters(prompt)
            try:
                completion = self._paid_for(prompt, parameters)
            except ParameterError as error:
                self._do_without(error.names, parameters)
                continue
            if completion.is_refused:
                raise RefusedError
            if _was_truncated(prompt, completion):
                raise TooLongError
            if completion.said or not completion.is_cut_off:
                return Answer(completion.content(), completion.is_cut_off)
            if thinks:
                raise SourceError(
                    f"{self._endpoint.model} thinks until it has no room to answer. Use another."
                )
            self._thinks = True

    def _parameters(self, prompt: Prompt) -> dict[str, Any]:
        length = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        schema = {"name": "reply", "strict": True, "schema": prompt.schema}
        parameters = {
            length: prompt.reply_tokens + _THINKING_TOKENS * self._thinks,
            "temperature": prompt.temperature,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        if self._thinks and (efforts := self._efforts):
            parameters["reasoning_effort"] = efforts[0]
        return {name: value for name, value in parameters.items() if name not in self._refused}

    def _do_without(self, named: list[str], sent: dict[str, Any]) -> None:
        """If the service names no parameter, structured output is the likeliest to be missing."""
        name = next((each for each in (*named, "response_format") if each in sent), None)
        if name is None:
            raise SourceError(f"{self._endpoint.host} refused the request (HTTP 400).")
        if name == "reasoning_effort":
            self._efforts = [each for each in self._efforts if each != sent[name]]
        else:
            self._refused.add(name)

    def _paid_for(self, prompt: Prompt, parameters: dict[str, Any]) -> Completion:
        """The most that it can cost is set aside first, so the cap holds with several at once."""
        most = prompt.tokens + prompt.reply_tokens + _THINKING_TOKENS * self._thinks
        with self._lock:
            if self._committed + most > self._errand.cap:
                raise SourceError(
                    f"It stopped at its cap of {self._errand.cap:,} tokens. Finished replies are "
                    "kept, so starting it again goes on from there."
                )
            self._committed += most
        spent = 0
        try:
            completion = self._patiently(prompt, parameters, most)
            counts = completion.usage
            spent = counts.prompt_tokens + counts.completion_tokens if counts else most
            self._thread.usage += Usage(tokens=spent, requests=1)
            return completion
        finally:
            with self._lock:
                self._committed += spent - most

    def _patiently(self, prompt: Prompt, parameters: dict[str, Any], tokens: int) -> Completion:
        host = self._endpoint.host
        for attempt in tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(PassingError),
            stop=tenacity.stop_after_attempt(_ATTEMPTS),
            wait=tenacity.wait_exponential(0.5, max=4),
            reraise=True,
        ):
            is_first = attempt.retry_state.attempt_number == 1
            with attempt, self._pausing_all():
                errand = self._errand._replace(tokens=tokens if is_first else 0)
                self._gate(errand.outgoing(prompt.pieces))
                completion = self._send(prompt, parameters)
        if not is_first:
            self._emit(SourceStatus(destination=host))
        return completion

    @contextmanager
    def _pausing_all(self) -> Iterator[None]:
        """A pause that one request is asked for holds for the others too."""
        time.sleep(max(0, self._paused_until - time.monotonic()))
        try:
            yield
        except PassingError as error:
            host = self._endpoint.host
            if error.pause > LONGEST_WAIT_SECONDS:
                minutes = math.ceil(error.pause / 60)
                raise SourceError(f"{host} asks for a pause of {minutes} minutes.") from None
            self._paused_until = max(self._paused_until, time.monotonic() + error.pause)
            self._emit(SourceStatus(destination=host, problem=str(error)))
            raise

    @cached_property
    def _client(self) -> openai.OpenAI:
        return _client_for(self._endpoint, _REPLY_SECONDS)

    def _send(self, prompt: Prompt, parameters: dict[str, Any]) -> Completion:
        messages: Any = [
            {"role": "system", "content": prompt.instructions},
            {"role": "user", "content": prompt.message},
        ]
        with _explaining_faults(self._endpoint):
            reply = self._client.chat.completions.with_raw_response.create(
                model=self._endpoint.model, messages=messages, **parameters
            )
            key = self._endpoint.key.get_secret_value().strip()
            # A reply may echo the key. A very short one is a placeholder, and may be any word.
            body = reply.text.replace(key, "") if len(key) >= _SHORTEST_SECRET else reply.text
            completion = Completion.model_validate_json(body)
        if isinstance(completion.error, dict):
            code = completion.error.get("code")
            status = code if isinstance(code, int) else 500
            raise fault_of(self._endpoint, status, {}, json.dumps(completion.error))
        if not completion.choices:
            raise _no_chat(self._endpoint)
        return completion


def models_at(endpoint: Endpoint) -> list[str]:
    """It sends the key, and no text."""
    try:
        with _explaining_faults(endpoint), _client_for(endpoint, 2 * _CONNECT_SECONDS) as client:
            listed = json.loads(client.models.with_raw_response.list().text)["data"] or ()
            return sorted(str(each["id"]) for each in listed)
    except LookupError, TypeError, ParameterError, RefusedError, TooLongError:
        raise _no_chat(endpoint) from None


def _client_for(endpoint: Endpoint, seconds: float) -> openai.OpenAI:
    """Nothing of the variables meant for OpenAI's own service is sent."""
    import openai  # slow to import

    key = endpoint.key.get_secret_value().strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("The language model's key holds a character that no key has.")

    def only_our_headers(request: Any) -> None:
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if key:
            request.headers["Authorization"] = f"Bearer {key}"

    return openai.OpenAI(
        base_url=endpoint.url,
        api_key="unused",
        max_retries=0,  # or it would also retry a spent quota
        timeout=openai.Timeout(seconds, connect=_CONNECT_SECONDS),
        http_client=openai.DefaultHttpxClient(
            follow_redirects=False, event_hooks={"request": [only_our_headers]}
        ),
    )


@contextmanager
def _explaining_faults(endpoint: Endpoint) -> Iterator[None]:
    import openai

    try:
        yield
    except openai.APIStatusError as error:
        reply = error.response
        raise fault_of(endpoint, reply.status_code, reply.headers, reply.text) from None
    except openai.APITimeoutError:
        raise SourceError(f"{endpoint.host} did not answer in time.") from None
    except openai.APIConnectionError:
        raise PassingError(
            f"{endpoint.host} cannot be reached, or its certificate is not trusted."
        ) from None
    except InputError:
        raise
    except ValueError:
        raise _no_chat(endpoint) from None


def _no_chat(endpoint: Endpoint) -> SourceError:
    return SourceError(
        f"{endpoint.host} does not answer as a language model. Its address usually ends in /v1."
    )


def _was_truncated(prompt: Prompt, completion: Completion) -> bool:
    """Ollama drops the start of a prompt in silence. It then reports just its context's size."""
    read = completion.usage.prompt_tokens if completion.usage else 0
    words = len(f"{prompt.instructions} {prompt.message}".split())
    return 0 < read < words or (read >= _SMALLEST_CONTEXT and read.bit_count() == 1)
