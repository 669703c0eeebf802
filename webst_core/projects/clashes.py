"""Both versions of what two editors have changed, in words that they can choose by."""

from typing import Any

from webst_core.errors import Versions
from webst_core.evaluation.setup import axes
from webst_core.projects.merging import Clash
from webst_core.queries.plan import Query
from webst_core.records import Record

NOTHING = "(none)"
_TITLES = {
    "name": "The project's name",
    "names": "The name of a run",
    "threshold": "The least confidence for an answer",
    "multi_label": "Several labels a text",
    "draft": "The next experiment",
}


def versions_of(clash: Clash, label: str = "") -> Versions:
    """`label` names the class that it is in, if it is in one."""
    title = _title_in_class(clash, label) if label else _title(clash)
    return Versions(title, _shown(clash.mine), _shown(clash.theirs))


def _title_in_class(clash: Clash, label: str) -> str:
    match clash.place:
        case ("edits", "queries", query):
            return f"The query “{query}”, for “{label}”"
        case ("edits", _):
            return f"The queries for “{label}”"
    return f"The {clash.place[0]} of “{label}”"


def _title(clash: Clash) -> str:
    match clash.place:
        case ("names", _):
            return _TITLES["names"]
        case ("settings", name):
            return axes()[name].title
    name = str(clash.place[-1])
    return _TITLES.get(name, name.replace("_", " ").capitalize())


def _shown(value: Any) -> str:
    match value:
        case None | () | "":
            return NOTHING
        case bool():
            return "on" if value else "off"
        case Query():
            return f"“{value.text}”, with weight {value.weight:g}"
        case Record():
            return value.model_dump_json(exclude_defaults=True)
        case tuple():
            return ", ".join(map(_shown, value))
    return str(value)
