"""From an encoder's name to a folder on this machine."""

import re
import shutil
from pathlib import Path

import requests
from filelock import FileLock

from webst_core.environment import environment
from webst_core.errors import DownloadError, InputError
from webst_core.events import Emit, Working

AUTO, NO_ENCODER = "auto", "none"
ENGLISH = "intfloat/e5-small-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ALIASES = {"english": ENGLISH, "multilingual": MULTILINGUAL}
MEGABYTES = {ENGLISH: 134, MULTILINGUAL: 480}

WEIGHTS = ("model.safetensors", "onnx/model.onnx", "model.onnx")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_CONNECT_SECONDS = 3
_CHUNK_BYTES = 4_000_000


def resolve(choice: str, english: bool = True) -> str | None:
    """A name on the model hub, an absolute path, or `None` for no encoder."""
    if choice == NO_ENCODER:
        return None
    if choice == AUTO:
        return ENGLISH if english else MULTILINGUAL
    if choice in ALIASES:
        return ALIASES[choice]
    if choice in environment().encoders:
        choice = environment().encoders[choice]
    check_offered(choice)
    if choice and Path(choice).expanduser().is_dir():
        return str(Path(choice).expanduser().resolve())
    if _HUB_NAME.fullmatch(choice):
        return choice
    raise InputError(
        f"“{choice}” is no encoder. Give {AUTO}, {NO_ENCODER}, {', '.join(ALIASES)}, "
        "a name like owner/model, or a folder."
    )


def check_offered(name: str) -> None:
    """On a shared server, a visitor must not make it read a folder or download a model."""
    offered = [*ALIASES.values(), *environment().encoders.values()]
    resolved = [str(Path(each).expanduser().resolve()) for each in offered]
    if environment().shared and name not in offered + resolved:
        raise InputError("This server offers only the encoders that its operator has set up.")


def folder_of(name: str) -> Path:
    if _HUB_NAME.fullmatch(name):
        return environment().cache_folder("encoders") / name.replace("/", "--")
    return Path(name)


def obtain(name: str, emit: Emit) -> Path:
    """The encoder's folder, downloaded first if need be."""
    check_offered(name)
    folder = folder_of(name)
    if not folder.is_dir() and _HUB_NAME.fullmatch(name):
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                _download(name, folder, emit)
    return folder


def _download(name: str, folder: Path, emit: Emit) -> None:
    failure = f"The encoder {name} could not be downloaded"
    if environment().hub_offline:
        raise DownloadError(f"{failure}, because HF_HUB_OFFLINE is set.")
    partial = Path(f"{folder}.part")
    try:
        complete = all(
            _save(name, file, partial, emit) for file in ("config.json", "tokenizer.json")
        )
        if not (complete and any(_save(name, file, partial, emit) for file in WEIGHTS)):
            raise DownloadError(f"{failure}: the model hub does not offer its files.")
        partial.rename(folder)
    except requests.RequestException as error:
        raise DownloadError(f"{failure}: the model hub cannot be reached.") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _save(name: str, file: str, folder: Path, emit: Emit) -> bool:
    settings = environment()
    url = f"{settings.hub_url.rstrip('/')}/{name}/resolve/main/{file}"
    timeout = (_CONNECT_SECONDS, settings.hub_timeout)
    with requests.get(url, stream=True, timeout=timeout) as response:
        if response.status_code in (401, 403, 404):
            return False
        response.raise_for_status()
        total = int(response.headers.get("Content-Length", 0))
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        with (folder / file).open("wb") as saved:
            for chunk in response.iter_content(_CHUNK_BYTES):
                saved.write(chunk)
                if file in WEIGHTS:
                    done = saved.tell()
                    emit(
                        Working(
                            message="Downloading the encoder", done=done, total=max(done, total)
                        )
                    )
    return True
