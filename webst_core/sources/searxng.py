"""The open web, through a SearXNG instance with its JSON format switched on."""

from webst_core.errors import SourceError
from webst_core.events import Emit
from webst_core.sources.service import BusyError, Response, Service, web_address
from webst_core.sources.source import Capabilities, Hit, Reply, Source
from webst_core.sources.web_results import WebResults

_SECONDS = 1.5  # each request goes on to several engines, which ban a hasty instance
_PAGE_SIZE = 10  # the least that a full page holds: there is no setting for it


class SearXNG(Source):
    def __init__(self, url: str, language: str) -> None:
        address = web_address(url, "http://localhost:8888")
        path = address.path.rstrip("/").removesuffix("/search") + "/search"
        self._url, self._language = address._replace(path=path).geturl(), language
        self._service = Service(address.netloc, _SECONDS)
        self.capabilities = Capabilities(
            destination=address.netloc,
            remote=True,
            every_word=True,
            page_size=_PAGE_SIZE,
            most_pages=3,
            queries_per_class=6,
            seconds_per_request=_SECONDS,
        )

    def identity(self) -> str:
        return f"searxng:{self._url} {self._language}"

    def search(self, words: tuple[str, ...], offset: int, emit: Emit) -> Reply:
        """`offset` counts pages."""
        parameters = {
            "q": " ".join(words),
            "format": "json",
            "pageno": offset + 1,
            "language": self._language,
            "categories": "general",
        }
        hits = self._service.ask(self._read, emit, "GET", self._url, params=parameters)
        return Reply(hits=hits, next_offset=offset + 1 if hits else None)

    def _read(self, response: Response) -> list[Hit]:
        name = self.capabilities.destination
        if response.status == 403:
            raise SourceError(
                f"{name} refused the search (HTTP 403). Add json to search.formats in its "
                "settings.yml."
            )
        answer = WebResults.of(response)
        if answer.unresponsive_engines and not answer.results:
            raise BusyError(
                f"{name} found nothing, but {len(answer.unresponsive_engines)} of its engines "
                "were blocked or did not answer."
            )
        return answer.hits
