from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.servers import OPERATOR
from tests.browser.dashboard import Dashboard
from webst_core.workspace.projects import Projects
from webst_core.workspace.team.access import SYSTEM


@pytest.fixture
def signed_in(browser, team_server, tmp_path):
    def sign_in(address, link=team_server.url):
        context = contexts.enter_context(
            browser.new_context(viewport={"width": 1300, "height": 1600})
        )
        dashboard = Dashboard(context, tmp_path, team_server)
        team_server.register(address)
        dashboard.page.goto(link)
        dashboard.page.locator("input[name=sub]").first.fill(address)
        dashboard.page.keyboard.press("Enter")
        dashboard.sees("Sign out")
        return dashboard

    with ExitStack() as contexts:
        yield sign_in


def test_a_colleague_opens_a_link_changes_the_queries_and_compares_the_runs(signed_in):
    owner = signed_in("owner@team.test")
    owner.press("Example in English")
    owner.press("Run all steps")
    owner.sees("Download the report")
    link = owner.page.url
    owner.go("Share")
    owner.fill("E-mail address", "colleague@team.test", enter=False)
    owner.choose("Role", "Editor")
    owner.press("Add")

    colleague = signed_in("colleague@team.test", link)
    colleague.at("Compare")
    assert colleague.page.url == link and "run=" in link
    assert b"<svg" in colleague.download("Download the report").read_bytes()
    for each in (owner, colleague):
        each.go("Words and queries")
    colleague.fill("Add words", "seismic")
    owner.fill("Add words", "rubble")
    (project,) = Projects(SYSTEM).all()
    assert project.edits("earthquake").added == ("seismic", "rubble")
    colleague.press("Run all steps")
    colleague.sees("Download the report")
    colleague.go("History")
    colleague.sees("Queries for earthquake that differ")

    owner.go("Share")
    owner.press("Remove")
    owner.press("Yes, remove")
    colleague.step("Compare").click()
    colleague.sees("not shared with you")

    operator = signed_in(OPERATOR)
    operator.go("Server")
    operator.choose("Person", "owner@team.test")
    operator.press("Remove from this server")
    operator.press("Yes, remove")
    operator.fill("Hand all their projects to", "colleague@team.test")
    owner.step("Corpus").click()
    owner.sees("no longer signed in")
    colleague.page.goto(link)
    colleague.at("Compare")
    expect(colleague.step("Server")).to_have_count(0)
