"""Finished runs: name them, set them side by side, or run one again."""

from functools import partial

import streamlit as st

from pages import inputs, jobs
from pages.buttons import button, removal
from pages.navigation import require_project
from pages.runs import require_runs, run_title, select_run
from pages.session import page_memory
from pages.widgets import heading, html, notice, section, small_print
from webst_core.evaluation.significance import Difference
from webst_core.projects.past_runs import (
    PastRun,
    delete_run,
    is_in_use,
    repeated_exactly,
    run_again,
)
from webst_core.projects.side_by_side import (
    MAX_SIDE_BY_SIDE,
    Line,
    accuracies,
    against_first,
    side_by_side,
)

project = require_project()


def described(difference: Difference | None) -> str:
    if difference is None:
        return "No test document in common"
    change, low, high = (100 * value for value in difference[:3])
    return f"{difference.reading}: {change:+.1f} points ({low:+.1f} to {high:+.1f})"


def comparison_table(runs: list[PastRun], lines: list[Line]) -> None:
    row = '<tr class="{}"><th>{}</th>' + "<td>{}</td>" * len(runs) + "</tr>"
    cells = [
        ("differs", f"{each.title} ≠", *each.values)
        if each.differs
        else ("", each.title, *each.values)
        for each in lines
    ]
    head = "<th>{}</th>" * len(runs)
    html(
        f'<div class="wide" tabindex="0"><table class="listing side"><tr><th></th>{head}</tr>'
        f"{row * len(cells)}</table></div>",
        *(run.name + " (in use)" * is_in_use(project, run) for run in runs),
        *(value for values in cells for value in values),
    )


def side_by_side_section(runs: list[PastRun]) -> None:
    section("Side by side")
    known = {run.job.id: run for run in runs}
    memory = page_memory()
    picked = [key for key in memory.get("compared", list(known)[1::-1]) if key in known]
    inputs.multiselect(
        "Runs to compare",
        known,
        "compared",
        picked,
        lambda keys: memory.update(compared=keys),
        lambda key: run_title(known[key]),
        viewing=True,
        max_selections=MAX_SIDE_BY_SIDE,
    )
    if chosen := [known[key] for key in picked]:
        tests = ["–", *map(described, against_first(chosen))]
        tested = [Line("Against the first", tests, False)] if len(chosen) > 1 else []
        settings = sorted(side_by_side(chosen), key=lambda line: not line.differs)
        comparison_table(chosen, [*accuracies(chosen), *tested, *settings])
        small_print(["≠ marks what differs. The test compares the classifiers that were kept."])


def one_run_section(runs: list[PastRun]) -> None:
    section("Name a run, put it in use, or run it again")
    known = {run.job.id: run for run in runs}
    memory, busy = page_memory(), jobs.why_busy(project)
    run = known.get(memory.setdefault("run", runs[0].job.id))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        select_run(
            project,
            known,
            run.job.id if run else None,
            lambda key: memory.update(run=key),
            placeholder="Choose a run",
        )
        if run:
            key, again = run.job.id, partial(run_again, project, run)
            inputs.text("Name", f"name-{key}", run.name, partial(project.rename, key), max_chars=80)
            if not is_in_use(project, run):
                button("Put in use", partial(project.runs.put_in_use, run.job), f"use-{key}")
            hint = "From the examples and snippets stored with it. Nothing is searched."
            button("Run again", again, f"again-{key}", busy, help=hint)
            question = f"Delete {run_title(run)}, with its models and snippets, for good?"
            needed = "It is in use." if len(runs) > 1 and is_in_use(project, run) else None
            if not busy:
                delete = partial(delete_run, project, run)
                removal("Delete", question, delete, f"delete-{key}", needed)
    with st.container():
        if run is None:
            notice("info", "That run has been deleted.", "Choose another.")
        elif not busy:
            repeats_section(run, runs)


def repeats_section(run: PastRun, runs: list[PastRun]) -> None:
    for each in runs:
        repeat = repeated_exactly(each, runs)
        if repeat and run in (each, repeat[0]):
            original, same = repeat
            result = "the same result" if same else "another result"
            said = f"{each.name} repeats {original.name}, with {result}."
            notice("good" if same else "warning", said)
            return


heading("History", "Every finished run keeps its examples, settings, snippets and models.")
finished = require_runs(project)
one_run_section(finished)
side_by_side_section(finished)
