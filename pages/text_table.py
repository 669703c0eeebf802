"""The table of all texts, and labelling one of them or many."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import pandas as pd
import streamlit as st

from pages.buttons import button
from pages.class_choice import class_buttons
from pages.session import page_memory
from pages.undoing import remember, undo_button
from pages.widgets import notice, passage, small_print
from webst_core.label_sets import NO_LABEL, parted
from webst_core.projects.project import Project
from webst_core.projects.stored_project import Edit
from webst_core.projects.text_table import TextTable, View
from webst_core.wording import counted

_PAGE_ROWS, _CELL_CHARACTERS, _SHOWN_CHARACTERS = 200, 200, 100_000


@dataclass
class _Place:
    """The rows stay as they were found, so that one does not vanish as it is labelled."""

    wanted: object
    version: object
    rows: list[int]
    texts: list[str]
    at: int = 0
    ticked: list[int] = field(default_factory=list)  # places among the rows
    ticks: int = 0  # a new number clears the table's ticks

    @property
    def text(self) -> str:
        return self.texts[self.at] if self.texts else ""

    def go(self, at: int) -> None:
        self.at = max(0, min(at, len(self.rows) - 1))
        self.clear_ticks()

    def clear_ticks(self) -> None:
        if self.ticked:
            self.ticked, self.ticks = [], self.ticks + 1


def text_table_section(project: Project, table: TextTable) -> None:
    classes = project.labels.classes()
    place = _filtered(table, classes)
    if not place.rows:
        notice("info", "No text matches.", "Choose another filter, or search for other words.")
        return
    with st.container(border=True, gap="xsmall"):
        _Labelling(project, table, place).draw(classes)
    _listing(table, place)


def _filtered(table: TextTable, classes: list[str]) -> _Place:
    first = View.SUGGESTED if table.has_suggestions else View.ALL
    view = st.pills(
        "Show",
        list(View),
        default=first,
        required=True,
        format_func=lambda each: each.sentence,
        key=f"view-{first}",
        label_visibility="collapsed",
    )
    with st.container(horizontal=True):
        words = st.text_input(
            "Search",
            placeholder="Search the texts",
            icon=":material/search:",
            label_visibility="collapsed",
        )
        label = st.selectbox(
            "Only one class",
            classes,
            None,
            placeholder="Any class",
            width=260,
            label_visibility="collapsed",
        )
    wanted, memory = (view, label, words), page_memory()
    place: _Place = memory.get("place") or _Place(None, None, [], [])
    if (place.wanted, place.version) != (wanted, table.version):
        rows = table.rows(view, label or "", words)
        texts, at = list(table.frame["text"].iloc[rows]), 0
        # A run may finish while someone is reading a text, with a finger on a key.
        if place.wanted == wanted and view != View.SUGGESTED and place.text in texts:
            at = texts.index(place.text)
        place = memory["place"] = _Place(
            wanted, table.version, rows, texts, at, ticks=place.ticks + 1
        )
    return place


class _Labelling:
    def __init__(self, project: Project, table: TextTable, place: _Place) -> None:
        self._project, self._place, self._multi_label = project, place, table.multi_label
        self._rows = table.frame.iloc[[place.rows[at] for at in place.ticked or [place.at]]]
        self._texts, self._about = list(self._rows["text"]), f"{place.ticks}-{place.at}"

    def draw(self, classes: list[str]) -> None:
        place, rows, labels = self._place, self._rows, self._project.labels
        if len(rows) > 1:
            small_print(["What you choose below applies to all of them."])
            passage(f"{counted(len(rows), 'text')} are ticked.")
        else:
            number = (place.ticked or [place.at])[0] + 1
            is_done = number == len(place.rows) > 1 and rows["label"].iloc[0]
            last = " · That was the last one here." if is_done else ""
            small_print([f"{number:,} of {len(place.rows):,} · {_about(rows.iloc[0])}{last}"])
            passage(self._texts[0][:_SHOWN_CHARACTERS])
        shared = set.intersection(
            *(set(parted(each) if self._multi_label else [each]) for each in rows["label"])
        )
        class_buttons(classes, shared, self._pick, "label", self._about)
        guesses = {
            text: guess for text, guess in zip(self._texts, rows["predicted"], strict=True) if guess
        }
        with st.container(horizontal=True, gap="xsmall"):
            button(
                "Previous",
                partial(place.go, place.at - 1),
                "previous",
                in_project=False,
                shortcut="P",
            )
            button("Next", partial(place.go, place.at + 1), "next", in_project=False, shortcut="N")
            if guesses:
                self._button("Accept the guess", partial(labels.give, guesses), "A")
            if (rows["label"] != "").all():
                self._button("Mark as right", partial(labels.confirm, self._texts), "M")
            if self._multi_label:
                self._button("No class applies", partial(self._give, NO_LABEL), "0")
            if not labels.answers().keys().isdisjoint(self._texts):
                self._button("Take my label off", partial(self._give, ""), "X", moves_on=False)
            undo_button(self._project, "undo", "U")

    def _button(
        self, label: str, edit: Callable[[], Edit], shortcut: str, moves_on: bool = True
    ) -> None:
        button(
            label, partial(self._do, edit, moves_on), f"{shortcut}-{self._about}", shortcut=shortcut
        )

    def _give(self, label: str) -> Edit:
        return self._project.labels.give(dict.fromkeys(self._texts, label))

    def _pick(self, label: str) -> None:
        if self._multi_label:
            self._do(partial(self._project.labels.switch, self._texts, label), moves_on=False)
        else:
            self._do(partial(self._give, label), moves_on=True)

    def _do(self, edit: Callable[[], Edit], moves_on: bool) -> None:
        place = self._place
        remember(self._project, edit(), on_undo=partial(place.go, place.at))
        if moves_on:
            place.go(place.at + (not place.ticked))


def _about(row: pd.Series) -> str:
    parts = [f"Labelled {row['label']} by {row['by']}" if row["label"] else "No label yet"]
    if row["predicted"]:
        guess = f"{row['predicted']} ({row['confidence']:.0%})"
        parts.append(
            f"The model is unsure, and guesses {guess}"
            if row["unsure"]
            else f"The model says {guess}"
        )
    if row["is_test"]:
        parts.append("A test document")
    return " · ".join(parts)


def _listing(table: TextTable, place: _Place) -> None:
    start = place.at - place.at % _PAGE_ROWS
    rows = table.frame.iloc[place.rows[start : start + _PAGE_ROWS]].reset_index(drop=True)
    shown = pd.DataFrame(
        {
            " ": ["▶" if start + at == place.at else "" for at in rows.index],
            "Text": rows["text"].str[:_CELL_CHARACTERS],
            "Label": rows["label"],
            "Given by": rows["by"],
            "Prediction": rows["predicted"].mask(rows["unsure"], table.unsure),
            "Confidence": 100 * rows["confidence"],
        }
    )
    key = f"texts-{place.ticks}-{start}"

    def on_select() -> None:
        selection = st.session_state[key]["selection"]
        place.ticked = [start + row for row in selection["rows"]]
        if selection["cells"] and not place.ticked:
            place.at = start + selection["cells"][0][0]

    st.dataframe(
        shown,
        hide_index=True,
        height=min(390, 38 + 35 * len(shown)),
        placeholder="",
        column_config={
            " ": st.column_config.TextColumn(width=30),
            "Text": st.column_config.TextColumn(width=520),
            "Label": st.column_config.TextColumn(width=150),
            "Given by": st.column_config.TextColumn(width=90),
            "Prediction": st.column_config.TextColumn(width=150),
            "Confidence": st.column_config.NumberColumn(format="%.0f%%", width=90),
        },
        on_select=on_select,
        selection_mode=["multi-row", "single-cell"],
        key=key,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        span = f"Rows {start + 1:,} to {start + len(shown):,} of {len(place.rows):,}."
        small_print([f"{span} Click a text to open it, or tick several to label them together."])
        if start:
            button("Earlier rows", partial(place.go, start - _PAGE_ROWS), in_project=False)
        if start + _PAGE_ROWS < len(place.rows):
            button("Later rows", partial(place.go, start + _PAGE_ROWS), in_project=False)
