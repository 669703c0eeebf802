"""Standard input and output in place of files, where a command is given "-"."""

import codecs
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from webst_core.errors import InputError

_PIPE, _PIPED_IN, PIPED_OUT = Path("-"), "standard input.csv", "standard output.csv"


def with_pipes(command: Callable[..., None]) -> Callable[..., None]:
    """For its `file` and `out`. Each "-" becomes a CSV file, since a table is read twice."""

    @wraps(command)
    def run(file: Path, out: Path, **others: Any) -> None:
        if out == _PIPE and others["as_json"]:
            raise InputError("--json and --out - would both write to standard output. Give one.")
        with TemporaryDirectory() if _PIPE in (file, out) else nullcontext("") as folder:
            if file == _PIPE:
                with (file := Path(folder, _PIPED_IN)).open("wb") as copy:
                    shutil.copyfileobj(sys.stdin.buffer, copy)
            if out != _PIPE:
                return command(file=file, out=out, **others)
            with redirect_stdout(sys.stderr):
                command(file=file, out=Path(folder, PIPED_OUT), **others)
            return _send(Path(folder, PIPED_OUT))

    return run


def _send(written: Path) -> None:
    with written.open("rb") as file:
        if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:  # which only spreadsheets want
            file.seek(0)
        try:
            shutil.copyfileobj(file, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        except BrokenPipeError:  # the reader has had enough, as `head` does
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
