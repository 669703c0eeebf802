"""What is in a classified table, and checking random rows to correct that."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages import actions, inputs
from pages.buttons import button, removal
from pages.comparison import draw_sections, drawable
from pages.labeller import Place, labeller
from pages.session import page_memory
from pages.widgets import download, notice, section, small_print
from webst_core.advice.groups import Group
from webst_core.advice.new_topics import NEW_TOPIC, about
from webst_core.projects.contents import ADVISED_CHECKS, FileContents
from webst_core.projects.labelled import FEWEST_CHECKS
from webst_core.projects.project import Project
from webst_core.reporting.contents import (
    QUOTED_CHARACTERS,
    breakdown_section,
    shares_section,
    trend_section,
    typical_section,
)
from webst_core.store.data.files import File
from webst_core.wording import counted, shortened


def contents_section(project: Project, file: File, report: Callable[[str], bytes]) -> None:
    inside, key = FileContents(project, file), f"split-{file.id}"
    split_by = st.session_state.get(key) or ""
    contents = inside.contents(split_by)
    if not (contents.tally.rows and contents.form.classes):
        return
    section("What is in it")
    with st.container(key="checking"):
        if page_memory().get("checking") == file.id:
            _checking(project, inside)
    notice("info", *contents.headline, large=True)
    with st.container():
        for number, topic in enumerate(contents.topics):
            _new_topic(project, topic, f"topic-{file.id}-{number}")
        actions.show_reply("topics")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if inside.to_check() and page_memory().get("checking") != file.id:
            label = "Check more rows" if contents.corrected else "Check some random rows"
            start = partial(page_memory().update, checking=file.id, check=Place(checking=True))
            kind = "secondary" if contents.corrected else "primary"
            button(label, start, "start-checking", type=kind)
        inputs.text(
            "The report's title",
            "report-title",
            project.state.report_title,
            lambda title: project.update(report_title=title.strip()),
            placeholder=project.state.name,
            max_chars=200,
            width=320,
        )
        download("Download the report", partial(report, split_by), "report.html")
        release_button(project)
    draw_sections(drawable(shares_section(contents)))
    if contents.trend:
        draw_sections(drawable(trend_section(contents.trend)))
    if inside.columns:
        st.selectbox(
            "Split by", inside.columns, None, key=key, placeholder="A column, or a date", width=300
        )
    if contents.breakdown:
        draw_sections(drawable(breakdown_section(contents.breakdown, inside.form.task.several)))
    draw_sections(drawable(typical_section(contents)))


def _new_topic(project: Project, topic: Group, name: str) -> None:
    def adopt() -> None:
        project.classes.adopt([topic], [form["name"]])
        actions.report(
            "topics", f"“{form['name']}” is now a class. Retrain on Improve to learn it."
        )

    notice("warning", NEW_TOPIC, about(topic))
    small_print(f"“{shortened(text, QUOTED_CHARACTERS)}”" for text in topic.texts)
    form = inputs.Form(name)
    with form.drawn(), st.container(horizontal=True, vertical_alignment="bottom"):
        suggested = next(iter(topic.words), "")
        st.text_input("Its name", suggested, 120, form.key("name"), width=300)
        form.submit("Make it a class", adopt)


def _checking(project: Project, inside: FileContents) -> None:
    place: Place = page_memory()["check"]
    if place.found_by is None:
        place.show(inside.to_check(), found_by="the sample")
        place.checked = inside.checks
    labeller(project, place)
    advice = (
        f"Shares are corrected from {FEWEST_CHECKS} rows on, and {ADVISED_CHECKS} is a good start."
    )
    if len(inside.checked()) >= ADVISED_CHECKS:
        advice = "Four times as many would halve the intervals."
    with st.container(horizontal=True, vertical_alignment="center"):
        button("Done", partial(page_memory().update, checking=None), "stop-checking")
        small_print([f"The model's answers are hidden, so that they cannot sway you. {advice}"])


def release_button(project: Project) -> None:
    if checks := project.texts.counts().checks:
        question = (
            f"Let {counted(checks, 'checked row')} train? They can then no longer test a model. "
            "Undo, on Improve, takes this back."
        )
        removal("Release the checked rows", question, project.labels.release_checks, "release")
