"""Classifying a whole table, as a job."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from pages import inputs, jobs
from pages.buttons import button
from pages.example_input import preview_frame
from pages.explanation import show_explanation
from pages.reading import receive
from pages.widgets import download, notice, off_phones, showing_problems, small_print
from webst_core.arms import Arm
from webst_core.jobs.folder import JobFolder
from webst_core.projects.classified import (
    Classified,
    classify_own_table,
    latest_classified,
    own_tables,
    start_classifying,
)
from webst_core.projects.project import Project
from webst_core.projects.uploads import store_upload
from webst_core.tables.formats.content import unpacked_name
from webst_core.text.parts import Text

_FORMS = {"Excel": "xlsx", "CSV": "csv"}


def file_section(project: Project, run: JobFolder, arm: Arm) -> Classified | None:
    """Returns the table whose results are on show."""
    start = partial(start_classifying, project, run, arm)
    classified = latest_classified(project, run, arm)
    if classified and classified.job.active:
        _whose(project, classified)
        jobs.show_activity(project, classified.job)
        if not classified.wanted.quick and (times := classified.times()):
            notice("info", "This is a large table.", times.phrase)
            switch = partial(classified.start_again, quick=True)
            button("Take the quick way", switch, f"quick-{classified.job.id}", type="primary")
        jobs.cancel_button(project, classified.job)
        return None
    for role in own_tables(project):
        stored, table = project.state.data.table(role), project.texts.table(role)
        if stored and table and not (classified and classified.wanted.table == stored.id):
            with st.container(horizontal=True, vertical_alignment="center"):
                work = partial(classify_own_table, project, run, arm, role)
                key, busy = f"classify-{role}", jobs.why_busy(project)
                button("Classify this table", work, key, busy, type="primary")
                small_print([f"{table.name}, with {len(table.rows):,} rows."])
    if classified and classified.job.error:
        notice("bad", "Classifying failed.", classified.job.error)
    if classified and classified.job.status == "done":
        _whose(project, classified)
        with showing_problems():
            _results(project, run, arm, classified)
    receive(
        "Any table, or a text file with one text on each line",
        "classified-file",
        lambda upload, columns: start(store_upload(project, upload), columns.texts),
        with_header_choice=True,
    )
    return classified if classified and classified.job.status == "done" else None


def _whose(project: Project, classified: Classified) -> None:
    if classified.job.user not in ("", project.access.user.id):
        small_print([f"This is the file of {classified.job.user}. One of yours won't replace it."])


def _results(project: Project, run: JobFolder, arm: Arm, classified: Classified) -> None:
    wanted, threshold = classified.wanted, project.state.threshold
    texts = wanted.text_columns
    shown, rows, unsure, predictions, added, quick = classified.summary(threshold)
    given, answers = shown.columns[:-added], shown.columns[-added:]
    evidence, reason = answers[2:-1], answers[-1]
    first = [*answers[:2], *texts, *evidence, *([reason] if unsure else [])]
    wide, links = [*texts, *evidence[:1], *([reason] if unsure else [])], evidence[1:]
    file = partial(classified.file, threshold)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for title, ending in _FORMS.items():
            name = f"{PurePath(unpacked_name(shown.name)).stem}-classified.{ending}"
            download(f"Download as {title}", partial(file, name), name, primary=ending == "xlsx")
        again = partial(start_classifying, project, run, arm, wanted.table)
        inputs.multiselect("Text columns", given, "classified-text", texts, again)
    preview = preview_frame(shown)
    picked = off_phones("classified", first, preview[first].to_numpy().tolist()).dataframe(
        preview,
        hide_index=True,
        height=min(320, 38 + 35 * len(shown.rows)),
        column_order=first + [name for name in given if name not in first],
        column_config={
            **{name: st.column_config.TextColumn(width=600 // len(wide)) for name in wide},
            **{name: st.column_config.LinkColumn(display_text="Open") for name in links},
        },
        on_select="rerun",
        selection_mode="single-row",
        key=f"classified-{classified.job.id}",
    )["selection"]["rows"]
    counts = f"{shown.name}: {rows:,} rows classified, {unsure:,} of them unsure."
    final = "A download also has a column “final”, in which your own labels win."
    small_print([f"{counts} Tick a row to see why it got its class. {final}", *shown.notes])
    if quick and quick.answered:
        with st.container(horizontal=True, vertical_alignment="center"):
            in_full = partial(classified.start_again, quick=False)
            button(
                "Read every row in full",
                in_full,
                f"full-{classified.job.id}",
                jobs.why_busy(project),
            )
            small_print([quick.phrase])
    for row in picked:
        text = Text(shown.texts(texts)[row], evidence=predictions[row].found)
        show_explanation(run, arm, text, threshold)
