"""The jobs that a project starts, and which of their results are still up to date."""

from contextlib import suppress
from typing import NamedTuple

from webst_core.errors import InputError
from webst_core.jobs.folder import Request, Rival
from webst_core.jobs.jobs import pool_key
from webst_core.jobs.recording import record_run
from webst_core.pipeline.teaching import Teacher, has_teacher
from webst_core.projects.queries import Queries
from webst_core.projects.stored_project import StoredProject
from webst_core.projects.texts import Texts
from webst_core.recipes.common_options import LOOK_UP
from webst_core.recipes.settings import recipe_for
from webst_core.records import fingerprint
from webst_core.sources.fetching import outgoing_for
from webst_core.sources.gate import Outgoing
from webst_core.sources.pool import Pool
from webst_core.sources.registry import (
    EXAMPLE_PREFIX,
    open_source,
    sources_key,
)
from webst_core.store.data.classes import as_ids
from webst_core.store.data.dump import Head
from webst_core.store.job import Job, Kind
from webst_core.store.state import ProjectState

_NO_SNIPPETS = pool_key(Pool())


class _Inputs(NamedTuple):
    """Fingerprints of what a job would be given."""

    fetch: str
    run: str
    collections: str


def _for_the_teacher(request: Request) -> list[Outgoing]:
    if not has_teacher(request.settings):
        return []
    return Teacher(request.split, request.settings, request.struck).outgoing()


class Runs:
    def __init__(self, project: StoredProject, texts: Texts, queries: Queries) -> None:
        self._project, self._texts, self._queries = project, texts, queries
        self._kept_inputs: tuple[ProjectState, Head, _Inputs] | None = None

    # Starting

    def start_fetch(self, then_train: bool = False) -> None:
        """Raises `ApprovalError` until the user has agreed to all that it would send."""
        self._project.note_others_changes()
        request, inputs, sources = self._request(), self._inputs(), self._queries.sources()
        if sources is None:
            raise InputError("Choose a source to search first.")
        teaching = _for_the_teacher(request) if then_train else []
        self._project.approvals.require(outgoing_for(request.plan, sources) + teaching)
        self._project.jobs.start_fetch(request, inputs.fetch, inputs.collections, then_train)

    def start_training(self) -> None:
        self._project.note_others_changes()
        fetch = self._usable_fetch()
        if fetch:
            self._train(self._request(), self._project.jobs.folder(fetch).pool(), fetch.collections)
        elif not self._project.state.sources:
            self.start_baseline()
        else:
            raise InputError("Fetch snippets for the current queries first.")

    def start_baseline(self) -> None:
        """Train without snippets, this once. The project keeps its source."""
        self._project.note_others_changes()
        self._train(self._request().changed(sources=()), Pool())

    def _train(self, request: Request, pool: Pool, collections: str = "") -> None:
        self._project.approvals.require(_for_the_teacher(request))
        self._project.jobs.start_training(request, pool, collections)

    def start_all(self) -> None:
        active = self._project.jobs.active()
        if active and active.kind == "train" and self.is_current(active):
            return  # a second click
        if not self._project.state.sources:
            self.start_baseline()
        else:
            self.start_fetch(then_train=True)

    def retrain(self) -> None:
        """As the model in use was made, with a new fetch only if the queries have changed."""
        self._project.note_others_changes()
        run, looks_up = self.in_use(), self._project.settings.is_on(LOOK_UP)
        if run and self._is_baseline_by_choice(run) and not looks_up:
            self.start_baseline()
        elif self.needs_fetch():
            self.start_fetch(then_train=True)
        else:
            self.start_training()

    def train_on_labels(self) -> None:
        """A first training searches only for a look-up, which can do nothing without."""
        if self.in_use() or self._project.settings.is_on(LOOK_UP):
            self.retrain()
        else:
            self.start_baseline()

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
        """The run that was last trained or chosen."""
        runs = self._project.jobs.runs()[::-1]
        return max(runs, key=lambda run: run.chosen or 0, default=None)

    def put_in_use(self, run: Job) -> None:
        self._project.jobs.choose(run)
        record_run(self._project.folder, run.id)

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
        state, head, kept = self._project.state, self._project.head, self._kept_inputs
        if kept is None or kept[0] is not state or kept[1] is not head:
            plan, language = self._queries.plan(), self._texts.corpus().language
            queries = {
                label: [(query.words, query.share) for query in ranked]
                for label, ranked in plan.queries.items()
            }
            fetch = fingerprint(plan.names or queries, sources_key(state.sources), language)
            if plan.brief:
                fetch = fingerprint(fetch, plan.brief)
            data: object = self._texts.digest()
            if state.converted and state.converted[0] == data:
                data = state.converted[1]
            # Without defaults, so that a setting added by a later version outdates no stored run.
            run = fingerprint([data, self._project.settings.chosen()], state.excluded, fetch)
            kept = self._kept_inputs = state, head, _Inputs(fetch, run, self._collections())
        return kept[2]

    def _collections(self) -> str:
        """And the writer. The bundled one is left out, since its place is each installation's."""
        names = [n for n in self._project.state.sources if not n.startswith(EXAMPLE_PREFIX)]
        sources = [open_source(name, self._texts.corpus().language) for name in names]
        local = [
            s.identity() for s in sources if s.capabilities.writes or not s.capabilities.remote
        ]
        return fingerprint(local) if local else ""

    def _request(self) -> Request:
        project = self._project
        settings, split, naming = project.settings, self._texts.split(), project.naming
        recipe_for(settings).check(split.examples, settings)
        return Request(
            split=split,
            whole=self._texts.whole_split(),
            settings=settings,
            sources=project.state.sources,
            plan=self._queries.plan(),
            excluded=project.state.excluded,
            run_inputs=self._inputs().run,
            askable=self._texts.askable(),
            checked_texts=self._texts.checked(),
            class_ids={naming.name(each): each.id for each in naming.in_use},
            rival=self._rival(),
            struck=project.state.struck,
        )

    def _rival(self) -> Rival | None:
        """The model in use, if it can be tested on checked rows beside the new one."""
        if not (self._texts.tests_on_checks() and (run := self.in_use())):
            return None
        naming, ids = self._project.naming, self._project.jobs.folder(run).request().class_ids
        names = {name: naming.label(as_ids([class_id])) for name, class_id in ids.items()}
        return Rival(run.id, names)
