"""The fetch as it happens, and the snippets that it found."""

from collections.abc import Callable
from functools import partial
from time import time as now

import pandas as pd
import streamlit as st

from pages import jobs, look_up
from pages.buttons import button
from pages.navigation import (
    QUERIES,
    SOURCES,
    TRAIN,
    empty_state,
    head_for,
    next_step,
    require_project,
)
from pages.widgets import heading, html, notice, off_phones, section, small_print
from webst_core.events import QueryAnswered, SourceStatus, duration
from webst_core.recipes.common_options import LOOK_UP
from webst_core.records import fingerprint
from webst_core.sources.chat.endpoint import is_chat
from webst_core.sources.pages import RESTART_SECONDS
from webst_core.sources.pool import LeftOut, Pool, Snippet
from webst_core.sources.progress import FetchProgress
from webst_core.store.job import Job
from webst_core.wording import web_link

LISTED = 1000

project = require_project()


def progress_section(job: Job) -> None:
    folder = project.jobs.folder(job)
    progress = FetchProgress(folder.request().plan.queries, folder.events())
    answered, activity = len(progress.answers), progress.activity
    if job.active:
        counted = activity if activity and activity.total else None
        st.progress(counted.done / counted.total if counted else answered / max(1, progress.total))
        doing = "Waiting for an answer" if progress.outages else "Searching"
        small_print([f"{activity.message if activity else doing}…"])
        left = progress.seconds_left
        time = ("Time left", duration(left) if left else "…")
        if progress.outages:
            time = ("Waiting for", duration(now() - progress.outages[0].at))
    else:
        time = ("Time taken", duration((job.finished or job.started) - job.started))
    figures = {
        "Queries answered": (f"{answered} of {progress.total}", None),
        "Requests sent": (progress.requests, "Each asks the source for one page of results."),
        "Cache hits": (progress.cache_hits, "Pages stored by an earlier fetch, so not asked for."),
        "Empty queries": (len(progress.empty), "Their shares pass to the class's other queries."),
        time[0]: (time[1], None),
    }
    if job.pool and (pool := folder.pool()).writing:
        figures["Requests sent"] = (pool.requests, "Each asks for a few texts.")
        figures["Cache hits"] = (pool.cache_hits, "Replies stored by an earlier fetch.")
        figures["Tokens"] = (f"{pool.writing.tokens:,}", "What the model-written texts first cost.")
    with st.container(horizontal=True):
        for name, (value, hint) in figures.items():
            st.metric(name, str(value), help=hint, border=True)
    row = (
        '<tr><td>{}</td><td><div class="bar" style="--full: {}%"></div></td>'
        "<td>{} of {}</td><td>{} of {}</td><td>{}</td><td>{}</td></tr>"
    )
    cells = [
        (
            c.label,
            100 * c.snippets // max(1, c.wanted),
            c.snippets,
            c.wanted,
            c.answered,
            c.queries,
            c.cache_hits,
            c.empty,
        )
        for c in progress.classes
    ]
    html(
        '<div class="scrolling"><table class="listing progress">'
        "<tr><th>Class</th><th></th><th>Snippets</th><th>Queries</th>"
        f"<th>Cache hits</th><th>Empty</th></tr>{row * len(cells)}</table></div>",
        *(value for values in cells for value in values),
    )
    if progress.empty and not job.active:
        with st.expander("Queries that found nothing"):
            small_print(f"{answer.label}: {' '.join(answer.words)}" for answer in progress.empty)


def ways_out(job: Job, arrived: bool) -> None:
    """Each ends the fetch first, if it is still under way."""

    def train(start: Callable[[], None]) -> None:
        project.jobs.cancel(job)
        jobs.train_now(project, start)

    def change_source() -> None:
        project.jobs.cancel(job)
        head_for(SOURCES, project)

    busy = None if job.active else jobs.why_busy(project)
    with st.container(horizontal=True):
        if not busy and not job.active:
            button("Retry", partial(project.runs.start_fetch, job.then_train), type="primary")
        if not busy and arrived:
            button("Train on what has arrived", partial(train, project.runs.start_training))
        button("Use a local collection, or another source", change_source)
        button(
            "Train the baseline alone", partial(train, project.runs.start_baseline), blocked=busy
        )


def outage_section(job: Job, down: list[SourceStatus]) -> None:
    for outage in down:
        trying = f"Webst tries again, for {duration(RESTART_SECONDS)} at most. You need not wait."
        notice("warning", outage.problem, trying)
    events = project.jobs.folder(job).events()
    ways_out(job, any(isinstance(e, QueryAnswered) and e.class_snippets for e in events))


def recovery_section(job: Job) -> None:
    shortfall = project.jobs.folder(job).pool().shortfall if job.pool else None
    kept = f"What had arrived is kept. {shortfall.phrase}" if shortfall else ""
    if job.error and job.error not in kept:
        kept = f"{job.error} {kept}"
    if job.status == "failed":
        notice("bad", "The fetch failed.", kept)
    elif job.status == "cancelled":
        notice("info", "The fetch was cancelled.", kept)
    else:
        notice("warning", "The fetch went on without one of its sources.", kept)
    ways_out(job, bool(job.pool) and project.runs.is_current(job))


