"""One project: its sources and queries, and the jobs that it starts."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from webst_core.errors import InputError
from webst_core.learning.recipes import snippets_wanted
from webst_core.pipeline import budget_for
from webst_core.queries.plan import ClassEdits, Plan, typed_words
from webst_core.records import fingerprint
from webst_core.sources.pool import Pool
from webst_core.sources.registry import (
    EXAMPLE_PREFIX,
    NO_SOURCE,
    combine,
    offered,
    open_source,
    open_sources,
    parts_of,
)
from webst_core.sources.source import Sources
from webst_core.workspace import derived
from webst_core.workspace.jobs.folder import Request
from webst_core.workspace.jobs.job import Job
from webst_core.workspace.state import ProjectState
from webst_core.workspace.texts import ProjectTexts


class Project(ProjectTexts):
    _inputs: tuple[ProjectState, str, str] | None = None

    def rename(self, key: str, name: str) -> None:
        """Name a run or an experiment."""
        self.update(names=self.state.names | {key: " ".join(name.split())})

    # Queries

    def known_sources(self) -> list[str]:
        state = self.state
        example = [EXAMPLE_PREFIX + state.example] if state.example else []
        names = [*example, *offered(), *state.added_sources, *parts_of(state.source)]
        return list(dict.fromkeys(filter(None, names)))

    def add_source(self, name: str, alone: bool) -> None:
        open_source(name, self.corpus().language)  # so that nothing unusable is stored
        state = self.state
        self.update(
            source=name if alone else combine([state.source, name]),
            added_sources=list(dict.fromkeys([*state.added_sources, name])),
        )

    def sources(self) -> Sources | None:
        return open_sources(self.state.source, self.corpus().language)

    def edits(self, label: str) -> ClassEdits:
        return self.state.edits.get(label, ClassEdits())

    def edit(self, label: str, edits: ClassEdits) -> None:
        self.update(edits=self.state.edits | {label: edits})

    def add_words(self, label: str, typed: str) -> None:
        self._refuse_struck(typed)
        self.edit(label, self.edits(label).with_added(typed, self.corpus().language))

    def set_queries(self, label: str, typed: Sequence[tuple[str, float | None]]) -> None:
        for text, _ in typed:
            self._refuse_struck(text)
        self.edit(label, self.edits(label).with_queries(typed, self.corpus().language))

    def _refuse_struck(self, typed: str) -> None:
        for word in self._words([typed]):
            if word in self.state.struck:
                raise InputError(f"“{word}” is struck out. Take it off that list to search for it.")

    def strike(self, typed: Iterable[str]) -> None:
        """Replace the words that no query of this project may hold."""
        self._replace_words("struck", typed)

    def release(self, typed: Iterable[str]) -> None:
        """Replace the names that generated queries may hold."""
        self._replace_words("released", typed)

    def _replace_words(self, name: str, typed: Iterable[str]) -> None:
        """What another editor has put on the list meanwhile stays there."""
        seen, wanted = getattr(self.state, name), self._words(typed)

        def change(stored: ProjectState) -> ProjectState:
            kept = [word for word in getattr(stored, name) if word in wanted or word not in seen]
            new = [word for word in wanted if word not in seen and word not in kept]
            return stored.changed(**{name: kept + new})

        self._write(change)

    def _words(self, typed: Iterable[str]) -> list[str]:
        language = self.corpus().language
        return list(dict.fromkeys(word for text in typed for word in typed_words(text, language)))

    def plan(self) -> Plan:
        state, sources = self.state, self.sources()
        basis = (self.folder, self._data, derived.splitting(state.settings))
        names = derived.people(*basis) if sources and sources.remote else frozenset()
        return derived.plan(
            *basis,
            budget_for(state.settings, sources),
            snippets_wanted(state.settings),
            tuple(state.edits.items()),
            state.struck,
            names.difference(state.released),
        )

    def exclude(self, snippet_ids: Collection[str], excluded: bool) -> None:
        combine = set.union if excluded else set.difference
        self._write(lambda s: s.changed(excluded=sorted(combine(set(s.excluded), snippet_ids))))

    # Jobs

    def start_fetch(self, then_train: bool = False) -> None:
        self.jobs.start_fetch(self._request(), self._fingerprints()[0], then_train)

    def start_training(self) -> None:
        if self.needs_fetch():
            raise InputError("Fetch snippets for the current queries first.")
        fetch = self._current_fetch()
        self.jobs.start_training(
            self._request(), self.jobs.folder(fetch).pool() if fetch else Pool()
        )

    def start_all(self) -> None:
        if self.state.source == NO_SOURCE:
            self.start_training()
        else:
            self.start_fetch(then_train=True)

    def fetch(self) -> Job | None:
        return self._best([job for job in self.jobs.all() if job.kind == "fetch"])

    def training(self) -> Job | None:
        return self._best([job for job in self.jobs.all() if job.kind == "train"])

    def run(self) -> Job | None:
        return self._best(self.jobs.runs())

    def _best(self, jobs: list[Job]) -> Job | None:
        """The newest job that is active or up to date, or else the newest."""
        fitting = (job for job in jobs if job.active or self.is_current(job))
        return next(fitting, jobs[0] if jobs else None)

    def needs_fetch(self) -> bool:
        return self.state.source != NO_SOURCE and self._current_fetch() is None

    def is_current(self, job: Job) -> bool:
        """Whether the job would be given the same inputs if it started now."""
        with suppress(InputError):
            fetch_inputs, run_inputs = self._fingerprints()
            if job.kind == "fetch" or job.inputs != run_inputs:
                return job.inputs == fetch_inputs
            fetch = self._current_fetch()
            return fetch is None or fetch.pool == job.pool
        return False

    def _current_fetch(self) -> Job | None:
        fetches = (job for job in self.jobs.all() if job.kind == "fetch" and job.pool)
        return next((job for job in fetches if self.is_current(job)), None)

    def _fingerprints(self) -> tuple[str, str]:
        """Of a fetch's inputs, and of a run's."""
        state = self.state
        if self._inputs is None or self._inputs[0] is not state:
            queries = {
                label: [(query.words, query.share) for query in ranked]
                for label, ranked in self.plan().queries.items()
            }
            fetch = fingerprint(queries, state.source, self.corpus().language)
            # Without defaults, so that a setting added by a later version outdates no stored run.
            choices = [r.model_dump(exclude_defaults=True) for r in (state.data, state.settings)]
            self._inputs = state, fetch, fingerprint(choices, state.excluded, fetch)
        return self._inputs[1:]

    def _request(self) -> Request:
        state = self.state
        own = derived.askable(self.folder, self._data, derived.splitting(state.settings))
        answered = dict(state.data.answers)
        return Request(
            split=self.split(),
            settings=state.settings,
            source=state.source,
            plan=self.plan(),
            excluded=state.excluded,
            run_inputs=self._fingerprints()[1],
            askable=[text for text in own if text not in answered],
        )
