"""Finding one class, and following files from month to month."""

import pandas as pd
from playwright.sync_api import expect

from tests.support.months import EXAMPLES, reports
from tests.support.projects import retrained, table_of
from webst_core.projects.listing import Projects


def test_the_gallery_shows_finding(dashboard, encoders):
    page = dashboard.page
    dashboard.start()
    dashboard.press("Find the few that matter")
    dashboard.press("Run all steps")
    dashboard.at("Compare")
    dashboard.go("Improve")
    dashboard.choose("Find the texts of one class", "safety")
    dashboard.sees("2 found in 6 read")
    page.locator(".text").click()
    page.get_by_role("button", name="safety").first.click()
    dashboard.sees("3 found in 7 read")
    page.reload()
    dashboard.sees("3 found in 7 read")
    page.get_by_text("A random sample", exact=True).click()
    dashboard.sees("Going by 0 random texts")
    page.get_by_role("button", name="other").first.click()
    dashboard.sees("Going by 1 random text")
    dashboard.press("Stop finding")
    expect(page.get_by_text("Going by")).to_have_count(0)


def test_a_second_month_shows_what_changed_and_what_is_new(dashboard, tiny_encoders, tmp_path):
    project = Projects().create_from(table_of(EXAMPLES))
    project.update(sources=())
    retrained(project)
    dashboard.open(project, "use")
    for name, rows in {
        "may": reports(1, flood=60, fire=20, quake=20),
        "june": reports(3, flood=130, fire=130, quake=130, cats=22),
    }.items():
        pd.DataFrame({"text": [text for text, _ in rows]}).to_csv(
            tmp_path / f"{name}.csv", index=False
        )
        dashboard.upload("Add any table", tmp_path / f"{name}.csv")
        dashboard.sees(f"{name}.csv: {len(rows)} rows classified")
    dashboard.sees("“flood” fell from 60%")
    dashboard.sees("Something new may have appeared")
    dashboard.fill("The report's title", "The summer so far")
    report = dashboard.download("Download the report").read_text(encoding="utf-8")
    assert "<h1>The summer so far</h1>" in report and "Something new" in report
    dashboard.fill("Its name", "cats", enter=False)
    dashboard.double_click("Make it a class")
    dashboard.sees("“cats” is now a class")
    assert sorted(project.reopened().classes.names()) == ["cats", "fire", "flood", "quake"]
