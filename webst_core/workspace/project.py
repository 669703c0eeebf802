"""One project: its choices, what follows from them, and the jobs that it starts."""

import time
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, Literal

from webst_core.corpus.corpus import Columns, Corpus, Document
from webst_core.corpus.splits import Split
from webst_core.corpus.statistics import ClassStatistics
from webst_core.corpus.table import Table
from webst_core.errors import InputError
from webst_core.queries.plan import ClassEdits, Plan
from webst_core.records import fingerprint
from webst_core.sources.pool import Pool
from webst_core.sources.registry import NO_SOURCE, open_source
from webst_core.sources.source import Source
from webst_core.workspace import derived
from webst_core.workspace.database import transaction
from webst_core.workspace.job_folder import Request
from webst_core.workspace.jobs import Job, Jobs
from webst_core.workspace.state import ProjectState, StoredTable

Role = Literal["examples", "test", "unlabelled"]
_TYPED = Table(name="Your examples", columns=["text", "label"], rows=[])


class Project:
    def __init__(self, root: Path, project_id: str, state: ProjectState, updated: float) -> None:
        self.id, self.state, self.updated = project_id, state, updated
        self.folder = root / "projects" / project_id
        self.jobs = Jobs(root, project_id)
        self._root, self._tables = root, self.folder / "tables"

    def _change(self, changes: Callable[[ProjectState], dict[str, Any]]) -> None:
        """Applied to the stored state, so that what another tab has done is kept."""
        with transaction(self._root) as database:
            database.execute("BEGIN IMMEDIATE")
            row = database.execute("SELECT state FROM projects WHERE id = ?", (self.id,)).fetchone()
            if row is None:
                raise InputError("This project has been deleted.")
            current = ProjectState.model_validate_json(row["state"])
            self.state = current.changed(**changes(current))
            database.execute(
                "UPDATE projects SET state = ?, updated = ? WHERE id = ?",
                (self.state.model_dump_json(), time.time(), self.id),
            )

    def update(self, **changes: Any) -> None:
        self._change(lambda _: changes)

    def update_data(self, **changes: Any) -> None:
        self._change(lambda state: {"data": state.data.changed(**changes)})

    def update_settings(self, **changes: Any) -> None:
        self._change(lambda state: {"settings": state.settings.changed(**changes)})

    def rename(self, key: str, name: str) -> None:
        """Name a run or an experiment."""
        self._change(lambda state: {"names": state.names | {key: " ".join(name.split())}})

    # Examples and test documents

    def table(self, role: Role) -> Table | None:
        stored: StoredTable | None = getattr(self.state.data, role)
        return None if stored is None else derived.table(self._tables, stored.id)

    def columns(self, role: Role) -> tuple[str, str]:
        stored: StoredTable = getattr(self.state.data, role)
        return stored.columns.resolve(derived.table(self._tables, stored.id))

    def set_table(self, role: Role, table: Table, columns: Columns | None = None) -> None:
        if not table.rows:
            raise InputError(f"{table.name} has a header, but no rows.")
        if role == "unlabelled":
            columns = columns or Columns(text=table.guess_text_column())
        else:
            text, label = (columns or Columns()).resolve(table)
            columns = Columns(text=text, label=label)
        stored = StoredTable(id=fingerprint(table), columns=columns)
        table.write(self._tables / f"{stored.id}.json")
        self.update_data(**{role: stored})

    def describe(self, descriptions: Mapping[str, str]) -> bool:
        """Replace all the descriptions, and say whether that changed anything."""
        before = self.corpus()
        after = before.changed(descriptions={}).with_extras(descriptions, ())
        if after.descriptions != before.descriptions:
            self.update_data(descriptions=sorted(after.descriptions.items()))
        return after.descriptions != before.descriptions

    def choose_column(self, role: Role, part: Literal["text", "label"], name: str) -> None:
        """Choosing the other part's column swaps the two."""
        text, label = self.columns(role)
        if part == "text":
            columns = Columns(text=name, label=text if name == label else label)
        else:
            columns = Columns(text=label if name == text else text, label=name)
        self.update_data(**{role: getattr(self.state.data, role).changed(columns=columns)})

    def add_typed(self, label: str, lines: str) -> None:
        texts = [line.strip() for line in lines.splitlines() if line.strip()]
        if not (label.strip() and texts):
            raise InputError("Name a class, and type at least one example of it.")
        self.add_table(_TYPED.changed(rows=[[text, label] for text in texts]))

    def add_table(self, table: Table) -> None:
        self.update()  # another tab may have added examples since this one was drawn
        existing = self.table("examples")
        if existing is None:
            self.set_table("examples", table)
            return
        text, label = self.columns("examples")
        added = zip(*map(table.column, Columns().resolve(table)), strict=True)
        cells = [dict(zip((text, label), pair, strict=True)) for pair in added]
        rows = [[row.get(column, "") for column in existing.columns] for row in cells]
        joined = existing.changed(rows=existing.rows + rows, notes=existing.notes + table.notes)
        self.set_table("examples", joined, Columns(text=text, label=label))

    def remove_examples(self, positions: Collection[int]) -> None:
        table, stored = self.table("examples"), self.state.data.examples
        assert table is not None and stored is not None
        rows = [row for at, row in enumerate(table.rows) if at not in positions]
        if rows:
            self.set_table("examples", table.changed(rows=rows), stored.columns)
        else:
            self.update_data(examples=None)

    def corpus(self) -> Corpus:
        return derived.corpus(self._tables, self.state.data)

    def test_documents(self) -> tuple[Document, ...]:
        return derived.test_documents(self._tables, self.state.data)

    def statistics(self) -> dict[str, ClassStatistics]:
        return derived.statistics(self._tables, self.state.data)

    def split(self) -> Split:
        return derived.split(self._tables, self.state.data, self.state.settings)

    # Queries

    def source(self) -> Source | None:
        return open_source(self.state.source, self.corpus().language)

    def edits(self, label: str) -> ClassEdits:
        return self.state.edits.get(label, ClassEdits())

    def edit(self, label: str, edits: ClassEdits) -> None:
        self._change(lambda state: {"edits": state.edits | {label: edits}})

    def plan(self) -> Plan:
        state = self.state
        edits = tuple(state.edits.items())
        return derived.plan(self._tables, state.data, state.settings, state.source, edits)

    def exclude(self, snippet_ids: Collection[str], excluded: bool) -> None:
        combine = set.union if excluded else set.difference
        self._change(lambda state: {"excluded": sorted(combine(set(state.excluded), snippet_ids))})

    # Jobs

    def start_fetch(self, then_train: bool = False) -> None:
        self.jobs.start_fetch(self._request(), self._fetch_inputs(), then_train)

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
        """The newest job that is running or up to date, or else the newest."""
        fitting = (job for job in jobs if job.status == "running" or self.is_current(job))
        return next(fitting, jobs[0] if jobs else None)

    def needs_fetch(self) -> bool:
        return self.state.source != NO_SOURCE and self._current_fetch() is None

    def is_current(self, job: Job) -> bool:
        """Whether the job would be given the same inputs if it started now."""
        try:
            if job.kind == "fetch":
                return job.inputs == self._fetch_inputs()
            if job.inputs != self._run_inputs():
                return False
            fetch = self._current_fetch()
            return fetch is None or fetch.pool == job.pool
        except InputError:
            return False

    def _current_fetch(self) -> Job | None:
        fetches = (job for job in self.jobs.all() if job.kind == "fetch" and job.pool)
        return next((job for job in fetches if self.is_current(job)), None)

    def _fetch_inputs(self) -> str:
        queries = {
            label: [(query.words, query.share) for query in ranked]
            for label, ranked in self.plan().queries.items()
        }
        return fingerprint(queries, self.state.source, self.corpus().language)

    def _run_inputs(self) -> str:
        state = self.state
        # Without defaults, so that a setting added by a later version outdates no stored run.
        choices = [
            record.model_dump(exclude_defaults=True) for record in (state.data, state.settings)
        ]
        return fingerprint(choices, state.excluded, self._fetch_inputs())

    def _request(self) -> Request:
        return Request(
            split=self.split(),
            settings=self.state.settings,
            source=self.state.source,
            plan=self.plan(),
            excluded=self.state.excluded,
            run_inputs=self._run_inputs(),
        )
