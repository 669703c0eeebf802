"""The sizes past which input is refused."""

from math import ceil

from webst_core.environment import environment
from webst_core.errors import LimitError

MAX_FILE_BYTES = 200 * 1024**2  # as uploaded, and again once unpacked
_DEMO_FILE_BYTES = 5 * 1024**2
_KEPT_ROWS_PER_MEGABYTE = 2500
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2000
MAX_CELLS = 20_000_000  # of a sheet, empty ones included
MAX_DOCUMENT_MARKUP = 30 * 1024**2
MAX_CLASSES = 1000
MAX_TEXT_CHARACTERS = 5_000_000
SAMPLE_ROWS = 200  # from which a file's dialect, header and columns of numbers are told


def max_file_bytes() -> int:
    return _DEMO_FILE_BYTES if environment().demo else MAX_FILE_BYTES


def max_kept_file_megabytes() -> int:
    """Of a file of examples, test documents or own texts."""
    most = max_file_bytes() // 1024**2
    return min(most, ceil(environment().table_megabytes)) if environment().shared else most


def check_size(size: int, name: str) -> None:
    if size > _DEMO_FILE_BYTES and size > (most := max_file_bytes()):
        raise LimitError(f"{name} holds more than {most // 1024**2} MB of text. Split it up.")


def check_kept_table(rows: int, size: int, name: str) -> None:
    """A shared server holds a project's examples, test file and own texts in its own memory."""
    megabytes = environment().table_megabytes
    most_rows = round(megabytes * _KEPT_ROWS_PER_MEGABYTE)
    if environment().shared and (rows > most_rows or size > megabytes * 1024**2):
        raise LimitError(
            f"{name} is too large to learn from on this server, which takes {most_rows:,} rows and "
            f"{megabytes:g} MB. Upload a part of it here. You can classify all of it under Use."
        )


def check_rows(count: int, name: str) -> None:
    if count > MAX_ROWS:
        raise LimitError(f"{name} has more than {MAX_ROWS:,} rows. Split it up.")


def check_columns(count: int, name: str) -> None:
    if count > MAX_COLUMNS:
        raise LimitError(f"{name} has more than {MAX_COLUMNS:,} columns. Keep those you need.")


def check_cells(count: int, name: str) -> None:
    if count > MAX_CELLS:
        raise LimitError(
            f"A sheet of {name} spans more than {MAX_CELLS:,} cells. Keep those you need."
        )


def check_markup(size: int, name: str) -> None:
    if size > MAX_DOCUMENT_MARKUP:
        raise LimitError(
            f"{name} unpacks to more than {MAX_DOCUMENT_MARKUP // 1024**2} MB. Split it up."
        )


def check_text(length: int, name: str) -> None:
    if length > MAX_TEXT_CHARACTERS:
        raise LimitError(
            f"A text in {name} is longer than {MAX_TEXT_CHARACTERS:,} characters. Split it up."
        )
