"""From an encoder's name to one that is ready, downloaded first if need be."""

from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from webst_core.errors import InputError
from webst_core.events import Emit, ignore
from webst_core.text.encoders.catalogue import (
    ENTAILMENT,
    check_offered,
    folder_of,
    is_on_the_hub,
    resolve,
)
from webst_core.text.encoders.encoder import TWO_LAYERS, Encoder, Pooling
from webst_core.text.encoders.entailment import EntailmentModel
from webst_core.text.encoders.transformer import TransformerEncoder, own_pooling


def choose_encoder(choice: str, all_english: bool, emit: Emit = ignore) -> Encoder | None:
    """The one to train with, for a value of the encoder option."""
    name = resolve(choice, all_english)
    if name is None:
        return None
    encoder = open_encoder(name, emit)
    if encoder.english_only and encoder.pooling == "mean" and encoder.shows_middle_layer:
        encoder = open_encoder(name, emit, TWO_LAYERS)
    if encoder.english_only and not all_english:
        raise InputError(
            f"{name} reads only English, and these texts are in another language, wholly or "
            "in part. Choose the multilingual encoder, or none."
        )
    return encoder


def open_encoder(
    name: str, emit: Emit = ignore, pooling: Pooling | None = None
) -> TransformerEncoder:
    """`pooling` is for a saved model, which goes on as it was trained."""
    folder = obtain(name, emit).resolve()
    return _opened(name, folder, pooling or own_pooling(name, folder))


@lru_cache(maxsize=4)
def _opened(name: str, folder: Path, pooling: Pooling) -> TransformerEncoder:
    return TransformerEncoder(name, folder, pooling)


def open_entailment_model(emit: Emit = ignore) -> EntailmentModel:
    return _entailment_model(obtain(ENTAILMENT, emit).resolve())


_entailment_model = lru_cache(maxsize=1)(EntailmentModel)


def obtain(name: str, emit: Emit) -> Path:
    """The encoder's folder."""
    check_offered(name)
    folder = folder_of(name)
    if folder.is_dir() or not is_on_the_hub(name):
        return folder
    from webst_core.text.encoders.hub import download  # slow to import

    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            download(name, folder, emit)
    return folder
