"""The `webst` command."""

import gc
import io
import sys

from webst_core.cli.commands import app
from webst_core.errors import InputError, WebstError
from webst_core.signals import unwind_when_stopped

BAD_INPUT, FAILED = 2, 1
RARE_COLLECTIONS = 100_000  # imports and word lists make many objects, and no garbage


def main() -> None:
    unwind_when_stopped()
    gc.set_threshold(RARE_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack the texts' letters
    try:
        run(sys.argv[1:])
    finally:
        gc.freeze()  # or leaving takes a tenth of a second


def run(arguments: list[str]) -> None:
    """It always ends with a `SystemExit`."""
    try:
        app(arguments, prog_name="webst")
    except (WebstError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
