"""A network's outputs, kept in the cache."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from webst_core.caching import Cache
from webst_core.records import fingerprint

Report = Callable[[int, int], None]  # how many are done, of how many

_CHUNK = 100


def remembered[Item: Hashable](
    identity: str,
    work: Callable[[Sequence[Item]], NDArray[np.float32]],
    items: Sequence[Item],
    report: Report,
) -> NDArray[np.float32]:
    """All the items' outputs, one after another. `work` is given only those that are new."""
    keys = {item: fingerprint(identity, item) for item in items}
    with closing(Cache("embeddings")) as cache:
        known = cache.get(keys.values())
        missing = [item for item, key in keys.items() if key not in known]
        for start in range(0, len(missing), _CHUNK):
            report(start, len(missing))
            chunk = missing[start : start + _CHUNK]
            outputs = zip(chunk, work(chunk), strict=True)
            fresh = {keys[item]: output.tobytes() for item, output in outputs}
            cache.put(fresh)
            known |= fresh
    return np.frombuffer(b"".join(known[keys[item]] for item in items), np.float32)
