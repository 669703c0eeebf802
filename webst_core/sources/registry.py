"""From the names that a user gives to sources."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from webst_core.corpus.example import Example
from webst_core.environment import environment
from webst_core.errors import InputError
from webst_core.sources.collection import Collection
from webst_core.sources.kiwix import Kiwix
from webst_core.sources.mediawiki import MediaWiki, wikipedia
from webst_core.sources.searxng import SearXNG
from webst_core.sources.source import Source, Sources
from webst_core.sources.tavily import Tavily

WIKIPEDIA, TAVILY, NO_SOURCE = "wikipedia", "tavily", "none"
EXAMPLE_PREFIX = "example:"
MAX_SOURCES = 8
_AND = " + "
SERVICES: dict[str, Callable[[str, str], Source]] = {
    "mediawiki": lambda url, _: MediaWiki(url),
    "searxng": SearXNG,
    "kiwix": lambda url, _: Kiwix(url),
    TAVILY: lambda url, _: Tavily(url),
}


def combine(names: Iterable[str]) -> str:
    """Several sources under one name, in an order of their own."""
    return _AND.join(sorted({part for name in names for part in parts_of(name)})) or NO_SOURCE


def parts_of(name: str) -> list[str]:
    whole = not environment().shared and _AND in name and _is_path(name)
    return [part for part in ([name] if whole else name.split(_AND)) if part != NO_SOURCE]


def offered() -> list[str]:
    """The sources that need no address or path from the user. A new project has the first."""
    if environment().shared and environment().sources:
        return list(environment().sources)
    keyed = [TAVILY] if environment().tavily_key else []
    return list(dict.fromkeys([WIKIPEDIA, *keyed, *environment().sources]))


def open_sources(name: str, language: str) -> Sources | None:
    """Contacts nothing and indexes nothing: that waits for the first search."""
    parts = sorted(set(parts_of(name)))
    if len(parts) > MAX_SOURCES:
        raise InputError(f"A run can draw on at most {MAX_SOURCES} sources.")
    return (
        Sources(tuple(open_source(part, language) for part in parts), language) if parts else None
    )


def open_source(name: str, language: str) -> Source:
    if name.startswith(EXAMPLE_PREFIX):
        example = Example.named(name.removeprefix(EXAMPLE_PREFIX))
        return Collection(example.collection, language, "the example collection")
    if environment().shared and name not in offered():
        raise InputError("This server searches only the sources that its operator has set up.")
    target = environment().sources.get(name, name)
    service, _, url = target.partition(":")
    if target == WIKIPEDIA:
        return wikipedia(language)
    if service in SERVICES:
        return SERVICES[service](url.replace("{language}", language), language)
    if not target:
        raise InputError("Give the path of a file or folder of texts to search.")
    if url.startswith("//"):
        raise InputError(
            f"Say which service is at that address: {', '.join(SERVICES)}, as in kiwix:URL."
        )
    if not _is_path(target):
        raise InputError(f"There is no file or folder “{name}” to search.")
    return Collection(Path(target).expanduser(), language, source_title(name))


def _is_path(name: str) -> bool:
    with suppress(OSError, RuntimeError, ValueError):
        path = Path(name).expanduser()
        return path.is_file() or path.is_dir()
    return False


def path_source(typed: str) -> str:
    """Absolute, so that a folder called `wikipedia` is never taken for the service."""
    path = typed.strip().strip("\"'")
    return path if not path or path.startswith("~") else str(Path(path).absolute())


def source_title(name: str) -> str:
    """For tables and reports, so it holds no password and no folder but the last."""
    return _AND.join(map(_title, parts_of(name))) or NO_SOURCE


def _title(name: str) -> str:
    service, _, url = name.partition(":")
    if name in environment().sources:
        return name
    if name.startswith(EXAMPLE_PREFIX):
        return "example collection"
    if service in SERVICES and url:
        with suppress(ValueError):
            return urlsplit(url).netloc.rpartition("@")[2]
    return name.capitalize() if name in (WIKIPEDIA, TAVILY) else Path(name).name or name
