"""An estimate of accuracy for a project that has no test file."""

from functools import partial

import streamlit as st

from pages import jobs
from pages.buttons import button
from pages.comparison import show_accuracies, show_progress, show_quality, show_verdict
from pages.widgets import download, notice, small_print
from webst_core.errors import InputError
from webst_core.evaluation.quality import quality_of
from webst_core.evaluation.verdict import verdict_of
from webst_core.projects.experiments import Experiments
from webst_core.projects.project import Project
from webst_core.reporting.report import OWN_QUERIES, limits_of, report_html


def cross_validation_section(project: Project) -> None:
    experiments = Experiments(project)
    try:
        design = experiments.cross_validation()
        started = experiments.find(design)
    except InputError as error:
        notice("info", str(error))
        return
    if experiments.passes_over_edits(design):
        notice("info", OWN_QUERIES)
    if started and started.job.active:
        jobs.live(project, started.job, partial(show_progress, started))
        jobs.cancel_button(project, started.job)
    elif started and started.job.status == "done":
        comparison = started.comparison()
        if quality := quality_of(comparison):
            show_quality(quality)
        if comparison.searching or not quality:
            show_verdict(verdict_of(comparison), large=False)
            show_accuracies(comparison)
        small_print(limits_of(comparison))
        report = partial(report_html, comparison, project.state.name)
        download("Download this estimate's report", report, "report.html")
    else:
        if started and started.job.error:
            notice("bad", started.job.error)
        with st.container(horizontal=True, vertical_alignment="center"):
            start = partial(experiments.start, design)
            button("Estimate accuracy", start, blocked=jobs.why_busy(project), type="primary")
            turns = f"Trains {design.folds} times, each time testing on examples that it left out."
            small_print([f"{turns} {experiments.estimate(experiments.build(design)).phrase}"])
