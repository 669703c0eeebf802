"""The saved model: a zip of one JSON document and NumPy arrays, with nothing pickled."""

import io
import json
import zipfile
import zlib
from dataclasses import replace
from os import PathLike, fspath

import numpy as np

from webst_core.errors import InputError
from webst_core.learning.model import Description, Model
from webst_core.text.encoders.catalogue import resolve

FORMAT, VERSION = "webst-model", 1
_ARRAYS = ("weights", "bias", "embedding_weights", "encoder_signature")
_MAX_UNPACKED_BYTES = 4 * 1024**3


def model_bytes(model: Model) -> bytes:
    """Entries carry no time stamp, so equal models give equal bytes."""
    header = {"format": FORMAT, "version": VERSION, "model": model.description.model_dump()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        entries = {"model.json": json.dumps(header, ensure_ascii=False).encode()}
        for name in _ARRAYS:
            saved = io.BytesIO()
            np.save(saved, np.ascontiguousarray(getattr(model, name)), allow_pickle=False)
            entries[f"{name}.npy"] = saved.getvalue()
        for name, content in entries.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def load_model(path: str | PathLike[str], encoder: str | PathLike[str] | None = None) -> Model:
    """Open a model saved by `webst train` or downloaded from the dashboard.

    `encoder` says where the model's encoder is, if not where it was in training.
    """
    model = _load(path)
    if encoder is None or model.description.encoder is None:
        return model
    name = resolve(fspath(encoder), model.description.language == "en")
    if name is None:
        raise InputError("This model was trained with an encoder, and cannot predict without it.")
    return replace(model, description=model.description.changed(encoder=name))


def _load(path: str | PathLike[str]) -> Model:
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
    arrays = [
        np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False).astype(np.float64)
        for name in _ARRAYS
    ]
    classes, dimensions = len(description.classes), arrays[-1].size
    embedding = (dimensions, classes) if description.encoder else (0,)
    shapes = [(len(description.vocabulary), classes), (classes,), embedding, (dimensions,)]
    if [array.shape for array in arrays] != shapes:
        raise ValueError("the arrays do not fit the description")
    return Model(description, *arrays)
