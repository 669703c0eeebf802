"""Choosing where to search, and saying what that will send."""

import streamlit as st

from pages.recipe import describe_download
from pages.widgets import stored
from webst_core.events import duration
from webst_core.sources.fetching import estimated_seconds
from webst_core.sources.registry import (
    EXAMPLE_PREFIX,
    MEDIAWIKI_PREFIX,
    NO_SOURCE,
    WIKIPEDIA,
    path_source,
)
from webst_core.workspace.project import Project

LOCAL = ""


def describe_sending(project: Project) -> str:
    return f"{describe_search(project)} {describe_download(project)}".strip()


def describe_search(project: Project) -> str:
    plan, source = project.plan(), project.source()
    if source is None:
        return "No search: trains on your examples alone."
    if not source.terms.remote:
        return f"Searches {source.terms.destination}. No text leaves this machine."
    seconds = duration(estimated_seconds(plan.queries, source.terms))
    return f"Sends {plan.query_count} queries to {source.terms.destination}, in about {seconds}."


def choose_source(project: Project) -> None:
    """A choice is stored before its address is typed, so that no query goes to the old source."""
    name = project.state.source
    kinds = {WIKIPEDIA: "Wikipedia", LOCAL: "Local collection", MEDIAWIKI_PREFIX: "Another wiki"}
    if project.state.example:
        kinds = {EXAMPLE_PREFIX + project.state.example: "Example collection"} | kinds
    kinds[NO_SOURCE] = "No search"
    kind = (
        name if name in kinds else MEDIAWIKI_PREFIX if name.startswith(MEDIAWIKI_PREFIX) else LOCAL
    )
    sources = {title: kind for kind, title in kinds.items()}
    st.segmented_control(
        "Where to search",
        list(sources),
        required=True,
        wrap=True,
        **stored("source-kind", kinds[kind], lambda title: project.update(source=sources[title])),
    )
    if kind == LOCAL:
        st.text_input(
            "Path of a file or folder of texts",
            help="Text, CSV or JSON Lines files on this machine. They are indexed on first use.",
            **stored("source-path", name, lambda path: project.update(source=path_source(path))),
        )
    elif kind == MEDIAWIKI_PREFIX:
        st.text_input(
            "Address of the MediaWiki API",
            placeholder="https://example.org/w/api.php",
            **stored(
                "source-url",
                name.removeprefix(kind),
                lambda url: project.update(source=MEDIAWIKI_PREFIX + url.strip()),
            ),
        )
