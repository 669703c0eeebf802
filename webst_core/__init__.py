"""Webst: a classifier from a handful of labelled texts, by self-training on search snippets."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from webst_core.errors import InputError, SourceError, WebstError
    from webst_core.estimator import WebSelfTrainingClassifier, classify_and_ask, look_up
    from webst_core.model.file import load_model
    from webst_core.pipeline.classifying import classify_quickly

# NumPy and SciPy each bring an OpenBLAS, whose idle threads spin and take the cores from the
# other's. That halves the speed of training. This lets them sleep.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "10")

__version__ = "0.5.0"
__all__ = [
    "InputError",
    "SourceError",
    "WebSelfTrainingClassifier",
    "WebstError",
    "classify_and_ask",
    "classify_quickly",
    "load_model",
    "look_up",
]

_MODULES = {
    "InputError": "errors",
    "SourceError": "errors",
    "WebstError": "errors",
    "WebSelfTrainingClassifier": "estimator",
    "classify_and_ask": "estimator",
    "classify_quickly": "pipeline.classifying",
    "load_model": "model.file",
    "look_up": "estimator",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `webst --help` does not wait for scikit-learn.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
