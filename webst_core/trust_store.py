"""HTTPS that trusts the system's authorities, as downloads and sign-in do."""

import ssl
from typing import Any

import requests
import truststore
from requests.adapters import HTTPAdapter


class _SystemAdapter(HTTPAdapter):
    def build_connection_pool_key_attributes(self, *given: Any, **named: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*given, **named)
        return host, {**pool, "ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


def web_session() -> requests.Session:
    session = requests.Session()
    session.mount("https://", _SystemAdapter())
    return session
