"""The arms, repeated over many draws and settings."""

from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st

from pages import inputs, jobs
from pages.buttons import button
from pages.comparison import show_accuracies, show_progress, show_sections, show_verdict
from pages.design import design_form
from pages.navigation import require_project
from pages.session import fragment
from pages.widgets import (
    download,
    heading,
    notice,
    section,
    showing_problems,
    small_print,
    text_table,
)
from webst_core.evaluation.design import Design
from webst_core.evaluation.scores import MEASURES
from webst_core.evaluation.verdict import verdict_of
from webst_core.lab import tables
from webst_core.projects.experiments import Experiments, Started
from webst_core.reporting.report import OWN_QUERIES, csv_of, limits_of, report_html, settings_of
from webst_core.reporting.sections import close_up, overview, scores_section
from webst_core.wording import counted

POLL_SECONDS = 2  # drawing takes a core from the work

project = require_project()
experiments = Experiments(project)


def start(design: Design) -> None:
    experiments.start(design)
    st.query_params.pop("experiment", None)
    st.session_state["designing"] = False


def start_section(design: Design) -> None:
    cost = experiments.estimate(experiments.build(design))
    if experiments.passes_over_edits(design):
        notice("info", OWN_QUERIES)
    with st.container(horizontal=True, vertical_alignment="center"):
        button("Start", partial(start, design), blocked=jobs.why_busy(project), type="primary")
        queries = st.popover("See the queries", on_change="rerun", key="see-queries")
        if queries.open:
            with queries:
                st.caption("For the first draw. Each draw makes its own, from its own examples.")
                plan = experiments.build(design).first_plan()
                ranked = plan.queries if plan else {}
                if plan and plan.names:
                    text_table(["Looked up"], [[name] for name in plan.names])
                else:
                    rows = [(label, query.text) for label in ranked for query in ranked[label]]
                    text_table(["Class", "Query"], rows)
        small_print([f"{counted(len(design.setups()), 'setup')}. {cost.phrase}"])


def resume(started: Started) -> None:
    experiments.resume(started)
    st.query_params.pop("experiment", None)


def title_of(started: Started) -> str:
    return f"{started.name}, {datetime.fromtimestamp(started.job.started):%d %b %H:%M:%S}"


def choose_experiment(started: list[Started]) -> Started:
    known = {each.job.inputs: each for each in started}
    key = (
        st.query_params["experiment"]
        if st.query_params.get("experiment") in known
        else started[0].job.inputs
    )
    with st.container(horizontal=True):
        if len(started) > 1:
            inputs.select(
                "Experiment",
                known,
                "experiment",
                key,
                lambda new: st.query_params.update(experiment=new),
                lambda each: title_of(known[each]),
                viewing=True,
                width=380,
            )
        rename = partial(project.rename, key)
        inputs.text("Name", f"name-{key}", known[key].name, rename, max_chars=80, width=380)
    return known[key]


def live_section(started: Started) -> None:
    show_progress(started)
    if (comparison := started.comparison()).setups:
        show_accuracies(comparison)
        show_sections(scores_section, comparison, "accuracy", listed=False)


def unfinished_section(started: Started) -> None:
    if started.job.status == "failed":
        notice("bad", "The experiment failed.", f"{started.job.error} Finished trials are kept.")
    else:
        kept = f"{started.job.error or ''} Finished trials are kept."
        notice("info", "The experiment was cancelled.", kept)
    continued, label = experiments.continued(started), "Resume"
    said = experiments.estimate(continued).phrase
    if continued != started.folder.experiment():
        label = "Start it over"
        said = (
            f"The struck or released words, a collection or Webst itself has changed since. {said}"
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        key, busy = f"resume-{started.job.id}", jobs.why_busy(project)
        button(label, partial(resume, started), key, busy, type="primary")
        small_print([said])


def results_section(started: Started) -> None:
    comparison = started.comparison()
    show_verdict(verdict_of(comparison))
    if not comparison.setups:
        return
    show_accuracies(comparison)
    downloads = st.container(horizontal=True)
    view, focus = "Overview", None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if comparison.searching:
            views = ["Overview", "One setup up close"]
            view = st.segmented_control("Show", views, default=view, required=True)
        if view == "Overview":
            measure = st.selectbox(
                "Measure", list(MEASURES), format_func=MEASURES.__getitem__, width=220
            )
        else:
            focus = st.selectbox(
                "Setup", comparison.searching, format_func=comparison.label, width=460
            )
    with downloads:
        title = f"{project.state.name}: {started.name}"
        download(
            "Download the report",
            partial(report_html, comparison, title, focus),
            "report.html",
            True,
        )
        download(
            "Download every cell",
            lambda: csv_of(pd.DataFrame(tables.cells(comparison))),
            "cells.csv",
        )
    show_sections(close_up if focus else overview, comparison, focus or measure)
    section("Limits")
    small_print(limits_of(comparison))
    with st.expander("Settings of this experiment"):
        text_table(["Setting", "Values"], list(settings_of(comparison).items()))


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
        jobs.cancel_button(project, shown.job)
        fragment(project, partial(live_section, shown), POLL_SECONDS)
    else:
        with st.container(), showing_problems():
            if shown.folder.trials().missing():
                unfinished_section(shown)
        results_section(shown)
