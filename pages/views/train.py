"""Step 5: the training settings, and the three arms as they learn."""

from collections import Counter
from functools import partial
from typing import Any

import streamlit as st

from pages import charts, jobs
from pages.arms import arm_legend, choose_arm
from pages.navigation import COMPARE, next_step, require_project
from pages.source import describe_sending
from pages.widgets import (
    action,
    heading,
    notice,
    section,
    showing_problems,
    small_print,
    stored,
    text_table,
)
from webst_core.events import IterationFinished, TakenSnippet
from webst_core.learning.paper import DEFAULT_ITERATIONS
from webst_core.settings import MAX_ITERATIONS, MAX_SEED, MAX_SNIPPETS_PER_CLASS
from webst_core.workspace.jobs import Job

LEARNERS = {"nb": "Naive Bayes", "svm": "Support vector machine"}

project = require_project()


def setting(name: str, default: object = None) -> dict[str, Any]:
    value = getattr(project.state.settings, name)
    return stored(
        name,
        default if value is None else value,
        lambda new: project.update_settings(**{name: new}),
    )


def settings_section() -> None:
    with st.container(horizontal=True):
        st.selectbox(
            "Learner",
            list(LEARNERS),
            format_func=LEARNERS.__getitem__,
            help="The kind of classifier. Naive Bayes usually does better with very few examples.",
            **setting("learner", "nb"),
        )
        smallest = min(project.split().examples.class_sizes.values())
        st.number_input(
            "Snippets at a time (m)",
            1,
            MAX_SNIPPETS_PER_CLASS,
            placeholder=f"{smallest}, the size of the smallest class",
            help="How many snippets each class may take in one iteration.",
            **setting("per_iteration"),
        )
        st.number_input(
            "Iterations (σ)",
            1,
            MAX_ITERATIONS,
            placeholder=str(DEFAULT_ITERATIONS),
            help="How many times to classify the snippets, take the best, and learn again.",
            **setting("iterations"),
        )
    with st.expander("More settings"), st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input("Seed", 0, MAX_SEED, help="Fixes every random choice.", **setting("seed"))
        st.toggle(
            "Cut every class to the size of the smallest",
            help="Under-sampling: it stops large classes from crowding out small ones.",
            **setting("undersample"),
        )


def start_section() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if project.jobs.running():
            jobs.cancel_button(project)
        elif project.needs_fetch():
            sending = describe_sending(project)
            if st.button("Fetch and train", type="primary"):
                jobs.run_all(project)
            small_print([f"These queries have no snippets yet. {sending}"])
        else:
            st.button("Train", type="primary", on_click=action(project.start_training))


def iterations_of(job: Job) -> list[IterationFinished]:
    events = project.jobs.folder(job).events()
    return [event for event in events if isinstance(event, IterationFinished)]


def charts_section(job: Job) -> None:
    events = iterations_of(job)
    if job.status == "running":
        done, planned = (events[-1].iteration, events[-1].planned) if events else (0, 1)
        st.progress(done / planned, f"Iteration {done} of {planned}" if events else "Starting…")
    if not events:
        return
    arm_legend()
    accuracy, taken = st.columns(2, gap="large")
    refused, vocabulary = st.columns(2, gap="large")
    with accuracy:
        if events[0].accuracy is None:
            notice(
                "warning", "Accuracy is unknown.", "Add a test file on the Corpus page to chart it."
            )
        else:
            charts.draw(charts.by_iteration(events, "accuracy", "Accuracy on the test set", ".1%"))
    with taken:
        charts.draw(charts.by_iteration(events, "snippets", "Snippets taken so far", ",d"))
    with refused:
        charts.draw(charts.refusals(events))
    with vocabulary:
        charts.draw(charts.by_iteration(events, "vocabulary", "Words known", ",d"))


def reason(snippet: TakenSnippet) -> str:
    if snippet.predicted == snippet.web_label:
        return "Confident, and agrees with its query"
    return f"Confident, though found for {snippet.web_label}"


def taken_section(job: Job) -> None:
    section(
        "What each iteration took, and why",
        "A higher confidence is surer. It is the log-odds of Naive Bayes, or the margin of the SVM.",
    )
    folder = project.jobs.folder(job)
    with st.container(horizontal=True):
        arm = choose_arm("Classifier", ["filter", "no_filter"], "taken-arm")
        steps = {e.iteration: e for e in iterations_of(job) if e.arm == arm and e.iteration}
        iteration = st.selectbox("Iteration", list(steps), width=160)
    if iteration is not None:
        text_table(
            ["Joined", "Snippet", "Why", "Confidence", "Query"],
            [
                (each.predicted, each.text, reason(each), f"{each.confidence:.2f}", each.query)
                for each in steps[iteration].taken
            ],
        )
    outcomes = Counter(fate.outcome for fate in folder.fates(arm).values())
    outcomes.update(snippet.left_out for snippet in folder.pool().snippets if snippet.left_out)
    small_print(
        [
            f"Why it stopped: {folder.outcome().arms[arm].stop_reason}",
            " · ".join(f"{outcome} ({count:,})" for outcome, count in outcomes.most_common()),
        ]
    )


heading("Train", "Three classifiers learn side by side, from the same examples and snippets.")
jobs.require_corpus(project)
settings_section()
with showing_problems():
    start_section()
training = project.training()
if training is None:
    notice("info", "Nothing is trained yet.", "Keep the defaults, and press the button above.")
    st.stop()

jobs.warn_if_outdated(project, training, "Train again to bring these results up to date.")
with st.container():
    if training.status == "failed":
        notice("bad", "Training failed.", f"{training.error} Earlier results are kept.")
    elif training.status == "cancelled":
        notice("info", "Training was cancelled.", "Earlier results are kept.")
jobs.live(training, partial(charts_section, training))
if training.status == "done":
    taken_section(training)
    next_step(COMPARE, project)
