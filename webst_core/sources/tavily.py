"""The open web, through Tavily's paid search API."""

from requests import PreparedRequest

from webst_core.environment import environment
from webst_core.errors import InputError, SourceError
from webst_core.events import Emit
from webst_core.sources.service import Response, Service, web_address
from webst_core.sources.source import Capabilities, Reply, Search, Source
from webst_core.sources.web_results import WebResults

_SECONDS = 0.61  # a development key allows 100 requests a minute
_MOST_RESULTS, _SHORTEST_QUERY = 20, 2
_SPENT = "its searches are used up"
_REFUSALS = {401: "the key is not valid", 432: _SPENT, 433: _SPENT}
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Tavily(Source):
    def __init__(self, url: str = "") -> None:
        address = web_address(url or environment().tavily_url, "https://api.tavily.com")
        # An imported project names its own source, and must not be able to collect the key.
        if url not in ("", environment().tavily_url) and address.hostname not in _LOOPBACK:
            raise InputError("Tavily's key goes only to the address in WEBST_TAVILY_URL.")
        self._url = address.geturl().rstrip("/").removesuffix("/search") + "/search"
        self._service = Service(address.netloc, _SECONDS)
        self.capabilities = Capabilities(
            destination=address.netloc,
            remote=True,
            every_word=True,
            page_size=_MOST_RESULTS,
            most_pages=1,
            queries_per_class=6,
            seconds_per_request=_SECONDS,
        )

    def identity(self) -> str:
        return f"tavily:{self._url}"

    def search(self, asked: Search, emit: Emit) -> Reply:
        key = environment().tavily_key.get_secret_value().strip()
        if not (key and key.isascii() and key.isprintable()):
            raise InputError("Tavily needs a key. Set TAVILY_API_KEY, and start Webst again.")

        if len(asked.text) < _SHORTEST_QUERY:
            return Reply(hits=(), next_offset=None)

        def authorise(request: PreparedRequest) -> PreparedRequest:
            request.headers["Authorization"] = f"Bearer {key}"
            return request

        def read(response: Response) -> Reply:
            return self._read(response._replace(body=response.body.replace(key.encode(), b"")))

        body = {"query": asked.text, "max_results": _MOST_RESULTS, "search_depth": "basic"}
        return self._service.ask(read, emit, "POST", self._url, json=body, auth=authorise)

    def _read(self, response: Response) -> Reply:
        if reason := _REFUSALS.get(response.status):
            raise SourceError(f"Tavily refused the search: {reason} (HTTP {response.status}).")
        if response.status == 400:  # it is this query that is at fault, and not the next
            return Reply(hits=(), next_offset=None, gap="Tavily refused a query (HTTP 400).")
        return Reply(hits=WebResults.of(response).hits, next_offset=None)
