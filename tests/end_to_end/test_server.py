"""A running server, seen from outside, with a real sign-in provider."""

import os
import sys
from contextlib import closing

import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks import kills, load
from benchmarks.servers import free_port, serving
from benchmarks.visitor import Visitor
from pages.navigation import PAGES
from tests.support.helpers import run_all_steps, settled, wait_until
from webst_core.admin import sharing
from webst_core.projects.listing import Projects
from webst_core.store.access import SYSTEM, User

OWNER, OTHER = "owner@team.test", "other@team.test"


def status(url, session=requests, **options):
    return session.get(url, allow_redirects=False, timeout=30, **options).status_code


def test_only_verified_and_listed_people_get_in(team_server):
    url, forged = team_server.url, {"X-Webst-User": f"{OWNER} inf"}
    assert [status(url + path, headers=forged) for path in ("/", "/download/x", "/media/x")] == [
        303
    ] * 3
    assert requests.put(f"{url}/_stcore/upload_file/a/b", timeout=30).status_code == 403
    assert status(f"{url}/sign-in/callback?code=a&state=b") == 400
    with pytest.raises(InvalidStatus):
        connect(f"ws{url[4:]}/_stcore/stream", additional_headers=forged, proxy=None).__enter__()
    for address, verified in ((OWNER, False), ("someone@elsewhere.test", True)):
        session, answer = team_server.sign_in(address, verified=verified)
        assert (answer.status_code, status(url, session)) == (403, 303)

    session, answer = team_server.sign_in(OWNER, "/compare?project=1&run=2")
    assert (answer.status_code, answer.url) == (200, f"{url}/compare?project=1&run=2")
    for path in ("media/x", "_stcore/metrics", "_stcore/new", "app/static/x", "oauth2callback"):
        assert status(f"{url}/{path}", session) == 403
    assert status(url, session, headers={"Host": "elsewhere.test"}) == 400
    assert team_server.sign_in(OWNER, "/sign-in?next=//127.0.0.1:1")[1].url == f"{url}/"

    stolen = requests.Session()
    stolen.cookies.update(session.cookies)
    with closing(Visitor(url, session)) as tab:
        assert "signed out" in session.get(f"{url}/sign-out", timeout=30).text
        assert status(url, stolen) == 303 and "no longer signed in" in tab.open("").html


def test_links_polling_and_downloads_give_nothing_away(team_server, fake_wiki):
    url, project = team_server.url, Projects(User(OWNER)).create_example("en")
    project.update(name="Confidential")
    project.runs.start_all()
    settled(project)
    theirs, owners = team_server.sign_in(OTHER)[0], team_server.sign_in(OWNER)[0]
    with closing(Visitor(url, theirs)) as other:
        for page in PAGES[1:]:
            real, invented = (other.open(page.name, key).html for key in (project.id, "0" * 16))
            assert real == invented and "Confidential" not in real

        sharing.share(project, OTHER, "viewer")
        assert not [p for page in PAGES[:-1] for p in other.open(page.name, project.id).problems]
        view = other.open("use", project.id)
        assert "Confidential" in view.html and "Run all steps" not in view.buttons
        download = url + view.links["Download model.webst"]
        assert [status(download, each) for each in (theirs, owners, requests)] == [200, 404, 303]

        project.update(sources=["wikipedia"])
        run_all_steps(project)
        other.open("snippets", project.id)
        fragments = sorted(other.polling)
        sharing.unshare(project, OTHER)
        wait_until(lambda: "not shared with you" in other.poll(fragments[0]).html, seconds=10)
        assert status(download, theirs) == 404
    project.jobs.cancel()


def test_demo_visitors_do_not_see_each_other(tmp_path):
    port = free_port()
    url, command = (
        f"http://127.0.0.1:{port}",
        [sys.executable, "-m", "webst_core", "serve", "--demo"],
    )
    with serving([*command, "--port", str(port)], port, tmp_path / "log", env=os.environ):
        sessions = [requests.Session(), requests.Session()]
        assert [status(url, session) for session in sessions] == [200, 200]
        with (
            closing(Visitor(url, sessions[0])) as first,
            closing(Visitor(url, sessions[1])) as second,
        ):
            first.press(first.open("").buttons["Example in English"])
            (project,) = Projects(SYSTEM).all()
            assert "Disasters" in first.open("corpus", project.id).html
            assert "Disasters" not in second.open("corpus", project.id).html + second.open("").html


def test_the_load_test_counts_its_pages_and_runs(team_server, tmp_path, monkeypatch):
    monkeypatch.setenv("WEBST_TABLE_MEGABYTES", "0.6")
    team_server.kill()
    team_server.start()
    figures = load.measure(team_server, tmp_path, browsing=2, running=1, seconds=3, largest=10**6)
    assert figures["page changes"] > 3 and figures["runs started"] > 0
    assert [figures[name] for name in load.FAULTS] == [0, 0, 0]


def test_kills_lose_nothing(team_server):
    counts = kills.measure(team_server, 3)
    assert counts["things saved"] > 0
    assert (counts["lost or changed"], counts["jobs left running"], counts["damaged"]) == (0, 0, 0)
