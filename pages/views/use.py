"""Step 7: classifying new texts, and taking the model away."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from pages import charts
from pages.arms import choose_arm
from pages.example_input import preview_frame, table_of
from pages.navigation import require_project
from pages.runs import choose_run
from pages.widgets import heading, notice, section, show_working, showing_problems, small_print
from webst_core.corpus.writing import serialise_table
from webst_core.learning.classifying import classify, classify_table
from webst_core.learning.model import Model
from webst_core.learning.model_file import load_model
from webst_core.reporting.charts import bars
from webst_core.settings import ARMS

CHARTED_CLASSES = 6


@st.fragment
def text_section(model: Model) -> None:
    with st.form("classify", border=False):
        text = st.text_area("A text to classify", height=120)
        st.form_submit_button("Classify", type="primary")
    if not text.strip():
        return
    with showing_problems():
        show_prediction(model, text)


def show_prediction(model: Model, text: str) -> None:
    (prediction,) = classify(model, [text])
    if not prediction.confidence:
        notice("warning", "Unsure", "The classifier knows none of these words.", large=True)
        return
    notice("good", prediction.label, f"Confidence {prediction.confidence:.0%}", large=True)
    chances = zip(model.classes_, model.predict_proba([text])[0], strict=True)
    best = dict(sorted(chances, key=lambda pair: -pair[1])[:CHARTED_CLASSES])
    charts.draw(bars(best, "Confidence", ".0%", top=1))
    if model.description.recipe == "paper":
        st.caption("This recipe's confidence ranks the classes. It is no chance of being right.")


@st.fragment
def file_section(model: Model) -> None:
    file = st.file_uploader("CSV, TSV, JSON Lines, or a text file with one text on each line")
    if file is None:
        return
    with showing_problems():
        table = table_of(file)
        guess = table.columns.index(table.guess_text_column())
        column = st.selectbox("Text column", table.columns, guess)
        bar = st.empty()
        classified = classify_table(model, table, column, partial(show_working, bar))
        bar.empty()
        added = classified.columns[-2:]
        st.dataframe(
            preview_frame(classified),
            hide_index=True,
            height=250,
            column_order=added + table.columns,
        )
        small_print([f"{len(table.rows):,} rows classified.", *table.notes])
        name = f"{PurePath(file.name.removesuffix('.gz')).stem}-classified.csv"
        content = serialise_table(classified, name)
        st.download_button(
            "Download as CSV", content, name, "text/csv", on_click="ignore", type="primary"
        )


heading("Use", "Classify new texts here, or take the model with you.")
run = choose_run(require_project()).folder
path = run.model_path(choose_arm("Classifier", ARMS, "used-arm"))
classifier = load_model(path)

typed, uploaded = st.columns(2, border=True)
with typed:
    section("Classify a text")
    text_section(classifier)
with uploaded:
    section("Classify a file")
    file_section(classifier)
with st.container(border=True):
    section("Download the model")
    st.caption("One file, holding the vocabulary and weights but none of your texts.")
    st.download_button(
        "Download model.webst",
        path.read_bytes,
        "model.webst",
        "application/zip",
        on_click="ignore",
        icon=":material/download:",
    )
    st.code("webst predict model.webst texts.csv --out classified.csv", language="bash")
    st.code(
        'from webst_core import load_model\n\nmodel = load_model("model.webst")\n'
        'model.predict(["A text to classify"])'
    )
