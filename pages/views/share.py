"""The project's name, its members, and taking all of it elsewhere."""

import io
from functools import partial
from typing import get_args

import streamlit as st

from pages.navigation import COMPARE, require_project
from pages.widgets import (
    action,
    download,
    heading,
    html,
    section,
    show_problem,
    small_print,
    stored,
)
from webst_core.environment import environment
from webst_core.workspace.archive import export_project
from webst_core.workspace.team import sharing

ROLES = get_args(sharing.Share)

project = require_project()


def add_member() -> None:
    sharing.share(project, st.session_state["address"], st.session_state["role"])
    st.session_state["address"] = ""


def members_section() -> None:
    section("People", "A viewer sees and downloads everything. An editor also changes and runs it.")
    owns, me = project.access.allows("owner"), project.access.user.id
    for address, role in {project.owner: "owner", **sharing.members(project)}.items():
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            html('<b>{}</b> <span class="small-print">&ensp;{}</span>', address, role)
            if role != "owner" and (owns or address == me):
                remove = action(partial(sharing.unshare, project, address))
                st.button("Remove" if owns else "Leave", on_click=remove, key=f"remove-{address}")
    if owns:
        with (
            st.form("share", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            st.text_input("E-mail address", key="address", max_chars=254)
            st.selectbox("Role", ROLES, format_func=str.capitalize, key="role", width=160)
            st.form_submit_button("Add", type="primary", on_click=action(add_member, "share"))
        show_problem("share")
    section("Link")
    run = project.run()
    place = (
        f"{COMPARE.name}?project={project.id}&run={run.id}"
        if run
        else f"corpus?project={project.id}"
    )
    st.code(f"{environment().public_url.rstrip('/')}/{place}", language=None, wrap_lines=True)
    small_print(["It opens only for the people above. So does the address of any other page."])


def archive() -> bytes:
    export_project(project, file := io.BytesIO())
    return file.getvalue()


heading("Share", "A project is private until you share or export it.")
rename = stored(
    "project-name",
    project.state.name,
    lambda new: project.update(name=new.strip() or project.state.name),
)
st.text_input("Project name", max_chars=80, width=460, **rename)
if environment().oidc_issuer:
    members_section()
section("Export")
st.caption(
    "One archive with every text, setting, run and model. Import it on another Webst's Start page."
)
download("Download the project", archive, "webst-project.zip")
