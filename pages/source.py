"""Choosing where to search, and saying what that will send."""

from functools import partial

import streamlit as st

from pages import inputs
from pages.settings import describe_download
from webst_core.environment import environment
from webst_core.events import duration
from webst_core.pipeline.teaching import has_teacher
from webst_core.projects.project import Project
from webst_core.sources.fetching import estimated_seconds
from webst_core.sources.looking_up import look_up_time
from webst_core.sources.registry import combine, path_source, source_title
from webst_core.wording import counted

_KINDS = {
    "": "Files on this machine",
    "mediawiki:": "MediaWiki",
    "kiwix:": "Kiwix",
    "searxng:": "SearXNG",
}


def describe_sending(project: Project) -> str:
    """It follows the name of a button."""
    parts = (describe_search(project), describe_teaching(project), describe_download(project))
    return " ".join(filter(None, parts))


def describe_teaching(project: Project) -> str:
    said = "A teacher labels some of your texts, once you agree to send them."
    return said if has_teacher(project.settings) else ""


def describe_search(project: Project) -> str:
    plan, sources = project.queries.plan(), project.queries.sources()
    if sources is None:
        alone = "" if has_teacher(project.settings) else " on your examples alone,"
        return f"trains{alone} with no search."
    if not sources.remote:
        return f"searches {sources.destination}, on this machine."
    hosts = " and ".join(source.capabilities.destination for source in sources.remote)
    if sources.writers:
        queries = counted(plan.query_count, "query", "queries")
        return f"sends {queries} to {hosts}, with some examples for the writer. It asks first."
    if plan.names is not None:
        wait = look_up_time(len(plan.names), [each.capabilities for each in sources.remote])
        texts = counted(len(plan.names), "whole text")
        return f"sends {texts} to {hosts}, in {wait}. It asks before any new one goes."
    seconds = duration(estimated_seconds(plan.queries, sources))
    queries = counted(plan.query_count, "query", "queries")
    return f"sends {queries} to {hosts}, in about {seconds}. It asks before any new one goes."


def source_names(project: Project) -> dict[str, str]:
    """A title of its own for each source that the project knows."""
    names = project.queries.known_sources()
    titles = [source_title(name) for name in names]
    return {
        n: n if titles.count(title) > 1 else title for n, title in zip(names, titles, strict=True)
    }


def choose_sources(project: Project) -> None:
    titles = source_names(project)
    chosen = [name for name in project.state.sources if name in titles]
    inputs.multiselect(
        "Where to search",
        titles,
        "sources",
        chosen,
        lambda names: project.update(sources=combine(names)),
        titles.__getitem__,
        placeholder="Nowhere: train on the examples alone",
        help="Every query goes to each source that you choose.",
    )


def add_source(project: Project) -> None:
    if environment().shared:
        st.caption("This server's operator decides which sources there are.")
        return
    form = inputs.Form("add-source")

    def add(alone: bool) -> None:
        kind, typed = form["kind"], form["address"]
        project.queries.add_source(kind + typed.strip() if kind else path_source(typed), alone)

    with form.drawn():
        with st.container(horizontal=True):
            st.selectbox(
                "Kind",
                list(_KINDS),
                format_func=_KINDS.__getitem__,
                key=form.key("kind"),
                width=220,
            )
            st.text_input(
                "Path or address",
                key=form.key("address"),
                help="A file or folder of texts; a wiki's `api.php`; a Kiwix server or one of its "
                "books; or a SearXNG instance.",
            )
        with st.container(horizontal=True):
            form.submit("Search only this", partial(add, True))
            form.submit("Search this as well", partial(add, False))
