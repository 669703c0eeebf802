"""For the operator: every job, the disk, and the people."""

import time
from collections import Counter
from functools import partial

import streamlit as st

from pages import inputs
from pages.actions import Choice, confirm, report, show_reply
from pages.buttons import button, removal
from pages.session import current_user, fragment
from pages.widgets import heading, html, section, small_print, text_table
from webst_core.admin.operating import Holding, Operations
from webst_core.environment import environment
from webst_core.events import duration
from webst_core.store.storage import MEGABYTE
from webst_core.wording import counted

POLL_SECONDS = 2

operations = Operations(current_user())


def named(owner: str) -> str:
    return owner or "(made without sign-in)"


def megabytes(size: float) -> str:
    return f"{size / MEGABYTE:,.1f} MB"


def jobs_section() -> None:
    names, rows = operations.project_names(), []
    for job in operations.jobs():
        took = duration((job.finished or time.time()) - job.started)
        facts = (names.get(job.project, ""), named(job.user), job.kind, job.status, took)
        if job.active:
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                html("<b>{}</b>&ensp;{} · {} · {} · {}", *facts)
                question = f"Cancel this job of “{names.get(job.project, '')}”?"
                # A fetch and its training began together, so the question stays open between them.
                key = f"cancel-{job.project}-{job.began or job.id}"
                removal("Cancel", question, partial(operations.cancel, job), key, in_project=False)
        else:
            rows.append((time.strftime("%d %b %H:%M", time.localtime(job.started)), *facts))
    text_table(["Started", "Project", "User", "Kind", "Status", "Took"], rows)


def disk_section(holdings: list[Holding]) -> None:
    section("Disk")
    used: Counter[str] = Counter()
    for each in holdings:
        used[each.owner] += each.bytes
    quota, free = environment().limits.quota_megabytes, megabytes(operations.free_bytes())
    small_print(
        [
            f"Projects take {megabytes(used.total())}, and {free} is free.",
            f"Each owner may use {quota:,.0f} MB.",
        ]
    )
    largest = sorted(holdings, key=lambda each: (-used[each.owner], each.owner, -each.bytes))
    text_table(
        ["Owner", "Owner's total", "Project", "Size"],
        [(named(e.owner), megabytes(used[e.owner]), e.name, megabytes(e.bytes)) for e in largest],
    )


def people_section() -> None:
    section("People")
    people = operations.people()
    person = st.selectbox(
        "Person",
        list(people),
        index=None,
        format_func=named,
        key="person",
        width=460,
    )
    small_print(f"Removed: {each}" for each, removed in people.items() if removed)
    if person is None:
        return
    switch = partial(operations.set_removed, person, not people[person])
    if people[person]:
        button("Let back in", switch, f"admit-{person}", in_project=False)
    elif person:
        question = f"Sign {person} out for good, and cancel their jobs? Their projects stay."
        removal("Remove from this server", question, switch, f"remove-{person}", in_project=False)
    form = inputs.Form(f"hand-over-{person}", in_project=False)
    with form.drawn(), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Hand all their projects to", key=form.key("heir"), width=460)
        form.submit("Hand over", lambda: ask_to_hand_over(person, form["heir"]))
    show_reply("handover")


def ask_to_hand_over(owner: str, typed: str) -> None:
    heir, count, doubt = operations.plan_handover(owner, typed)

    def hand_over() -> None:
        handed = counted(operations.hand_over(owner, heir), "project")
        report("handover", f"{heir} has been handed {handed}.")

    question = f"Hand {counted(count, 'project')} from {named(owner)} to {heir}? {doubt}"
    confirm("handover", question, Choice("Yes, hand over", hand_over))


heading("Server", "Jobs, storage and people. No project's texts show here.")
section("Jobs")
fragment(None, jobs_section, POLL_SECONDS)
disk_section(operations.holdings())
people_section()
