"""A project's state and files, from earlier formats.

Formats 1 to 3 stored sentences where there are now codes, joined the sources into one name, and
kept a run's result in a form of its own. Each step leaves alone what it has done already.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from webst_core.environment import environment
from webst_core.records import fingerprint, write_atomically

Json = dict[str, Any]

# What is damaged stays as it is, to be reported when the project is used or backed up.
DAMAGE = (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError)

_CODES = {
    "Taken": "taken",
    "No word that the classifier knows": "no_known_word",
    "Refused: predicted class differs from its query's": "refused",
    "Its class's snippets were given no weight": "distrusted",
    "Others were more confident": "outranked",
    "Found for more than one class": "found_twice",
    "Excluded by you": "excluded",
    "In another language": "wrong_language",
    "Boilerplate": "boilerplate",
    "Nearly copies another snippet": "near_copy",
    "Copies a test document": "copies_test_text",
    "It ran all of its iterations.": "ran_all_iterations",
    "No further snippet qualified.": "nothing_to_take",
    "The choice of snippets had settled.": "settled",
    "The snippets looked off-topic or misleading, so none was used.": "distrusted",
    "The fetch was partial, and what had arrived was too little to trust.": "too_little_arrived",
    "There were no snippets to learn from.": "no_snippets",
    "It takes no snippets.": "takes_none",
}


def upgraded_state(state: Json, version: int) -> Json:
    if version < 4:
        _upgrade_to_format_4(state)
    if version < 6:
        _set_the_data_aside(state)
    return state


def _set_the_data_aside(state: Json) -> None:
    """Converting it takes reading the tables, which `projects.converting` does on first use."""
    state["earlier"] = {
        name: state.pop(name) for name in ("data", "edits", "checks", "restored") if name in state
    }
    data = state["earlier"]["data"]
    state["data"] = {
        key: data[key] for key in ("hold_out", "language", "multi_label") if key in data
    }


def _upgrade_to_format_4(state: Json) -> None:
    _list_the_sources(state)
    if state.get("draft"):
        _upgrade_design(state["draft"])
    if "struck" not in state:  # until format 3, each class had struck words of its own
        struck = [word for edits in state["edits"].values() for word in edits.pop("struck", ())]
        state["struck"] = list(dict.fromkeys(struck))


def upgrade_files(project: Path, jobs: Iterable[Json], version: int) -> None:
    if version >= 4:
        return
    for job in jobs:
        folder = project / "jobs" / job["id"]
        _rewrite(folder / "request.json", _upgrade_request)
        _rewrite(folder / "experiment.json", lambda stored: _upgrade_design(stored["design"]))
        _rewrite(folder / "fates.json", _upgrade_fates)
        _rewrite(folder / "snippets.json", _upgrade_pool)
        if job["kind"] == "fetch" and job["status"] != "done":
            _rewrite(folder / "snippets.json", partial(_note_the_shortfall, folder))
        to_result = partial(_outcome_to_result, folder)
        _rewrite(folder / "outcome.json", to_result, moved_to=folder / "result.json")


def _rewrite(path: Path, change: Callable[[Json], None], moved_to: Path | None = None) -> None:
    with suppress(*DAMAGE):
        stored = json.loads(path.read_bytes())
        change(stored)
        write_atomically(moved_to or path, json.dumps(stored, ensure_ascii=False).encode())
        if moved_to:
            path.unlink()


def _list_the_sources(holder: Json) -> None:
    if "source" in holder:
        holder["sources"] = _parts_of(holder.pop("source"))


def _parts_of(name: str) -> list[str]:
    with suppress(OSError, RuntimeError, ValueError):
        if " + " in name and not environment().shared and Path(name).expanduser().exists():
            return [name]
    return [part for part in name.split(" + ") if part != "none"]


def _upgrade_design(design: Json) -> None:
    if "source" in design["base"] and "source" in design["vary"]:
        design["vary"]["source"] = list(map(_parts_of, design["vary"]["source"]))
    _list_the_sources(design["base"])


def _upgrade_request(request: Json) -> None:
    if "source" in request:
        _drop_notes_on_leaks(request["split"])
    _list_the_sources(request)


def _drop_notes_on_leaks(holder: Json) -> None:
    """They came last, one for each kind that was found, and now follow from the counts."""
    kinds_found = sum(count > 0 for count in holder.get("leaks", {}).values())
    holder["notes"] = holder["notes"][: len(holder["notes"]) - kinds_found]


def _upgrade_fates(fates: Json) -> None:
    for arm in fates["arms"].values():
        for fate in arm.values():
            fate[0] = _CODES.get(fate[0], fate[0])


def _upgrade_pool(pool: Json) -> None:
    for snippet in pool["snippets"]:
        snippet["left_out"] = _CODES.get(snippet["left_out"], snippet["left_out"])


def _note_the_shortfall(folder: Path, pool: Json) -> None:
    """Until format 3, only its events told how far a fetch had come."""
    if "shortfall" in pool:
        return
    events = folder / "events.jsonl"
    lines = events.read_bytes().split(b"\n")[:-1] if events.exists() else []
    answered = [(e["label"], e["words"]) for e in map(json.loads, lines) if e["kind"] == "query"]
    classes = json.loads((folder / "request.json").read_bytes())["plan"]["classes"]
    planned = [(label, query["words"]) for label in classes for query in classes[label]["queries"]]
    missed = [label for label, words in planned if (label, words) not in answered]
    served = {snippet["web_label"] for snippet in pool["snippets"]}
    if missed:
        pool["shortfall"] = {
            "queries": len(planned),
            "answered": len(planned) - len(missed),
            "without": sorted(set(missed) - served),
            "short": sorted(set(missed) & served),
        }


def _outcome_to_result(folder: Path, outcome: Json) -> None:
    number_of = {label: number for number, label in enumerate(outcome["classes"])}
    test = outcome.pop("test")
    outcome["documents"] = [int(fingerprint(document)[:12], 16) for document in test]
    outcome["truth"] = [number_of[label] for _, label in test]
    del outcome["requests"]
    if "source" not in outcome:  # before format 3, only its snippets named it
        outcome["source"] = json.loads((folder / "snippets.json").read_bytes())["source"]
    _drop_notes_on_leaks(outcome)
    for arm in outcome["arms"].values():
        del arm["accuracy"]
        arm["predictions"] = [number_of[label] for label in arm["predictions"]]
        arm["stop"] = _CODES[arm.pop("stop_reason")]
