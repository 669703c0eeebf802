"""The `webst` command."""

import io
import sys

from webst_core.cli.commands import app
from webst_core.errors import InputError, WebstError

BAD_INPUT, FAILED = 2, 1


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack the texts' letters
    try:
        app(prog_name="webst")
    except (WebstError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
