"""Where to search: adding a source, trying it, and the cache of its replies."""

from functools import partial

import streamlit as st

from pages import jobs
from pages.buttons import READ_ONLY, button
from pages.language_model import setup_section
from pages.navigation import require_project
from pages.source import add_source, choose_sources, source_names
from pages.widgets import heading, html, notice, section, showing_problems, small_print
from webst_core.environment import environment
from webst_core.sources.chat.endpoint import is_chat
from webst_core.sources.checking import USUAL_QUERY
from webst_core.store.storage import MEGABYTE, cache_sizes, clear_cache

CACHES = {"replies": "Replies of sources and language models", "embeddings": "Encoded texts"}

project = require_project()


def testing_section() -> None:
    section("Test a search")
    titles = {name: title for name, title in source_names(project).items() if not is_chat(name)}
    with st.form("test", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Source", list(titles), format_func=titles.__getitem__)
        query = st.text_input("Word to search for", USUAL_QUERY, max_chars=100)
        reason = None if project.editable else READ_ONLY
        asked = st.form_submit_button("Test", help=reason, disabled=bool(reason))
    small_print(["Test sends that word, and nothing else, to that source."])
    if asked:
        with showing_problems(), st.spinner("Asking…"):
            check = project.queries.check_source(name, query)
            title = "It works." if check.ok else "It does not work."
            notice("good" if check.ok else "bad", title, f"{check.message} {check.sample[:200]}")


def cache_section() -> None:
    section("This project's cache", "It saves asking twice. Clearing it loses no run and no model.")
    for purpose, (entries, size) in cache_sizes(project.access).items():
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            html(
                "<b>{}</b>&ensp;{} entries, {} MB",
                CACHES[purpose],
                f"{entries:,}",
                f"{size / MEGABYTE:.1f}",
            )
            clear = partial(clear_cache, project.access, purpose)
            button(
                "Clear",
                clear,
                f"clear-{purpose}",
                jobs.why_busy(project) if entries else "It is empty.",
            )


heading(
    "Sources", "The classifier is only as good as its snippets. Several sources can feed one run."
)
jobs.require_corpus(project)
choose_sources(project)
section("Add a source")
add_source(project)
if not (environment().tavily_key or environment().shared):
    st.caption(
        "For Tavily, set `TAVILY_API_KEY` before starting Webst. It then joins the list above."
    )
setup_section(project)
testing_section()
cache_section()
