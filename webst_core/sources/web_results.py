"""The list of results that SearXNG and Tavily both send."""

from pydantic import BaseModel

from webst_core.sources.service import Response
from webst_core.sources.source import Hit


class _Result(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class WebResults(BaseModel):
    results: list[_Result]
    unresponsive_engines: list[object] = []  # from SearXNG

    @classmethod
    def of(cls, response: Response) -> WebResults:
        if response.status != 200:
            raise ValueError("a refusal")
        return cls.model_validate_json(response.body)

    @property
    def hits(self) -> list[Hit]:
        return [Hit(each.content or "", each.title or "", each.url or "") for each in self.results]
