"""Results on standard output, progress on standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from pydantic_core import to_jsonable_python
from rich.console import Console
from rich.progress import Progress, TaskID
from rich.table import Table

from webst_core.events import Emit, Event, QueryAnswered, SourceStatus, TrialsFinished, Working


def print_json(document: object) -> None:
    print(json.dumps(to_jsonable_python(document), indent=2))


def _printable(text: object) -> str:
    # Users' text must not drive the terminal.
    return "".join(char if char.isprintable() else " " for char in str(text))


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def print_lines(*lines: str) -> None:
    for line in lines:
        _console().print(_printable(line), soft_wrap=True)


def print_progress(line: str) -> None:
    print(_printable(line), file=sys.stderr)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(_printable, row))
    _console().print(table)


@contextmanager
def progress_bars() -> Iterator[Emit]:
    with Progress(console=Console(stderr=True)) as progress:
        bars: dict[str, TaskID] = {}
        problems: dict[str, str] = {}

        def move(name: str, done: int, total: int) -> None:
            if name not in bars:
                for task in progress.tasks:
                    if task.description not in ("Fetching", "Trials"):
                        progress.update(task.id, completed=task.total)
                bars[name] = progress.add_task(name)
            progress.update(bars[name], completed=done, total=total)

        def show(event: Event) -> None:
            if isinstance(event, QueryAnswered):
                move("Fetching", event.done, event.total)
            elif isinstance(event, TrialsFinished):
                move("Trials", event.done, event.total)
            elif isinstance(event, SourceStatus):
                if event.problem != problems.get(event.destination, ""):
                    problems[event.destination] = event.problem
                    print_progress(event.problem or f"{event.destination} answers again.")
            elif not isinstance(event, Working):
                move("Training", event.iteration, event.planned)
            elif event.total:
                move(event.message, event.done, event.total)

        yield show
        for task in progress.tasks:  # training may stop before its last iteration
            progress.update(task.id, completed=task.total)
