"""Reading class descriptions and unlabelled texts."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from webst_core.corpus.reading import decode, read_file
from webst_core.corpus.table import Table
from webst_core.errors import InputError


def read_descriptions(path: Path) -> dict[str, str]:
    try:
        return TypeAdapter(dict[str, str]).validate_json(decode(path.name, read_file(path)))
    except ValidationError as error:
        raise InputError(
            f'{path.name} should hold one JSON object like {{"class": "a few words"}}.'
        ) from error


def texts_of(table: Table, column: str | None = None) -> list[str]:
    """The named column if this table has it, and otherwise the likeliest."""
    return table.column(column if column in table.columns else table.guess_text_column())
