"""A project's experiments: the one being designed, and those that have been started."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.design import Design, Trial
from webst_core.evaluation.setup import Setup
from webst_core.jobs.folder import JobFolder
from webst_core.lab.estimate import Estimate, estimate
from webst_core.lab.experiment import Experiment
from webst_core.lab.presets import PRESETS, fitted
from webst_core.lab.trials import TrialFolder
from webst_core.projects.project import Project
from webst_core.queries.plan import ClassEdits
from webst_core.recipes.common_options import ENCODER
from webst_core.records import fingerprint
from webst_core.store.job import Job
from webst_core.store.state import ProjectState
from webst_core.text.encoders.catalogue import NO_ENCODER


@dataclass(frozen=True)
class Started:
    """`job` is the latest start of this experiment."""

    name: str
    job: Job
    folder: JobFolder

    def comparison(self) -> Comparison:
        return _comparison(self.folder, len(self.folder.trials().missing()))


@lru_cache(maxsize=16)
def _comparison(folder: JobFolder, missing: int) -> Comparison:
    return Comparison(folder.experiment().design, folder.trials().finished())


class Experiments:
    def __init__(self, project: Project) -> None:
        self._project = project

    @property
    def _base(self) -> Setup:
        project, settings = self._project, self._project.settings
        run = project.runs.latest()
        is_current = settings.uses(ENCODER) and run and project.runs.is_current(run)
        if run and is_current and project.jobs.folder(run).result().encoder is None:
            # The encoder could not be downloaded, so carry on as that run did.
            settings = settings.changed(encoder=NO_ENCODER)
        return Setup(settings=settings, sources=project.state.sources)

    def _fitted(self, design: Design) -> Design:
        return fitted(
            design, self._project.texts.corrected()[0], bool(self._project.files.all("test"))
        )

    def preset(self, name: str) -> Design:
        return self._fitted(PRESETS[name].on(self._base))

    def draft(self) -> Design:
        """What it does not vary follows the project's own settings."""
        draft = self._project.state.draft
        return draft.changed(base=self._base) if draft else self.preset(next(iter(PRESETS)))

    def change_draft(self, **changes: Any) -> None:
        draft = self.draft()

        def as_shown(state: ProjectState) -> ProjectState:
            return state.changed(draft=(state.draft or draft).changed(base=draft.base))

        self._project.save(self._project.state.changed(draft=draft.changed(**changes)), as_shown)

    def cross_validation(self) -> Design:
        """Without a search, if the latest run passed over the project's source."""
        project, base = self._project, self._base
        run = project.runs.latest()
        if run and project.runs.is_current(run):
            base = base.changed(sources=project.jobs.folder(run).request().sources)
        return self._fitted(Design(base=base, testing="k_fold", draws=1))

    def passes_over_edits(self, design: Design) -> bool:
        """Whether it searches, with other queries than those that someone has edited."""
        is_edited = any(each.edits != ClassEdits() for each in self._project.naming.in_use)
        return is_edited and any(setup.sources for setup in design.setups())

    def build(self, design: Design) -> Experiment:
        project, state = self._project, self._project.state
        corpus, test = project.texts.corrected()
        return Experiment(
            design=design,
            corpus=corpus,
            test=test,
            struck=sorted(state.struck),
            released=sorted(state.released),
            excluded=state.excluded,
        ).ready()

    def continued(self, started: Started) -> Experiment:
        """With today's struck words, code and collections. If any differs, it starts over."""
        state = self._project.state
        words = {"struck": sorted(state.struck), "released": sorted(state.released)}
        return started.folder.experiment().changed(**words).ready()

    def estimate(self, experiment: Experiment) -> Estimate:
        return estimate(experiment, self._missing(experiment))

    def _missing(self, experiment: Experiment) -> list[Trial]:
        """The trials that no earlier experiment has finished."""
        return TrialFolder(self._project.folder / "trials", experiment.trial_keys()).missing()

    def start(self, design: Design) -> None:
        self._start(self.build(design))

    def resume(self, started: Started) -> None:
        self._start(self.continued(started))

    def _start(self, experiment: Experiment) -> None:
        self._project.approvals.require(experiment.outgoing(self._missing(experiment)))
        self._project.jobs.start("experiment", experiment)

    def all(self) -> list[Started]:
        """The most recently started first."""
        jobs, names = self._project.jobs, self._project.state.names
        latest = {job.inputs: job for job in reversed(jobs.all()) if job.kind == "experiment"}
        started = [
            Started(names.get(key) or f"Experiment {number}", job, jobs.folder(job))
            for number, (key, job) in enumerate(latest.items(), start=1)
        ]
        return sorted(started, key=lambda each: -each.job.started)

    def find(self, design: Design) -> Started | None:
        key = fingerprint(self.build(design))
        return next((each for each in self.all() if each.job.inputs == key), None)
