"""Finding the few texts of one class: the likeliest first, until a sample says that it may stop."""

from functools import partial
from itertools import accumulate

import streamlit as st

from pages import charts, inputs, jobs
from pages.buttons import button
from pages.labeller import Place, labeller, save_labels
from pages.session import page_memory
from pages.widgets import notice, small_print
from webst_core.advice.ranking import LAG
from webst_core.evaluation.stopping import RECALL, Sample
from webst_core.projects.finding import Finder, Progress, files_to_search, start_finding
from webst_core.projects.project import Project
from webst_core.wording import counted

_MODES = {False: "Likeliest first", True: "A random sample"}


def finding_controls(project: Project) -> Finder | None:
    finder, files = Finder.of(project), {each.id: each for each in files_to_search(project)}
    classes = {each.id: project.naming.name(each) for each in project.naming.in_use}
    if not (files and classes):
        return None
    file = finder.file if finder else next(iter(files.values()))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        inputs.select(
            "Find the texts of one class",
            classes,
            "find-class",
            finder.class_id if finder and finder.class_id in classes else None,
            lambda key: start_finding(project, key, file) if key else project.update(finding=None),
            classes.__getitem__,
            placeholder="Choose a class",
            width=300,
        )
        if finder and len(files) > 1:
            inputs.select(
                "In the file",
                files,
                "find-file",
                file.id,
                lambda key: start_finding(project, finder.class_id, files[key]),
                lambda key: files[key].name,
                width=300,
            )
        if finder:
            button("Stop finding", partial(project.update, finding=None), type="tertiary")
    return finder


def finding_section(project: Project, finder: Finder) -> None:
    if (job := finder.job) and job.active:
        jobs.show_activity(project, job)
        jobs.cancel_button(project, job)
        return
    if job:
        notice("warning", "The texts are not ready to be ranked.", job.error or "It was cancelled.")
        button("Try again", partial(start_finding, project, finder.class_id, finder.file))
        return
    progress, memory = finder.progress(), page_memory()
    is_sampling = memory.setdefault("sampling", False) and progress.sample is not None

    def switch(sampling: bool) -> None:
        save_labels()
        if sampling and progress.sample is None:
            finder.start_sample()
        memory["sampling"] = sampling

    inputs.segments("Read", _MODES, "find-mode", is_sampling, switch, label_visibility="collapsed")
    place: Place = memory.setdefault("find-place", Place(sortable=False))
    found_by = (project.state.finding if is_sampling else None, finder.class_id, finder.file.id)
    unread = progress.to_sample if is_sampling else finder.ranked()
    if place.found_by != found_by:
        place.show(unread, found_by)
    else:
        place.rerank(unread, LAG)
    if place.rows:
        with st.container(key="workbench"):
            labeller(project, place)
    told, chart = st.columns(2, gap="large")
    with told:
        _tell(finder, progress)
    with chart:
        charts.draw_found([0, *accumulate(map(int, progress.finds))])


def _tell(finder: Finder, progress: Progress) -> None:
    read, sample = len(progress.finds), progress.sample
    so_far = f"{sum(progress.finds):,} found in {read:,} read, with {progress.unread:,} unread."
    if not progress.unread:
        notice("good", "Every text has been read.", so_far)
    elif sample is None:
        advice = "When finds become rare, read a random sample. That tells how many may remain."
        notice("info", so_far, advice)
    elif sample.may_stop:
        sure = f"At least {RECALL:.0%} have been found, with 95% confidence."
        notice("good", sure, f"{so_far} {_remaining(sample)}")
    else:
        more = counted(sample.more_to_draw, "more random text")
        needed = f"If {more} hold none, at least {RECALL:.0%} have been found."
        notice("info", so_far, f"{_remaining(sample)} {needed}")
        with st.container(horizontal=True, vertical_alignment="center"):
            button("Start a new sample", finder.start_sample)
            small_print(["That pays only if this one began while many were still unfound."])


def _remaining(sample: Sample) -> str:
    drawn = counted(sample.drawn, "random text")
    return f"Going by {drawn}, up to {sample.most_remaining:,} may remain."
