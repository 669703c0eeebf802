"""The words and queries, and where they will go."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from pages import inputs, jobs
from pages.buttons import button, removal
from pages.look_up import suggest_look_up
from pages.navigation import SNIPPETS, TRAIN, EndOfPage, head_for, next_step, require_project
from pages.session import read_only
from pages.settings import option_input, query_settings
from pages.source import add_source, choose_sources, describe_search
from pages.widgets import bar_list, heading, notice, off_phones, section, small_print
from webst_core.environment import environment
from webst_core.errors import InputError
from webst_core.queries.plan import ClassEdits, ClassPlan, Plan
from webst_core.recipes.common_options import LOOK_UP, RECIPE
from webst_core.records import fingerprint
from webst_core.sources.mediawiki import has_contact
from webst_core.sources.registry import WIKIPEDIA
from webst_core.wording import quoted

CHARTED_WORDS, OFFERED_WORDS = 10, 30
MARKS = {"relevant": "", "top-up": " *", "name": " °", "user": " +"}
REMARKS = {
    "top-up": "\\* Added to fill a query: too few words were frequent and telling enough.",
    "name": "° From the class's name or description.",
    "user": "\\+ Added by you.",
}
WEIGHT = "How much a query counts. Snippets are shared out in proportion to it."
SHARE = "How many snippets to fetch with this query."

project = require_project()


def words_section(label: str, plan: ClassPlan) -> None:
    section(
        "Words",
        "Frequency counts a word in this class's examples. "
        "Gain says how much seeing the word tells you about the class.",
    )
    words = {word.word + MARKS[word.origin]: word for word in plan.words[:CHARTED_WORDS]}
    measures = (("Frequency", "frequency", "d"), ("Gain, in bits", "gain", ".2f"))
    for column, (title, field, form) in zip(st.columns(2, gap="large"), measures, strict=True):
        values = {name: getattr(word, field) for name, word in words.items()}
        top = max(values.values(), default=0) or 1
        with column:
            bar_list(
                title, [(name, value / top, f"{value:{form}}") for name, value in values.items()]
            )
    origins = {word.origin for word in plan.words}
    remarks = [remark for origin, remark in REMARKS.items() if origin in origins]
    if len(plan.words) > CHARTED_WORDS:
        remarks.insert(0, f"The best {CHARTED_WORDS} of {len(plan.words)} words.")
    st.caption(" ".join(remarks))
    inputs.hand_over(
        st.text_input,
        "Add words",
        "added",
        partial(project.queries.add_words, label),
        width=380,
        placeholder="Type, then press Enter",
    )


def private_section(plan: Plan) -> None:
    state = project.state
    words = [word.word for each in plan.classes.values() for word in each.words[:OFFERED_WORDS]]
    typed = [word for ranked in plan.queries.values() for query in ranked for word in query.words]
    with st.container(horizontal=True):
        inputs.multiselect(
            "Strike out words",
            sorted({*words, *typed}),
            "struck",
            state.struck,
            project.queries.strike,
            accept_new_options=True,
            placeholder="Choose or type words never to search with",
            help="A struck word is in no query of this project, in any class or experiment.",
        )
        if plan.held_back or state.released:
            inputs.multiselect(
                "Release names",
                plan.held_back,
                "released",
                state.released,
                project.queries.release,
                placeholder="Choose any that may be searched with",
            )
    if plan.held_back:
        names = ", ".join(plan.held_back)
        notice("info", "Held back, since they look like people's names:", f"{names}.")


def queries_section(label: str, plan: ClassPlan) -> None:
    edits = project.queries.edits(label)
    section(
        "Queries", "On a wide screen, double-click a cell to change it, or add and delete rows."
    )
    frame = pd.DataFrame(
        [(query.text, query.weight, query.share) for query in plan.queries],
        columns=["Query", "Weight", "Share"],
    ).astype({"Query": "str", "Weight": float, "Share": int})

    def save(rows: list[inputs.Row]) -> None:
        typed = [(row.get("Query") or "", row.get("Weight")) for row in rows]
        project.queries.set_queries(label, typed)

    listed = [(query.text, query.share) for query in plan.queries]
    with off_phones("queries", ["Query", "Share"], listed):
        inputs.table(
            f"queries-{fingerprint(label)}",
            frame,
            save,
            num_rows="fixed" if read_only() else "dynamic",
            disabled=read_only() or ["Share"],
            height="content",
            column_config={
                "Query": st.column_config.TextColumn(required=True, width=760),
                "Weight": st.column_config.NumberColumn(format="%.2f", min_value=0, help=WEIGHT),
                "Share": st.column_config.NumberColumn(help=SHARE),
            },
        )
    if edits.queries is not None:
        st.caption("These queries have been edited, so they no longer follow the words.")
    key = f"undo-{fingerprint(label, edits)}"
    if edits != ClassEdits() and project.queries.own_edits(label):
        question = f"Drop the words and queries that you typed for “{label}”? Anyone else's stay."
        undo = partial(project.queries.undo_own_edits, label)
        removal("Undo my edits to this class", question, undo, key)
    elif edits != ClassEdits():
        question = f"Drop the words and queries that others typed for “{label}”?"
        drop = partial(project.queries.edit, label, ClassEdits())
        removal("Drop all edits to this class", question, drop, key)


def fetch() -> None:
    project.runs.start_fetch()
    head_for(SNIPPETS, project)


def sending_section(plan: Plan) -> None:
    section("Everything that will be searched for")
    private_section(plan)
    if unasked := [label for label, ranked in plan.queries.items() if not ranked]:
        notice("warning", f"No query is left for {quoted(unasked)}.", "Add words or a query above.")
    header = ["Class", "Query", "Share"]
    rows = [(label, q.text, q.share) for label, ranked in plan.queries.items() for q in ranked]
    off_phones("sending", header, rows).dataframe(
        pd.DataFrame(rows, columns=header),
        hide_index=True,
        height=min(285, 38 + 35 * max(1, plan.query_count)),
        column_config={
            "Class": st.column_config.TextColumn(width=170),
            "Query": st.column_config.TextColumn(width=760),
            "Share": st.column_config.NumberColumn(help=SHARE),
        },
    )
    used = "" if plan.brief else "Only the Query column is used."
    small_print([f"{used} Fetching {describe_search(project)}"])


def names_section(names: Sequence[str]) -> None:
    section("Everything that will be looked up", "Examples, own texts and test documents alike.")
    inputs.multiselect(
        "Strike out words",
        project.state.struck,
        "struck",
        project.state.struck,
        project.queries.strike,
        accept_new_options=True,
        placeholder="Type words never to search with",
        help="A text that holds a struck word is not looked up.",
    )
    height = min(285, 38 + 35 * max(1, len(names)))
    st.dataframe(pd.DataFrame({"Text": names}), hide_index=True, height=height)
    small_print([f"No label is sent. Fetching {describe_search(project)}"])


def fetch_section() -> None:
    if WIKIPEDIA in project.state.sources and not (has_contact() or environment().shared):
        st.caption(
            "Wikipedia answers twenty times faster if you set `WEBST_CONTACT` to your e-mail "
            "address before starting Webst."
        )
    busy = jobs.why_busy(project)
    button("Fetch snippets", fetch, blocked=busy, type="primary", icon=":material/search:")


heading("Words and queries", "The words that mark each class, and the searches made from them.")
jobs.require_corpus(project)
source_column, recipe_column = st.columns([2, 1], gap="large")
with source_column:
    choose_sources(project)
with recipe_column:
    option_input(project, RECIPE)
if project.state.settings.uses(LOOK_UP):
    option_input(project, LOOK_UP)
with st.container():
    suggest_look_up(project)
if not environment().shared:
    with st.expander(
        "Add a source: your own files, a wiki, Kiwix or SearXNG", icon=":material/add:"
    ):
        add_source(project)
try:
    source, whole_plan = project.queries.sources(), project.queries.plan()
except InputError as error:
    notice("warning", str(error))
    raise EndOfPage from error
if source is None:
    notice("info", "Nothing will be searched.", "Webst will train on your examples alone.")
    next_step(TRAIN, project)
    raise EndOfPage

if whole_plan.names is None:
    with st.container(border=True):
        chosen = st.selectbox("Class", list(whole_plan.classes), width=380)
        words_section(chosen, whole_plan.classes[chosen])
        queries_section(chosen, whole_plan.classes[chosen])
    query_settings(project)
    sending_section(whole_plan)
else:
    names_section(whole_plan.names)
fetch_section()
