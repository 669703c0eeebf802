"""One run's report, led by the table that its model has classified, if there is one."""

from webst_core.arms import KEPT, Arm
from webst_core.projects.classified import latest_classified
from webst_core.projects.contents import FileContents
from webst_core.projects.past_runs import PastRun
from webst_core.projects.project import Project
from webst_core.reporting.report import report_html


def run_report(
    project: Project, run: PastRun, arm: Arm = KEPT, split_by: str = "", quotes_tests: bool = True
) -> bytes:
    classified, contents = latest_classified(project, run.folder, arm), None
    if classified and classified.job.status == "done":
        contents = FileContents(classified).contents(split_by)
    return report_html(
        run.comparison(),
        f"{project.state.name}: {run.name}",
        contents=contents,
        test=run.folder.request().split.test if quotes_tests else (),
        is_example=bool(project.state.example),
    )
