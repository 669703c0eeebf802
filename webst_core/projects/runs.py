"""The jobs that a project starts, and which of their results are still up to date."""

from contextlib import suppress
from typing import NamedTuple

from webst_core.errors import InputError
from webst_core.jobs.folder import Request
from webst_core.jobs.jobs import pool_key
from webst_core.projects.queries import Queries
from webst_core.projects.stored_project import StoredProject
from webst_core.projects.texts import Texts
from webst_core.recipes.settings import recipe_for
from webst_core.records import fingerprint
from webst_core.sources.gate import outgoing_of
from webst_core.sources.pool import Pool
from webst_core.sources.registry import (
    EXAMPLE_PREFIX,
    open_source,
    sources_key,
)
from webst_core.store.job import Job, Kind
from webst_core.store.state import ProjectState

_NO_SNIPPETS = pool_key(Pool())


class _Inputs(NamedTuple):
    """Fingerprints of what a job would be given."""

    fetch: str
    run: str
    collections: str


class Runs:
    def __init__(self, project: StoredProject, texts: Texts, queries: Queries) -> None:
        self._project, self._texts, self._queries = project, texts, queries
        self._kept_inputs: tuple[ProjectState, _Inputs] | None = None

    # Starting

    def start_fetch(self, then_train: bool = False) -> None:
        """Raises `ApprovalError` until the user has agreed to all that it would send."""
        request, inputs, sources = self._request(), self._inputs(), self._queries.sources()
        if sources is None:
            raise InputError("Choose a source to search first.")
        self._project.approvals.require(outgoing_of(request.plan, sources))
        self._project.jobs.start_fetch(request, inputs.fetch, inputs.collections, then_train)

    def start_training(self) -> None:
        fetch = self._usable_fetch()
        if fetch:
            self._project.jobs.start_training(
                self._request(), self._project.jobs.folder(fetch).pool(), fetch.collections
            )
        elif not self._project.state.sources:
            self.start_baseline()
        else:
            raise InputError("Fetch snippets for the current queries first.")

    def start_baseline(self) -> None:
        """Train without snippets, this once. The project keeps its source."""
        self._project.jobs.start_training(self._request().changed(sources=()), Pool())

    def start_all(self) -> None:
        active = self._project.jobs.active()
        if active and active.kind == "train" and self.is_current(active):
            return  # a second click
        if not self._project.state.sources:
            self.start_baseline()
        else:
            self.start_fetch(then_train=True)

    def retrain(self) -> None:
        """As the last run was made, with a new fetch only if the queries have changed."""
        run = self.latest()
        if run and self._is_baseline_by_choice(run):
            self.start_baseline()
        elif self.needs_fetch():
            self.start_fetch(then_train=True)
        else:
            self.start_training()

    # Where things stand

    def fetch(self) -> Job | None:
        """The one under way, or else the one whose snippets would train, or else the last."""
        fetches = self._jobs("fetch")
        if fetches and fetches[0].active:
            return fetches[0]
        return self._usable_fetch() or self._best(fetches)

    def training(self) -> Job | None:
        """The one under way, or else a run that is up to date, or else the last that says more."""
        jobs, run = self._jobs("train"), self.latest()
        if jobs and jobs[0].active:
            return jobs[0]
        if run and self.is_current(run):
            return run
        return self._best([job for job in jobs if job.status != "cancelled"])

    def latest(self) -> Job | None:
        """The newest finished run that is up to date, or else the newest."""
        return self._best(self._project.jobs.runs())

    def in_use(self) -> Job | None:
        """`latest`, unless an earlier one has been brought back since the last training."""
        runs, restored = self._project.jobs.runs(), self._project.state.restored
        if runs and restored and restored[1] == runs[0].id:
            return next((run for run in runs if run.id == restored[0]), None) or self.latest()
        return self.latest()

    def bring_back(self, run: Job) -> None:
        self._project.update(restored=(run.id, self._project.jobs.runs()[0].id))

    def setback(self, kind: Kind) -> Job | None:
        """The last job of this kind, if it failed or was cancelled."""
        jobs = self._jobs(kind)
        return jobs[0] if jobs and jobs[0].status in ("failed", "cancelled") else None

    def needs_fetch(self) -> bool:
        return bool(self._project.state.sources) and self._usable_fetch() is None

    def is_current(self, job: Job) -> bool:
        """Whether the job would be given the same inputs if it started now."""
        with suppress(InputError, OSError):
            inputs = self._inputs()
            same_files = job.collections in ("", inputs.collections)
            if job.kind == "fetch":
                return job.inputs == inputs.fetch and same_files
            if job.inputs != inputs.run:
                return False
            fetch = self._usable_fetch()
            if fetch is None:
                return same_files
            return fetch.pool == job.pool or self._is_baseline_by_choice(job)
        return False

    def _jobs(self, kind: Kind) -> list[Job]:
        return [job for job in self._project.jobs.all() if job.kind == kind]

    def _best(self, jobs: list[Job]) -> Job | None:
        """The newest job that is up to date, or else the newest."""
        return next(filter(self.is_current, jobs), jobs[0] if jobs else None)

    def _usable_fetch(self) -> Job | None:
        """A whole fetch comes before a later one that was cut short."""
        fetches = [job for job in self._jobs("fetch") if job.pool and self.is_current(job)]
        return min(fetches, key=lambda job: job.partial, default=None)

    def _is_baseline_by_choice(self, run: Job) -> bool:
        """Whether it passed over the source, and no snippets have arrived since."""
        if run.pool != _NO_SNIPPETS or self._project.jobs.folder(run).request().sources:
            return False
        fetch = self._usable_fetch()
        return fetch is None or fetch.started < run.started

    def _inputs(self) -> _Inputs:
        state = self._project.state
        if self._kept_inputs is None or self._kept_inputs[0] is not state:
            plan, language = self._queries.plan(), self._texts.corpus().language
            queries = {
                label: [(query.words, query.share) for query in ranked]
                for label, ranked in plan.queries.items()
            }
            fetch = fingerprint(plan.names or queries, sources_key(state.sources), language)
            # Without defaults, so that a setting added by a later version outdates no stored run.
            data, settings = state.data.model_dump(exclude_defaults=True), state.settings.chosen()
            if state.data.answers:
                data["answers"] = [(each.text, each.label) for each in state.data.answers]
            run = fingerprint([data, settings], state.excluded, fetch)
            self._kept_inputs = state, _Inputs(fetch, run, self._collections())
        return self._kept_inputs[1]

    def _collections(self) -> str:
        """The bundled one is left out, since it lies elsewhere in each installation."""
        names = [n for n in self._project.state.sources if not n.startswith(EXAMPLE_PREFIX)]
        sources = [open_source(name, self._texts.corpus().language) for name in names]
        local = [source.identity() for source in sources if not source.capabilities.remote]
        return fingerprint(local) if local else ""

    def _request(self) -> Request:
        state, split = self._project.state, self._texts.split()
        recipe_for(state.settings).check(split.examples, state.settings)
        return Request(
            split=split,
            whole=self._texts.whole_split(),
            settings=state.settings,
            sources=state.sources,
            plan=self._queries.plan(),
            excluded=state.excluded,
            run_inputs=self._inputs().run,
            askable=self._texts.askable(),
        )
