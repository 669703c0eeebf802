"""How a compact model and the full one that taught it compare, in accuracy, size and speed."""

import time
from collections.abc import Sequence
from itertools import cycle, islice
from typing import NamedTuple

from webst_core.model.file import model_bytes
from webst_core.model.model import Model
from webst_core.text.batch import Batch

# Each takes a few tenths of a second.
_TIMED_WITH_AN_ENCODER, _TIMED_WITHOUT = 40, 2000


class Footprint(NamedTuple):
    accuracy: float | None
    bytes: int  # of its file, without any encoder
    texts_per_second: float  # on this machine


def footprint(model: Model, texts: Sequence[str]) -> Footprint:
    count = _TIMED_WITH_AN_ENCODER if model.encoder else _TIMED_WITHOUT
    timed = Batch(islice(cycle(texts), count))
    model.predictions(Batch(texts[:1]))  # loading is not counted
    started = time.perf_counter()
    model.predictions(timed)
    speed = count / (time.perf_counter() - started)
    return Footprint(model.card.accuracy if model.card else None, len(model_bytes(model)), speed)
