"""Signing in through OpenID Connect, and out."""

import html
import logging
import re
import time
from contextlib import suppress
from functools import cache
from typing import Any

from itsdangerous import BadData, URLSafeTimedSerializer
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from webst_core.environment import environment
from webst_core.errors import StorageError
from webst_core.hosting.gate import USER_HEADER, cookie_secret, user_from
from webst_core.hosting.identity import (
    Claims,
    SignInError,
    needs_user_info,
    prompt_to_choose,
    proven_address,
    with_user_info,
)
from webst_core.hosting.setup import discovery_url
from webst_core.records import fingerprint
from webst_core.store import people
from webst_core.store.access import User, is_allowed, is_welcome

_CALLBACK = "/sign-in/callback"
_ATTEMPT_SECONDS, _LOGGED_CHARACTERS = 3600, 500
_TOKEN = re.compile(r"[\w=+-]{40,}")
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]{0,500}")
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Webst</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="font: 1.05rem/1.5 system-ui; max-width: 32rem; margin: 18vh auto; padding: 1rem">
<h1 style="color: #2f7be5">Webst</h1><p>{}</p><p><a href="/sign-in?choose=1">Sign in</a></p>"""


def _page(message: str, status: int = 200) -> Response:
    return HTMLResponse(_PAGE.format(html.escape(message)), status)


@cache
def _provider() -> Any:
    from authlib.integrations.starlette_client import OAuth

    settings = environment()
    return OAuth().register(
        "provider",
        client_id=settings.oidc_client_id,
        client_secret=settings.oidc_client_secret.get_secret_value(),
        server_metadata_url=discovery_url(),
        # Entra names the tenant only with `profile`.
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256"},
    )


def _callback_url() -> str:
    return environment().public_url.rstrip("/") + _CALLBACK


def _attempts() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(cookie_secret(), salt="sign-in")


def _cookie_name(state: str) -> str:
    return f"webst_sign_in_{fingerprint(state)}"


async def _sign_in(request: Request) -> Response:
    """Each attempt has a cookie of its own, since several tabs may begin one at the same moment."""
    wanted = request.query_params.get("next", "")
    asking = {"prompt": prompt_to_choose()} if "choose" in request.query_params else {}
    try:
        attempt = await _provider().create_authorization_url(_callback_url(), **asking)
    except Exception as error:  # Authlib, its HTTP client and its JOSE library share no base
        message = "The sign-in service cannot be reached. Try again in a moment."
        return _failed(message, _cause(error, request))
    response = RedirectResponse(attempt.pop("url"), 302)
    response.set_cookie(
        _cookie_name(attempt["state"]),
        _attempts().dumps([wanted if _OWN_PATH.fullmatch(wanted) else "/", attempt]),
        max_age=_ATTEMPT_SECONDS,
        path=_CALLBACK,
        secure=environment().public_url.startswith("https:"),
        httponly=True,
    )
    return response


async def _callback(request: Request) -> Response:
    cookie = _cookie_name(request.query_params.get("state", ""))
    try:
        wanted, attempt = _attempts().loads(request.cookies.get(cookie, ""), _ATTEMPT_SECONDS)
    except BadData:
        if USER_HEADER in request.headers:  # they went back, after signing in
            return RedirectResponse("/", 303)
        cause = "the attempt has expired, or the browser is not using WEBST_PUBLIC_URL"
        return _failed("That sign-in has expired. Try again.", cause)
    response = await _finish(request, wanted, attempt)
    response.delete_cookie(cookie, _CALLBACK)
    return response


async def _finish(request: Request, wanted: str, attempt: dict[str, str]) -> Response:
    try:
        claims = await _claims(request, attempt)
    except Exception as error:
        return _failed("Signing in did not work. Try again.", _cause(error, request))
    request.session.clear()
    try:
        user = User(proven_address(claims), time.time())
    except SignInError as refusal:
        return _failed(str(refusal), refusal.cause, 403)
    if not await run_in_threadpool(_admit, user):
        cause = "has been removed" if is_allowed(user.id) else "is not in WEBST_ALLOW"
        message = f"{user.id} is not a member of this server. Ask its operator."
        return _failed(message, f"{user.id} {cause}", 403)
    request.session.update(user=user.id, signed_in=user.signed_in)
    return RedirectResponse(wanted, 303)


async def _claims(request: Request, attempt: dict[str, str]) -> Claims:
    await _provider().save_authorize_data(request, redirect_uri=_callback_url(), **attempt)
    token = await _provider().authorize_access_token(request)
    claims: Claims = token["userinfo"]
    if needs_user_info(claims):
        return with_user_info(claims, await _provider().userinfo(token=token))
    return claims


def _cause(error: Exception, request: Request) -> str:
    """A provider's message may quote what it was sent."""
    said, client_secret = str(error), environment().oidc_client_secret.get_secret_value()
    for secret in filter(None, [client_secret, request.query_params.get("code")]):
        said = said.replace(secret, "…")
    return f"{type(error).__name__}: {_TOKEN.sub('…', said)}"


def _failed(message: str, cause: str, status: int = 400) -> Response:
    logging.getLogger(__name__).warning("Sign-in failed: %r", cause[:_LOGGED_CHARACTERS])
    return _page(message, status)


def _admit(user: User) -> bool:
    root = environment().data_folder()
    if welcome := is_welcome(root, user):
        # Only the operator's list of people needs it, so a full disk keeps no one out.
        with suppress(StorageError):
            people.add(root, [user.id])
    return welcome


def _sign_out(request: Request) -> Response:
    """It ends the user's other sessions too, open tabs included."""
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return RedirectResponse("/", 303)
    if header := request.headers.get(USER_HEADER):  # or another tab has signed them out already
        people.sign_out(environment().data_folder(), user_from(header).id)
    request.session.clear()
    return RedirectResponse("/signed-out", 303)


ROUTES = [
    Route("/sign-in", _sign_in),
    Route(_CALLBACK, _callback),
    Route("/sign-out", _sign_out),
    Route("/signed-out", lambda _: _page("You are signed out.")),
]
