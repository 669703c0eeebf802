"""Both versions of what two editors have changed, in words that they can choose by."""

from pathlib import Path
from typing import Any

from webst_core.errors import Versions
from webst_core.evaluation.setup import axes
from webst_core.projects.merging import Clash
from webst_core.projects.remembering import remembered_table
from webst_core.queries.plan import Query
from webst_core.records import Record
from webst_core.store.state import Answer, Check, StoredTable
from webst_core.wording import counted, quoted

NOTHING = "(none)"
_TITLES = {
    "name": "The project's name",
    "names": "The name of a run",
    "threshold": "The least confidence for an answer",
    "restored": "The model in use",
    "multi_label": "Several labels a text",
    "draft": "The next experiment",
    "examples": "The examples",
    "test": "The test file",
    "unlabelled": "Your own texts",
}


def versions_of(clash: Clash, folder: Path) -> Versions:
    values = [clash.mine, clash.theirs]
    if clash.place[:2] in (("data", "descriptions"), ("data", "renamed")):
        values = [pair and pair[1] for pair in values]
    return Versions(_title(clash), *(_shown(value, folder) for value in values))


def _title(clash: Clash) -> str:
    match clash.place:
        case ("data", "answers", _):
            return f"The label of “{(clash.mine or clash.theirs).text}”"
        case ("data", "descriptions", label):
            return f"The description of “{label}”"
        case ("data", "renamed", label):
            return f"The new name of “{label}”"
        case ("checks", _):
            return "The label of a checked row"
        case ("edits", label, "queries", query):
            return f"The query “{query}”, for “{label}”"
        case ("edits", label, _):
            return f"The queries for “{label}”"
        case ("names", _):
            return _TITLES["names"]
        case ("settings", name):
            return axes()[name].title
    name = str(clash.place[-1])
    return _TITLES.get(name, name.replace("_", " ").capitalize())


def _shown(value: Any, folder: Path) -> str:
    match value:
        case None | ():
            return NOTHING
        case bool():
            return "on" if value else "off"
        case StoredTable():
            table = remembered_table(folder, value.id)
            rows = counted(len(table.rows), "row")
            return f"{table.name}, with {rows} and texts from {quoted(value.columns.texts, 8)}"
        case Answer() | Check():
            return value.label or "(passed over)"
        case Query():
            return f"“{value.text}”, with weight {value.weight:g}"
        case Record():
            return value.model_dump_json(exclude_defaults=True)
        case tuple():
            return ", ".join(_shown(each, folder) for each in value)
    return str(value)
