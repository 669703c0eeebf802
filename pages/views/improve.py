"""Labelling the few texts that teach the most, and checking the examples that look wrong."""

from contextlib import suppress
from functools import partial

import streamlit as st

from pages import jobs
from pages.actions import attempt, awaits_a_choice, show_reply
from pages.buttons import READ_ONLY, button
from pages.navigation import CORPUS, SNIPPETS, EndOfPage, link, require_project
from pages.runs import require_runs
from pages.widgets import heading, html, notice, section, small_print, text_table
from webst_core.advice.advice import Advice
from webst_core.arms import KEPT
from webst_core.corpus.corpus import Document
from webst_core.errors import BusyError
from webst_core.projects.past_runs import PastRun, without_answers
from webst_core.records import fingerprint
from webst_core.wording import counted, shortened

SHOWN_CHARACTERS = 700

project = require_project()


def saved() -> str:
    return (
        "Your other labels are saved." if awaits_a_choice("answers") else "Your labels are saved."
    )


def passage(text: str, note: str) -> None:
    shown = shortened(text, SHOWN_CHARACTERS)
    html('<p class="passage" dir="auto">{}</p><p class="small-print">{}</p>', shown, note)


def save(keys: dict[str, str], guesses: list[Document]) -> None:
    answers = [Document(text, st.session_state[key] or "") for text, key in keys.items()]
    if attempt(partial(project.labels.answer, answers, guesses), "answers"):
        attempt(retrain_unless_busy, "answers")


def retrain_unless_busy() -> None:
    """If another editor's run has just begun, the page offers to retrain after it."""
    with suppress(BusyError):
        project.runs.retrain()


def retrain_button(key: str) -> None:
    button("Retrain", project.runs.retrain, key, jobs.why_busy(project), type="primary")


def progress_note(run: PastRun, runs: list[PastRun]) -> None:
    result, examples = run.folder.result(), run.folder.request().split.examples
    if not examples.answered:
        return
    detail = "Without test documents, nobody can say how much they helped."
    if result.tested:
        accuracy, tested = result.accuracy(KEPT), result.tested
        detail = f"It gets {accuracy:.1%} of {counted(tested, 'test document')} right."
        if plain := without_answers(run, runs):
            before = plain.folder.result().accuracy(KEPT)
            detail += f" Without them, and with all else the same, it got {before:.1%}."
    notice(
        "info", f"The classifier has learned from {len(examples.answered)} of your labels.", detail
    )


def labelling_section(advice: Advice, classes: list[str]) -> None:
    answered = project.labels.answers()
    suggestions = [each for each in advice.suggestions if each.text not in answered]
    section(
        "Worth labelling", "Doubtful texts that each stand for many others. They shape no query."
    )
    if advice.suggestions and not suggestions:
        notice("good", saved(), "Retrain to learn from them, and get the next texts.")
        return
    if not suggestions:
        notice("info", "There are no texts to label.", "Add unlabelled texts, then train again.")
        link(CORPUS, project, "Go to Corpus", "arrow_forward")
        return
    st.caption("Each has Webst's guess filled in. Correct it, or clear it to pass over the text.")
    keys = {each.text: f"answer-{fingerprint(each.text)}" for each in suggestions}
    blocked = jobs.why_busy(project) if project.editable else READ_ONLY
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
            on_click=partial(save, keys, [Document(e.text, e.predicted) for e in suggestions]),
            disabled=bool(blocked),
            help=blocked,
        )
        small_print([blocked] if blocked else [])
    show_reply("answers")


def suspects_section(advice: Advice, examples: set[Document]) -> None:
    section(
        "Examples to check", "A model trained without them disagrees. It may be the one at fault."
    )
    if not advice.suspects:
        small_print(["No example looks mislabelled."])
    # A corrected one keeps its place, so that a double click does not correct the next.
    for each in advice.suspects:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            if Document(each.text, each.label) in examples:
                passage(each.text, f"Labelled {each.label}, but it reads like {each.likelier}.")
                relabel = partial(project.labels.relabel, each.text, each.likelier)
                button("Relabel", relabel, f"relabel-{fingerprint(each)}")
            elif Document(each.text, each.likelier) in examples:
                passage(each.text, f"✓ Relabelled from {each.label} to {each.likelier}.")
            else:
                passage(each.text, f"No longer an example of {each.label}.")
    if any(Document(each.text, each.label) not in examples for each in advice.suspects):
        retrain_button("retrain-corrected")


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
finished, best = require_runs(project), project.runs.latest()
latest = next(each for each in finished if each.job == best)
jobs.require_corpus(project)
if (working := project.jobs.active()) and (working.kind == "train" or working.then_train):
    doing = "Retraining." if working.kind == "train" else "Fetching for the changed queries."
    notice("info", doing, f"{saved()} The next texts appear when training is done.")
    jobs.show_activity(project, working)
    if down := jobs.outages_of(project, working):
        notice("warning", down[0].problem)
        link(SNIPPETS, project, "See the ways on, under Snippets", "arrow_forward")
    jobs.cancel_button(project, working)
    raise EndOfPage
with st.container():
    if not project.runs.is_current(latest.job):
        last = project.jobs.all()[0]
        if last.status == "failed" and last.kind in ("fetch", "train"):
            notice("bad", "Retraining failed.", f"{last.error} Your labels are kept.")
        if last.status == "failed" and last.kind == "fetch":
            link(SNIPPETS, project, "See the ways on, under Snippets", "arrow_forward")
        notice("warning", "Out of date.", "The classifier has not yet learned your latest changes.")
        retrain_button("retrain")
    progress_note(latest, finished)
given, now = latest.folder.advice(), project.texts.split().examples
labelling_section(given, now.classes)
suspects_section(given, set(now.documents))
confusions_section(given)
