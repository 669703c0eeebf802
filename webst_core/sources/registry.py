"""From the name that a user gives to a source."""

from pathlib import Path
from urllib.parse import urlsplit

from webst_core.corpus.example import Example
from webst_core.errors import InputError
from webst_core.sources.collection import Collection
from webst_core.sources.mediawiki import MediaWiki, wikipedia
from webst_core.sources.source import Source

WIKIPEDIA, NO_SOURCE = "wikipedia", "none"
MEDIAWIKI_PREFIX, EXAMPLE_PREFIX = "mediawiki:", "example:"


def open_source(name: str, language: str) -> Source | None:
    """Contacts nothing and indexes nothing: that waits for the first search."""
    if name == NO_SOURCE:
        return None
    if name == WIKIPEDIA:
        return wikipedia(language)
    if name.startswith(MEDIAWIKI_PREFIX):
        return MediaWiki(name.removeprefix(MEDIAWIKI_PREFIX))
    if name.startswith(EXAMPLE_PREFIX):
        example = Example.named(name.removeprefix(EXAMPLE_PREFIX))
        return Collection(example.collection, language, "the example collection")
    if not name:
        raise InputError("Give the path of a file or folder of texts to search.")
    try:
        path = Path(name).expanduser()
        if path.is_file() or path.is_dir():
            return Collection(path, language, path.resolve().name)
    except (OSError, RuntimeError):
        pass
    raise InputError(f"There is no file or folder “{name}” to search.")


def path_source(typed: str) -> str:
    """Absolute, so that a folder called `wikipedia` is never taken for the service."""
    path = typed.strip().strip("\"'")
    return path if not path or path.startswith("~") else str(Path(path).absolute())


def source_title(name: str) -> str:
    """For tables and reports, so it holds no password and no folder but the last."""
    if name.startswith(MEDIAWIKI_PREFIX):
        return urlsplit(name.removeprefix(MEDIAWIKI_PREFIX)).netloc.rpartition("@")[2]
    if name.startswith(EXAMPLE_PREFIX):
        return "example collection"
    return "Wikipedia" if name == WIKIPEDIA else Path(name).name
