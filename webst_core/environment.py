"""What the operator sets, through environment variables."""

import os
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import Annotated, NamedTuple

import platformdirs
from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from webst_core.cores import cores
from webst_core.errors import InputError

PACKAGE = Path(__file__).resolve().parent
TYPED_KEY_VARIABLE = "WEBST_CHAT_TYPED"


class Limits(NamedTuple):
    job_minutes: float
    job_megabytes: float
    quota_megabytes: float


_ALONE, _TEAM, _DEMO = Limits(inf, inf, inf), Limits(60, 4000, 2000), Limits(5, 2000, 25)
Addresses = Annotated[
    tuple[str, ...],
    NoDecode,
    BeforeValidator(lambda v: v.lower().replace(",", " ").split() if isinstance(v, str) else v),
]


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WEBST_", env_ignore_empty=True, frozen=True)

    home: Path | None = None
    sources: dict[str, str] = {}  # a name for each source that the operator offers
    encoders: dict[str, str] = {}
    tavily_key: SecretStr = Field(SecretStr(""), validation_alias="TAVILY_API_KEY")
    tavily_url: str = "https://api.tavily.com"
    chat_url: str = ""
    chat_model: str = ""
    chat_key: SecretStr = SecretStr("")
    chat_typed: SecretStr = SecretStr("")  # from the Sources page: an address, a space, and its key
    api_token: SecretStr = SecretStr("")
    contact: str = ""
    dask_scheduler: str | None = None
    wikipedia_url: str = "https://{language}.wikipedia.org/w/api.php"
    # The variables that Hugging Face's own clients read.
    hub_url: str = Field("https://huggingface.co", validation_alias="HF_ENDPOINT")
    hub_offline: bool = Field(False, validation_alias="HF_HUB_OFFLINE")
    hub_timeout: float = Field(10, validation_alias="HF_HUB_DOWNLOAD_TIMEOUT")

    # For a server that others use.
    public_url: str = ""
    oidc_issuer: str = ""
    oidc_client_id: str = ""
    oidc_client_secret: SecretStr = SecretStr("")
    oidc_trusted_domains: Addresses = ()  # whose addresses need no proof from the provider
    allow: Addresses = ()
    operators: Addresses = ()
    demo: bool = False
    session_hours: PositiveFloat = 12
    job_slots: PositiveInt | None = None
    job_minutes: PositiveFloat | None = None
    job_megabytes: PositiveInt | None = None
    quota_megabytes: PositiveFloat | None = None
    chat_tokens: PositiveInt = 1_000_000  # for each member, each day
    table_megabytes: PositiveFloat = 20

    @property
    def shared(self) -> bool:
        return bool(self.oidc_issuer or self.demo)

    @property
    def slots(self) -> int:
        """How many jobs run at once."""
        return self.job_slots or max(2, cores() // 2)

    @property
    def limits(self) -> Limits:
        usual = _TEAM if self.shared else _ALONE
        if self.demo:
            usual = _DEMO
        return Limits(
            self.job_minutes or usual.job_minutes,
            self.job_megabytes or usual.job_megabytes,
            self.quota_megabytes or usual.quota_megabytes,
        )

    def data_folder(self) -> Path:
        return _private(self.home or platformdirs.user_data_path("webst"), "workspace")

    def cache_folder(self, purpose: str) -> Path:
        if self.home:
            return _private(self.home / "cache", purpose)
        in_checkout = (PACKAGE.parent / "cache" / ".gitkeep").exists()
        root = PACKAGE.parent / "cache" if in_checkout else platformdirs.user_cache_path("webst")
        return _private(root, purpose)


def environment() -> Environment:
    ours = [name for name in os.environ if name.startswith(("WEBST_", "HF_", "TAVILY_"))]
    return _read(tuple((name, os.environ[name]) for name in ours))


@lru_cache(maxsize=1)
def _read(variables: tuple[tuple[str, str], ...]) -> Environment:
    # The errors' own text would quote the value, which may be a secret.
    try:
        return Environment()
    except ValidationError as error:
        issue = error.errors()[0]
        raise InputError(f"The setting {str(issue['loc'][0]).upper()}: {issue['msg']}.") from None
    except SettingsError:
        raise InputError('WEBST_SOURCES and WEBST_ENCODERS look like {"name": "…"}.') from None


def _private(root: Path, name: str) -> Path:
    folder = root.expanduser().resolve() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
