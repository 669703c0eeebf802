"""One request at a time to a service, spaced out across all threads and processes."""

import time

from filelock import FileLock

from webst_core.environment import environment
from webst_core.records import fingerprint, write_atomically


class Pacer:
    """Hold `lock` from before waiting until the reply is in."""

    def __init__(self, service: str) -> None:
        self._clock = environment().cache_folder("pacing") / fingerprint(service)
        self.lock = FileLock(self._clock.with_suffix(".lock"))

    def seconds_to_wait(self) -> float:
        try:
            return max(0.0, float(self._clock.read_bytes()) - time.time())
        except FileNotFoundError, ValueError:
            return 0.0

    def hold_for(self, seconds: float) -> None:
        next_start = time.time() + max(seconds, self.seconds_to_wait())
        write_atomically(self._clock, str(next_start).encode())
