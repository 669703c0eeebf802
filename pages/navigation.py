"""The steps, and moving between them with the project kept in the address."""

from typing import NamedTuple, NoReturn

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.session import current_project
from pages.widgets import notice
from webst_core.projects.project import Project
from webst_core.store.access import NOT_FOUND


class Step(NamedTuple):
    name: str
    title: str

    @property
    def script(self) -> str:
        return f"pages/views/{self.name}.py"


START = Step("start", "Start")
STEPS = CORPUS, QUERIES, SNIPPETS, TRAIN, COMPARE, USE = (
    Step("corpus", "Corpus"),
    Step("queries", "Words and queries"),
    Step("snippets", "Snippets"),
    Step("train", "Train"),
    Step("compare", "Compare"),
    Step("use", "Use"),
)
TOOLS = IMPROVE, EXPERIMENTS, HISTORY, SOURCES, SHARE = (
    Step("improve", "Improve"),
    Step("experiments", "Experiments"),
    Step("history", "History"),
    Step("sources", "Sources"),
    Step("share", "Share"),
)
SERVER = Step("server", "Server")
PAGES = (START, *STEPS, *TOOLS, SERVER)


class EndOfPage(Exception):  # noqa: N818
    """In place of `st.stop`, after which the frame could draw nothing more."""


def require_project() -> Project:
    project = current_project()
    if project is None and st.query_params.get("project"):
        empty_state(NOT_FOUND, "Ask its owner, or open one of your own.", START, None)
    if project is None:
        empty_state("No project is open.", "Open an example or start a project.", START, None)
    return project


def go_to(step: Step, project: Project) -> NoReturn:
    # A poll of this page, or a click in its dialog, may still be on its way. Streamlit would answer
    # it after the next page, in this page's name, and the browser would then go blank. It drops
    # the request only if it no longer knows the fragment.
    if context := get_script_run_ctx():
        context.fragment_storage.clear()
    st.switch_page(step.script, query_params={"project": project.id})


def head_for(step: Step, project: Project) -> None:
    """`go_to`, for a callback."""
    st.session_state["heading-for"] = (step, project)


def keep_heading(current: Step) -> None:
    """The mark goes only on arrival, because a click meanwhile can undo a page turn."""
    step, project = st.session_state.get("heading-for", (current, None))
    if step != current:
        go_to(step, project)
    st.session_state.pop("heading-for", None)


def link(step: Step, project: Project | None, label: str, icon: str, **more: str) -> None:
    parameters = {"project": project.id, **more} if project else None
    st.page_link(step.script, label=label, icon=f":material/{icon}:", query_params=parameters)


def next_step(step: Step, project: Project) -> None:
    if st.button(f"Next: {step.title}", icon=":material/arrow_forward:", icon_position="right"):
        go_to(step, project)


def empty_state(title: str, advice: str, step: Step, project: Project | None) -> NoReturn:
    notice("info", title, advice)
    link(step, project, f"Go to {step.title}", "arrow_forward")
    raise EndOfPage
