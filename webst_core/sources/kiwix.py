"""An offline Wikipedia, or any other ZIM file, through kiwix-serve."""

import re
from functools import partial
from urllib.parse import parse_qsl, unquote, urljoin
from xml.etree import ElementTree

from webst_core.errors import SourceError
from webst_core.events import Emit
from webst_core.sources.service import Response, Service, web_address
from webst_core.sources.source import Capabilities, Hit, Reply, Search, Source

_PAGE_SIZE, _SECONDS = 140, 0.1
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # an article's are passed on raw
_PAGE = re.compile(r"/(?:search|viewer|content/([^/]+).*)$")


class Kiwix(Source):
    """The address is the server's, or that of a book as a browser shows it."""

    def __init__(self, url: str) -> None:
        address = web_address(url, "http://localhost:8080/content/BOOK")
        page = _PAGE.search(path := address.path.rstrip("/"))
        book = dict(parse_qsl(address.query)).get("books.name") or (page and page[1])
        self._book = unquote(book or address.fragment.partition("/")[0]) or None
        path = _PAGE.sub("", path) + "/search"
        self._url = address._replace(path=path, query="", fragment="").geturl()
        self._service = Service(address.netloc, _SECONDS)
        self.capabilities = Capabilities(
            destination=address.netloc,
            remote=True,
            every_word=True,
            page_size=_PAGE_SIZE,
            smaller_pages=(10, 20, 50),
            queries_per_class=10,
            seconds_per_request=_SECONDS,
        )

    def identity(self) -> str:
        return f"kiwix:{self._url} {self._book}"

    def search(self, asked: Search, emit: Emit) -> Reply:
        # Old servers count `start` from 1, so their pages overlap by a hit. None is skipped.
        parameters = {
            "pattern": asked.text,
            "books.name": self._book,
            "format": "xml",
            "pageLength": asked.size,
            "start": asked.offset,
        }
        read = partial(self._read, asked)
        return self._service.ask(read, emit, "GET", self._url, params=parameters)

    def _read(self, asked: Search, response: Response) -> Reply:
        if response.status != 200:
            raise SourceError(
                f"{self.capabilities.destination} refused the search (HTTP {response.status}). "
                "Name a book that has a full-text index, as in http://localhost:8080/content/BOOK."
            )
        try:
            channel = ElementTree.fromstring(_CONTROL_BYTES.sub(b" ", response.body)).find(
                "channel"
            )
        except (ElementTree.ParseError, LookupError) as error:
            raise ValueError("not XML") from error
        if channel is None or b"<!ENTITY" in response.body:
            raise ValueError("not a list of results")
        hits = [
            Hit(
                "".join(piece for part in item.iter("description") for piece in part.itertext()),
                item.findtext("title", ""),
                urljoin(self._url, item.findtext("link", "")),
            )
            for item in channel.iter("item")
        ]
        more = len(hits) == asked.size
        return Reply(hits=hits, next_offset=asked.offset + asked.size if more else None)
