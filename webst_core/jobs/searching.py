"""Where a stored run's model looks new texts up."""

from webst_core.arms import Arm
from webst_core.jobs.folder import JobFolder
from webst_core.pipeline.classifying import Searching
from webst_core.sources.registry import open_sources
from webst_core.store.approvals import Approvals
from webst_core.store.state import stored_state


def searching_for(run: JobFolder, arm: Arm) -> Searching | None:
    """In the sources that it was trained with, behind the project's gate as that is today."""
    description = run.model(arm).description
    if not description.searches:
        return None
    sources = open_sources(run.request().sources, description.language)
    assert sources is not None
    return Searching(sources, Approvals(run.access).require, stored_state(run.access).struck)
