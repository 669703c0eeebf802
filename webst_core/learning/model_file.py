"""The saved model: a zip of one JSON document and NumPy arrays, with nothing pickled."""

import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike, fspath

import numpy as np
from pydantic_core import to_json

from webst_core.corpus.corpus import Document
from webst_core.errors import InputError
from webst_core.learning.card import Card
from webst_core.learning.model import Description, Model
from webst_core.text.encoders.catalogue import resolve
from webst_core.text.language_codes import LANGUAGES

FORMAT, VERSION = "webst-model", 3
_ARRAYS = ("weights", "bias", "embedding_weights", "encoder_signature", "topic_direction")
_MAX_UNPACKED_BYTES = 1024**3


def model_bytes(model: Model, examples: Sequence[Document] = ()) -> bytes:
    """Entries carry no time stamp, so equal models give equal bytes."""
    header = {"format": FORMAT, "version": VERSION, "model": model.description, "card": model.card}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        entries = {
            "model.json": to_json(header),
            "README.md": card_text(model, bool(examples)).encode(),
        }
        if examples:
            entries["examples.jsonl"] = b"".join(to_json(e._asdict()) + b"\n" for e in examples)
        for name in _ARRAYS:
            saved = io.BytesIO()
            np.save(saved, np.ascontiguousarray(getattr(model, name)), allow_pickle=False)
            entries[f"{name}.npy"] = saved.getvalue()
        for name, content in entries.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def card_text(model: Model, holds_examples: bool = False) -> str:
    if model.card is None:
        return "This model was saved without a card.\n"
    facts = model.description
    return model.card.markdown(facts.language, facts.encoder, facts.threshold, holds_examples)


def stored_card(path: str | PathLike[str]) -> str:
    with zipfile.ZipFile(path) as archive:
        holds_examples = "examples.jsonl" in archive.namelist()
    return card_text(_load(path), holds_examples)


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
        MemoryError,
    ) as error:
        raise InputError(f"{path} is not a Webst model, or it is damaged.") from error


def _read(archive: zipfile.ZipFile) -> Model:
    if sum(entry.file_size for entry in archive.infolist()) > _MAX_UNPACKED_BYTES:
        raise InputError(f"{archive.filename} unpacks to more than 1 GB.")
    header = json.loads(archive.read("model.json"))
    if header["format"] != FORMAT:
        raise ValueError("another format")
    if header["version"] > VERSION:
        raise InputError(f"{archive.filename} was saved by a newer Webst. Upgrade to open it.")
    description = Description.model_validate(header["model"])
    if description.language not in LANGUAGES:
        raise ValueError("no such language")
    saved = _ARRAYS if header["version"] > 1 else _ARRAYS[:-1]
    arrays = [
        np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False).astype(np.float64)
        for name in saved
    ]
    classes, dimensions = len(description.classes), arrays[3].size
    embedding = (dimensions, classes) if description.encoder else (0,)
    shapes = [(len(description.vocabulary), classes), (classes,), embedding, *[(dimensions,)] * 2]
    if [array.shape for array in arrays] != shapes[: len(saved)] or not all(
        np.isfinite(a).all() for a in arrays
    ):
        raise ValueError("the arrays do not fit the description")
    card = Card.model_validate(header["card"]) if header.get("card") else None
    return Model(description, **dict(zip(saved, arrays, strict=True)), card=card)
