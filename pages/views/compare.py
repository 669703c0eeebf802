"""How good the classifier is, what it gets wrong, and whether the web helped."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages import charts, jobs
from pages.arms import arm_card, arm_legend, choose_arm
from pages.buttons import button
from pages.comparison import draw_sections, show_quality, show_sections, show_verdict
from pages.cross_validation import cross_validation_section
from pages.language_model import peer_section, teacher_section
from pages.navigation import (
    CORPUS,
    EXPERIMENTS,
    IMPROVE,
    USE,
    head_for,
    link,
    next_step,
    require_project,
)
from pages.runs import choose_run
from pages.widgets import download, heading, notice, section, small_print, text_table
from webst_core.arms import ARM_NAMES
from webst_core.corpus.example import MODEL_WRITTEN
from webst_core.evaluation.changes import changed_documents
from webst_core.evaluation.contributions import contributions
from webst_core.evaluation.metrics import class_figures, confusion
from webst_core.evaluation.quality import quality_of
from webst_core.evaluation.result import Result
from webst_core.evaluation.verdict import NOT_SEARCHED, verdict_of
from webst_core.projects.classified import (
    classifying_progress,
    files_to_classify,
    start_classifying,
)
from webst_core.projects.past_runs import past_runs
from webst_core.projects.run_report import run_report
from webst_core.projects.side_by_side import rival_sentence
from webst_core.recipes.common_options import LOOK_UP
from webst_core.recipes.settings import recipe_for
from webst_core.reporting import sections
from webst_core.reporting.looks import arm_hints
from webst_core.store.data.files import File
from webst_core.store.data.searching import View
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
        places = st.columns(len(result.arms))
    else:
        places = st.tabs([ARM_NAMES[arm] for arm in result.arms], default=ARM_NAMES[result.kept])
    for place, arm in zip(places, result.compared_arms, strict=True):
        with place:
            charts.draw_confusion(confusion(result, arm), arm)


def documents_section(result: Result) -> None:
    section("Documents that the web fixed or broke")
    arm = choose_arm("Against the baseline", result.compared_arms[1:], "changed-arm")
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


def mistakes_section(result: Result) -> None:
    draw_sections([sections.mistakes_section(comparison, run.folder.request().split.test)])
    link(IMPROVE, project, "Correct a label among these", "rate_review", show=View.TEST_ERRORS)


def differences_section(result: Result) -> None:
    show_sections(sections.differences_section, comparison, "accuracy")


def show_one_of(views: dict[str, Callable[[Result], None]], key: str) -> None:
    for tab, show in zip(
        st.tabs(list(views), on_change="rerun", key=key), views.values(), strict=True
    ):
        if tab.open:
            with tab:
                show(result)


def classify_and_show(file: File) -> None:
    if not classifying_progress(project, file, run.folder, result.kept).is_complete:
        start_classifying(project, run.folder, result.kept, file)
    head_for(USE, project)


def untested_section() -> None:
    show_verdict(verdict_of(comparison))
    if project.texts.tests_on_checks():
        notice(
            "info", "Your checked rows can test it.", "Run all steps to see how it does on them."
        )
    if waiting := files_to_classify(project):
        work = partial(classify_and_show, waiting[0])
        busy = jobs.why_busy(project)
        button("Classify your texts, and see their shares", work, blocked=busy, type="primary")


def report_section() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        report = st.container(width="content")
        quotes = st.checkbox("Quote the texts that it got wrong", True)
    with report:
        make = partial(run_report, project, run, quotes_tests=quotes)
        download("Download the report", make, "report.html")


def web_section() -> None:
    settings = run.folder.request().settings
    section(f"What the {'writer' if result.written else 'web'} and the filter did")
    if result.tested:
        show_verdict(verdict_of(comparison))
    noun = "model-written text" if 0 < result.written == result.fetched else "snippet"
    for column, name in zip(st.columns(len(result.arms)), result.compared_arms, strict=False):
        taken = counted(result.arms[name].snippets, noun)
        figure, detail = percent(result.accuracy(name)).capitalize(), f"accuracy, with {taken}"
        if (micro_f1 := result.micro_f1(name)) is not None:
            figure, detail = percent(micro_f1), f"micro F1, with {taken}"
        if result.exam and name == result.kept:
            detail += "; this one is saved"
        if result.tested:
            detail += f"; {result.answered(name):.0%} answered"
        with column:
            arm_card(name, figure, detail, arm_hints(settings)[name])
    if len(given := contributions(run.folder.pool(), run.folder.fates(result.kept))) > 1:
        section("What each source contributed", "To the classifier that is saved.")
        header = ["Source", "Fetched", "Left out before training", "Refused by the filter", "Taken"]
        text_table(header, [(source, *counts) for source, counts in given.items()])
    if not result.tested:
        return
    views: dict[str, Callable[[Result], None]] = {"Changed documents": documents_section}
    if not settings.is_on(LOOK_UP):
        views = {"The filter": refusals_section} | views
    if result.used_snippets:
        views["How sure is that?"] = differences_section
    show_one_of(views, "web-view")
    link(EXPERIMENTS, project, "One draw can mislead: repeat it in Experiments", "science")


heading("Compare", "How good the classifier is, what it gets wrong, and what any search added.")
run = choose_run(project)
result, comparison = run.folder.result(), run.comparison()
if quality := quality_of(comparison):
    show_quality(quality)
else:
    untested_section()
if rival := rival_sentence(run, past_runs(project)):
    notice("info", rival)
for warning in result.warnings:
    notice("warning", warning)
teacher_section(project, result)
if result.tested:
    report_section()
    close_ups: dict[str, Callable[[Result], None]] = {
        "Mistakes": mistakes_section,
        "Each class": classes_section,
    }
    if not result.multi_label:
        close_ups["Confusion"] = confusion_section
    show_one_of(close_ups | {"Macro scores": macro_section}, "view")
if result.searched:
    web_section()
if result.tested:
    peer_section(project, run.folder)
made = (
    f"Recipe: {recipe_for(run.folder.request().settings).title}. "
    f"Source: {run.folder.pool().source or 'none'}. Encoder: {result.encoder or 'none'}."
)
small_print(
    [
        made if result.searched else f"{made} {NOT_SEARCHED}",
        *result.all_notes,
        *([MODEL_WRITTEN] if project.state.example else []),
    ]
)
if not project.files.all("test") and result.examples > 1:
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