def why_left_out(snippet: Snippet, excluded: set[str]) -> str:
    reason = LeftOut.EXCLUDED if snippet.id in excluded else snippet.left_out
    return reason.sentence if reason else ""


def browser_section(pool: Pool) -> None:
    section("Browse")
    small_print(
        ["Tick snippets, or search for them, to keep them out of training, or to restore them."]
    )
    with st.container(horizontal=True):
        words = st.text_input("Search the snippets", icon=":material/search:")
        classes = sorted({snippet.web_label for snippet in pool.snippets})
        label = st.selectbox("Class", classes, index=None, placeholder="All classes")
    found, excluded = pool.search(words, label), set(project.state.excluded)
    shown = found[:LISTED]
    frame = pd.DataFrame(
        {
            "Class": snippet.web_label,
            "Snippet": snippet.text,
            "Left out": why_left_out(snippet, excluded),
            "Query": snippet.query,
            "From": " · ".join(filter(None, [snippet.title, snippet.source])),
            "Link": web_link(snippet.link) or None,
        }
        for snippet in shown
    )
    listed = [(s.text, s.web_label, s.query, why_left_out(s, excluded)) for s in shown]
    rows = off_phones("snippets", ["Snippet", "Class", "Query", "Left out"], listed).dataframe(
        frame,
        hide_index=True,
        row_height=104,  # fits a whole passage
        height=560,
        placeholder="",
        column_config={
            "Class": st.column_config.TextColumn(width=120),
            "Snippet": st.column_config.TextColumn(width=500),
            "Left out": st.column_config.TextColumn(width=100),
            "Query": st.column_config.TextColumn(width=180),
            "From": st.column_config.TextColumn(width=120),
            "Link": st.column_config.LinkColumn(display_text="Open", width=55),
        },
        on_select="rerun",
        key=f"snippets-{fingerprint(words, label, project.state.excluded, len(pool.snippets))}",
    )["selection"]["rows"]
    ticked = [shown[row].id for row in rows]
    with st.container(horizontal=True, vertical_alignment="center"):
        cut = f" Showing the first {LISTED:,}." if len(found) > LISTED else ""
        left_out = sum(snippet.id in excluded for snippet in pool.snippets)
        small_print(
            [f"{len(found):,} of {len(pool.snippets):,} snippets.{cut} You excluded {left_out:,}."]
        )
        if ticked:
            button("Exclude ticked", partial(project.queries.exclude, ticked, True))
            button("Restore ticked", partial(project.queries.exclude, ticked, False))
        elif words and found:
            every = [snippet.id for snippet in found]
            button("Exclude all found", partial(project.queries.exclude, every, True))
            button("Restore all found", partial(project.queries.exclude, every, False))


if project.state.settings.is_on(LOOK_UP):
    heading("Snippets", "What the source says about each name.")
elif any(map(is_chat, project.state.sources)):
    heading("Snippets", "Model-written texts. Each takes the class that it was written for.")
else:
    heading("Snippets", "Short passages found by the queries. Each takes the class of its query.")
jobs.require_corpus(project)
fetch = project.runs.fetch()
if not project.state.sources and not (fetch and fetch.active):
    empty_state("Searching is off.", "Webst will train on your examples alone.", TRAIN, project)
if fetch is None:
    empty_state(
        "Nothing has been fetched yet.",
        "Check the queries, then start the fetch.",
        QUERIES,
        project,
    )

jobs.warn_if_outdated(project, fetch, "Fetch again from Words and queries, or run all steps.")
down, setback = jobs.outages_of(project, fetch), project.runs.setback("fetch")
with st.container():
    if down:
        outage_section(fetch, down)
    elif fetch.partial or fetch.status in ("failed", "cancelled"):
        recovery_section(fetch)
    elif setback and project.runs.is_current(setback):
        ended = "failed" if setback.status == "failed" else "was cancelled"
        earlier = f"{setback.error or ''} These snippets are from an earlier, whole one."
        notice("info", f"The last fetch {ended}.", earlier)
is_look_up = project.jobs.folder(fetch).request().plan.names is not None
draw = partial(look_up.progress_section, project) if is_look_up else progress_section
jobs.follow(project, fetch, partial(draw, fetch), down)
if fetch.active:
    jobs.cancel_button(project, fetch)
elif fetch.pool and is_look_up:
    look_up.findings_section(project, fetch)
    next_step(TRAIN, project)
elif fetch.pool:
    if (fetched := project.jobs.folder(fetch).pool()).snippets:
        browser_section(fetched)
    else:
        notice(
            "warning",
            "The queries found nothing.",
            "Try fewer or commoner words, or another source.",
        )
    next_step(TRAIN, project)
