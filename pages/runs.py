"""Picking the finished run that a page shows."""

from datetime import datetime

import streamlit as st

from pages.jobs import warn_if_outdated
from pages.navigation import TRAIN, empty_state
from webst_core.workspace.job_folder import JobFolder
from webst_core.workspace.project import Project


def choose_run(project: Project) -> JobFolder:
    best = project.run()
    if best is None:
        empty_state(
            "Nothing is trained yet.", "Train a classifier, or run all steps.", TRAIN, project
        )
    runs = project.jobs.runs()
    names = {
        f"Run {len(runs) - age}, {datetime.fromtimestamp(run.started):%d %b %H:%M}": run
        for age, run in enumerate(runs)
    }
    with st.container():
        if len(runs) > 1:
            best = names[st.selectbox("Run", list(names), index=runs.index(best), width=280)]
    warn_if_outdated(project, best, "Run all steps to bring these results up to date.")
    return project.jobs.folder(best)
