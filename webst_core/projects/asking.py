"""Starting a language model's work on a finished run, and finding what came of it."""

from webst_core.arms import Arm
from webst_core.errors import InputError
from webst_core.evaluation.ways import Peer
from webst_core.jobs.asking import peer_test_for, second_opinion_for
from webst_core.jobs.folder import Asking, JobFolder
from webst_core.projects.project import Project
from webst_core.store.data import rows
from webst_core.store.data.files import File
from webst_core.store.job import Job


def start_second_opinion(
    project: Project, run: JobFolder, arm: Arm, file: File, share: float
) -> None:
    """Raises `ApprovalError` until the user has agreed to the rows that it would send."""
    second, every_row = (
        second_opinion_for(run, share),
        rows.predicted_in(project.folder, project.naming, file.id),
    )
    found = [(each.row, each.prediction) for each in every_row if each.prediction]
    places = second.least_sure([row.text for row, _ in found], [said for _, said in found])
    if not (chosen := [found[at][0] for at in places]):
        raise InputError("That share of this file is less than one row. Choose a larger one.")
    project.approvals.require(second.labeller([row.text for row in chosen]).outgoing())
    _start(project, Asking(run=run.job, arm=arm, file=file.id, rows=[row.id for row in chosen]))


def start_peer(project: Project, run: JobFolder) -> None:
    project.approvals.require(peer_test_for(run).outgoing())
    _start(project, Asking(run=run.job, arm=run.result().kept))


def _start(project: Project, wanted: Asking) -> None:
    earlier = latest_asking(project, wanted.run, wanted.file)
    project.jobs.start("ask", wanted)
    if earlier:
        project.jobs.delete(earlier)


def latest_asking(project: Project, run: str, file: int | None = None) -> Job | None:
    """About that file, or else as the run's peer."""
    for job in project.jobs.all():
        if job.kind == "ask":
            wanted = project.jobs.folder(job).load(Asking)
            if (wanted.run, wanted.file) == (run, file):
                return job
    return None


def peer_of(project: Project, run: str) -> Peer | None:
    job = latest_asking(project, run)
    return project.jobs.folder(job).peer() if job and job.status == "done" else None
