"""The saved model: a zip of one JSON document and NumPy arrays, with nothing pickled."""

import io
import json
import zipfile
import zlib
from os import PathLike

import numpy as np

from webst_core.errors import InputError
from webst_core.learning.model import Description, Model

FORMAT, VERSION = "webst-model", 1
_MAX_UNPACKED_BYTES = 4 * 1024**3


def model_bytes(model: Model) -> bytes:
    """Entries carry no time stamp, so equal models give equal bytes."""
    header = {"format": FORMAT, "version": VERSION, "model": model.description.model_dump()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        entries = {"model.json": json.dumps(header, ensure_ascii=False).encode()}
        for name, array in {"weights": model.weights, "bias": model.bias}.items():
            saved = io.BytesIO()
            np.save(saved, np.ascontiguousarray(array), allow_pickle=False)
            entries[f"{name}.npy"] = saved.getvalue()
        for name, content in entries.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def load_model(path: str | PathLike[str]) -> Model:
    """Open a model saved by `webst train` or downloaded from the dashboard."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive)
    except InputError:
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        KeyError,
        TypeError,
        ValueError,
        RuntimeError,
    ) as error:
        raise InputError(f"{path} is not a Webst model, or it is damaged.") from error


def _read(archive: zipfile.ZipFile) -> Model:
    if sum(entry.file_size for entry in archive.infolist()) > _MAX_UNPACKED_BYTES:
        raise InputError(f"{archive.filename} unpacks to more than 4 GB.")
    header = json.loads(archive.read("model.json"))
    if header["format"] != FORMAT:
        raise ValueError("another format")
    if header["version"] > VERSION:
        raise InputError(f"{archive.filename} was saved by a newer Webst. Upgrade to open it.")
    description = Description.model_validate(header["model"])
    weights, bias = (
        np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False).astype(np.float64)
        for name in ("weights", "bias")
    )
    classes = len(description.classes)
    if weights.shape != (len(description.vocabulary), classes) or bias.shape != (classes,):
        raise ValueError("the arrays do not fit the description")
    return Model(description, weights, bias)
