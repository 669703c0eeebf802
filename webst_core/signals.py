"""Leaving by an exception when told to stop, so that work can tidy up after itself."""

import signal
import sys
import threading
from typing import Any

_STOPPING = ("SIGTERM", "SIGHUP", "SIGBREAK")  # the last is Windows's
_SHELL_OFFSET = 128  # a shell reports a signal as this plus its number


def unwind_when_stopped() -> None:
    for number in signal.Signals:
        # One that is ignored, as under nohup, stays ignored.
        if number.name in _STOPPING and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(_SHELL_OFFSET + received))
    sys.unraisablehook = _stop_again


def _stop_again(unraisable: Any) -> None:
    """Python drops an exception that happens to be raised inside a finaliser."""
    if isinstance(unraisable.exc_value, SystemExit):
        number = int(unraisable.exc_value.code or 0) - _SHELL_OFFSET
        threading.Timer(0.01, signal.raise_signal, [number]).start()
    else:
        sys.__unraisablehook__(unraisable)
