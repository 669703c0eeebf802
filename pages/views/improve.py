"""Labelling the few texts that teach the most, and checking the examples that look wrong."""

from functools import partial

import streamlit as st

from pages import jobs
from pages.navigation import CORPUS, link, require_project
from pages.runs import require_runs
from pages.widgets import (
    action,
    change_button,
    heading,
    html,
    notice,
    section,
    small_print,
    text_table,
)
from webst_core.advice.advice import Advice
from webst_core.advice.suggestions import Suggestion
from webst_core.corpus.corpus import Document
from webst_core.records import fingerprint
from webst_core.workspace.history import PastRun

SHOWN_CHARACTERS = 700

project = require_project()


def passage(text: str, note: str) -> None:
    shown = text[:SHOWN_CHARACTERS] + "…" * (len(text) > SHOWN_CHARACTERS)
    html('<p class="passage" dir="auto">{}</p><p class="small-print">{}</p>', shown, note)


def retrain() -> None:
    if not project.needs_fetch():  # queries go out only when the user starts a fetch
        project.start_training()


def save(keys: dict[str, str]) -> None:
    project.answer(Document(text, st.session_state[key] or "") for text, key in keys.items())
    retrain()


def progress_note(run: PastRun, runs: list[PastRun]) -> None:
    outcome, examples = run.folder.outcome(), run.folder.request().split.examples
    if not examples.answered:
        return
    plain = (each.folder for each in runs if not each.folder.request().split.examples.answered)
    before = next((f.outcome() for f in plain if f.outcome().test == outcome.test), None)
    detail = "Without test documents, nobody can say how much they helped."
    if outcome.test:
        was = f", from {before.arms['filter'].accuracy:.1%} without them" if before else ""
        detail = f"Accuracy is {outcome.arms['filter'].accuracy:.1%}{was}."
    notice(
        "info", f"The classifier has learned from {len(examples.answered)} of your labels.", detail
    )


def labelling_section(suggestions: list[Suggestion], classes: list[str]) -> None:
    section(
        "Worth labelling", "Doubtful texts that each stand for many others. They shape no query."
    )
    if not suggestions:
        notice("info", "There are no texts to label.", "Add unlabelled texts, then train again.")
        link(CORPUS, project, "Go to Corpus", "arrow_forward")
        return
    st.caption("Each has Webst's guess filled in. Correct it, or clear it to pass over the text.")
    keys = {each.text: f"answer-{fingerprint(each.text)}" for each in suggestions}
    with st.form("answers", enter_to_submit=False):
        for number, each in enumerate(suggestions, start=1):
            text, choice = st.columns([3, 1], vertical_alignment="center")
            with text:
                passage(each.text, f"Confidence {each.confidence:.0%}")
            st.session_state.setdefault(keys[each.text], each.predicted)
            choice.selectbox(
                f"Class of text {number}",
                list(dict.fromkeys([*classes, each.predicted])),
                index=None,
                key=keys[each.text],
                placeholder="Pass over",
                accept_new_options=True,
                label_visibility="collapsed",
            )
        st.form_submit_button(
            "Save and retrain",
            type="primary",
            on_click=action(partial(save, keys)),
            disabled=not jobs.can_start(project),
        )


def suspects_section(advice: Advice, examples: set[Document]) -> None:
    section(
        "Examples to check", "A model trained without them disagrees. It may be the one at fault."
    )
    suspects = [each for each in advice.suspects if each[:2] in examples]
    if not suspects:
        small_print(["No example looks mislabelled."])
    for each in suspects:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            passage(
                each.text,
                f"Labelled {each.label}, but it reads like {each.likelier}.",
            )
            relabel = partial(project.relabel, each.text, each.likelier)
            change_button("Relabel", relabel, key=f"relabel-{fingerprint(each)}")


def confusions_section(advice: Advice) -> None:
    section("Classes that get confused")
    if not advice.confusions:
        small_print(["No two classes stand out."])
        return
    text_table(
        ["Classes", "Examples taken for the other", "Your texts that fall between them"],
        [(" and ".join(each.classes), each.mistaken, each.torn) for each in advice.confusions],
    )
    small_print(["More examples of these, or a description of each, should help the most."])


heading("Improve", "A few well-chosen labels teach more than the same number picked at random.")
finished, best = require_runs(project), project.run()
latest = next(each for each in finished if each.job == best)
jobs.require_corpus(project)
if (working := project.jobs.active()) and working.kind == "train":
    notice("info", "Retraining.", "The next texts appear when it is done.")
    jobs.show_activity(project, working)
    st.stop()
if (training := project.training()) and training.error:
    notice("bad", "Training failed.", f"{training.error} Your labels are kept.")
jobs.warn_if_outdated(project, latest.job, "Run all steps to bring this advice up to date.")
progress_note(latest, finished)
given, now = latest.folder.advice(), project.split().examples
answered = dict(project.state.data.answers)
labelling_section([each for each in given.suggestions if each.text not in answered], now.classes)
suspects_section(given, set(now.documents))
confusions_section(given)
