"""Checking the operator's settings before the server starts."""

import ipaddress
from urllib.parse import urlsplit

from webst_core.environment import environment
from webst_core.errors import InputError

LOOPBACK_NAMES = ["localhost", "127.0.0.1"]


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def allowed_hosts() -> list[str]:
    """Naming them keeps a page on another site from reaching this server under its own name."""
    settings = environment()
    if settings.demo and not settings.public_url:
        return ["*"]
    public = urlsplit(settings.public_url).hostname if settings.shared else None
    return [*LOOPBACK_NAMES, *filter(None, [public])]


def discovery_url() -> str:
    return f"{environment().oidc_issuer.rstrip('/')}/.well-known/openid-configuration"


def check_setup(host: str = "127.0.0.1") -> None:
    settings = environment()
    if settings.demo and settings.oidc_issuer:
        raise InputError("Choose sign-in or the demo mode, not both.")
    if not settings.shared and not is_loopback(host):
        raise InputError(
            f"Without sign-in, anyone who can reach {host} could read every project and this "
            "machine's files. Set up sign-in (see docs/hosting.md), or give --demo."
        )
    needed = {
        "WEBST_OIDC_ISSUER": settings.oidc_issuer,
        "WEBST_OIDC_CLIENT_ID": settings.oidc_client_id,
        "WEBST_OIDC_CLIENT_SECRET": settings.oidc_client_secret,
        "WEBST_ALLOW": settings.allow or settings.operators,
    }
    if not any(needed.values()):
        return
    missing = [
        name
        for name, value in (needed | {"WEBST_PUBLIC_URL": settings.public_url}).items()
        if not value
    ]
    if missing:
        raise InputError(f"Sign-in also needs {', '.join(missing)}. See docs/hosting.md.")
    for name, url in {
        "WEBST_PUBLIC_URL": settings.public_url,
        "WEBST_OIDC_ISSUER": settings.oidc_issuer,
    }.items():
        address = urlsplit(url)
        if address.scheme != "https" and not (
            address.scheme == "http" and is_loopback(address.hostname)
        ):
            raise InputError(f"{name} must begin with https://.")
    if urlsplit(settings.public_url).path.strip("/"):
        raise InputError("WEBST_PUBLIC_URL must have no path. Give Webst a host name of its own.")
