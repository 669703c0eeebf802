"""Choosing where to search, and saying what that will send."""

from functools import partial

import streamlit as st

from pages.recipe import describe_download
from pages.session import read_only
from pages.widgets import action, show_problem, stored
from webst_core.environment import environment
from webst_core.events import duration
from webst_core.sources.fetching import estimated_seconds
from webst_core.sources.registry import combine, parts_of, path_source, source_title
from webst_core.workspace.project import Project

_KINDS = {
    "": "Files on this machine",
    "mediawiki:": "MediaWiki",
    "kiwix:": "Kiwix",
    "searxng:": "SearXNG",
}


def describe_sending(project: Project) -> str:
    return f"{describe_search(project)} {describe_download(project)}".strip()


def describe_search(project: Project) -> str:
    plan, sources = project.plan(), project.sources()
    if sources is None:
        return "No search: trains on your examples alone."
    if not sources.remote:
        return f"Searches {sources.destination}. No text leaves this machine."
    hosts = " and ".join(source.terms.destination for source in sources.remote)
    seconds = duration(estimated_seconds(plan.queries, sources))
    return f"Sends {plan.query_count} queries to {hosts}, in about {seconds}."


def source_names(project: Project) -> dict[str, str]:
    """A title of its own for each source that the project knows."""
    names = project.known_sources()
    titles = [source_title(name) for name in names]
    return {
        n: n if titles.count(title) > 1 else title for n, title in zip(names, titles, strict=True)
    }


def choose_sources(project: Project) -> None:
    titles = source_names(project)
    chosen = [name for name in parts_of(project.state.source) if name in titles]
    st.multiselect(
        "Where to search",
        list(titles),
        format_func=titles.__getitem__,
        select_all=False,
        placeholder="Nowhere: train on the examples alone",
        help="Every query goes to each source that you choose.",
        **stored("sources", chosen, lambda names: project.update(source=combine(names))),
    )


def add_source(project: Project) -> None:
    if environment().shared:
        st.caption("This server's operator decides which sources there are.")
        return

    def add(alone: bool) -> None:
        kind, typed = st.session_state["source-kind"], st.session_state["source-address"]
        project.add_source(kind + typed.strip() if kind else path_source(typed), alone)
        st.session_state["source-address"] = ""

    with st.form("add-source", border=False):
        with st.container(horizontal=True):
            st.selectbox(
                "Kind", list(_KINDS), format_func=_KINDS.__getitem__, key="source-kind", width=220
            )
            st.text_input(
                "Path or address",
                key="source-address",
                help="A file or folder of texts; a wiki's `api.php`; a Kiwix server or one of its "
                "books; or a SearXNG instance.",
            )
        with st.container(horizontal=True):
            for label, alone in {"Search only this": True, "Search this as well": False}.items():
                adding = action(partial(add, alone), "add-source")
                st.form_submit_button(label, on_click=adding, disabled=read_only())
    show_problem("add-source")
