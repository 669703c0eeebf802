"""Picking the finished run that a page shows."""

from datetime import datetime
from typing import Any

import streamlit as st

from pages import inputs
from pages.jobs import warn_if_outdated
from pages.navigation import TRAIN, empty_state
from pages.widgets import notice
from webst_core.projects.past_runs import PastRun, is_in_use, past_runs
from webst_core.projects.project import Project


def require_runs(project: Project) -> list[PastRun]:
    return past_runs(project) or empty_state(
        "Nothing is trained yet.", "Train a classifier, or run all steps.", TRAIN, project
    )


def run_title(run: PastRun) -> str:
    return f"{run.name}, {datetime.fromtimestamp(run.job.started):%d %b %H:%M:%S}"


def select_run(
    project: Project, runs: dict[str, PastRun], chosen: str | None, show: inputs.Save, **looks: Any
) -> None:
    def title(key: str) -> str:
        return run_title(runs[key]) + " · in use" * is_in_use(project, runs[key])

    inputs.select("Run", runs, "run", chosen, show, title, viewing=True, **looks)


def choose_run(project: Project) -> PastRun:
    """Whoever is looking at the model in use moves on with it. Another one stays chosen."""
    runs, latest = {run.job.id: run for run in require_runs(project)}, project.runs.in_use()
    assert latest is not None
    chosen = st.query_params.get("run", "")
    if chosen not in runs or (chosen == st.session_state.get("latest-run") != latest.id):
        chosen = latest.id
    st.session_state["latest-run"] = latest.id
    if st.query_params.get("run") != chosen:  # so that a link opens the same run
        st.query_params["run"] = chosen
    with st.container():
        if len(runs) > 1:
            select_run(
                project, runs, chosen, lambda key: st.query_params.update(run=key), width=380
            )
        if chosen != latest.id:
            notice("info", f"This is {runs[chosen].name}.", f"{runs[latest.id].name} is in use.")
        else:
            advice = "Retrain on Improve, or run all steps, to bring these results up to date."
            warn_if_outdated(project, runs[chosen].job, advice)
    return runs[chosen]
