"""Loading what the first click would otherwise wait for."""

import gc
import threading
from contextlib import suppress
from importlib import import_module

from webst_core.errors import WebstError
from webst_core.jobs.launching import keep_a_worker_ready
from webst_core.text.encoders.catalogue import ENGLISH, folder_of
from webst_core.text.encoders.encoder import TWO_LAYERS
from webst_core.text.encoders.opening import open_encoder
from webst_core.text.language import detect_language
from webst_core.text.stems import zipf

_MODULES = (
    "pages.comparison",
    "pages.classifying",
    "pages.design",
    "scipy.optimize",
    "sklearn.metrics",
)


def warm_up() -> None:
    for name in _MODULES:  # now, so that no page imports one while another thread does
        import_module(name)
    keep_a_worker_ready()
    threading.Thread(target=_load, daemon=True).start()


def _load() -> None:
    detect_language(["The first text"])
    zipf("word", "en")
    if folder_of(ENGLISH).is_dir():
        with suppress(WebstError):
            open_encoder(ENGLISH, pooling=TWO_LAYERS).encode(["The first text"])
    gc.freeze()  # all of this stays, so no later collection need look at it
