"""Refusing an output before the work, not after it."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from webst_core.errors import InputError


def check_destination(out: Path, inputs: Iterable[Path | None] = ()) -> None:
    try:
        if any(_same_file(path, out) for path in filter(None, inputs)):
            raise InputError(f"{out} is also an input, and would be overwritten. Choose another.")
        nearest = next(folder for folder in out.resolve().parents if folder.exists())
        # Only trying tells of a read-only disk, a name that is too long, or a file that is open.
        with TemporaryDirectory(dir=nearest, prefix=".") as trial:
            Path(trial, out.name).touch()
        if out.exists():
            if not out.is_file():
                raise OSError(0, "It is not a file")
            out.open("ab").close()
    except OSError as error:
        raise InputError(
            f"Cannot write a file at {out}: {error.strerror}. Choose another place."
        ) from error


def files_read(*paths: Path | None) -> list[Path]:
    """Each file itself, and of each folder the documents in it."""
    from webst_core.tables.formats.documents import is_document, visible_files

    files = []
    for path in filter(None, paths):
        if path.is_dir():
            files += [file for file in visible_files(path) if is_document(file.name)]
        else:
            files.append(path)
    return files


def encoder_files(choice: str | None) -> list[Path]:
    folder = Path(choice or "").expanduser()
    return list(folder.rglob("*")) if (folder / "tokenizer.json").is_file() else []


def _same_file(first: Path, second: Path) -> bool:
    """Also through a link, or where the file system ignores case."""
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()
