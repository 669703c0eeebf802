"""Signing in with each provider's documented claims."""

import json
from contextlib import contextmanager, nullcontext

import pytest
import requests

from benchmarks.servers import TeamServer
from tests.support.helpers import webst
from tests.support.provider import TENANT, Provider
from webst_core.hosting.identity import SignInError, prompt_to_choose, proven_address

MEMBER, GUEST = "member@team.test", "guest@other.test"
VERIFIED = {"email": MEMBER, "email_verified": True}
UNVERIFIED = {"email": MEMBER, "email_verified": False}


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider


@contextmanager
def running(provider, home, **settings):
    server = TeamServer(provider.url, home, WEBST_ALLOW=f"team.test,{GUEST}", **settings)
    server.start()
    try:
        yield server
    finally:
        server.kill()


def result(server, provider, id_token, user_info=None):
    """Either "in", or what the refusal added to the log."""
    provider.id_token, provider.user_info = id_token, user_info or id_token
    logged, session = len(server.log.read_text()), requests.Session()
    answer = session.get(server.url, timeout=60)
    again = session.get(server.url, allow_redirects=False, timeout=60)
    assert answer.ok == (again.status_code == 200)
    return "in" if answer.ok else server.log.read_text()[logged:]


def check(server, provider, cases):
    for id_token, user_info, expected in cases:
        said = result(server, provider, id_token, user_info)
        assert (said == "in") == (expected == "in") and expected in said, (id_token, said)


@pytest.mark.parametrize(
    "claims, cause",
    [
        (VERIFIED | {"hd": "team.test"}, None),
        (VERIFIED, "`hd` is 'missing'"),
        (VERIFIED | {"hd": "elsewhere.test"}, "`hd` is 'elsewhere.test'"),
        (VERIFIED | {"email": GUEST}, None),
        (UNVERIFIED | {"email": GUEST}, "`email_verified` is False"),
    ],
)
def test_google_admits_a_workspace_s_accounts_and_no_personal_one(claims, cause, monkeypatch):
    """Without a server, since no provider on loopback can have Google's issuer."""
    monkeypatch.setenv("WEBST_ALLOW", f"team.test,{GUEST},{MEMBER}")
    with pytest.raises(SignInError) if cause else nullcontext() as refusal:
        assert proven_address(claims | {"iss": "https://accounts.google.com"}) == claims["email"]
    assert cause is None or cause in refusal.value.cause


def test_entra_okta_keycloak_and_authentik(provider, home):
    ours, unproven = {"tid": TENANT, "email": MEMBER}, "`xms_edov` is missing"
    guest = ours | {"idp": "https://sts.windows.net/another/"}
    entra = [
        (ours, None, "in"),
        ({"tid": TENANT, "preferred_username": MEMBER}, None, "in"),
        (ours | {"xms_edov": False}, None, "`xms_edov` is False"),
        (guest, None, unproven),
        (ours | {"acct": 1}, None, unproven),
        (guest | {"xms_edov": True}, None, "in"),
        (ours | {"tid": "another"}, None, unproven),
        ({"tid": "another", "preferred_username": MEMBER, "xms_edov": True}, None, "no usable"),
    ]
    okta = [
        ({"email": MEMBER}, VERIFIED, "in"),
        ({"email": MEMBER}, UNVERIFIED, "`email_verified` is False"),
        ({"email": MEMBER}, VERIFIED | {"email": GUEST}, "`email_verified` is missing"),
        ({"email": MEMBER}, VERIFIED | {"sub": "2"}, "InvalidUserInfoError"),
        ({"email": MEMBER}, None, "`email_verified` is missing"),
        ({"email_verified": True}, {"email": MEMBER}, "`email_verified` is missing"),
    ]
    keycloak_and_authentik = [
        (VERIFIED, None, "in"),
        (UNVERIFIED, VERIFIED, "`email_verified` is False"),
        (VERIFIED | {"email": "a@elsewhere.test"}, None, "not in WEBST_ALLOW"),
    ]
    with running(provider, home) as server:
        check(server, provider, entra + okta + keycloak_and_authentik)


