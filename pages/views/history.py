"""Finished runs: name them, set them side by side, or run one again."""

from functools import partial

import streamlit as st

from pages.jobs import can_start
from pages.navigation import require_project
from pages.runs import require_runs, run_title
from pages.widgets import action, change_button, heading, html, notice, section, small_print, stored
from webst_core.evaluation.comparison import Difference
from webst_core.lab.conclusion import reading
from webst_core.workspace import history
from webst_core.workspace.history import Line, PastRun

project = require_project()


def described(difference: Difference | None) -> str:
    if difference is None:
        return "No test document in common"
    change, low, high = (100 * value for value in difference[:3])
    return f"{reading(difference)}: {change:+.1f} points ({low:+.1f} to {high:+.1f})"


def comparison_table(runs: list[PastRun], lines: list[Line]) -> None:
    row = '<tr class="{}"><th>{}</th>' + "<td>{}</td>" * len(runs) + "</tr>"
    cells = [
        ("differs" * each.differs, each.title + " ≠" * each.differs, *each.values) for each in lines
    ]
    head = "<th>{}</th>" * len(runs)
    html(
        f'<div class="wide" tabindex="0"><table class="listing side"><tr><th></th>{head}</tr>'
        f"{row * len(cells)}</table></div>",
        *(run.name for run in runs),
        *(value for values in cells for value in values),
    )


def side_by_side_section(runs: list[PastRun]) -> None:
    section("Side by side")
    known = {run.job.id: run for run in runs}
    picked = st.multiselect(
        "Runs to compare",
        list(known),
        list(known)[:2][::-1],
        format_func=lambda key: run_title(known[key]),
        max_selections=history.MAX_SIDE_BY_SIDE,
        select_all=False,
    )
    if chosen := [known[key] for key in picked]:
        tests = ["–", *map(described, history.against_first(chosen))]
        tested = [Line("Against the first", tests, False)] if chosen[1:] else []
        settings = sorted(history.side_by_side(chosen), key=lambda line: not line.differs)
        comparison_table(chosen, [*history.accuracies(chosen), *tested, *settings])
        small_print(["≠ marks what differs. The test compares the runs' web + filter arms."])


def one_run_section(runs: list[PastRun]) -> None:
    section("Name a run, or run it again")
    known = {run.job.id: run for run in runs}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = known[st.selectbox("Run", list(known), format_func=lambda key: run_title(known[key]))]
        rename = partial(project.rename, run.job.id)
        st.text_input("Name", max_chars=80, **stored(f"name-{run.job.id}", run.name, rename))
        st.button(
            "Run again",
            help="From the examples and snippets stored with it. Nothing is searched.",
            disabled=not can_start(project),
            on_click=action(partial(history.run_again, project, run)),
        )
        with st.popover("Delete", disabled=not can_start(project)):
            change_button("Delete this run for good", partial(history.delete_run, project, run))
    if project.jobs.active():
        notice("info", "Working…")
    elif repeat := history.repeated_exactly(run, runs):
        original, same = repeat
        result = "the same result" if same else "another result"
        notice("good" if same else "warning", f"This repeats {original.name}, with {result}.")


heading("History", "Every finished run keeps its examples, settings, snippets and models.")
finished = require_runs(project)
one_run_section(finished)
side_by_side_section(finished)
