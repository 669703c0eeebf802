"""Picking the finished run that a page shows."""

from datetime import datetime

import streamlit as st

from pages.jobs import warn_if_outdated
from pages.navigation import TRAIN, empty_state
from pages.widgets import stored
from webst_core.workspace.history import PastRun, past_runs
from webst_core.workspace.project import Project


def require_runs(project: Project) -> list[PastRun]:
    return past_runs(project) or empty_state(
        "Nothing is trained yet.", "Train a classifier, or run all steps.", TRAIN, project
    )


def run_title(run: PastRun) -> str:
    return f"{run.name}, {datetime.fromtimestamp(run.job.started):%d %b %H:%M:%S}"


def choose_run(project: Project) -> PastRun:
    """The choice is kept in the address, so that a link opens the same run."""
    runs, best = {run.job.id: run for run in require_runs(project)}, project.run()
    assert best is not None
    chosen = st.query_params["run"] if st.query_params.get("run") in runs else best.id
    if st.query_params.get("run") != chosen:
        st.query_params["run"] = chosen
    with st.container():
        if len(runs) > 1:
            st.selectbox(
                "Run",
                list(runs),
                format_func=lambda key: run_title(runs[key]),
                width=380,
                **stored("run", chosen, lambda key: st.query_params.update(run=key), viewing=True),
            )
    warn_if_outdated(project, runs[chosen].job, "Run all steps to bring these results up to date.")
    return runs[chosen]
