"""Step 6: whether the web helped."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages import charts
from pages.arms import arm_card, arm_legend, choose_arm
from pages.comparison import show_sections, show_verdict
from pages.cross_validation import cross_validation_section
from pages.navigation import CORPUS, EXPERIMENTS, IMPROVE, USE, link, next_step, require_project
from pages.runs import choose_run
from pages.widgets import download, heading, notice, section, small_print, text_table
from webst_core.arms import ARM_NAMES, ARMS, KEPT
from webst_core.evaluation.changes import changed_documents
from webst_core.evaluation.contributions import contributions
from webst_core.evaluation.metrics import class_figures, confusion
from webst_core.evaluation.result import Result
from webst_core.evaluation.verdict import verdict_of
from webst_core.projects.run_report import run_report
from webst_core.recipes.common_options import LOOK_UP
from webst_core.recipes.settings import recipe_for
from webst_core.reporting import sections
from webst_core.reporting.looks import arm_hints
from webst_core.wording import counted, percent

MEASURES = {"recall": "Recall", "precision": "Precision", "f1": "F1"}
SIDE_BY_SIDE_CLASSES, UNSCROLLED_CLASSES = 6, 14

project = require_project()


def classes_section(result: Result) -> None:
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
    arms, figures = result.compared_arms, class_figures(result)
    figures = figures[figures["arm"].isin(arms)]
    arm_legend(arms)
    frame = st.container(height=560 if len(result.classes) > UNSCROLLED_CLASSES else "content")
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


def confusion_section(result: Result) -> None:
    section("What gets confused with what", "Right answers lie on the diagonal.")
    places: Sequence[DeltaGenerator]
    if not result.searched:
        places = [st.container()]
    elif len(result.classes) <= SIDE_BY_SIDE_CLASSES:
        places = st.columns(len(ARMS))
    else:
        places = st.tabs([ARM_NAMES[arm] for arm in ARMS], default=ARM_NAMES[KEPT])
    for place, arm in zip(places, result.compared_arms, strict=True):
        with place:
            charts.draw_confusion(confusion(result, arm), arm)


def documents_section(result: Result) -> None:
    section("Documents that the web fixed or broke")
    arm = choose_arm("Against the baseline", ["filter", "no_filter"], "changed-arm")
    fixed, broken = changed_documents(result, run.folder.request().split.test, arm, "baseline")
    tabs = st.tabs([f"Fixed ({len(fixed):,})", f"Broken ({len(broken):,})"])
    for tab, documents in zip(tabs, (fixed, broken), strict=True):
        with tab:
            text_table(
                ["True class", ARM_NAMES["baseline"], ARM_NAMES[arm], "Text"],
                [(each.label, each.before, each.after, each.text) for each in documents],
            )


def refusals_section(result: Result) -> None:
    if run.folder.fates("filter"):
        show_sections(sections.run_filter_section, comparison)
    else:
        notice("info", "There were no snippets to filter.")


def macro_section(result: Result) -> None:
    show_sections(sections.macro_section, comparison)


heading("Compare", "How well the classifier does on the test documents, and what any search added.")
run = choose_run(project)
result, comparison = run.folder.result(), run.comparison()
show_verdict(verdict_of(comparison))
for warning in result.warnings:
    notice("warning", warning)
settings = run.folder.request().settings
for column, name in zip(st.columns(len(ARMS)), result.compared_arms, strict=False):
    with column:
        taken = counted(result.arms[name].snippets, "snippet")
        accuracy = percent(result.accuracy(name)).capitalize()
        detail = f"accuracy, with {taken}"
        if (micro_f1 := result.micro_f1(name)) is not None:
            accuracy, detail = percent(micro_f1), f"micro F1, with {taken}"
        arm_card(name, accuracy, detail, arm_hints(settings)[name])
example = ["The example's texts are model-written. Its figures say nothing about real tasks."]
made = (
    f"Recipe: {recipe_for(settings).title}. "
    f"Source: {run.folder.pool().source or 'none'}. Encoder: {result.encoder or 'none'}."
)
small_print([made, *result.all_notes, *(example if project.state.example else [])])
if len(given := contributions(run.folder.pool(), run.folder.fates(KEPT))) > 1:
    section("What each source contributed", "To the classifier with the filter.")
    header = ["Source", "Fetched", "Left out before training", "Refused by the filter", "Taken"]
    text_table(header, [(source, *counts) for source, counts in given.items()])
if result.tested:
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download the report", partial(run_report, project, run), "report.html")
        link(EXPERIMENTS, project, "One draw can mislead: repeat it in Experiments", "science")
    if result.used_snippets:
        show_sections(sections.differences_section, comparison, "accuracy")
    views = {"Each class": classes_section}
    if not result.multi_label:
        views["Confusion"] = confusion_section
    if result.searched:
        views["Changed documents"] = documents_section
    if result.searched and not settings.is_on(LOOK_UP):
        views["The filter"] = refusals_section
    views["Macro scores"] = macro_section
    tabs = st.tabs(list(views), on_change="rerun", key="view")
    for tab, show in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                show(result)
if project.state.data.test is None and result.examples > 1:
    folds = st.expander(
        "Estimate by cross-validation",
        not result.tested,
        on_change="rerun",
        key=f"folds-{bool(result.tested)}",
    )
    if folds.open:
        with folds:
            cross_validation_section(project)
            link(CORPUS, project, "Or add a test file on the Corpus page", "upload_file")
with st.container(horizontal=True, vertical_alignment="center"):
    next_step(USE, project)
    if run.folder.advice().suggestions:
        link(IMPROVE, project, "Label some of your texts to improve it", "rate_review")
