"""The files of one job. A finished run's folder holds all that it takes to replay it."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field, TypeAdapter

from webst_core.corpus.splits import Split
from webst_core.evaluation.filtering import Filtering, explain_filter
from webst_core.evaluation.outcome import Outcome
from webst_core.events import Event
from webst_core.lab.experiment import Experiment
from webst_core.lab.results import Results
from webst_core.learning.history import Fate
from webst_core.learning.model_file import model_bytes
from webst_core.pipeline import Run
from webst_core.queries.plan import Plan
from webst_core.records import Record, write_atomically
from webst_core.settings import Arm, Settings
from webst_core.sources.pool import Pool

R = TypeVar("R", bound=Record)
_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])


class Request(Record):
    """A copy of the project's inputs, made before the job starts."""

    split: Split
    settings: Settings
    source: str
    plan: Plan
    excluded: tuple[str, ...]
    run_inputs: str
    repeats: str | None = None  # the run whose stored snippets this one uses again


class _Fates(Record):
    arms: dict[Arm, dict[str, Fate]]


@lru_cache(maxsize=16)
def _read(kind: type[Record], path: Path, modified: int) -> Record:
    return kind.read(path)


@dataclass(frozen=True)
class JobFolder:
    path: Path

    def _load(self, kind: type[R], name: str) -> R:
        file = self.path / name
        record = _read(kind, file, file.stat().st_mtime_ns)
        assert isinstance(record, kind)
        return record

    def request(self) -> Request:
        return self._load(Request, "request.json")

    def experiment(self) -> Experiment:
        return self._load(Experiment, "experiment.json")

    def results(self) -> Results:
        """They lie beside the project's jobs, so that every experiment can use them."""
        return _results(self)

    def filtering(self) -> Filtering:
        return explain_filter(self.pool(), self._load(_Fates, "fates.json").arms)

    def pool(self) -> Pool:
        return self._load(Pool, "snippets.json")

    def outcome(self) -> Outcome:
        return self._load(Outcome, "outcome.json")

    def fates(self, arm: Arm) -> dict[str, Fate]:
        return self._load(_Fates, "fates.json").arms[arm]

    def model_path(self, arm: Arm) -> Path:
        return self.path / f"{arm}.webst"

    def events(self) -> list[Event]:
        file = self.path / "events.jsonl"
        # The last piece is empty, or a line that the worker has not finished writing.
        lines = file.read_bytes().split(b"\n")[:-1] if file.exists() else []
        return [_EVENT.validate_json(line) for line in lines]

    def add_event(self, event: Event) -> None:
        with (self.path / "events.jsonl").open("ab") as file:
            file.write(event.model_dump_json().encode() + b"\n")

    def save_request(self, request: Request) -> None:
        request.write(self.path / "request.json")

    def save_experiment(self, experiment: Experiment) -> None:
        experiment.write(self.path / "experiment.json")

    def save_pool(self, pool: Pool) -> None:
        pool.write(self.path / "snippets.json")

    def save_run(self, run: Run) -> None:
        self.save_pool(run.pool)
        _Fates(arms=run.fates).write(self.path / "fates.json")
        for arm, model in run.models.items():
            write_atomically(self.model_path(arm), model_bytes(model))
        run.outcome.write(self.path / "outcome.json")


@lru_cache(maxsize=16)
def _results(folder: JobFolder) -> Results:
    return Results(folder.path.parents[1] / "trials", folder.experiment().trial_keys())
