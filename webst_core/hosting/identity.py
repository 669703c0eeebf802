"""Whether what a provider says about a person proves their e-mail address."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from webst_core.environment import environment
from webst_core.errors import AccessError
from webst_core.store.access import is_address

Claims = Mapping[str, Any]

_OF_THE_ADDRESS = {"email", "email_verified"}
_GOOGLE = ("https://accounts.google.com", "accounts.google.com")
_GMAIL = "gmail.com"
_PERSONAL_MICROSOFT_ACCOUNTS = "9188040d-6c67-4c5b-b112-36a304b66dad"  # their tenant
_UNVERIFIED = "Your provider has not verified your e-mail address. Ask this server's operator."


class SignInError(AccessError):
    """`cause` is for the operator's log."""

    def __init__(self, message: str, cause: str) -> None:
        super().__init__(message)
        self.cause = cause


def needs_user_info(claims: Claims) -> bool:
    """Okta, for one, keeps `email_verified` out of the ID token. Entra has it nowhere."""
    return "tid" not in claims and not claims.keys() >= _OF_THE_ADDRESS


def with_user_info(claims: Claims, user_info: Claims) -> Claims:
    """An address is taken only together with what is said about that same address."""
    if "email" in claims and claims["email"] != user_info.get("email"):
        return claims
    others = {name: value for name, value in claims.items() if name not in _OF_THE_ADDRESS}
    return others | {name: user_info[name] for name in _OF_THE_ADDRESS & user_info.keys()}


def proven_address(claims: Claims) -> str:
    in_tenant = _is_member_of_our_tenant(claims)
    # An Entra account without a mailbox has only its sign-in name, on one of the tenant's domains.
    given = claims.get("email") or (in_tenant and claims.get("preferred_username"))
    if not (isinstance(given, str) and is_address(given)):
        raise SignInError(
            "Your provider gave no e-mail address that Webst can use. Ask this server's operator.",
            f"no usable `email` among the claims {sorted(claims)}",
        )
    address = given.lower()
    domain, trusted = address.partition("@")[2], environment().oidc_trusted_domains
    proof = "xms_edov" if "tid" in claims and "email_verified" not in claims else "email_verified"
    by_tenant = in_tenant and proof not in claims
    if not (_is_true(claims.get(proof)) or by_tenant or {domain, f"@{domain}"} & {*trusted}):
        said = repr(claims[proof]) if proof in claims else "missing"
        raise SignInError(
            _UNVERIFIED,
            f"`{proof}` is {said} for {address}. See “Providers” in docs/hosting.md",
        )
    if claims.get("iss") in _GOOGLE or "hd" in claims:
        _require_workspace(address, str(claims.get("hd", "")).lower())
    return address


def _is_true(claim: object) -> bool:
    return str(claim).lower() in ("true", "1")


def _is_member_of_our_tenant(claims: Claims) -> bool:
    """Of the Entra tenant in the issuer's address. A guest's address is set by someone else."""
    tenant = claims.get("tid")
    ours = urlsplit(environment().oidc_issuer).path.lower().split("/")
    is_guest = _is_true(claims.get("acct")) or claims.get("idp", claims["iss"]) != claims["iss"]
    return (
        bool(tenant) and tenant in ours and tenant != _PERSONAL_MICROSOFT_ACCOUNTS and not is_guest
    )


def _require_workspace(address: str, workspace: str) -> None:
    """Anyone who once had a company's address can keep a personal Google account on it."""
    domain = address.partition("@")[2]
    listed = {entry.removeprefix("@") for entry in environment().allow}
    if domain in listed and domain != _GMAIL and workspace not in listed:
        raise SignInError(
            "That Google account does not belong to this organisation. Use your work account.",
            f"`hd` is {workspace or 'missing'!r} for {address}, and no domain in WEBST_ALLOW",
        )


def prompt_to_choose() -> str:
    """What asks the provider to let someone sign in as another person. Google has no "login"."""
    return "select_account" if environment().oidc_issuer.rstrip("/") in _GOOGLE else "login"
