import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.end_to_end.browser.dashboard import Dashboard

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser(real_parts):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs the system package chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def dashboard(browser, tmp_path):
    with browser.new_context(viewport={"width": 1300, "height": 1600}) as context:
        context.set_default_timeout(20_000)
        dashboard = Dashboard(context, tmp_path)
        yield dashboard
        dashboard.stop()
    assert dashboard.outside_requests == []
    assert "Traceback" not in dashboard.log.read_text()
