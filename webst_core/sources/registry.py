"""From the names that a user gives to sources."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from webst_core.corpus.example import Example
from webst_core.environment import environment
from webst_core.errors import InputError
from webst_core.sources.chat.endpoint import CHAT, is_chat, is_set_up, open_endpoint
from webst_core.sources.chat.writing import Writer
from webst_core.sources.collection import Collection
from webst_core.sources.kiwix import Kiwix
from webst_core.sources.mediawiki import MediaWiki, wikipedia
from webst_core.sources.searxng import SearXNG
from webst_core.sources.source import Source, Sources
from webst_core.sources.tavily import Tavily

SourceNames = tuple[str, ...]  # all that feed one run

WIKIPEDIA, TAVILY, NO_SOURCE = "wikipedia", "tavily", "none"
EXAMPLE_PREFIX = "example:"
MAX_SOURCES = 8
_AND = " + "
SERVICES: dict[str, Callable[[str, str], Source]] = {
    "mediawiki": MediaWiki,
    "searxng": SearXNG,
    "kiwix": lambda url, _: Kiwix(url),
    TAVILY: lambda url, _: Tavily(url),
}


def combine(names: Iterable[str]) -> SourceNames:
    """Each once, in an order of their own."""
    return tuple(sorted(set(names)))


def parse_sources(typed: Iterable[str]) -> SourceNames:
    """As the commands and Python take them, where "a + b" is two sources and "none" is none."""
    names = []
    for each in typed:
        is_one_path = _AND in each and not environment().shared and _is_path(each)
        names += [each] if is_one_path else each.split(_AND)
    return combine(name for name in names if name != NO_SOURCE)


def sources_key(names: SourceNames) -> str:
    """For fingerprints, which stored runs and trials are known by. It is never taken apart."""
    return _AND.join(names) or NO_SOURCE


def offered() -> list[str]:
    """The sources that need no address or path from the user. A new project has the first."""
    writer = [CHAT] if is_set_up() else []
    if environment().shared and environment().sources:
        return [*environment().sources, *writer]
    keyed = [TAVILY] if environment().tavily_key else []
    return list(dict.fromkeys([WIKIPEDIA, *keyed, *environment().sources, *writer]))


def open_sources(names: SourceNames, language: str) -> Sources | None:
    """Contacts nothing and indexes nothing: that waits for the first search."""
    if len(names) > MAX_SOURCES:
        raise InputError(f"A run can draw on at most {MAX_SOURCES} sources.")
    if not names:
        return None
    return Sources(tuple(open_source(name, language) for name in combine(names)), language)


def open_source(name: str, language: str) -> Source:
    if name.startswith(EXAMPLE_PREFIX):
        example = Example.named(name.removeprefix(EXAMPLE_PREFIX))
        if not example.collection.exists():
            raise InputError("That example has no collection to search.")
        return Collection(example.collection, language, "the example collection")
    if is_chat(name):
        return Writer(open_endpoint(name), language)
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


def sources_title(names: SourceNames) -> str:
    return _AND.join(map(source_title, names)) or NO_SOURCE


def source_title(name: str) -> str:
    """For tables and reports, so it holds no password and no folder but the last."""
    service, _, url = name.partition(":")
    if name in environment().sources:
        return name
    if is_chat(name):
        return f"{url or 'A language model'} (model-written)"
    if name.startswith(EXAMPLE_PREFIX):
        return "example collection"
    if service in SERVICES and url:
        with suppress(ValueError):
            return urlsplit(url).netloc.rpartition("@")[2]
    return name.capitalize() if name in (WIKIPEDIA, TAVILY) else Path(name).name or name
