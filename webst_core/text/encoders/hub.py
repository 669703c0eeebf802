"""Downloading the few files of an encoder that Webst needs."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from webst_core.environment import environment
from webst_core.errors import DownloadError, InputError
from webst_core.events import ignore
from webst_core.text.encoders import entailment
from webst_core.text.encoders.catalogue import ENTAILMENT, REVISIONS
from webst_core.text.encoders.transformer import (
    MODULES_FILE,
    ONNX_FILES,
    POOLING_FILE,
    SAFETENSORS,
    TransformerEncoder,
    is_plain_bert,
    own_pooling,
)

# Read as the library is imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import httpx2
from huggingface_hub import HfApi, constants, try_to_load_from_cache
from huggingface_hub.errors import (
    HfHubHTTPError,
    LocalEntryNotFoundError,
    OfflineModeIsEnabled,
)
from tqdm import tqdm

from webst_core.events import Emit, Working

_CONNECT_SECONDS = 3
_REQUIRED = ("config.json", "tokenizer.json")
_NOT_OFFERED = (401, 403, 404)

Fetch = Callable[[str, Emit], object]  # puts one of an encoder's files into its folder


def download(name: str, folder: Path, emit: Emit) -> None:
    """The folder appears whole, and only if its encoder runs."""
    aside = Path(f"{folder}.part")
    try:
        try:
            _from_the_hub(name, aside, emit)
        except DownloadError:
            if not _from_the_standard_cache(name, aside):
                raise
        if name != ENTAILMENT:  # whose commit is known to run
            TransformerEncoder(name, aside, own_pooling(name, aside)).encode(["A first text"])
        aside.rename(folder)
    finally:
        shutil.rmtree(aside, ignore_errors=True)


def _from_the_hub(name: str, folder: Path, emit: Emit) -> None:
    failure = f"The encoder {name} could not be downloaded"
    if environment().hub_offline:
        raise DownloadError(f"{failure}, because HF_HUB_OFFLINE is set.")
    try:
        with _without_xet():
            _download_files(name, folder, emit)
    except HfHubHTTPError as error:
        if error.response.status_code in _NOT_OFFERED:
            raise DownloadError(
                f"{failure}: the model hub does not offer it. "
                "A private or gated one needs HF_TOKEN."
            ) from error
        raise DownloadError(f"{failure}: the model hub has a fault.") from error
    except (httpx2.HTTPError, LocalEntryNotFoundError, OfflineModeIsEnabled) as error:
        raise DownloadError(f"{failure}: the model hub cannot be reached.") from error
    except json.JSONDecodeError as error:  # such as a hotel's sign-in page
        raise DownloadError(f"{failure}: what answered is not the model hub.") from error


@contextmanager
def _without_xet() -> Iterator[None]:
    """Xet needs a host that firewalls often block, and its failures cannot be told from bugs."""
    before, constants.HF_HUB_DISABLE_XET = constants.HF_HUB_DISABLE_XET, True
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = before


def _download_files(name: str, folder: Path, emit: Emit) -> None:
    hub = HfApi(environment().hub_url.rstrip("/"), library_name="webst")
    # Unlike a download, this is tried once, so a machine that is offline soon knows it.
    timeout: Any = httpx2.Timeout(environment().hub_timeout, connect=_CONNECT_SECONDS)
    listing = hub.model_info(name, revision=REVISIONS.get(name), timeout=timeout)

    def fetch(file: str, emit: Emit) -> None:
        hub.hf_hub_download(
            name, file, revision=listing.sha, local_dir=folder, tqdm_class=_progress_to(emit)
        )

    _gather(name, folder, {file.rfilename for file in listing.siblings or ()}, fetch, emit)


def _from_the_standard_cache(name: str, folder: Path) -> bool:
    """Whether another program had downloaded it. That may have left files out, so it comes last."""
    config = try_to_load_from_cache(name, "config.json", revision=REVISIONS.get(name))
    if not isinstance(config, str):
        return False
    snapshot = Path(config).parent

    def copy(file: str, emit: Emit) -> None:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(snapshot / file, folder / file)

    held = {file.relative_to(snapshot).as_posix() for file in snapshot.rglob("*")}
    try:
        _gather(name, folder, held, copy, ignore)
    except InputError, FileNotFoundError:
        return False
    return True


def _gather(name: str, folder: Path, offered: set[str], fetch: Fetch, emit: Emit) -> None:
    if name == ENTAILMENT:
        for file in entailment.FILES:
            fetch(file, emit)
        return
    if not offered.issuperset(_REQUIRED):
        raise InputError(f"{name} is no encoder for Webst, which needs {' and '.join(_REQUIRED)}.")
    for file in (*_REQUIRED, MODULES_FILE, POOLING_FILE):
        if file in offered:
            fetch(file, ignore)
    own_pooling(name, folder)  # so that a refusal comes before the large file
    config = json.loads((folder / "config.json").read_bytes())
    runnable = (SAFETENSORS, *ONNX_FILES) if is_plain_bert(config) else ONNX_FILES
    weights = next((file for file in runnable if file in offered), None)
    if weights is None:
        raise InputError(
            f"Webst cannot run {name}. It needs a BERT's model.safetensors, or a model.onnx."
        )
    fetch(weights, emit)
    if f"{weights}_data" in offered:  # where a large ONNX model keeps its numbers
        fetch(f"{weights}_data", emit)


def _progress_to(emit: Emit) -> Any:
    class Progress(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})

        def update(self, more: float = 1) -> None:
            self.n += more
            done, total = int(self.n), int(max(self.n, self.total or 0))
            emit(Working(message="Downloading the encoder", done=done, total=total))

    return Progress
