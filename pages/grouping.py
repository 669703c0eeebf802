"""Suggested groups, for someone who has no classes in mind."""

import streamlit as st

from pages import inputs, jobs
from pages.buttons import button
from pages.widgets import html, notice, small_print
from webst_core.advice.groups import Group
from webst_core.projects.grouping import groups_of, latest_grouping, start_grouping
from webst_core.projects.project import Project
from webst_core.recipes.common_options import GROUPS
from webst_core.wording import shortened

_SHOWN_CHARACTERS = 170


def groups_section(project: Project) -> None:
    job = latest_grouping(project)
    if job and job.active:
        jobs.show_activity(project, job)
        jobs.cancel_button(project, job)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            GROUPS.title,
            GROUPS.least,
            GROUPS.most,
            GROUPS.default,
            key="group-count",
            width=130,
            help=GROUPS.help,
        )
        button(
            "Suggest groups",
            lambda: start_grouping(project, st.session_state["group-count"]),
            blocked=jobs.why_busy(project),
        )
    if job and job.error:
        notice("bad", "Grouping failed.", job.error)
    if job and job.status == "done" and (groups := groups_of(project, job)):
        _naming(project, groups, job.id)


def _naming(project: Project, groups: list[Group], job: str) -> None:
    st.caption(
        "Name each group that you want as a class. Groups with the same name are merged, and one "
        "with no name is dropped. The texts shown here become the class's first labels."
    )
    form = inputs.Form(f"groups-{job}", enter_submits=False)
    with form.drawn():
        for number, group in enumerate(groups, start=1):
            about, name = st.columns([3, 1], vertical_alignment="center")
            with about, st.container(gap=None):
                html(
                    '<p class="passage"><b>{}</b> · {}</p>',
                    f"{group.share:.0%}",
                    ", ".join(group.words),
                )
                small_print(f"“{shortened(text, _SHOWN_CHARACTERS)}”" for text in group.texts)
            name.text_input(
                f"Name of group {number}",
                key=form.key(str(number)),
                placeholder="Name it, or leave it out",
                max_chars=120,
                label_visibility="collapsed",
            )

        def adopt() -> None:
            names = [form[str(number)] for number in range(1, len(groups) + 1)]
            project.classes.adopt(groups, names)

        form.submit("Make these classes", adopt, type="primary")
