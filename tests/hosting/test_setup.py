"""Starting the server."""

import pytest

from tests.support.helpers import webst


@pytest.mark.parametrize(
    "variables, said",
    [
        ({}, "Set up sign-in"),
        ({"WEBST_OIDC_ISSUER": "https://id.test"}, "WEBST_ALLOW"),
        ({"WEBST_OIDC_ISSUER": "https://id.test", "WEBST_DEMO": "1"}, "not both"),
        ({"WEBST_JOB_SLOTS": "many"}, "JOB_SLOTS"),
    ],
)
def test_the_server_refuses_to_listen_widely_when_it_is_not_set_up(variables, said, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    finished = webst("serve", "--host", "0.0.0.0")
    assert finished.returncode == 2 and said in finished.stderr
