"""RIS, in which reference managers and literature databases export their records."""

import re
from typing import Any

from webst_core.errors import InputError
from webst_core.tables.formats.content import Content, parsing
from webst_core.tables.table import Stream

_START = re.compile(r"^TY  - ", re.MULTILINE)
_TITLES, _ABSTRACTS = ("title", "primary_title"), ("abstract", "notes_abstract")


def is_ris(opening: str) -> bool:
    return bool(_START.search(opening))


def read_ris(content: Content) -> Stream:
    """A record's text is its title and its abstract, since many have only the first."""
    import rispy

    written = content.text()
    with parsing(content.name, "RIS"):
        records = rispy.loads(written, skip_unknown_tags=True)
    if len(records) < len(_START.findall(written)):
        raise InputError(f"A record of {content.name} has no ER line. The file may be cut short.")
    columns = ["text", "label", *(field for record in records for field in record)]
    columns = list(dict.fromkeys(columns))
    return Stream(
        content.name, columns, (_row(each, columns) for each in records), (), len(records)
    )


def _row(record: dict[str, Any], columns: list[str]) -> list[str]:
    cells = {
        field: "; ".join(value) if isinstance(value, list) else value
        for field, value in record.items()
    }
    parts = [cells.get(usual) or cells.get(other) for usual, other in (_TITLES, _ABSTRACTS)]
    cells["text"] = "\n".join(filter(None, parts))
    return [cells.get(column, "") for column in columns]
