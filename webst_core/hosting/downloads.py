"""Files that a page offers. Each is made when it is asked for, after access is checked again."""

import mimetypes
import threading
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

from cachetools import TTLCache
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from webst_core.errors import WebstError
from webst_core.hosting.gate import USER_HEADER, user_from
from webst_core.records import fingerprint
from webst_core.store.access import Access


class _Offer(NamedTuple):
    access: Access
    name: str
    make: Callable[[], bytes]


_offers: TTLCache[str, _Offer] = TTLCache(maxsize=2000, ttl=12 * 3600)
_lock = threading.Lock()


def offer(access: Access, place: str, name: str, make: Callable[[], bytes]) -> str:
    """Returns the address. `place` tells one tab's button from every other."""
    token = fingerprint(access.user.id, access.project, place, name)
    with _lock:
        _offers[token] = _Offer(access, name, make)
    return f"/download/{token}"


def _download(request: Request) -> Response:
    with _lock:
        offered = _offers.get(request.path_params["token"])
    user = user_from(request.headers.get(USER_HEADER))
    if not (offered and offered.access.user.id == user.id and offered.access.allows("viewer")):
        return PlainTextResponse("This download has expired. Go back, and reload the page.", 404)
    try:
        content = offered.make()
    except WebstError as error:
        return PlainTextResponse(str(error), 400)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(offered.name, safe='')}",
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    kind = mimetypes.guess_type(offered.name)[0] or "application/octet-stream"
    return Response(content, headers=headers, media_type=kind)


ROUTES = [Route("/download/{token}", _download)]
