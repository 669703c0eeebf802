"""What is kept of each trial."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from webst_core.arms import Arm
from webst_core.corpus.leaks import Leaks
from webst_core.evaluation.filtering import Filtering
from webst_core.evaluation.outcome import Outcome, Stage
from webst_core.lab.design import Trial
from webst_core.records import Record, fingerprint
from webst_core.sources.pool import Shortfall


class ArmResult(Record):
    predictions: tuple[int, ...]
    snippets: int
    course: tuple[Stage, ...]


class Result(Record):
    """Classes are given by their place in `classes`. No example or test text is kept."""

    classes: tuple[str, ...]
    documents: tuple[int, ...]  # a number that stands for each test document
    truth: tuple[int, ...]
    arms: dict[Arm, ArmResult]
    overlap: float | None
    examples: int
    fetched: int
    leaks: Leaks
    filtering: Filtering
    notes: tuple[str, ...]
    shortfall: Shortfall | None = None  # only a single run can have one

    @classmethod
    def of(cls, outcome: Outcome, filtering: Filtering, overlap: float | None = None) -> "Result":
        number = {label: at for at, label in enumerate(outcome.classes)}
        return cls(
            classes=outcome.classes,
            documents=[int(fingerprint(document)[:12], 16) for document in outcome.test],
            truth=[number[label] for label in outcome.truth],
            arms={
                arm: ArmResult(
                    predictions=[number[label] for label in each.predictions],
                    snippets=each.snippets,
                    course=each.course,
                )
                for arm, each in outcome.arms.items()
            },
            overlap=overlap,
            examples=outcome.examples,
            fetched=outcome.fetched,
            leaks=outcome.leaks,
            filtering=filtering,
            shortfall=outcome.shortfall,
            notes=[
                note
                for note in (*outcome.warnings, *outcome.notes)
                if note not in outcome.leaks.notes()
            ],
        )


class Results:
    """The finished trials of an experiment, one file each. Experiments can share a folder."""

    def __init__(self, folder: Path, keys: Mapping[Trial, str]) -> None:
        self._paths = {trial: folder / f"{key}.json" for trial, key in keys.items()}

    def __len__(self) -> int:
        return len(self._paths)

    def missing(self) -> list[Trial]:
        return [trial for trial, path in self._paths.items() if not path.exists()]

    def finished(self) -> dict[Trial, Result]:
        found = ((trial, path) for trial, path in self._paths.items() if path.exists())
        return {trial: _read(path, path.stat().st_mtime_ns) for trial, path in found}

    def save(self, trial: Trial, result: Result) -> None:
        result.write(self._paths[trial])


@lru_cache(maxsize=1000)
def _read(path: Path, modified: int) -> Result:
    return Result.read(path)
