"""Reading a few words for each class."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from webst_core.errors import InputError
from webst_core.tables.formats.content import Content

_DESCRIPTIONS: TypeAdapter[dict[str, str] | list[str]] = TypeAdapter(dict[str, str] | list[str])


def read_descriptions(path: Path) -> dict[str, str]:
    try:
        given = _DESCRIPTIONS.validate_json(Content.of_path(path).text())
    except ValidationError as error:
        raise InputError(
            f'{path.name} should hold one JSON object like {{"class": "a few words"}}, '
            "or a list of the classes' names."
        ) from error
    return given if isinstance(given, dict) else dict.fromkeys(given, "")
