"""The open web, through a SearXNG instance with its JSON format switched on."""

from webst_core.errors import SourceError
from webst_core.events import Emit
from webst_core.sources.service import Response, Service, web_address
from webst_core.sources.source import Capabilities, Reply, Search, Source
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

    def search(self, asked: Search, emit: Emit) -> Reply:
        """The offset counts pages."""
        parameters = {
            "q": asked.text,
            "format": "json",
            "pageno": asked.offset + 1,
            "language": self._language,
            "categories": "general",
        }
        answer = self._service.ask(self._read, emit, "GET", self._url, params=parameters)
        if answer.results:
            return Reply(hits=answer.hits, next_offset=asked.offset + 1)
        # An engine can stay suspended for days, so an empty later page is simply the end.
        if asked.offset or not answer.unresponsive_engines:
            return Reply(hits=(), next_offset=None)
        gap = (
            f"{self.capabilities.destination} found nothing for a query while some of its engines "
            "were blocked or did not answer."
        )
        return Reply(hits=(), next_offset=None, gap=gap)

    def _read(self, response: Response) -> WebResults:
        if response.status == 403:
            raise SourceError(
                f"{self.capabilities.destination} refused the search (HTTP 403). Add json to "
                "search.formats in its settings.yml."
            )
        return WebResults.of(response)
