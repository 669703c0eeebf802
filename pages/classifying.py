"""Classifying a whole table, as a job."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from pages import inputs, jobs
from pages.buttons import button
from pages.example_input import PREVIEW_ROWS, preview_frame
from pages.explanation import show_explanation
from pages.reading import upload
from pages.widgets import download, notice, small_print
from webst_core.corpus.formats.content import unpacked_name
from webst_core.corpus.writing import serialise_table
from webst_core.settings import Arm
from webst_core.workspace.jobs.folder import JobFolder
from webst_core.workspace.project import Project
from webst_core.workspace.texts import Role
from webst_core.workspace.using import Classified, latest_classified, start_classifying

_FORMS = {"Excel": "xlsx", "CSV": "csv"}


def file_section(project: Project, run: JobFolder, arm: Arm) -> None:
    start = partial(start_classifying, project, run, arm)
    classified = latest_classified(project, run, arm)
    if classified and classified.job.active:
        jobs.show_activity(project, classified.job)
        jobs.cancel_button(project, classified.job)
        return
    roles: tuple[Role, ...] = ("examples", "unlabelled")
    for role in roles:
        table = project.table(role)
        if (
            table
            and not (classified and classified.table is table)
            and project.has_unlabelled(role)
        ):
            with st.container(horizontal=True, vertical_alignment="center"):
                work = partial(start, table, project.columns(role).texts)
                key, busy = f"classify-{role}", jobs.why_busy(project)
                button("Classify this table", work, key, busy, type="primary")
                small_print([f"{table.name}, with {len(table.rows):,} rows."])
    if classified and classified.job.error:
        notice("bad", "Classifying failed.", classified.job.error)
    if classified and classified.job.status == "done":
        _results(project, run, arm, classified)
    upload(
        "Any table, or a text file with one text on each line",
        "classified-file",
        lambda table, columns: start(table, columns.texts),
        with_header_choice=True,
    )


def _results(project: Project, run: JobFolder, arm: Arm, classified: Classified) -> None:
    table, texts, threshold = (
        classified.table,
        classified.wanted.text_columns,
        project.state.threshold,
    )
    stream = classified.stream(threshold)
    first = [*stream.columns[-2:], *texts]
    shown = next(stream.chunks(PREVIEW_ROWS))
    unsure = sum(not each.is_sure(threshold) for each in classified.predictions.rows)

    def file(name: str) -> bytes:
        return serialise_table(classified.stream(threshold), name)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for title, ending in _FORMS.items():
            name = f"{PurePath(unpacked_name(table.name)).stem}-classified.{ending}"
            download(f"Download as {title}", partial(file, name), name, primary=ending == "xlsx")
        again = partial(start_classifying, project, run, arm, table)
        inputs.multiselect("Text columns", table.columns, "classified-text", texts, again)
    picked = st.dataframe(
        preview_frame(shown),
        hide_index=True,
        height=min(320, 38 + 35 * len(shown.rows)),
        column_order=first + [name for name in table.columns if name not in first],
        column_config={
            name: st.column_config.TextColumn(width=600 // len(texts)) for name in texts
        },
        on_select="rerun",
        selection_mode="single-row",
        key=f"classified-{classified.job.id}",
    )["selection"]["rows"]
    counts = f"{table.name}: {len(table.rows):,} rows classified, {unsure:,} of them unsure."
    small_print([f"{counts} Tick a row to see why it got its class.", *table.notes])
    for row in picked:
        show_explanation(run, arm, shown.texts(texts)[row], threshold)
