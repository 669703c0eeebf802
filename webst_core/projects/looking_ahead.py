"""Working out what a project's other pages will need, while the user reads this one."""

from contextlib import suppress

from webst_core.caching import caching_for
from webst_core.errors import WebstError
from webst_core.projects import using
from webst_core.projects.experiments import Experiments
from webst_core.projects.past_runs import past_runs
from webst_core.projects.project import Project
from webst_core.text.parts import Text


def look_ahead(project: Project) -> None:
    """All of it is memoised. Whatever fails here fails again, and is shown, on its own page."""
    with suppress(WebstError, OSError), caching_for(project.id):
        project.texts.statistics()
        project.texts.read_otherwise()
        if fetch := project.runs.fetch():
            project.jobs.folder(fetch).request()
        for run in past_runs(project)[:1]:
            run.comparison()
            run.folder.events()
            run.folder.advice()
            using.explain(run.folder, run.folder.result().kept, Text("A first text"))
        project.texts.counts()
        project.texts.split()
        project.texts.whole_split()
        experiments = Experiments(project)
        experiments.estimate(experiments.build(experiments.draft()))
