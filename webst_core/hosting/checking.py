"""`webst serve --check`: what would go wrong only once somebody tried to sign in."""

from collections.abc import Iterator
from typing import Any

import requests

from webst_core.environment import environment
from webst_core.errors import InputError, SourceError
from webst_core.hosting.setup import check_setup, discovery_url
from webst_core.sources.registry import offered, open_source
from webst_core.store.access import is_address
from webst_core.store.database import transaction
from webst_core.text.encoders.catalogue import is_on_the_hub, resolve
from webst_core.text.encoders.opening import open_encoder
from webst_core.trust_store import web_session

_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")
_NEEDED = {"response_types_supported": "code", "code_challenge_methods_supported": "S256"}


def check_server(host: str) -> Iterator[str]:
    """Says what is well, and raises at the first thing that is not. It searches no source."""
    settings = environment()
    check_setup(host)
    _check_people()
    for name in offered():
        open_source(name, "en")
    for name in settings.encoders:
        _check_encoder(name)
    yield "The settings are in order."
    with transaction(settings.data_folder()):
        yield f"Projects are stored in {settings.data_folder()}."
    if not settings.oidc_issuer:
        yield "Anyone can use the demo." if settings.demo else "Only this machine can connect."
        return
    document = _document_at(discovery_url(), "discovery document")
    _check_provider(document)
    if not _document_at(document["jwks_uri"], "list of keys").get("keys"):
        raise SourceError(
            "The provider publishes no keys, so its tokens cannot be checked. Give this "
            "application a signing key there."
        )
    yield f"{settings.oidc_issuer} offers what Webst needs."
    yield f"Its redirect address must be {settings.public_url.rstrip('/')}/sign-in/callback."
    yield "Only a sign-in can test the client's secret. The log says why one fails."


def _check_people() -> None:
    settings = environment()
    for entry in settings.operators:
        if not is_address(entry):
            raise InputError(f"WEBST_OPERATORS: “{entry}” is not an e-mail address.")
    for entry in settings.allow:
        if not (is_address(entry) or _is_domain(entry)):
            raise InputError(f"WEBST_ALLOW: “{entry}” is neither an address nor a domain.")
    for entry in settings.oidc_trusted_domains:
        if not _is_domain(entry):
            raise InputError(f"WEBST_OIDC_TRUSTED_DOMAINS: “{entry}” is not a domain.")


def _is_domain(entry: str) -> bool:
    return is_address(f"anyone@{entry.removeprefix('@')}")


def _check_encoder(name: str) -> None:
    """One that is named on the hub is downloaded when it is first used."""
    try:
        if (found := resolve(name)) and not is_on_the_hub(found):
            open_encoder(found).encode(["A first text"])
    except InputError as error:
        raise InputError(f"WEBST_ENCODERS: {error}") from error


def _document_at(url: str, title: str) -> dict[str, Any]:
    try:
        with web_session() as session:
            reply = session.get(url, timeout=10, allow_redirects=False)
        if reply.status_code == requests.codes.ok:
            return dict(reply.json())
        problem = f"it answered with HTTP {reply.status_code}"
    except requests.exceptions.SSLError:
        problem = "its certificate is not trusted"
    except ValueError, TypeError:
        problem = "its answer is not a JSON object"
    except requests.RequestException:
        problem = "it cannot be reached"
    raise SourceError(f"No {title} at {url}: {problem}. Check WEBST_OIDC_ISSUER.")


def _check_provider(document: dict[str, Any]) -> None:
    issuer = str(document.get("issuer"))
    if "{tenantid}" in issuer:
        raise InputError("WEBST_OIDC_ISSUER must hold your Entra tenant's id, in place of a name.")
    if issuer.rstrip("/") != environment().oidc_issuer.rstrip("/"):
        raise InputError(f"The provider calls itself {issuer!r}. Set WEBST_OIDC_ISSUER to that.")
    if missing := [name for name in _ENDPOINTS if not document.get(name)]:
        raise SourceError(f"The provider's discovery document lacks {', '.join(missing)}.")
    for name, value in _NEEDED.items():
        if value not in (document.get(name) or [value]):
            raise SourceError(f"Webst needs “{value}” among the provider's {name}.")
