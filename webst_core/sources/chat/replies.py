"""Reading what a chat endpoint sends back, which differs from one service and model to the next."""

import json
import re
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, JsonValue
from pydantic_core import from_json, to_json

_THINKING = re.compile(r".*</think>|<think>.*", re.DOTALL)


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Counts(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Completion(BaseModel):
    choices: list[_Choice] = []
    usage: _Counts | None = None
    error: JsonValue = None  # OpenRouter sends some inside an HTTP 200

    @property
    def is_refused(self) -> bool:
        choice = self.choices[0]
        return bool(choice.message.refusal) or choice.finish_reason == "content_filter"

    @property
    def is_cut_off(self) -> bool:
        return self.choices[0].finish_reason == "length"

    @property
    def said(self) -> str:
        return _THINKING.sub("", self.choices[0].message.content or "").strip()

    def content(self) -> dict[str, Any]:
        """The JSON object among any words around it. Of one that is cut off, the whole parts."""
        _, brace, rest = self.said.partition("{")
        with suppress(ValueError, RecursionError):
            whole, _ = json.JSONDecoder().raw_decode(brace + rest)
            to_json(whole)  # a lone surrogate could not be stored
            return dict(whole)
        with suppress(ValueError):
            return dict(from_json(brace + rest, allow_partial=True))
        return {}
