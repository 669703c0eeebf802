"""What the operator sets, through environment variables."""

from pathlib import Path

import platformdirs
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

PACKAGE = Path(__file__).resolve().parent


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WEBST_", env_ignore_empty=True)

    home: Path | None = None
    contact: str = ""
    dask_scheduler: str | None = None
    wikipedia_url: str = "https://{language}.wikipedia.org/w/api.php"
    # The variables that Hugging Face's own clients read.
    hub_url: str = Field("https://huggingface.co", validation_alias="HF_ENDPOINT")
    hub_offline: bool = Field(False, validation_alias="HF_HUB_OFFLINE")
    hub_timeout: float = Field(10, validation_alias="HF_HUB_DOWNLOAD_TIMEOUT")

    def data_folder(self) -> Path:
        return _private(self.home or platformdirs.user_data_path("webst"), "workspace")

    def cache_folder(self, purpose: str) -> Path:
        if self.home:
            return _private(self.home / "cache", purpose)
        in_checkout = (PACKAGE.parent / "cache" / ".gitkeep").exists()
        root = PACKAGE.parent / "cache" if in_checkout else platformdirs.user_cache_path("webst")
        return _private(root, purpose)


def _private(root: Path, name: str) -> Path:
    folder = root.expanduser().resolve() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
