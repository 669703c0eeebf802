"""Libraries' tables and encoders' graphs, kept in the cache because each takes half a second."""

from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from webst_core.environment import environment
from webst_core.errors import StorageError
from webst_core.records import replacing


def kept_arrays(library: str, name: str, unpack: Callable[[], list[Any]]) -> list[NDArray[Any]]:
    def path() -> Any:
        return environment().cache_folder("tables") / f"{library}-{version(library)}-{name}.npz"

    with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path()) as kept:
        return [kept[each] for each in kept.files]
    arrays = list(map(np.asarray, unpack()))
    with suppress(OSError, StorageError), replacing(path()) as file:
        np.savez(file, *arrays)
    return arrays
