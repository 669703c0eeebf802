"""What the dashboard's server is given, besides its pages."""

import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from webst_core.admin.operating import keep_house
from webst_core.environment import environment
from webst_core.hosting import downloads, gate, sign_in
from webst_core.hosting.setup import check_setup

_HOUSEKEEPING_SECONDS = 0.5


def server_parts() -> dict[str, Any]:
    check_setup()
    routes = [*downloads.ROUTES, *(sign_in.ROUTES if environment().oidc_issuer else ())]
    return {"middleware": gate.middleware(routes), "lifespan": _lifespan}


@asynccontextmanager
async def _lifespan(app: object) -> AsyncIterator[None]:
    stopping = threading.Event()
    threading.Thread(target=_keep_house, args=[stopping], daemon=True).start()
    yield
    stopping.set()


def _keep_house(stopping: threading.Event) -> None:
    while not stopping.wait(_HOUSEKEEPING_SECONDS):
        try:
            keep_house()
        except Exception:  # or one bad moment would stall the queue for good
            logging.getLogger(__name__).exception("Housekeeping failed")
            stopping.wait(10)
