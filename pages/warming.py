"""Loading what a first click would otherwise wait for."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module

import pandas as pd
import streamlit as st

from pages import charts
from pages.session import my_projects
from webst_core.environment import environment
from webst_core.errors import WebstError
from webst_core.jobs.launching import keep_a_worker_ready
from webst_core.projects.looking_ahead import look_ahead
from webst_core.projects.project import Project
from webst_core.text.batch import Batch
from webst_core.text.encoders.catalogue import ENGLISH, folder_of
from webst_core.text.encoders.encoder import TWO_LAYERS
from webst_core.text.encoders.opening import open_encoder
from webst_core.text.language import detect_language

_MODULES = (
    "pages.comparison",
    "pages.classifying",
    "pages.design",
    "scipy.optimize",
    "sklearn.metrics",
)
_background = ThreadPoolExecutor(1)
_serving = threading.Event()


def warm_up() -> None:
    """Once, as the server starts."""
    for name in _MODULES:  # now, so that no page imports one while another thread does
        import_module(name)
    charts.prepare()
    keep_a_worker_ready()
    _background.submit(_load)
    _serving.set()


def _load() -> None:
    detect_language(["The first text"])
    Batch(["Loadingthewordlists"]).stems("en")
    if folder_of(ENGLISH).is_dir():
        with suppress(WebstError):
            open_encoder(ENGLISH, pooling=TWO_LAYERS).encode(["The first text"])
    gc.freeze()  # all of this stays, so no later collection need look at it


def prepare_other_pages(project: Project) -> None:
    """Once for each project that a tab opens. A shared server keeps its time for what is asked."""
    is_new = st.session_state.get("prepared") != project.id
    if is_new and _serving.is_set() and not environment().shared:
        st.session_state["prepared"] = project.id
        # A copy, since the page goes on using its own.
        _background.submit(look_ahead, my_projects().get(project.id) or project)


def preload_in_the_browser() -> None:
    """It fetches the code for tables and charts only when it first meets one."""
    with st.container(key="preloading"):
        frame = pd.DataFrame({"nothing": [0]})
        st.dataframe(frame)
        st.vega_lite_chart(frame, {"mark": "point"})
