"""One run's report, led by the table that its model has classified, if there is one."""

from webst_core.arms import Arm
from webst_core.projects.asking import peer_of
from webst_core.projects.classified import classifying_progress, files_to_classify
from webst_core.projects.contents import FileContents
from webst_core.projects.past_runs import PastRun
from webst_core.projects.project import Project
from webst_core.reporting.report import report_html
from webst_core.store.data.files import File


def run_report(
    project: Project,
    run: PastRun,
    arm: Arm | None = None,
    file: File | None = None,
    split_by: str = "",
    quotes_tests: bool = True,
) -> bytes:
    project, arm = project.reopened(), arm or run.folder.result().kept
    done = (
        f
        for f in files_to_classify(project)
        if classifying_progress(project, f, run.folder, arm).is_complete
    )
    file = file or next(done, None)
    contents = (
        FileContents(project, file).contents(split_by) if file and project.naming.in_use else None
    )
    return report_html(
        run.comparison(),
        (project.state.report_title or project.state.name)
        if contents
        else f"{project.state.name}: {run.name}",
        contents=contents,
        test=run.folder.request().split.test if quotes_tests else (),
        peer=peer_of(project, run.job.id),
        is_example=bool(project.state.example),
    )
