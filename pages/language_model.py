"""A language model on the pages: setting it up, and as the teacher, a peer or a second opinion."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages import inputs, jobs
from pages.actions import report, show_reply
from pages.buttons import button
from pages.comparison import show_verdict
from pages.navigation import IMPROVE, link
from pages.session import page_memory
from pages.settings import option_input
from pages.widgets import notice, section, small_print, text_table
from webst_core.arms import Arm
from webst_core.environment import environment
from webst_core.evaluation.result import Result
from webst_core.evaluation.verdict import teacher_verdict
from webst_core.evaluation.ways import HEADER, peer_sentence, ways_of
from webst_core.jobs.folder import JobFolder
from webst_core.pipeline.asking import USUAL_SHARE
from webst_core.pipeline.teaching import has_teacher
from webst_core.projects import asking
from webst_core.projects.project import Project
from webst_core.recipes.auto.options import NO_TEACHER, TEACHER, TEACHER_TEXTS
from webst_core.sources.chat import endpoint
from webst_core.sources.chat.client import models_at
from webst_core.store.data.files import File
from webst_core.store.data.searching import View
from webst_core.store.job import Job

_SHARES = {share: f"{share:.0%}" for share in (0.05, 0.1, USUAL_SHARE, 0.3, 0.5, 1)}


def setup_section(project: Project) -> None:
    settings, known = environment(), endpoint.configured()
    if settings.shared and not endpoint.is_set_up():
        return
    section("A language model")
    small_print(
        [
            "It can write snippets, label your texts as a teacher, and give a second opinion. Any "
            "OpenAI-compatible service will do. Webst asks before any text goes to it."
        ]
    )
    if not (settings.chat_url or settings.shared):
        _address_form(known)
    if not known.url:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if settings.chat_model or settings.shared:
            small_print([f"{known.model}, at {known.host}, as the server's settings say."])
        else:
            _model_choice(known)
        if known.model:
            button("Test the language model", lambda: report("chat", project.queries.check_chat()))
    show_reply("chat")


def _address_form(known: endpoint.Endpoint) -> None:
    form = inputs.Form("chat-address")

    def connect() -> None:
        endpoint.choose(form["url"], known.model if form["url"] == known.url else "", form["key"])
        if form["url"].strip():
            _find_models()

    with form.drawn(), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Address", known.url, key=form.key("url"), placeholder=endpoint.EXAMPLE)
        st.text_input(
            "Key, if it needs one",
            key=form.key("key"),
            type="password",
            autocomplete="off",
            help="It goes only to this address, and is forgotten when Webst stops.",
        )
        form.submit("Connect", connect)


def _find_models() -> None:
    page_memory()["models"] = found = models_at(known := endpoint.configured())
    if len(found) == 1 and not known.model:
        endpoint.choose(known.url, found[0])


def _model_choice(known: endpoint.Endpoint) -> None:
    inputs.select(
        "Model",
        dict.fromkeys(filter(None, [known.model, *page_memory().get("models", ())])),
        "chat-model",
        known.model or None,
        lambda name: endpoint.choose(known.url, name or ""),
        accept_new_options=True,
        placeholder="Choose or type its name",
        width=380,
    )
    button("Find its models", _find_models)


def teacher_settings(project: Project) -> None:
    is_on = has_teacher(project.settings)
    if not (is_on or (endpoint.is_set_up() and project.settings.uses(TEACHER))):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        inputs.toggle(
            "Let the language model label some of my texts",
            "teacher",
            is_on,
            lambda on: project.update_settings(teacher=endpoint.CHAT if on else NO_TEACHER),
            help=TEACHER.help,
        )
        if is_on:
            with st.container(width=220):
                option_input(project, TEACHER_TEXTS)


def teacher_section(project: Project, result: Result) -> None:
    if verdict := teacher_verdict(result):
        show_verdict(verdict, large=False)
    if result.teaching and result.teaching.labelled:
        label = "See its labels" if result.teaching.examined else "Check ten of its labels"
        link(IMPROVE, project, label, "rate_review", show=View.TAUGHT)


def peer_section(project: Project, run: JobFolder) -> None:
    if peer := asking.peer_of(project, run.job):
        section("Beside the language model alone")
        text_table(HEADER, [way.cells for way in ways_of(run.result(), peer)])
        small_print([peer_sentence(run.result(), peer)])
    elif endpoint.is_set_up():
        section("Beside the language model alone")
        with st.container(horizontal=True, vertical_alignment="center"):
            start = partial(asking.start_peer, project, run)
            _work(
                project, asking.latest_asking(project, run.job), "Test it on the same texts", start
            )


def second_opinion_section(project: Project, run: JobFolder, arm: Arm, file: File) -> None:
    if not (endpoint.is_set_up() and project.editable):
        return
    share = page_memory().setdefault("ask-share", USUAL_SHARE)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        inputs.select(
            "The least sure",
            _SHARES,
            "ask-share",
            share,
            lambda new: page_memory().update({"ask-share": new}),
            _SHARES.__getitem__,
            width=140,
        )
        start = partial(asking.start_second_opinion, project, run, arm, file, share)
        _work(
            project, asking.latest_asking(project, run.job, file.id), "Get a second opinion", start
        )


def _work(project: Project, job: Job | None, label: str, start: Callable[[], None]) -> None:
    # The button keeps its place, so that the second half of a double click cancels nothing.
    button(label, start, blocked=jobs.why_busy(project))
    if job and job.active:
        jobs.cancel_button(project, job)
        with st.container():
            jobs.show_activity(project, job)
    elif job and job.error:
        notice("bad", "The language model did not finish.", job.error)
