"""One saved model behind HTTP, for `webst api`. It stores nothing, and logs no text."""

import secrets
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field, StrictStr
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from webst_core import __version__
from webst_core.cores import cores
from webst_core.errors import InputError, WebstError
from webst_core.hosting.setup import LOOPBACK_NAMES, is_loopback
from webst_core.model.file import card_document
from webst_core.model.model import Model
from webst_core.pipeline.classifying import Searching, classify

MOST_TEXTS, MOST_BYTES = 1000, 10_000_000
_SHORTEST_TOKEN = 16


class Texts(BaseModel):
    texts: list[StrictStr] = Field(max_length=MOST_TEXTS)


class Row(BaseModel):
    predicted: str = Field(description='A class, several joined by "; ", or "unsure".')
    confidence: float
    reason: str = Field(description="Why it is unsure, and otherwise empty.")
    evidence: str | None = Field(None, description="Only from a model that looks texts up.")
    link: str | None = None


class Rows(BaseModel):
    rows: list[Row]


class Problem(BaseModel):
    detail: str


def check_address(host: str, token: str) -> None:
    if not (token or is_loopback(host)):
        raise InputError(
            f"Anyone who can reach {host} could use this model. Set WEBST_API_TOKEN to a long, "
            "random word, which callers must then send."
        )
    if token and len(token) < _SHORTEST_TOKEN:
        raise InputError(f"WEBST_API_TOKEN must have at least {_SHORTEST_TOKEN} characters.")


def api_for(model: Model, token: str = "", searching: Searching | None = None) -> FastAPI:
    form, turns = model.answer_form, CapacityLimiter(cores() + 1)

    def answers(texts: list[str]) -> Rows:
        # JSON can carry half of an emoji, where a client has cut a text short.
        texts = [text.encode(errors="ignore").decode() for text in texts]
        predictions = classify(model, texts, searching=searching)
        cells = (dict(zip(form.columns, form.cells(each), strict=True)) for each in predictions)
        return Rows(rows=list(map(Row.model_validate, cells)))

    # The pages of documentation would load scripts from another site.
    app = FastAPI(title="Webst", version=__version__, docs_url=None, redoc_url=None)
    problems: dict[int | str, Any] = {status: {"model": Problem} for status in (401, 413, 422, 502)}
    routes = APIRouter(dependencies=[Depends(_requiring(token))] if token else [])

    @routes.post("/classify", response_model_exclude_none=True, responses=problems)
    async def classify_texts(asked: Texts) -> Rows:
        """One row for each text, as `webst predict` gives it."""
        return await to_thread.run_sync(answers, asked.texts, limiter=turns)

    @routes.get("/card")
    async def card() -> dict[str, Any]:
        """How the model was made, and how well it did."""
        return card_document(model)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """It needs no token."""
        return {"status": "ok"}

    app.include_router(routes)
    app.exception_handler(RequestValidationError)(_malformed)
    app.exception_handler(WebstError)(_failed)
    app.add_middleware(_SizeLimit)
    if not token:  # or a page on another site could reach it under that site's name
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=[*LOOPBACK_NAMES, "[::1]"])
    return app


def _requiring(token: str) -> Any:
    async def check(given: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]) -> None:
        if not secrets.compare_digest(given.credentials.encode(), token.encode()):
            raise HTTPException(401, "That is not the token.", {"WWW-Authenticate": "Bearer"})

    return check


async def _malformed(request: Request, error: RequestValidationError) -> JSONResponse:
    """FastAPI's own answer would repeat all the texts."""
    first = error.errors()[0]
    if first["type"] == "too_long":
        return JSONResponse({"detail": f"Send at most {MOST_TEXTS:,} texts at a time."}, 413)
    place = ".".join(map(str, first["loc"]))
    wanted = 'Send JSON like {"texts": ["…"]}, with Content-Type: application/json.'
    return JSONResponse({"detail": f"{place}: {first['msg']}. {wanted}"}, 422)


async def _failed(request: Request, error: WebstError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 422 if isinstance(error, InputError) else 502)


class _SizeLimit:
    """It counts what arrives, since a request need not say its length."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MOST_BYTES:
                raise HTTPException(413, f"Send at most {MOST_BYTES // 10**6} MB at a time.")
            return message

        await self._app(scope, counted, send)
