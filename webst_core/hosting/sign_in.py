"""Signing in through OpenID Connect, and out."""

import html
import logging
import re
import time
from contextlib import suppress
from functools import cache
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from webst_core.environment import environment
from webst_core.errors import StorageError
from webst_core.hosting.gate import USER_HEADER, user_from
from webst_core.workspace.database import transaction
from webst_core.workspace.team.access import User, is_welcome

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
        server_metadata_url=f"{settings.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email", "code_challenge_method": "S256"},
    )


async def _sign_in(request: Request) -> Response:
    wanted = request.query_params.get("next", "")
    request.session["next"] = wanted if _OWN_PATH.fullmatch(wanted) else "/"
    callback = f"{environment().public_url.rstrip('/')}/sign-in/callback"
    asking = {"prompt": "login"} if "choose" in request.query_params else {}
    try:
        response: Response = await _provider().authorize_redirect(request, callback, **asking)
    except Exception as error:  # Authlib, its HTTP client and its JOSE library share no base
        return _failed(error, "The sign-in service cannot be reached. Try again in a moment.")
    return response


async def _callback(request: Request) -> Response:
    try:
        token = await _provider().authorize_access_token(request)
        claims = token["userinfo"]
        if "email" not in claims:  # some providers keep it out of the ID token
            more = await _provider().userinfo(token=token)
            claims = more if more["sub"] == claims["sub"] else {}
    except Exception as error:
        return _failed(error, "Signing in did not work. Try again.")
    wanted, address = request.session.get("next", "/"), str(claims.get("email", ""))
    request.session.clear()
    if claims.get("email_verified") not in (True, "true") or not address.isascii():
        return _page("Your provider has not verified your e-mail address.", 403)
    user = User(address.lower(), time.time())
    if not await run_in_threadpool(_admit, user):
        return _page(f"{user.id} is not a member of this server. Ask its operator.", 403)
    request.session.update(user=user.id, signed_in=user.signed_in)
    return RedirectResponse(wanted, 303)


def _failed(error: Exception, message: str) -> Response:
    logging.getLogger(__name__).warning("Sign-in failed: %s", type(error).__name__)
    return _page(message, 400)


def _admit(user: User) -> bool:
    root = environment().data_folder()
    if welcome := is_welcome(root, user):
        # Only the operator's list of people needs it, so a full disk keeps no one out.
        with suppress(StorageError), transaction(root) as database:
            database.execute("INSERT OR IGNORE INTO people (id) VALUES (?)", (user.id,))
    return welcome


def _sign_out(request: Request) -> Response:
    """It ends the user's other sessions too, open tabs included."""
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return RedirectResponse("/", 303)
    with transaction(environment().data_folder()) as database:
        values = (time.time(), user_from(request.headers.get(USER_HEADER)).id)
        database.execute("UPDATE people SET signed_out = ? WHERE id = ?", values)
    request.session.clear()
    return RedirectResponse("/signed-out", 303)


ROUTES = [
    Route("/sign-in", _sign_in),
    Route("/sign-in/callback", _callback),
    Route("/sign-out", _sign_out),
    Route("/signed-out", lambda _: _page("You are signed out.")),
]
