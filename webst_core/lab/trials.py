"""Where the results of trials are kept."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from webst_core.evaluation.design import Trial
from webst_core.evaluation.result import Result


class TrialFolder:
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
