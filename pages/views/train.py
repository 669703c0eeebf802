"""The training settings, and the three arms as they learn."""

from collections import Counter
from functools import partial

import streamlit as st

from pages import charts, jobs
from pages.arms import arm_legend, choose_arm
from pages.buttons import button
from pages.comparison import show_sections
from pages.language_model import teacher_section, teacher_settings
from pages.navigation import COMPARE, EndOfPage, next_step, require_project
from pages.session import fragment
from pages.settings import describe_download, training_settings
from pages.source import describe_sending, describe_teaching
from pages.text_map import map_section
from pages.widgets import (
    heading,
    notice,
    section,
    show_working,
    showing_problems,
    small_print,
    text_table,
)
from webst_core.arms import KEPT, Arm
from webst_core.evaluation.result import Result
from webst_core.events import Event, IterationFinished, TakenSnippet
from webst_core.pipeline.waiting import training_wait
from webst_core.projects.past_runs import past_runs
from webst_core.reporting.looks import NEUTRAL
from webst_core.reporting.sections import run_recall_section
from webst_core.sources.evidence import found_phrase
from webst_core.store.job import Job

project = require_project()


def start_section() -> None:
    active = project.jobs.active()
    with st.container(horizontal=True, vertical_alignment="center"):
        if active:
            # It keeps its place, so that the second half of a double click cancels nothing.
            st.button("Train", disabled=True, help=jobs.why_busy(project), key="training")
            jobs.cancel_button(project, active)
        elif project.runs.needs_fetch():
            sending = describe_sending(project)
            button("Fetch and train", partial(jobs.run_all, project), type="primary")
            small_print([f"These queries have no snippets yet. This {sending}"])
        else:
            button("Train", project.runs.start_training, type="primary")
            small_print([f"{describe_teaching(project)} {describe_download(project)}"])
    if not active:
        state = project.state
        small_print(
            filter(
                None,
                [training_wait(project.texts.query_split(), state.settings, bool(state.sources))],
            )
        )


def iterations_of(events: list[Event]) -> list[IterationFinished]:
    return [event for event in events if isinstance(event, IterationFinished)]


def progress_section(latest: Event | None) -> None:
    if isinstance(latest, IterationFinished):
        text = f"Iteration {latest.iteration} of at most {latest.planned}"
        st.progress(latest.iteration / latest.planned, text)
    else:
        show_working(st.empty(), latest)


def charts_section(job: Job) -> None:
    so_far = project.jobs.folder(job).events()
    if job.active:
        progress_section(so_far[-1] if so_far else None)
    events = iterations_of(so_far)
    if not any(event.iteration for event in events):
        return
    arm_legend(dict.fromkeys(event.arm for event in events))
    accuracy, refused = st.columns(2, gap="large")
    with accuracy:
        if events[0].accuracy is None:
            notice("info", "There is no test set.", "Add one on the Corpus page to chart accuracy.")
        else:
            charts.draw_by_iteration(events, "accuracy", "Accuracy on the test set", ".1%")
    with refused:
        if any(event.refused for event in events):
            charts.draw_refusals(events)
        else:
            notice(
                "info",
                "The filter has refused nothing.",
                "No snippet was put in another class than it was searched for.",
            )
    growth = st.expander("Snippets taken, and words known", on_change="rerun", key="growth")
    if growth.open:
        taken, vocabulary = growth.columns(2, gap="large")
        with taken:
            charts.draw_by_iteration(events, "snippets", "Snippets taken so far", ",d")
        with vocabulary:
            charts.draw_by_iteration(events, "vocabulary", "Words known", ",d")


def guard_section(result: Result) -> None:
    section(
        "How far the snippets were trusted",
        "Agreement says how well your examples alone can tell a class's snippets from the other "
        "classes'. Off-topic or misleading snippets agree poorly, and lose their weight.",
    )
    share = st.column_config.ProgressColumn(format="%.0f%%", max_value=100, color=NEUTRAL)
    st.dataframe(
        [
            {"Class": label, "Agreement": 100 * trust.agreement, "Weight": 100 * trust.weight}
            for label, trust in result.trust.items()
        ],
        hide_index=True,
        column_config={"Agreement": share, "Weight": share},
    )


