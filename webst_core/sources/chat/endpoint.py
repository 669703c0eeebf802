"""Which language model is meant, where it is, and the key that may go there."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from pydantic import SecretStr

from webst_core.environment import TYPED_KEY_VARIABLE, environment
from webst_core.errors import InputError
from webst_core.records import Record
from webst_core.sources.service import web_address

CHAT = "chat"
EXAMPLE = "http://127.0.0.1:11434/v1"
_HOW_TO_SET_UP = (
    f"No language model is set up. Set WEBST_CHAT_URL, as in {EXAMPLE}, and WEBST_CHAT_MODEL, or "
    "use the Sources page."
)


class Endpoint(NamedTuple):
    url: str = ""
    model: str = ""
    key: SecretStr = SecretStr("")

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def identity(self) -> str:
        return f"{CHAT}:{self.url} {self.model}"


class _Chosen(Record):
    """On the Sources page. It holds no key."""

    url: str = ""
    model: str = ""


def is_chat(name: str) -> bool:
    return name.partition(":")[0] == CHAT


def configured() -> Endpoint:
    """The operator's variables come first. Each key goes only to the address it was given with."""
    settings, chosen = environment(), _Chosen()
    if not settings.shared:
        with suppress(OSError, ValueError):
            chosen = _Chosen.read(_file())
    url = _checked(settings.chat_url) if settings.chat_url else chosen.url
    model = settings.chat_model or (chosen.model if chosen.url == url else "")
    if settings.chat_url:
        return Endpoint(url, model, settings.chat_key)
    typed_for, _, key = settings.chat_typed.get_secret_value().partition(" ")
    return Endpoint(url, model, SecretStr(key if typed_for == url else ""))


def is_set_up() -> bool:
    """A demo's visitors are nameless, so no quota could hold them."""
    endpoint = configured()
    return bool(endpoint.url and endpoint.model) and not environment().demo


def open_endpoint(name: str) -> Endpoint:
    """From `chat` or `chat:MODEL`. It contacts nothing."""
    if not is_chat(name):
        raise InputError(f"“{name}” is no language model. Give {CHAT}, or {CHAT}:MODEL.")
    endpoint, model = configured(), name.partition(":")[2]
    if environment().shared and not (is_set_up() and model in ("", endpoint.model)):
        raise InputError("This server offers only a language model that its operator has set up.")
    if not (endpoint.url and (model or endpoint.model)):
        raise InputError(_HOW_TO_SET_UP)
    return endpoint._replace(model=model or endpoint.model)


def choose(url: str, model: str = "", key: str = "") -> None:
    """The key is kept only in this process's environment, from which its jobs get it."""
    if environment().shared:
        raise InputError("This server's operator decides which language model there is.")
    url = _checked(url) if url.strip() else ""
    _Chosen(url=url, model=model.strip()).write(_file())
    if key.strip():
        os.environ[TYPED_KEY_VARIABLE] = f"{url} {key.strip()}"


def _checked(url: str) -> str:
    address = web_address(url, EXAMPLE)
    if address.query:
        raise InputError(f"Keep keys and parameters out of the address, as in {EXAMPLE}.")
    return address.geturl().rstrip("/").removesuffix("/chat/completions")


def _file() -> Path:
    return environment().data_folder() / "language-model.json"
