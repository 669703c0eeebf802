"""The arms, repeated over many draws and settings."""

from functools import partial

import pandas as pd
import streamlit as st

from pages import jobs
from pages.design import design_form
from pages.findings import show_accuracies, show_progress, show_sections, show_verdict
from pages.jobs import can_start
from pages.navigation import require_project
from pages.session import fragment
from pages.widgets import (
    action,
    change_button,
    download,
    heading,
    notice,
    section,
    showing_problems,
    small_print,
    stored,
    text_table,
)
from webst_core.evaluation.scores import MEASURES
from webst_core.lab import tables
from webst_core.lab.conclusion import conclude
from webst_core.lab.design import Design
from webst_core.reporting.report import csv_of, limits_of, report_html, settings_of
from webst_core.reporting.sections import close_up, overview, scores_section
from webst_core.workspace.experiments import Experiments, Started

POLL_SECONDS = 2  # drawing takes a core from the work

project = require_project()
experiments = Experiments(project)


def start(design: Design) -> None:
    experiments.start(design)
    st.query_params.pop("experiment", None)
    st.session_state["designing"] = False


def start_section(design: Design) -> None:
    cost = experiments.estimate(design)
    with st.container(horizontal=True, vertical_alignment="center"):
        busy = not can_start(project)
        st.button("Start", type="primary", disabled=busy, on_click=action(partial(start, design)))
        queries = st.popover("See the queries", on_change="rerun", key="see-queries")
        if queries.open:
            with queries:
                st.caption("For the first draw. Each draw makes its own, from its own examples.")
                plan = experiments.build(design).first_plan()
                ranked = plan.queries if plan else {}
                text_table(["Class", "Query"], [(c, q.text) for c in ranked for q in ranked[c]])
        small_print([f"{len(design.setups())} setup(s). {cost.phrase}"])


def choose_experiment(started: list[Started]) -> Started:
    known = {each.job.inputs: each for each in started}
    key = (
        st.query_params["experiment"]
        if st.query_params.get("experiment") in known
        else started[0].job.inputs
    )
    with st.container(horizontal=True):
        if started[1:]:
            st.selectbox(
                "Experiment",
                list(known),
                format_func=lambda each: known[each].name,
                width=380,
                **stored(
                    "experiment",
                    key,
                    lambda new: st.query_params.update(experiment=new),
                    viewing=True,
                ),
            )
        rename = stored(f"name-{key}", known[key].name, partial(project.rename, key))
        st.text_input("Name", max_chars=80, width=380, **rename)
    return known[key]


def live_section(started: Started) -> None:
    show_progress(started)
    if (findings := started.findings()).setups:
        show_accuracies(findings)
        show_sections(scores_section, findings, "accuracy", listed=False)


def unfinished_section(started: Started) -> None:
    if started.job.status == "failed":
        notice("bad", "The experiment failed.", f"{started.job.error} Finished trials are kept.")
    else:
        notice("info", "The experiment was cancelled.", "Finished trials are kept.")
    change_button("Resume", partial(experiments.resume, started), type="primary")


def results_section(started: Started) -> None:
    findings = started.findings()
    show_verdict(conclude(findings))
    if not findings.setups:
        return
    show_accuracies(findings)
    downloads = st.container(horizontal=True)
    view, focus = "Overview", None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if findings.searching:
            views = ["Overview", "One setup up close"]
            view = st.segmented_control("Show", views, default=view, required=True)
        if view == "Overview":
            measure = st.selectbox(
                "Measure", list(MEASURES), format_func=MEASURES.__getitem__, width=220
            )
        else:
            focus = st.selectbox("Setup", findings.searching, format_func=findings.label, width=460)
    with downloads:
        title = f"{project.state.name}: {started.name}"
        download(
            "Download the report", partial(report_html, findings, title, focus), "report.html", True
        )
        download(
            "Download every cell", lambda: csv_of(pd.DataFrame(tables.cells(findings))), "cells.csv"
        )
    show_sections(close_up if focus else overview, findings, focus or measure)
    section("Limits")
    small_print(limits_of(findings))
    with st.expander("Settings of this experiment"):
        text_table(["Setting", "Values"], list(settings_of(findings).items()))


heading(
    "Experiments", "One draw of examples proves little. Repeat it, and see what is more than luck."
)
jobs.require_corpus(project)
past = experiments.all()
st.session_state.setdefault("designing", not past)
designer = st.expander("New experiment", icon=":material/add:", key="designing", on_change="rerun")
if designer.open:
    with designer, showing_problems():
        start_section(design_form(project))
if past:
    shown = choose_experiment(past)
    if shown.job.active:
        jobs.cancel_button(project)
        fragment(project, partial(live_section, shown), POLL_SECONDS)
    else:
        with st.container():
            if shown.folder.results().missing():
                unfinished_section(shown)
        results_section(shown)
