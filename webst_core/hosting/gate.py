"""Every request passes here before Streamlit sees it: pages, sockets, uploads and downloads."""

import re
import secrets
import time
from urllib.parse import quote, unquote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from webst_core.environment import environment
from webst_core.hosting.setup import allowed_hosts, is_loopback
from webst_core.records import replacing
from webst_core.store.access import LOCAL, VISITOR_PREFIX, User, is_welcome

USER_HEADER = "x-webst-user"
COOKIE = "webst_session"
_OPEN = ("/sign-in", "/sign-in/callback", "/sign-out", "/signed-out", "/_stcore/health")
# All else is refused. Streamlit's /media, for one, is served to whoever has the address.
_KNOWN = re.compile(
    r"/([a-z]+/?)?"  # a page
    r"|/(favicon\.png|manifest\.json|download/\w+|static/.+)"
    r"|(/[a-z]+)?/_stcore/(health|host-config)"  # the browser tries these below a page too
    r"|/_stcore/upload_file/[\w-]+/[\w-]+"
)
_SOCKET = "/_stcore/stream"
_HEADERS = {"X-Frame-Options": "DENY", "Referrer-Policy": "same-origin"}


def user_from(header: str | None) -> User:
    """The gate sets this header, and removes any that a browser sent."""
    if not (header and environment().shared):
        return LOCAL  # who is not welcome on a shared server
    name, signed_in = header.split(" ")
    return User(unquote(name), float(signed_in))


def cookie_secret() -> str:
    file = environment().data_folder() / "cookie-secret"
    if not file.exists():
        with replacing(file, private=True) as written:
            written.write(secrets.token_hex(32).encode())
    return file.read_text()


def middleware(routes: list[Route]) -> list[Middleware]:
    settings = environment()
    sessions = Middleware(
        SessionMiddleware,
        secret_key=cookie_secret() if settings.shared else secrets.token_hex(32),
        session_cookie=COOKIE,
        max_age=round(3600 * settings.session_hours),
        https_only=settings.public_url.startswith("https:"),
    )
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=allowed_hosts(), www_redirect=False)
    return [hosts, sessions, Middleware(Gate, routes)]


class Gate:
    def __init__(self, app: ASGIApp, routes: list[Route]) -> None:
        async def streamlit(scope: Scope, receive: Receive, send: Send) -> None:
            await app(dict(scope), receive, send)  # a copy, since it puts its own session in it

        self._streamlit = app
        self._app = Router(routes, redirect_slashes=False, default=streamlit)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._streamlit(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        connection, headers = HTTPConnection(scope), MutableHeaders(scope=scope)
        del headers[USER_HEADER]
        user = await run_in_threadpool(_identify, connection)
        if user:
            headers[USER_HEADER] = f"{quote(user.id)} {user.signed_in}"
        answer = _refusal(connection, user) or self._app
        return await answer(scope, receive, send_guarded)


def _identify(connection: HTTPConnection) -> User | None:
    settings, session = environment(), connection.session
    if not settings.shared:
        return LOCAL if connection.client and is_loopback(connection.client.host) else None
    if (
        settings.demo
        and not session.get("user", "").startswith(VISITOR_PREFIX)
        and _is_page(connection)
    ):
        session.update(user=VISITOR_PREFIX + secrets.token_hex(16), signed_in=time.time())
    if "user" not in session:
        return None
    user = User(session["user"], session["signed_in"])
    return user if is_welcome(settings.data_folder(), user) else None


def _is_page(connection: HTTPConnection) -> bool:
    scope = connection.scope
    return scope.get("method") == "GET" and not scope["path"].startswith(("/_stcore/", "/static/"))


def _refusal(connection: HTTPConnection, user: User | None) -> ASGIApp | None:
    path, query = connection.scope["path"], connection.url.query
    if connection.scope["type"] == "websocket":
        # Streamlit trusts any page on localhost, and asks an outside service about other origins.
        origin = urlsplit(connection.headers.get("origin", "")).netloc
        is_ours = path == _SOCKET and origin in ("", connection.headers["host"])
        return None if user and is_ours else WebSocketClose(1008)
    if path in _OPEN or (user and _KNOWN.fullmatch(path)):
        return None
    if not user and environment().oidc_issuer and _is_page(connection):
        wanted = f"{quote(path)}?{query}" if query else quote(path)
        return RedirectResponse(f"/sign-in?next={quote(wanted, safe='')}", 303)
    return PlainTextResponse("Not allowed.", 403)