def reason(snippet: TakenSnippet) -> str:
    if snippet.predicted == snippet.web_label:
        return "Its predicted class agrees with its query"
    return f"Predicted so, though found for {snippet.web_label}"


def taken_section(job: Job) -> None:
    st.caption("Confidence is the score by which the learner ranks snippets. Higher is surer.")
    folder = project.jobs.folder(job)
    if written := folder.result().written:
        small_print([f"{written:,} of the {folder.result().fetched:,} snippets are model-written."])
    with st.container(horizontal=True):
        arm = choose_arm("Classifier", ["filter", "no_filter"], "taken-arm")
        events = iterations_of(folder.events())
        steps = {e.iteration: e for e in events if e.arm == arm and e.iteration}
        iteration = st.selectbox("Iteration", list(steps), width=160)
    if iteration is not None:
        text_table(
            ["Joined", "Snippet", "Why", "Confidence", "Query"],
            [
                (each.predicted, each.text, reason(each), f"{each.confidence:.2f}", each.query)
                for each in steps[iteration].taken
            ],
        )
    reasons = Counter[str](fate.kind.sentence for fate in folder.fates(arm).values())
    reasons.update(each.left_out.sentence for each in folder.pool().snippets if each.left_out)
    small_print(
        [
            f"Why it stopped: {why_it_stopped(folder.result(), arm)}",
            " · ".join(f"{reason} ({count:,})" for reason, count in reasons.most_common()),
        ]
    )


def why_it_stopped(result: Result, arm: Arm) -> str:
    stop = result.arms[arm].stop
    return stop.sentence if stop and result.searched else "Nothing was searched."


def recalls_section(job: Job) -> None:
    recalls = st.expander("Each class, by iteration", on_change="rerun", key="recalls")
    if recalls.open:
        comparison = next(run for run in past_runs(project) if run.job == job).comparison()
        with recalls:
            show_sections(run_recall_section, comparison)


if project.state.sources:
    heading("Train", "The classifiers learn side by side, from the same examples and snippets.")
else:
    heading("Train", "With no search, one classifier learns from your texts alone.")
jobs.require_corpus(project)
training_settings(project)
teacher_settings(project)
with showing_problems():
    start_section()
training, setback = project.runs.training(), project.runs.setback("train")
if not (training and training.active):
    training = project.runs.latest()
with st.container():
    kept = "Earlier results are kept." if training else ""
    if setback and setback.status == "failed":
        notice("bad", "Training failed.", f"{setback.error} {kept}")
    elif setback:
        notice("info", "Training was cancelled.", kept)
    elif training is None:
        notice("info", "Nothing is trained yet.", "Keep the defaults, and press the button above.")
if training is None:
    raise EndOfPage

jobs.warn_if_outdated(project, training, "Train again to bring these results up to date.")
down = jobs.outages_of(project, training)
with st.container():
    jobs.show_outages(down)
jobs.follow(project, training, partial(charts_section, training), down)
if training.status == "done":
    result = project.jobs.folder(training).result()
    for warning in result.warnings:
        notice("warning", warning)
    if result.shortfall:
        notice("warning", "The fetch was partial.", result.shortfall.phrase)
    if not result.used_snippets:
        notice("info", "Trained without snippets.", why_it_stopped(result, KEPT))
    teacher_section(project, result)
    if result.trust and not result.shortfall:
        guard_section(result)
    text_map = project.jobs.folder(training).advice().text_map
    if KEPT in text_map.selections:
        fragment(project, partial(map_section, text_map))
    names = project.jobs.folder(training).request().plan.names
    if result.used_snippets and names is not None:
        notice("good", "Trained.", found_phrase(names, project.jobs.folder(training).pool()))
    elif result.used_snippets:
        taken = st.expander("What each iteration took, and why", on_change="rerun", key="taken")
        if taken.open:
            with taken:
                taken_section(training)
        if result.arms[KEPT].course and not result.multi_label:
            recalls_section(training)
    next_step(COMPARE, project)