def test_the_operator_can_vouch_for_a_domain(provider, home):
    cases = [(UNVERIFIED, None, "in"), (UNVERIFIED | {"email": GUEST}, None, "is False")]
    with running(provider, home, WEBST_OIDC_TRUSTED_DOMAINS="team.test") as server:
        check(server, provider, cases)


def test_tabs_keep_their_own_destinations_and_the_log_keeps_no_secret(provider, home):
    provider.id_token, session = VERIFIED, requests.Session()
    with running(provider, home) as server:
        places = ["/compare?project=1", "/use?project=2"]
        # Both tabs ask before either has an answer, as when a browser is reopened.
        asked = [
            requests.get(f"{server.url}/sign-in", {"next": at}, allow_redirects=False, timeout=60)
            for at in places
        ]
        for each in asked:
            session.cookies.update(each.cookies)
        arrived = [session.get(each.headers["Location"], timeout=60) for each in asked]
        assert [each.url for each in arrived] == [server.url + place for place in places]
        assert session.get(arrived[0].history[-1].url, timeout=60).url == f"{server.url}/"
        for _ in ["two", "tabs"]:
            assert session.get(f"{server.url}/sign-out", timeout=60).url.endswith("/signed-out")

        secret = server.variables["WEBST_OIDC_CLIENT_SECRET"]
        provider.token_error = {"error": "invalid_client", "error_description": f"Bad {secret}"}
        assert "invalid_client" in result(server, provider, VERIFIED)
        assert secret not in server.log.read_text()


@pytest.mark.parametrize(
    "settings, document, status, said",
    [
        ({}, {}, 0, "/sign-in/callback"),
        ({"WEBST_ALLOW": "team.test;other.test"}, {}, 2, "neither an address nor a domain"),
        ({"WEBST_OIDC_CLIENT_SECRET": ""}, {}, 2, "WEBST_OIDC_CLIENT_SECRET"),
        ({"WEBST_SOURCES": '{"ours": "/no/such/folder"}'}, {}, 2, "folder"),
        ({"WEBST_OIDC_ISSUER": "{root}/wrong"}, {}, 1, "HTTP 404"),
        ({"WEBST_OIDC_ISSUER": "{dead}"}, {}, 1, "cannot be reached"),
        ({}, {"issuer": "https://id.test"}, 2, "calls itself"),
        ({}, {"issuer": "https://id.test/{tenantid}/v2.0"}, 2, "tenant's id"),
        ({"WEBST_ENCODERS": '{"ours": "/no/such/folder"}'}, {}, 2, "WEBST_ENCODERS"),
        ({"WEBST_ENCODERS": '{"ours": "/"}'}, {}, 2, "no usable encoder"),
        ({}, {"jwks_uri": "{url}/userinfo"}, 1, "publishes no keys"),
        ({}, {"jwks_uri": None}, 1, "lacks jwks_uri"),
        ({}, {"code_challenge_methods_supported": ["plain"]}, 1, "S256"),
    ],
)
def test_the_check_names_what_is_wrong(
    provider, home, dead_url, monkeypatch, settings, document, status, said
):
    provider.document |= json.loads(json.dumps(document).replace("{url}", provider.url))
    root = provider.url.partition(f"/{TENANT}")[0]
    for name, value in TeamServer(provider.url, home, **settings).variables.items():
        monkeypatch.setenv(name, value.replace("{root}", root).replace("{dead}", dead_url))
    finished = webst("serve", "--check")
    assert finished.returncode == status and said in finished.stdout + finished.stderr


def test_google_is_asked_only_for_a_prompt_that_it_has(monkeypatch):
    monkeypatch.setenv("WEBST_OIDC_ISSUER", "https://accounts.google.com/")
    assert prompt_to_choose() == "select_account"
    monkeypatch.setenv("WEBST_OIDC_ISSUER", "https://id.test")
    assert prompt_to_choose() == "login"
