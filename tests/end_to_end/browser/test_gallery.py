from playwright.sync_api import expect


def test_a_demo_runs_and_reads_on_a_phone(dashboard):
    page = dashboard.page
    page.set_viewport_size({"width": 390, "height": 800})
    dashboard.start()
    dashboard.press("Watch the filter")
    dashboard.sees("In this example")
    dashboard.press("Run all steps")
    dashboard.at("Compare")
    expect(page.locator(".notice.large strong").first).to_contain_text("from 20 labelled examples")
    for step in ("Compare", "Words and queries", "Snippets"):
        dashboard.go(step)
        expect(page.locator("canvas").filter(visible=True)).to_have_count(0)
        tables = page.locator(".scrolling:has(.stacks)").filter(visible=True)
        overflows = tables.evaluate_all("all => all.map(one => one.scrollWidth - one.clientWidth)")
        assert overflows and max(overflows) == 0


def test_steps_that_are_skipped_leave_the_path(dashboard):
    dashboard.start()
    dashboard.press("Start with no labels")
    expect(dashboard.step("Snippets")).to_have_count(0)
    dashboard.press("Next: Train")
    dashboard.press("Run all steps")
    dashboard.at("Compare")
    dashboard.double_click("Classify your texts")
    dashboard.sees("By a raw count")
    dashboard.step("Add a search").click()
    dashboard.choose("Where to search", "Wikipedia")
    expect(dashboard.step("Snippets")).to_be_visible()
