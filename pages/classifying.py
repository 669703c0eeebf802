"""Classifying one of the project's files, and correcting what comes of that."""

from functools import partial

import streamlit as st

from pages import jobs
from pages.buttons import button
from pages.explanation import show_explanation
from pages.files import choose_columns, choose_file, choose_role, file_removal, show_file
from pages.language_model import second_opinion_section
from pages.reading import receive
from pages.session import page_memory
from pages.widgets import notice, showing_problems, small_print
from pages.workbench import download_buttons, workbench_section
from webst_core.arms import Arm
from webst_core.jobs.folder import JobFolder
from webst_core.projects import classified
from webst_core.projects.project import Project
from webst_core.projects.uploads import Upload, store_upload
from webst_core.projects.workbench import Workbench
from webst_core.store.data.files import File
from webst_core.store.job import Job
from webst_core.tables.columns import Columns
from webst_core.text.parts import Text
from webst_core.wording import counted


def file_section(project: Project, run: JobFolder, arm: Arm) -> File | None:
    """Returns the file on show, if all its texts have a prediction."""

    def add(upload: Upload, columns: Columns) -> None:
        show_file(added := project.files.add("added", store_upload(project, upload), columns))
        classified.start_classifying(project, run, arm, added)

    label = "Add any table, or a text file with one text on each line"
    receive(label, "classified-file", add, with_header_choice=True)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file = choose_file(project, classified.files_to_classify(project))
        if file is None:
            return None
        progress = classified.classifying_progress(project, file, run, arm)
        if not progress.none:
            download_buttons(project, file)
    job = classified.latest_job(project, file)
    if job and job.active:
        _under_way(project, file, job)
        return None
    with st.container():
        if job and job.error:
            notice("bad", "Classifying failed.", job.error)
        _state_of(project, run, arm, file, progress)
    if progress.is_complete:
        second_opinion_section(project, run, arm, file)
    reading = st.expander("Its columns, and how it is used", on_change="rerun", key="reading")
    if reading.open:
        with reading, st.container(horizontal=True, vertical_alignment="bottom"):
            choose_role(project, file)
            choose_columns(project, file)
            file_removal(project, file)
    if progress.none:
        return None
    if page_memory().get("checking") != file.id:  # or the predictions would sway the checks
        with showing_problems():
            _rows(project, run, arm, file)
    return file


def _under_way(project: Project, file: File, job: Job) -> None:
    wanted = classified.wanted_by(project, job)
    jobs.show_activity(project, job)
    run = JobFolder(project.access, wanted.run)
    if not wanted.quick and (times := classified.times_for(project, file, run, wanted.arm)):
        notice("info", "This is a large table.", times.phrase)
        switch = partial(classified.start_again, project, job, quick=True)
        button("Take the quick way", switch, f"quick-{job.id}", type="primary")
    jobs.cancel_button(project, job)


def _state_of(
    project: Project, run: JobFolder, arm: Arm, file: File, progress: classified.Progress
) -> None:
    start = partial(classified.start_classifying, project, run, arm, file)
    key, busy = f"classify-{file.id}", jobs.why_busy(project)
    with st.container(horizontal=True, vertical_alignment="center"):
        if progress.none:
            button("Classify this table", start, key, busy, type="primary")
            small_print([f"{file.name} has {counted(progress.none, 'text')} with no prediction."])
        elif progress.other_models:
            button("Classify it again", start, key, busy, type="primary")
            others = counted(progress.other_models, "prediction")
            small_print([f"{file.name} still has {others} from another model."])
        elif file.quick and file.quick.answered:
            button("Read every row in full", start, key, busy)
            small_print([file.quick.phrase])
        else:
            final = "In a download's column “final”, a person's or the file's label wins."
            small_print([f"{file.name}: {counted(file.rows, 'row')} classified. {final}"])


def _rows(project: Project, run: JobFolder, arm: Arm, file: File) -> None:
    explained = workbench_section(project, file).explained
    for row in Workbench(project).rows([explained] if explained else []):
        text = Text(row.text, evidence=row.prediction.found if row.prediction else None)
        show_explanation(project, run, arm, text)
