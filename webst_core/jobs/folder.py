"""The files of one job. A finished run's folder holds all that it takes to replay it."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Final, Literal, NamedTuple

from pydantic import Field, TypeAdapter

from webst_core.advice.advice import Advice
from webst_core.advice.groups import Group
from webst_core.arms import ARMS, Arm
from webst_core.corpus.corpus import Corpus
from webst_core.corpus.splits import Split
from webst_core.evaluation.filtering import Filtering, explain_filter
from webst_core.evaluation.result import Result
from webst_core.evaluation.ways import Peer
from webst_core.events import Event
from webst_core.lab.experiment import Experiment
from webst_core.lab.trials import TrialFolder
from webst_core.learning.fates import Fate
from webst_core.model.file import load_model, model_bytes
from webst_core.model.model import Model
from webst_core.pipeline.comparing import Run
from webst_core.queries.plan import Plan
from webst_core.recipes.settings import Settings
from webst_core.records import Id, Record, minding_the_disk, write_atomically
from webst_core.sources.pool import Pool
from webst_core.sources.registry import SourceNames
from webst_core.store.access import Access
from webst_core.store.job import Job

ModelName = Arm | Literal["full"]
FULL: Final = "full"  # the model that taught a run's compact ones

_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])


class Rival(NamedTuple):
    """An earlier run, to be tested on the same texts."""

    run: Id
    names: dict[str, str]  # of its classes, today. A deleted one has none.


class Request(Record):
    """A copy of the project's inputs, made before the job starts."""

    split: Split
    settings: Settings
    sources: SourceNames
    plan: Plan
    excluded: tuple[str, ...]
    run_inputs: str
    repeats: str | None = None  # the run whose stored snippets this one uses again
    askable: tuple[str, ...] = ()  # own texts that the user could be asked to label
    whole: Split | None = None  # with every label as an example, if `split` holds some out
    checked_texts: tuple[str, ...] = ()  # they train nothing, and still need a prediction
    class_ids: dict[str, int] = {}  # noqa: RUF012
    rival: Rival | None = None
    struck: tuple[str, ...] = ()  # no text that holds one goes to a teacher

    @property
    def final_examples(self) -> Corpus:
        """What the stored models learned from."""
        return (self.whole or self.split).examples


class Classification(Record):
    run: Id
    arm: Arm
    file: int
    quick: bool = False


class Asking(Record):
    """With no file, the language model is the run's peer."""

    run: Id
    arm: Arm
    file: int | None = None
    rows: tuple[int, ...] = ()


class Encoding(Record):
    file: int
    language: str
    encoder: str


class Grouping(Record):
    corpus: Corpus
    encoder: str
    count: int


class Groups(Record):
    groups: tuple[Group, ...]


class _Fates(Record):
    arms: dict[Arm, dict[str, Fate]]


FILES: dict[type[Record], str] = {
    Request: "request.json",
    Pool: "snippets.json",
    Result: "result.json",
    _Fates: "fates.json",
    Advice: "advice.json",
    Experiment: "experiment.json",
    Classification: "classification.json",
    Asking: "asking.json",
    Peer: "peer.json",
    Encoding: "encoding.json",
    Grouping: "grouping.json",
    Groups: "groups.json",
}


@lru_cache(maxsize=200)
def _read(kind: type[Record], path: Path, modified: int) -> Record:
    return kind.read(path)


@lru_cache(maxsize=30)
def _model(path: Path, modified: int) -> Model:
    return load_model(path)


@lru_cache(maxsize=30)
def _events(path: Path, size: int) -> list[Event]:
    # The last piece is empty, or a line that the worker has not finished writing.
    return [_EVENT.validate_json(line) for line in path.read_bytes()[:size].split(b"\n")[:-1]]


def read_events(folder: Path) -> list[Event]:
    file = folder / "events.jsonl"
    return _events(file, file.stat().st_size) if file.exists() else []


def needed_files(job: Job) -> list[str]:
    inputs: dict[str, type[Record]] = {
        "experiment": Experiment,
        "classify": Classification,
        "group": Grouping,
        "ask": Asking,
        "encode": Encoding,
    }
    names = [FILES[inputs.get(job.kind, Request)]]
    if job.pool:
        names.append(FILES[Pool])
    if job.status == "done" and job.kind == "train":
        names += [FILES[Result], FILES[_Fates], *(f"{arm}.webst" for arm in ARMS)]
    if job.status == "done" and job.kind == "group":
        names.append(FILES[Groups])
    return names


@dataclass(frozen=True)
class JobFolder:
    """Every read checks access, however long a page has held on to the folder."""

    access: Access = field(compare=False)
    job: str
    path: Path = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", self.access.folder / "jobs" / self.job)

    def _file(self, name: str) -> Path:
        self.access.require()
        return self.path / name

    def load[R: Record](self, kind: type[R]) -> R:
        file = self._file(FILES[kind])
        record = _read(kind, file, file.stat().st_mtime_ns)
        assert isinstance(record, kind)
        return record

    def save(self, *records: Record) -> None:
        self.access.require("editor")
        for record in records:
            record.write(self.path / FILES[type(record)])

    def request(self) -> Request:
        return self.load(Request)

    def experiment(self) -> Experiment:
        return self.load(Experiment)

    def pool(self) -> Pool:
        return self.load(Pool)

    def result(self) -> Result:
        return self.load(Result)

    def advice(self) -> Advice:
        """A run of the first stored format has none."""
        return self.load(Advice) if self._file(FILES[Advice]).exists() else Advice()

    def peer(self) -> Peer | None:
        return self.load(Peer) if self._file(FILES[Peer]).exists() else None

    def fates(self, arm: Arm) -> dict[str, Fate]:
        return self.load(_Fates).arms.get(arm, {})

    def filtering(self) -> Filtering:
        return explain_filter(self.pool(), self.load(_Fates).arms)

    def trials(self) -> TrialFolder:
        """They lie beside the project's jobs, so that every experiment can use them."""
        self.access.require()
        return _trials(self)

    def model_path(self, arm: ModelName) -> Path:
        return self._file(f"{arm}.webst")

    def model(self, arm: ModelName) -> Model:
        return _model(self.model_path(arm), self.model_path(arm).stat().st_mtime_ns)

    def events(self) -> list[Event]:
        self.access.require()
        return read_events(self.path)

    def add_event(self, event: Event) -> None:
        with minding_the_disk(), (self.path / "events.jsonl").open("ab") as file:
            file.write(event.model_dump_json().encode() + b"\n")

    def save_run(self, run: Run, advice: Advice) -> None:
        for arm, model in run.models.items():
            write_atomically(self.model_path(arm), model_bytes(model))
        if run.teacher:
            write_atomically(self.model_path(FULL), model_bytes(run.teacher))
        self.save(run.pool, _Fates(arms=run.fates), advice, run.result)


@lru_cache(maxsize=16)
def _trials(folder: JobFolder) -> TrialFolder:
    return TrialFolder(folder.access.folder / "trials", folder.experiment().trial_keys())
