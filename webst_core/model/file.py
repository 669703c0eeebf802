"""The saved model: a zip of one JSON document and NumPy arrays, with nothing pickled."""

import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

import numpy as np
from pydantic_core import to_json

from webst_core.errors import InputError
from webst_core.migrations.models import upgraded_model
from webst_core.model.card import Card
from webst_core.model.embedding_scorer import EmbeddingScorer
from webst_core.model.entailment_scorer import EntailmentScorer
from webst_core.model.model import Description, Model
from webst_core.model.scorer import Scorer
from webst_core.model.vote_scorer import VoteScorer
from webst_core.model.word_scorer import WordScorer
from webst_core.text.arrays import Floats
from webst_core.text.encoders.catalogue import resolve

FORMAT, VERSION = "webst-model", 6
SCORERS: dict[str, type[Scorer]] = {
    each.kind: each for each in (WordScorer, VoteScorer, EmbeddingScorer, EntailmentScorer)
}
_MAX_UNPACKED_BYTES = 1024**3
_MAX_SCORERS = 8  # each could name the same large array


def model_bytes(model: Model, examples: Sequence[tuple[str, str]] = ()) -> bytes:
    """`examples` are texts and labels. Equal models give equal bytes."""
    scorers, arrays = [], dict[str, bytes]()
    for number, scorer in enumerate(model.scorers):
        files = {name: f"scorers/{number}/{name}.npy" for name in scorer.arrays}
        fields = scorer.model_dump(exclude=set(files))
        scorers.append({"kind": scorer.kind, "fields": fields, "arrays": files})
        arrays |= {files[name]: _array_bytes(array) for name, array in scorer.arrays.items()}
    header = {
        "format": FORMAT,
        "version": VERSION,
        "model": model.description,
        "scorers": scorers,
        "card": model.card,
    }
    entries = {
        "model.json": to_json(header),
        "README.md": card_text(model, bool(examples)).encode(),
        **arrays,
    }
    if examples:
        lines = (to_json({"text": text, "label": label}) + b"\n" for text, label in examples)
        entries["examples.jsonl"] = b"".join(lines)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in entries.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _array_bytes(array: Floats) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, np.ascontiguousarray(array), allow_pickle=False)
    return buffer.getvalue()


def card_document(model: Model) -> dict[str, Any]:
    facts = model.description.model_dump(include={"classes", "language", "threshold", "abstains"})
    return facts | {"encoder": model.encoder} | dict(model.card or {})


def card_text(model: Model, holds_examples: bool = False) -> str:
    if model.card is None:
        return "This model was saved without a card.\n"
    facts, cases = model.description, ["a text with nothing to go on"]
    if facts.abstains:
        cases.append("one in a language that it cannot read")
    if (
        (facts.abstains or facts.threshold)
        and model.encoder
        and not (facts.everything_else or facts.task.several)
    ):
        cases.append("one that fits no class")
    if facts.threshold:
        cases.append(f"a confidence under {facts.threshold:.0%}")
    unsure = f"For {'; '.join(cases)}"
    return model.card.markdown(facts.language, model.encoder, unsure, holds_examples)


def stored_card(path: str | PathLike[str]) -> str:
    with zipfile.ZipFile(path) as archive:
        holds_examples = "examples.jsonl" in archive.namelist()
    return card_text(_load(path), holds_examples)


def load_model(path: str | PathLike[str], encoder: str | PathLike[str] | None = None) -> Model:
    """Open a model saved by `webst train` or downloaded from the dashboard.

    `encoder` says where the model's encoder is, if not where it was in training.
    """
    model = _load(path)
    if encoder is None or model.encoder is None:
        return model
    name = resolve(fspath(encoder), model.description.language == "en")
    if name is None:
        raise InputError("This model was trained with an encoder, and cannot predict without it.")
    scorers = [
        each.changed(encoder=name) if isinstance(each, EmbeddingScorer) else each
        for each in model.scorers
    ]
    return replace(model, scorers=scorers)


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
        LookupError,
        AttributeError,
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
    header = upgraded_model(header)
    description = Description.model_validate(header["model"])
    if not 1 <= len(header["scorers"]) <= _MAX_SCORERS:
        raise ValueError("too few or too many scorers")
    scorers = [_read_scorer(archive, each, len(description.classes)) for each in header["scorers"]]
    card = Card.model_validate(header["card"]) if header["card"] else None
    return Model(description, scorers, card)


def _read_scorer(archive: zipfile.ZipFile, stored: dict[str, Any], classes: int) -> Scorer:
    if stored["kind"] not in SCORERS:
        raise InputError(f"{archive.filename} needs a kind of scorer that this Webst lacks.")
    arrays = {
        name: np.load(io.BytesIO(archive.read(file)), allow_pickle=False).astype(np.float64)
        for name, file in stored["arrays"].items()
    }
    scorer = SCORERS[stored["kind"]].model_validate(stored["fields"] | arrays)
    shapes = {name: array.shape for name, array in scorer.arrays.items()}
    if shapes != scorer.shapes(classes) or not all(np.isfinite(a).all() for a in arrays.values()):
        raise ValueError("the arrays do not fit the scorer")
    return scorer
