"""Step 6: whether the web helped."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages import charts
from pages.arms import arm_card, arm_legend, choose_arm
from pages.cross_validation import cross_validation_section
from pages.findings import show_sections, show_verdict
from pages.navigation import CORPUS, EXPERIMENTS, IMPROVE, USE, link, next_step, require_project
from pages.runs import choose_run
from pages.widgets import download, heading, notice, section, small_print, text_table
from webst_core.arms import ARM_NAMES, ARMS
from webst_core.evaluation.changes import changed_documents
from webst_core.evaluation.contributions import contributions
from webst_core.evaluation.metrics import class_figures, confusion
from webst_core.evaluation.outcome import Outcome
from webst_core.evaluation.verdict import judge_outcome
from webst_core.reporting import sections
from webst_core.reporting.report import report_html
from webst_core.settings import RECIPE_NAMES
from webst_core.wording import counted

MEASURES = {"recall": "Recall", "precision": "Precision", "f1": "F1"}
SIDE_BY_SIDE_CLASSES, UNSCROLLED_CLASSES = 6, 14

project = require_project()


def classes_section(outcome: Outcome) -> None:
    section("Each class")
    measure = st.segmented_control(
        "Measure",
        list(MEASURES),
        default="recall",
        required=True,
        format_func=MEASURES.__getitem__,
        help="Recall: the share of a class's documents that were found. Precision: the share of "
        "its predictions that were right. F1 balances the two.",
    )
    arms, figures = outcome.compared_arms, class_figures(outcome)
    figures = figures[figures["arm"].isin(arms)]
    arm_legend(arms)
    frame = st.container(height=560 if len(outcome.classes) > UNSCROLLED_CLASSES else "content")
    chart, table = frame.columns(2, gap="large")
    with chart:
        charts.draw_class_dots(figures, measure)
    wide = figures.pivot(index=["label", "documents"], columns="arm", values=measure)[list(arms)]
    percent = {
        str(arm): st.column_config.NumberColumn(ARM_NAMES[arm], format="%.1f%%") for arm in arms
    }
    table.dataframe(
        (100 * wide).reset_index(),
        hide_index=True,
        height="content",
        placeholder="–",
        column_config={
            "label": st.column_config.TextColumn("Class", width=150),
            "documents": "Tested",
            **percent,
        },
    )


def confusion_section(outcome: Outcome) -> None:
    section("What gets confused with what", "Right answers lie on the diagonal.")
    places: Sequence[DeltaGenerator]
    if not outcome.searched:
        places = [st.container()]
    elif len(outcome.classes) <= SIDE_BY_SIDE_CLASSES:
        places = st.columns(len(ARMS))
    else:
        places = st.tabs([ARM_NAMES[arm] for arm in ARMS], default=ARM_NAMES["filter"])
    for place, arm in zip(places, outcome.compared_arms, strict=True):
        with place:
            charts.draw_confusion(confusion(outcome, arm), arm)


def documents_section(outcome: Outcome) -> None:
    section("Documents that the web fixed or broke")
    arm = choose_arm("Against the baseline", ["filter", "no_filter"], "changed-arm")
    fixed, broken = changed_documents(outcome, arm, "baseline")
    tabs = st.tabs([f"Fixed ({len(fixed):,})", f"Broken ({len(broken):,})"])
    for tab, documents in zip(tabs, (fixed, broken), strict=True):
        with tab:
            text_table(
                ["True class", ARM_NAMES["baseline"], ARM_NAMES[arm], "Text"],
                [(each.label, each.before, each.after, each.text) for each in documents],
            )


def refusals_section(outcome: Outcome) -> None:
    if run.folder.fates("filter"):
        show_sections(sections.run_filter_section, findings)
    else:
        notice("info", "There were no snippets to filter.")


def macro_section(outcome: Outcome) -> None:
    show_sections(sections.macro_section, findings)


heading("Compare", "How well the classifier does on the test documents, and what any search added.")
run = choose_run(project)
result, findings = run.folder.outcome(), run.findings()
show_verdict(judge_outcome(result))
for warning in result.warnings:
    notice("warning", warning)
for column, name in zip(st.columns(len(ARMS)), result.compared_arms, strict=False):
    scored = result.arms[name]
    with column:
        figure = "Unknown" if scored.accuracy is None else f"{scored.accuracy:.1%}"
        arm_card(name, figure, f"accuracy, with {counted(scored.snippets, 'snippet')}")
example = ["The example's texts are model-written. Its figures say nothing about real tasks."]
made = (
    f"Recipe: {RECIPE_NAMES[run.folder.request().settings.recipe]}. "
    f"Source: {run.folder.pool().source or 'none'}. Encoder: {result.encoder or 'none'}."
)
small_print([made, *result.notes, *(example if project.state.example else [])])
if len(given := contributions(run.folder.pool(), run.folder.fates("filter"))) > 1:
    section("What each source contributed", "To the classifier with the filter.")
    header = ["Source", "Fetched", "Left out before training", "Refused by the filter", "Taken"]
    text_table(header, [(source, *counts) for source, counts in given.items()])
if result.test:
    with st.container(horizontal=True, vertical_alignment="center"):
        report = partial(report_html, findings, f"{project.state.name}: {run.name}")
        download("Download the report", report, "report.html")
        link(EXPERIMENTS, project, "One draw can mislead: repeat it in Experiments", "science")
    if result.used_snippets:
        show_sections(sections.differences_section, findings, "accuracy")
    views = {"Each class": classes_section, "Confusion": confusion_section}
    if result.searched:
        views |= {"Changed documents": documents_section, "The filter": refusals_section}
    views["Macro scores"] = macro_section
    tabs = st.tabs(list(views), on_change="rerun", key="view")
    for tab, show in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                show(result)
if project.state.data.test is None:
    folds = st.expander(
        "Estimate by cross-validation",
        not result.test,
        on_change="rerun",
        key=f"folds-{bool(result.test)}",
    )
    if folds.open:
        with folds:
            cross_validation_section(project)
            link(CORPUS, project, "Or add a test file on the Corpus page", "upload_file")
with st.container(horizontal=True, vertical_alignment="center"):
    next_step(USE, project)
    if run.folder.advice().suggestions:
        link(IMPROVE, project, "Label ten of your texts to improve it", "rate_review")
