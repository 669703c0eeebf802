"""The component that shows one text to label, above a table of the others.

It sends numbered steps, each of which names its own rows. So none depends on a redraw.
"""

import secrets
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from typing import Any

import streamlit as st

from pages.actions import attempt, show_reply
from pages.session import page_memory
from webst_core.errors import WebstError
from webst_core.model.task import unsure_among
from webst_core.projects.project import Project
from webst_core.projects.workbench import Shown, Workbench
from webst_core.records import Record
from webst_core.store.data.labels import Kind, Source
from webst_core.store.data.searching import Order
from webst_core.wording import web_link

_SENT_ROWS, _SENT_BEFORE, _TURN = 100, 10, 40  # the table moves on by a turn at a time
_CHARACTERS, _CHARACTERS_NEAR_THE_CURSOR, _NEAR = 1500, 200_000, 3

_mount = st.components.v2.component(
    "webst_labeller",
    **{
        part: (files(__name__) / f"labeller.{part}").read_text(encoding="utf-8")
        for part in ("html", "css", "js")
    },  # type: ignore[arg-type]
)


class _Step(Record):
    number: int
    list: int
    at: int  # where the cursor is after it
    labels: dict[int, tuple[int, ...] | None] = {}  # noqa: RUF012
    confirmed: bool = False
    undo: bool = False
    order: Order | None = None
    descending: bool = False
    explain: int | None = None


@dataclass
class Place:
    """The rows stay as they were found, so that one does not vanish as it is labelled."""

    checking: bool = False
    sortable: bool = True
    visit: str = field(default_factory=lambda: secrets.token_hex(8))
    found_by: object = None
    rows: list[int] = field(default_factory=list)
    lists: int = 0  # how many it has had
    at: int = 0
    order: Order = "place"
    descending: bool = False
    explained: int | None = None  # a row
    checked: int = 0  # before these rows
    taken: int = 0  # steps

    def show(self, rows: list[int], found_by: object, stay: bool = False) -> None:
        here = self.rows[self.at : self.at + 1]
        self.at = rows.index(here[0]) if stay and here and here[0] in rows else 0
        self.rows, self.found_by, self.lists = rows, found_by, self.lists + 1
        self.explained = None

    def rerank(self, rows: list[int], lag: int) -> None:
        """Those up to `lag` past the cursor stay, since the browser may be showing one already."""
        kept = dict.fromkeys(self.rows[: self.at + 1 + lag])
        self.rows = [*kept, *(row for row in rows if row not in kept)]

    @property
    def key(self) -> str:
        return f"labeller-{self.visit}"


def labeller(project: Project, place: Place, explains: bool = False) -> None:
    page_memory()["save-labels"] = save = partial(_save, project, place)
    naming, start = project.naming, max(0, place.at - _SENT_BEFORE) // _TURN * _TURN
    ids, near = place.rows[start : start + _SENT_ROWS], place.rows[place.at : place.at + _NEAR]
    found = {row.id: row for row in Workbench(project).rows(ids)}
    by_key = sorted(naming.in_use, key=lambda each: each.key or 0)
    data = {
        "visit": place.visit,
        "list": place.lists,
        "taken": place.taken,
        "at": place.at,
        "start": start,
        "total": len(place.rows),
        "rows": [_sent(project, place, found[key], key in near) for key in ids if key in found],
        "classes": [{"id": c.id, "name": naming.name(c), "key": c.key} for c in by_key],
        "unsure": unsure_among(project.classes.names()),
        "several": naming.task.several,
        "editable": project.editable,
        "can_undo": bool(project.labels.last_edit(_kind(place))),
        "checking": place.checking,
        "checked": place.checked,
        "explains": explains,
        "is_explained": bool(place.explained),
        "order": place.order if place.sortable else None,
        "descending": place.descending,
    }
    _mount(key=place.key, data=data, on_sent_change=save)
    show_reply("labeller")


def save_labels() -> None:
    """For a click that may have come in the same message as the last keys."""
    if save := page_memory().get("save-labels"):
        save()


def _sent(project: Project, place: Place, row: Shown, is_near: bool) -> dict[str, Any]:
    most = _CHARACTERS_NEAR_THE_CURSOR if is_near else _CHARACTERS
    said = None if place.checking else row.prediction  # it must not sway whoever checks
    row = row._replace(taught=None) if place.checking else row.with_taught
    return row._asdict() | {
        "answered_by": said.answered_by if said else "",
        "text": row.text[:most] + "…" * (len(row.text) > most),
        "prediction": None,
        "guess": row.guess if said else [],
        "guessed": said.label if said else "",
        "confidence": said.confidence if said else None,
        "unsure": bool(said and not said.is_sure(project.state.threshold)),
        "evidence": said.basis if said and said.found else "",
        "link": web_link(said.link) if said else "",
    }


def _kind(place: Place) -> Kind:
    return "checks" if place.checking else "labels"


def _save(project: Project, place: Place) -> None:
    sent = (st.session_state.get(place.key) or {}).get("sent") or {"steps": []}
    steps = [step for step in map(_Step.model_validate, sent["steps"]) if step.number > place.taken]

    def take_all() -> None:
        """One that is refused does not stop those after it."""
        refusals = []
        for step in steps:
            place.taken = step.number
            try:
                _take(project, place, step)
            except WebstError as error:
                refusals.append(error)
        if refusals:
            raise refusals[0]

    if steps:
        attempt(take_all, "labeller")


def _take(project: Project, place: Place, step: _Step) -> None:
    if step.list == place.lists:
        place.at = max(0, step.at)
    place.explained = step.explain
    if step.order:
        place.order, place.descending = step.order, step.descending
    if step.labels:
        source: Source = "check" if place.checking else "confirmed" if step.confirmed else "person"
        project.labels.give(step.labels, source)
    if step.undo and (undone := project.labels.undo(_kind(place))):
        if undone[0] in place.rows:
            place.at = place.rows.index(undone[0])
        elif place.checking:  # it was checked on an earlier visit
            place.found_by = None
