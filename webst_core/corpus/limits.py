"""The sizes past which input is refused."""

from webst_core.environment import environment
from webst_core.errors import InputError

MAX_FILE_BYTES = 200 * 1024**2  # as uploaded, and again once unpacked
_DEMO_FILE_BYTES = 5 * 1024**2
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2000
MAX_CLASSES = 1000
MAX_TEXT_CHARACTERS = 5_000_000


def max_file_bytes() -> int:
    return _DEMO_FILE_BYTES if environment().demo else MAX_FILE_BYTES


def check_size(size: int, name: str) -> None:
    if size > _DEMO_FILE_BYTES and size > (most := max_file_bytes()):
        raise InputError(f"{name} holds more than {most // 1024**2} MB of text. Split it up.")


def check_rows(count: int, name: str) -> None:
    if count > MAX_ROWS:
        raise InputError(f"{name} has more than {MAX_ROWS:,} rows. Split it up.")


def check_columns(count: int, name: str) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"{name} has more than {MAX_COLUMNS:,} columns. Keep those you need.")


def check_text(length: int, name: str) -> None:
    if length > MAX_TEXT_CHARACTERS:
        raise InputError(
            f"A text in {name} is longer than {MAX_TEXT_CHARACTERS:,} characters. Split it up."
        )
