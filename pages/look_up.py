"""What the steps show when each text is looked up: the names, the progress and the findings."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.buttons import button
from pages.widgets import notice, off_phones, section, show_working, small_print
from webst_core.events import Working
from webst_core.projects.project import Project
from webst_core.queries.names import look_like_names
from webst_core.recipes.common_options import LOOK_UP
from webst_core.sources.evidence import Findings, found_phrase
from webst_core.store.job import Job
from webst_core.wording import web_link

_LISTED = 1000


def suggest_look_up(project: Project) -> None:
    settings = project.state.settings
    if not settings.uses(LOOK_UP) or settings.reads_names:
        return
    corpus = project.texts.corpus()
    if look_like_names(corpus.texts or corpus.unlabelled):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            notice(
                "info",
                "These texts look like names.",
                "A search often knows what a name is. Webst asks before it sends any.",
            )
            button("Look them up", partial(project.update_settings, look_up=True))


def progress_section(project: Project, job: Job) -> None:
    if job.active:
        events = [each for each in project.jobs.folder(job).events() if isinstance(each, Working)]
        counted = [each for each in events if each.total]
        show_working(st.empty(), counted[-1] if counted else None)
        small_print([f"{each.message}…" for each in events[-1:] if not each.total])


def findings_section(project: Project, job: Job) -> None:
    folder = project.jobs.folder(job)
    pool, names = folder.pool(), folder.request().plan.names or ()
    section("What was found")
    requests = f"Requests sent: {pool.requests:,}. Answers from the cache: {pool.cache_hits:,}."
    small_print([f"{found_phrase(names, pool)} {requests}"])
    wanted = st.text_input("Find a name", icon=":material/search:", width=380).casefold()
    kept, top = (Findings(pool, use_filter).hits for use_filter in (True, False))
    matching, rows = [name for name in names if wanted in name.casefold()], []
    for name in matching[:_LISTED]:
        hits = kept.get(name) or top.get(name)
        verdict = "Kept" if kept.get(name) else "Refused: not about it"
        if hits:
            rows.append((name, verdict, hits[0].text, web_link(hits[0].link) or None))
        else:
            rows.append((name, "No hit", "", None))
    header = ["Name", "The filter", "Best hit"]
    off_phones("findings", header, [row[:-1] for row in rows]).dataframe(
        pd.DataFrame(rows, columns=[*header, "Link"]),
        hide_index=True,
        row_height=80,
        height=min(560, 40 + 80 * max(1, len(rows))),
        placeholder="",
        column_config={
            "Name": st.column_config.TextColumn(width=190),
            "The filter": st.column_config.TextColumn(width=150),
            "Best hit": st.column_config.TextColumn(width=640),
            "Link": st.column_config.LinkColumn(display_text="Open", width=55),
        },
    )
    if len(matching) > _LISTED:
        small_print([f"Showing the first {_LISTED:,} of {len(matching):,}."])
