"""The project's name, its members, and taking all of it elsewhere."""

import io
from functools import partial
from typing import get_args

import streamlit as st

from pages import inputs
from pages.actions import Choice, confirm, report, show_reply
from pages.buttons import removal
from pages.navigation import COMPARE, require_project
from pages.session import fragment, page_memory
from pages.widgets import download, heading, html, notice, section, small_print
from webst_core.admin import sharing
from webst_core.environment import environment
from webst_core.projects.archive import export_project
from webst_core.store.member_rows import Share

ROLES = get_args(Share)
POLL_SECONDS = 2

project = require_project()


def add_member(typed: str, role: Share) -> None:
    address = sharing.checked_address(project.access.root, typed)
    can = "edit" if role == "editor" else "view"

    def add() -> None:
        sharing.share(project, address, role)
        report("new-member", f"{address} can now {can} this project. Send them the link below.")

    if doubt := sharing.doubt_about(project.access.root, address):
        question = f"{doubt} Let them {can} this project?"
        confirm("new-member", question, Choice("Add them anyway", add))
    else:
        add()


def members_section() -> None:
    section("People", "A viewer sees and downloads everything. An editor also changes and runs it.")
    owns, me = project.access.allows("owner"), project.access.user.id
    for address, role in {project.owner: "owner", **sharing.members(project.access)}.items():
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            html('<b>{}</b> <span class="small-print">&ensp;{}</span>', address, role)
            if role != "owner" and (owns or address == me):
                label, question = "Remove", f"Take this project away from {address}?"
                if not owns:
                    label, question = "Leave", f"Leave “{project.state.name}”?"
                remove = partial(sharing.unshare, project, address)
                removal(label, question, remove, f"remove-{address}", in_project=False)
    if owns:
        form = inputs.Form("share")
        with form.drawn(), st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("E-mail address", key=form.key("address"), max_chars=254)
            st.selectbox("Role", ROLES, format_func=str.capitalize, key=form.key("role"), width=160)
            form.submit("Add", lambda: add_member(form["address"], form["role"]), type="primary")
        show_reply("new-member")
    section("Link")
    run = project.runs.in_use()
    place = (
        f"{COMPARE.name}?project={project.id}&run={run.id}"
        if run
        else f"corpus?project={project.id}"
    )
    st.code(f"{environment().public_url.rstrip('/')}/{place}", language=None, wrap_lines=True)
    small_print(["It opens only for the people above. So does the address of any other page."])


def archive(lost: list[str]) -> bytes:
    lost[:] = export_project(project.access, file := io.BytesIO())
    return file.getvalue()


def damage_section(lost: list[str]) -> None:
    """It polls, since the archive is made after the page has been drawn."""
    if lost:
        lacks = f"These were damaged, and are left out: {', '.join(lost)}. All else is whole."
        notice("warning", "The download is incomplete.", lacks)


heading("Share", "A project is private until you share or export it.")
inputs.text(
    "Project name",
    "project-name",
    project.state.name,
    lambda new: project.update(name=new.strip() or project.state.name),
    max_chars=80,
    width=460,
)
if environment().oidc_issuer:
    members_section()
section("Export")
st.caption(
    "One archive with every text, setting, run and model. Import it on another Webst's Start page."
)
left_out = page_memory().setdefault("left-out", [])
download("Download the project", partial(archive, left_out), "webst-project.zip")
fragment(project, partial(damage_section, left_out), POLL_SECONDS)
