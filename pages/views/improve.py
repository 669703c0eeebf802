"""Every text of the project in one table, to label, correct and retrain from."""

import streamlit as st

from pages import inputs, jobs
from pages.buttons import button
from pages.class_editor import class_editor
from pages.files import choose_file
from pages.finding import finding_controls, finding_section
from pages.labeller import save_labels
from pages.navigation import CORPUS, SNIPPETS, USE, empty_state, link, require_project
from pages.runs import run_title
from pages.widgets import heading, notice, section, showing_problems, small_print, text_table
from pages.workbench import download_buttons, workbench_section
from webst_core.advice.advice import Advice
from webst_core.arms import SAVED
from webst_core.errors import InputError
from webst_core.evaluation.quality import about_answers
from webst_core.projects.classified import classifying_progress, files_to_classify
from webst_core.projects.past_runs import PastRun, past_runs, without_answers
from webst_core.projects.side_by_side import rival_sentence
from webst_core.projects.steps import corpus_problem
from webst_core.store.job import Job
from webst_core.wording import counted

project = require_project()


def progress_of(run: PastRun, runs: list[PastRun]) -> str:
    result, examples = run.folder.result(), run.folder.request().split.examples
    learned = f"{run.name} has learned from {counted(len(examples.answered), 'label')} given here."
    if not examples.answered:
        learned = f"{run.name} is in use."
    if not result.tested:
        return learned
    learned += (
        f" It gets {result.accuracy(SAVED):.1%} of {counted(result.tested, 'test document')} right."
    )
    learned += f" {about_answers(result.answered(SAVED) or 0)}"
    if rival := rival_sentence(run, runs):
        return f"{learned} {rival}"
    if examples.answered and (plain := without_answers(run, runs)):
        before = plain.folder.result().accuracy(SAVED)
        learned += f" Without them, and with all else the same, it got {before:.1%}."
    return learned


def retraining_section(job: Job) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        # It keeps its place, so that the second half of a double click cancels nothing.
        st.button("Retrain", disabled=True, key="retraining", shortcut="T")
        jobs.cancel_button(project, job)
        with st.container():
            jobs.show_activity(project, job)


def retrain() -> None:
    save_labels()
    project.runs.train_on_labels()


def model_section(run: PastRun | None, runs: list[PastRun]) -> None:
    is_current = bool(run and project.runs.is_current(run.job))
    said = progress_of(run, runs) if run else "Nothing is trained yet."
    if run and not is_current:
        said += " It has not yet learned your latest changes."
    with st.container(horizontal=True, vertical_alignment="center"):
        blocked = jobs.why_busy(project) or (
            corpus_problem(project) and "The classes are not ready."
        )
        kind = "secondary" if is_current else "primary"
        button("Retrain" if run else "Train", retrain, "retrain", blocked, type=kind, shortcut="T")
        small_print([said])
    last = next(iter(project.jobs.all()), None)
    if last and not is_current and last.status == "failed" and last.kind in ("fetch", "train"):
        notice("bad", "Retraining failed.", f"{last.error} Your labels are kept.")
        if last.kind == "fetch":
            link(SNIPPETS, project, "See the ways on, under Snippets", "arrow_forward")


def taking_section(run: PastRun | None, runs: list[PastRun]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        likely = [*files_to_classify(project), *project.files.all()]
        file = choose_file(project, likely, "File to download")
        assert file is not None
        download_buttons(project, file)
        if run and len(runs) > 1:
            by_id = {each.job.id: each for each in runs}
            inputs.select(
                "The model in use",
                by_id,
                "model-in-use",
                run.job.id,
                lambda key: project.runs.put_in_use(by_id[key].job),
                lambda key: run_title(by_id[key]),
                width=300,
                help="It serves here and on Use, until you train or choose another.",
            )
    if run and (
        waiting := classifying_progress(project, file, run.folder, run.folder.result().kept).none
    ):
        texts = counted(waiting, "text")
        small_print([f"Training did not look at {texts} of this file."])
        link(USE, project, "Go to Use", "arrow_forward")


def confusions_section(advice: Advice) -> None:
    section("Classes that get confused")
    text_table(
        ["Classes", "Examples taken for the other", "Your texts that fall between them"],
        [(" and ".join(each.classes), each.mistaken, each.torn) for each in advice.confusions],
    )
    small_print(["Label more of these, describe each, or merge them."])


heading(
    "Improve", "Label a few texts, correct any slips, and retrain. Every label is saved at once."
)
try:
    project.texts.corpus()
except InputError as error:
    empty_state("The texts are not ready.", str(error), CORPUS, project)
finished, in_use = past_runs(project), project.runs.in_use()
used = next((each for each in finished if each.job == in_use), None)
with st.container():
    if (working := project.jobs.active()) and (working.kind == "train" or working.then_train):
        retraining_section(working)
    else:
        model_section(used, finished)
if finder := finding_controls(project):
    with showing_problems():
        finding_section(project, finder)
else:
    workbench_section(project)
taking_section(used, finished)
has_classes = len(project.classes.names()) > 1
editor = st.expander(
    "Add, rename, merge or delete classes",
    not has_classes,
    icon=":material/category:",
    on_change="rerun",
    key="class-editor",
)
if editor.open:
    with editor:
        class_editor(project)
if used and used.folder.advice().confusions:
    confusions_section(used.folder.advice())
