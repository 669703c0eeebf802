"""Step 3: the words and queries, and where they will go."""

import pandas as pd
import streamlit as st

from pages import charts
from pages.jobs import require_corpus
from pages.navigation import SNIPPETS, TRAIN, go_to, next_step, require_project
from pages.recipe import choose_recipe, setting
from pages.source import choose_source, describe_search
from pages.widgets import action, consumed, heading, notice, section, show_problem, stored
from webst_core.environment import Environment
from webst_core.errors import InputError
from webst_core.queries.plan import ClassEdits, ClassPlan, Plan
from webst_core.records import fingerprint
from webst_core.settings import MAX_QUERIES_PER_CLASS, MAX_SNIPPETS_PER_CLASS
from webst_core.sources.registry import WIKIPEDIA

CHARTED_WORDS = 10
WEIGHT = "How much a query counts. Snippets are shared out in proportion to it."
SHARE = "How many snippets to fetch with this query."

project = require_project()


def words_section(label: str, plan: ClassPlan) -> None:
    edits = project.edits(label)
    section(
        "Words",
        "Frequency counts a word in this class's examples. "
        "Gain says how much seeing the word tells you about the class.",
    )
    for column, chart in zip(
        st.columns(2), charts.word_bars(plan.words[:CHARTED_WORDS]), strict=True
    ):
        with column:
            charts.draw(chart)
    origins = {word.origin for word in plan.words}
    remarks = {
        f"The best {CHARTED_WORDS} of {len(plan.words)} words.": len(plan.words) > CHARTED_WORDS,
        "\\* Added to fill a query: too few words were frequent and telling enough.": "top-up"
        in origins,
        "° From the class's name or description.": "name" in origins,
        "\\+ Added by you.": "user" in origins,
    }
    st.caption(" ".join(remark for remark, applies in remarks.items() if applies))
    with st.container(horizontal=True):
        st.multiselect(
            "Strike out words",
            list(dict.fromkeys([*(word.word for word in plan.words), *edits.struck])),
            select_all=False,
            placeholder="Words never to search with",
            **stored(
                f"struck-{fingerprint(label)}",
                list(edits.struck),
                lambda words: project.edit(label, edits.with_struck(words)),
            ),
        )
        st.text_input(
            "Add words",
            placeholder="Type, then press Enter",
            **consumed("added", lambda typed: project.edit(label, edits.with_added(typed))),
        )
    show_problem("added")


def queries_section(label: str, plan: ClassPlan) -> None:
    edits = project.edits(label)
    section("Queries", "Double-click a cell to change it. Add or delete rows freely.")
    frame = pd.DataFrame(
        [(query.text, query.weight, query.share) for query in plan.queries],
        columns=["Query", "Weight", "Share"],
    ).astype({"Query": "str", "Weight": float, "Share": int})
    edited = st.data_editor(
        frame,
        hide_index=True,
        num_rows="dynamic",
        disabled=["Share"],
        height="content",
        column_config={
            "Query": st.column_config.TextColumn(required=True, width=760),
            "Weight": st.column_config.NumberColumn(format="%.2f", min_value=0, help=WEIGHT),
            "Share": st.column_config.NumberColumn(help=SHARE),
        },
        key=f"queries-{fingerprint(label, plan.queries, edits)}",
    )
    if not edited.equals(frame):
        rows = zip(edited["Query"].fillna(""), edited["Weight"], strict=True)
        typed = edits.with_queries([(text, None if pd.isna(w) else w) for text, w in rows])
        if typed != edits:
            project.edit(label, typed)
            st.rerun()
    if edits.queries is not None:
        st.caption("You have edited these queries, so they no longer follow the words.")
    if edits != ClassEdits():
        reset = action(lambda: project.edit(label, ClassEdits()))
        st.button("Undo my edits to this class", on_click=reset)


def budget_section(plan: Plan) -> None:
    with st.expander("How much to fetch"), st.container(horizontal=True):
        st.number_input(
            "Snippets for each class",
            1,
            MAX_SNIPPETS_PER_CLASS,
            step=100,
            placeholder=str(max(sum(q.share for q in ranked) for ranked in plan.queries.values())),
            **setting(project, "snippets_per_class"),
        )
        st.number_input(
            "Queries for each class",
            1,
            MAX_QUERIES_PER_CLASS,
            placeholder="As many as the source's rate limit suits",
            **setting(project, "queries_per_class"),
        )


def sending_section(plan: Plan) -> None:
    section("Everything that will be searched for")
    st.dataframe(
        [
            {"Class": label, "Query": query.text, "Share": query.share}
            for label, ranked in plan.queries.items()
            for query in ranked
        ],
        hide_index=True,
        height=min(285, 38 + 35 * max(1, plan.query_count)),
        column_config={
            "Query": st.column_config.TextColumn(width=760),
            "Share": st.column_config.NumberColumn(help=SHARE),
        },
    )
    notice(
        "info", describe_search(project), "Only the Query column is used, and only once you start."
    )
    if project.state.source == WIKIPEDIA and not Environment().contact:
        st.caption(
            "Wikipedia answers twenty times faster if you set `WEBST_CONTACT` to your e-mail "
            "address before starting Webst."
        )
    busy = project.jobs.running() is not None
    if st.button("Fetch snippets", type="primary", icon=":material/search:", disabled=busy):
        project.start_fetch()
        go_to(SNIPPETS, project)


heading("Words and queries", "The words that mark each class, and the searches made from them.")
require_corpus(project)
source_column, recipe_column = st.columns([5, 2], gap="large")
with source_column:
    choose_source(project)
with recipe_column:
    choose_recipe(project)
try:
    source, whole_plan = project.source(), project.plan()
except InputError as error:
    notice("warning", str(error))
    st.stop()
if source is None:
    notice("info", "Nothing will be searched.", "Webst will train on your examples alone.")
    next_step(TRAIN, project)
    st.stop()

with st.container(border=True):
    chosen = st.selectbox("Class", list(whole_plan.classes), width=380)
    words_section(chosen, whole_plan.classes[chosen])
    queries_section(chosen, whole_plan.classes[chosen])
budget_section(whole_plan)
sending_section(whole_plan)
