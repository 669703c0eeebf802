import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.servers import OPERATOR
from tests.end_to_end.browser.dashboard import Dashboard
from webst_core.admin import sharing
from webst_core.projects.listing import Projects
from webst_core.store.access import SYSTEM, User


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
    owner.press("Add them anyway")
    owner.sees("colleague@team.test can now edit")

    colleague = signed_in("colleague@team.test", link)
    colleague.at("Compare")
    assert colleague.page.url == link and "run=" in link
    assert b"<svg" in colleague.download("Download the report").read_bytes()
    for each in (owner, colleague):
        each.go("Words and queries")
    colleague.fill("Add words", "seismic")
    owner.fill("Add words", "rubble")
    (project,) = Projects(SYSTEM).all()
    assert project.queries.edits("earthquake").added == ("seismic", "rubble")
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
    operator.press("Yes, hand over")
    operator.sees("has been handed 1 project")
    owner.sees("no longer signed in")
    colleague.page.goto(link)
    colleague.at("Compare")
    expect(colleague.step("Server")).to_have_count(0)
    colleague.page.goto(f"{colleague.url}server")
    colleague.sees("operator")
    expect(colleague.page.get_by_role("heading", name="People")).to_have_count(0)


def test_the_later_editor_sees_both_versions_and_chooses(signed_in, tmp_path):
    project = Projects(User("owner@team.test")).create_example("en")
    sharing.share(project, "colleague@team.test", "editor")
    first, second = editors = signed_in("owner@team.test"), signed_in("colleague@team.test")
    for each in editors:
        each.page.goto(f"{each.url}share?project={project.id}")
        each.at("Share")
    first.fill("Project name", "Alerts")
    second.fill("Project name", "Warnings")
    clash = second.page.locator("[class*=st-key-choice-]")
    expect(clash).to_contain_text(re.compile("Warnings.*Alerts"))
    project.refresh()
    assert project.state.name == "Alerts"
    second.double_click("Use mine")
    expect(clash).to_have_count(0)
    project.refresh()
    assert project.state.name == "Warnings"
