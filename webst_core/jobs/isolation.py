"""Work on a member's file, done outside a shared server's process and within a job's limits.

Each member has one helper process, which stays a while and so keeps what it has worked out.
Arguments and results cross as JSON, by the function's annotations.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any, cast, get_type_hints

import psutil
from pydantic import TypeAdapter

from webst_core import errors
from webst_core.environment import environment
from webst_core.errors import AmbiguousError, LimitError, WebstError
from webst_core.store.storage import MEGABYTE

_MOST_MINUTES, _IDLE_SECONDS, _WATCH_SECONDS = 5, 120, 0.05
_INSIDE = "WEBST_IS_A_HELPER"


def isolating() -> bool:
    return environment().shared and _INSIDE not in os.environ


def apart[*Arguments, Result](
    member: str, function: Callable[[*Arguments], Result], *arguments: *Arguments
) -> Result:
    """`function` must be at the top level of its module. Without sign-in it is simply called."""
    if not isolating():
        return function(*arguments)
    takes, gives = _adapters(function)
    name = f"{function.__module__} {function.__name__} ".encode()
    reply = _helpers[member].ask(name + takes.dump_json(arguments))
    if reply.startswith(b"!"):
        raise _error_from(*json.loads(reply[1:]))
    return cast(Result, gives.validate_json(reply))


@cache
def _adapters(function: Callable[..., Any]) -> tuple[TypeAdapter[Any], TypeAdapter[Any]]:
    *takes, gives = get_type_hints(function).values()
    return TypeAdapter(tuple[*takes]), TypeAdapter(gives)  # type: ignore[valid-type]


def _error_from(kind: str, message: str, ambiguity: list[Any]) -> WebstError:
    if ambiguity:
        question, option, choices = ambiguity
        return AmbiguousError(question, option, dict(choices))
    return cast(WebstError, getattr(errors, kind, WebstError)(message))


@cache
def _slots() -> threading.Semaphore:
    return threading.Semaphore(2 * environment().slots)


class _Helper:
    def __init__(self) -> None:
        self._turn, self._asked, self._settings = threading.Lock(), 0, environment()
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, request: bytes) -> bytes:
        with self._turn, _slots():
            reply = None
            if self._process and self._is_fit(self._process):
                reply = self._exchange(self._process, request)
            if reply is None:  # one that has died since its last work is not this file's doing
                self._stop()
                self._process, self._settings = _start(), environment()
                reply = self._exchange(self._process, request)
            if reply is None:
                self._stop()
                raise LimitError(
                    "Reading that stopped unexpectedly. The file may be damaged, or too large."
                )
            self._asked += 1
            timer = threading.Timer(_IDLE_SECONDS, self._stop_if_idle, [self._asked])
            timer.daemon = True
            timer.start()
            return reply

    def _exchange(self, process: subprocess.Popen[bytes], request: bytes) -> bytes | None:
        deadline = time.monotonic() + 60 * _minutes()
        with ThreadPoolExecutor(1) as thread:
            reply = thread.submit(_reply_of, process, request)
            try:
                while not wait([reply], _WATCH_SECONDS).done:
                    _check_limits(process, deadline)
            except BaseException:
                self._stop()
                raise
        return reply.result()

    def _is_fit(self, process: subprocess.Popen[bytes]) -> bool:
        """What it has kept from earlier work must not count against the next."""
        has_room = _megabytes(process) < environment().limits.job_megabytes / 3
        return has_room and self._settings == environment()

    def _stop_if_idle(self, asked: int) -> None:
        with self._turn:
            if asked == self._asked:
                self._stop()

    def _stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            self._process = None


_helpers = defaultdict[str, _Helper](_Helper)


def _start() -> subprocess.Popen[bytes]:
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | {_INSIDE: "1"})
    if os.name != "nt":  # pages come first
        with suppress(psutil.Error):
            psutil.Process(process.pid).nice(10)
    return process


def _reply_of(process: subprocess.Popen[bytes], request: bytes) -> bytes | None:
    """`None` if the process ends without one."""
    assert process.stdin and process.stdout
    with suppress(OSError, ValueError):
        process.stdin.write(request + b"\n")
        process.stdin.flush()
        size = int(process.stdout.readline())
        if len(reply := process.stdout.read(size)) == size:
            return reply
    return None


def _minutes() -> float:
    return min(_MOST_MINUTES, environment().limits.job_minutes)


def _check_limits(process: subprocess.Popen[bytes], deadline: float) -> None:
    megabytes = environment().limits.job_megabytes
    if time.monotonic() > deadline:
        raise LimitError(f"Reading that takes over {_minutes():g} minutes here. Split it up.")
    if _megabytes(process) > megabytes:
        raise LimitError(f"Reading that takes over {megabytes:,} MB of memory. Split it up.")


def _megabytes(process: subprocess.Popen[bytes]) -> float:
    with suppress(psutil.Error):
        helper = psutil.Process(process.pid)
        family = [helper, *helper.children()]  # on Windows, the first is only a launcher
        return sum(each.memory_info().rss for each in family) / MEGABYTE
    return 0


def _answer(request: bytes) -> bytes:
    module, name, arguments = request.decode().split(" ", 2)
    function = getattr(import_module(module), name)
    takes, gives = _adapters(function)
    try:
        return gives.dump_json(function(*takes.validate_json(arguments)))
    except WebstError as error:
        kind = next(each for each in type(error).__mro__ if each.__module__ == errors.__name__)
        ambiguity = []
        if isinstance(error, AmbiguousError):
            ambiguity = [error.question, error.option, list(error.choices.items())]
        return b"!" + json.dumps([kind.__name__, str(error), ambiguity]).encode()


def _serve() -> None:
    """Until the server closes the pipe, as it does by ending."""
    replies, sys.stdout = sys.stdout.buffer, sys.stderr  # a library may print
    for request in sys.stdin.buffer:
        reply = _answer(request)
        replies.write(b"%d\n%s" % (len(reply), reply))
        replies.flush()


if __name__ == "__main__":
    _serve()
