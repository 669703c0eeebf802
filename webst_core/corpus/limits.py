"""The sizes past which input is refused."""

from webst_core.errors import InputError

MAX_FILE_BYTES = 200 * 1024**2
MAX_ROWS = 1_000_000
MAX_CLASSES = 500


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{name} holds more than {MAX_FILE_BYTES // 1024**2} MB of text. Split it up."
        )


def check_rows(count: int, name: str) -> None:
    if count > MAX_ROWS:
        raise InputError(f"{name} has more than {MAX_ROWS:,} rows. Split it up.")
