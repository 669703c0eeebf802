"""Time and peak memory, each measured in a process of its own."""

import multiprocessing
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

Work = Callable[[], Any]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def peak_megabytes(pid: int) -> float:
    """From Linux, since `getrusage` would count the memory of the process that forked it."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return max(
        (int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")), default=0
    )


def command_cost(command: Sequence[Any]) -> Cost:
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - started, peak)


def work_cost(prepare: Callable[..., Work], *arguments: Any) -> tuple[Cost, Any]:
    """`prepare` is not timed. The work that it returns is, once, and gives the second value."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_measure, prepare, arguments).result()


def _measure(prepare: Callable[..., Work], arguments: Sequence[Any]) -> tuple[Cost, Any]:
    work = prepare(*arguments)
    started = time.perf_counter()
    result = work()
    return Cost(time.perf_counter() - started, peak_megabytes(os.getpid())), result
