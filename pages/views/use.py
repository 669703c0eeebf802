"""Classifying new texts, and taking the model away."""

from functools import partial

import streamlit as st

from pages import charts, inputs
from pages.actions import report, show_reply
from pages.arms import choose_arm
from pages.classifying import file_section
from pages.contents import contents_section
from pages.explanation import show_explanation
from pages.navigation import require_project
from pages.runs import choose_run
from pages.session import fragment
from pages.widgets import download, heading, section, showing_problems, small_print, text_table
from webst_core.advice.coverage import THRESHOLDS
from webst_core.advice.footprint import Footprint
from webst_core.arms import Arm
from webst_core.jobs.folder import FULL
from webst_core.model.file import card_text
from webst_core.pipeline.waiting import classifying_wait
from webst_core.projects import using
from webst_core.projects.run_report import run_report
from webst_core.recipes.common_options import ENCODER
from webst_core.tables.writing import serialise_table
from webst_core.text.parts import Text
from webst_core.wording import percent

LOADING = """from webst_core import load_model
model = load_model("model.webst")
model.classify(["A text to classify"])"""
LOOKING_UP = """from webst_core import load_model, look_up
model = load_model("model.webst")
model.classify(look_up(model, ["A name"], source="wikipedia"))"""
CALLING = """curl http://127.0.0.1:8000/classify --json '{"texts": ["A text to classify"]}'"""

project = require_project()


def text_section() -> None:
    facts = run.model(arm).description
    searches = facts.searches and project.editable
    # A form of its own for each look-up, so that only its button sends anything.
    with st.form(f"classify-{run.job}-{arm}" if searches else "classify", border=False):
        target = st.text_input("The word or name to classify") if facts.has_target else ""
        text = st.text_area("A text to classify", height=90, max_chars=20_000)
        st.form_submit_button("Look up and classify" if searches else "Classify", type="primary")
        if searches:
            small_print([f"This searches {run.pool().source} for the name that you typed."])
    if text := f"{target}\n{text}".strip():
        with showing_problems():
            read = using.look_up_typed(run, arm, text) if searches else Text(text)
            show_explanation(project, run, arm, read)
        correction(text)


def correction(text: str) -> None:
    def add(label: str) -> None:
        project.files.add_examples(label, [text])
        report("correction", f"It is now an example of “{label}”. Retrain on Improve to learn it.")

    names = project.classes.names()
    draw = partial(st.selectbox, options=names, index=None, placeholder="Wrong? Give its class…")
    inputs.hand_over(draw, "Its right class", "correct", add, 300, label_visibility="collapsed")
    show_reply("correction")


def threshold_section() -> None:
    threshold, curve = project.state.threshold, run.advice().coverage.get(arm, ())
    inputs.slider(
        "Least confidence for an answer",
        THRESHOLDS,
        "threshold",
        threshold,
        lambda new: project.update(threshold=round(new, 2)),
        format="percent",
        help="A less confident text is called unsure. It is saved in the model you download.",
    )
    here = next((each for each in curve if each.threshold == threshold), None)
    if here is None:
        small_print(
            ["With test documents, a chart here shows what each threshold gains and costs."]
        )
        return
    right = "" if here.accuracy is None else f", and {here.accuracy:.1%} of those rightly"
    small_print([f"It answers {here.answered:.0%} of the test documents{right}."])
    charts.draw_coverage(curve, threshold)


def footprints_section(compact: Footprint, full: Footprint) -> None:
    section("Compact or full", "Speed was measured on this machine, on your texts.")
    rows = [
        (name, percent(accuracy).capitalize(), f"{size / 1e6:.2f} MB", f"{speed:,.0f}", needs)
        for name, (accuracy, size, speed), needs in (
            ("Compact", compact, "Nothing else"),
            ("Full", full, f"The encoder {ENCODER.shown(run.result().encoder)}"),
        )
    ]
    text_table(["Model", "Accuracy", "File", "Texts a second", "Needs"], rows)
    small_print(["This page classifies with the compact one. The full one has seen no snippets."])
    full_file = partial(using.model_file, run, FULL, project.state.threshold, False)
    download("Download the full model instead", full_file, "full-model.webst")


def model_section() -> None:
    with_examples = st.checkbox(
        "Store the examples' text in the model",
        help="Without this, the file lists words from your texts, but no whole text, no "
        "address, and no unknown word that fewer than five texts hold.",
    )
    with st.container(horizontal=True):
        download(
            "Download model.webst",
            partial(using.model_file, run, arm, project.state.threshold, with_examples),
            "model.webst",
        )
        name = "enriched-corpus.csv"
        download(
            "Download the enriched corpus",
            lambda: serialise_table(using.enriched(run, arm), name),
            name,
        )
    searches = run.model(arm).description.searches
    source = " --source wikipedia" if searches else ""
    command, python, http = st.tabs(["Command line", "Python", "curl"])
    command.code(f"webst predict model.webst texts.csv{source} --out classified.csv", "bash")
    python.code(LOOKING_UP if searches else LOADING)
    http.code(f"webst api model.webst{source}", "bash")
    http.code(CALLING, "bash")
    card = st.expander("Model card", on_change="rerun", key="card")
    if card.open:
        model = run.model(arm).with_threshold(project.state.threshold)
        card.code(card_text(model, with_examples), "markdown", wrap_lines=True)


heading("Use", "Classify new texts here, or take the model with you.")
chosen = choose_run(project)
run = chosen.folder
arm: Arm = run.result().kept
if run.result().searched:
    arm = choose_arm("Classifier", run.result().compared_arms, f"used-arm-{run.result().kept}", arm)
using.warm_up(run, arm)
with st.container(border=True):
    section("Classify a file")
    examples = run.request().split.examples
    sample = (examples.texts or examples.unlabelled)[:200]
    small_print(filter(None, [classifying_wait(run.model(arm), sample, 0)]))
    classified = file_section(project, run, arm)
if classified:
    with st.container(border=True), showing_problems():
        contents_section(project, classified, partial(run_report, project, chosen, arm, classified))
with st.container(border=True):
    section("Classify a text")
    fragment(project, text_section)
doubts = st.expander(
    "When to answer “unsure”", icon=":material/help:", on_change="rerun", key="doubts"
)
if doubts.open:
    with doubts:
        threshold_section()
if footprints := run.advice().compact_and_full:
    with st.container(border=True):
        footprints_section(*footprints)
with st.container(border=True):
    section("Take it with you")
    model_section()
