import os
import re
import sys
from contextlib import ExitStack

from playwright.sync_api import expect

from benchmarks.servers import free_port, serving
from tests.end_to_end.browser.traffic import Traffic
from tests.support.helpers import wait_until

_AFTER_THE_NEXT_FRAME = """() => new Promise(done =>
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 0, true))))"""


class Dashboard:
    """A `webst serve` process, and a page that may reach nothing else."""

    def __init__(self, context, folder, team=None):
        self.port, self.folder, self.log = free_port(), folder, folder / "dashboard.log"
        self.url, self.outside_requests = f"http://127.0.0.1:{self.port}/", []
        self.url = f"{team.url}/" if team else self.url
        ours = (self.url, team.issuer) if team else self.url
        self.log.touch()
        self._running = ExitStack()
        context.route(lambda url: not url.startswith(ours), self._refuse)
        self.page = context.new_page()
        self._traffic = Traffic(self.page)

    def _refuse(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()

    def start(self, webst=(sys.executable, "-m", "webst_core")):
        environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
        command = [*webst, "serve", "--port", str(self.port)]
        server = serving(command, self.port, self.log, env=environment, cwd=self.folder)
        self.process = self._running.enter_context(server)
        self.page.goto(self.page.url if self.page.url.startswith(self.url) else self.url)

    def stop(self):
        self._running.close()

    def settle(self):
        """Until all that was done has been answered, and the answer is drawn."""

        def is_answered():
            self.page.wait_for_function(_AFTER_THE_NEXT_FRAME)  # a click is sent by then
            return not self._traffic.is_waiting

        wait_until(is_answered, seconds=60)
        app = self.page.get_by_test_id("stApp")
        expect(app).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name).filter(visible=True).first.click()
        self.settle()

    def double_click(self, name, gap=40):
        """On one spot, whatever has moved there in the `gap` milliseconds between the clicks."""
        target = self.page.get_by_role("button", name=name).filter(visible=True).first
        target.click()
        self.page.wait_for_timeout(gap)
        self.page.mouse.down()
        self.page.mouse.up()
        self.settle()

    def approve(self, what="queries"):
        """Returns the queries that the dialog showed."""
        dialog = self.page.get_by_role("dialog", name="Before anything is sent")
        agree = dialog.get_by_role("button", name=f"Send these {what}")
        expect(agree).to_be_visible()
        shown = dialog.get_by_role("listitem").all_inner_texts()
        agree.click()
        expect(dialog).to_have_count(0)
        self.settle()
        return shown

    def open(self, project, page):
        self.start()
        self.page.goto(f"{self.url}{page}?project={project.id}")
        self.settle()

    def fill(self, label, text, enter=True):
        field = self.page.get_by_label(label).and_(self.page.locator("input, textarea"))
        field.fill(text)
        if enter:
            field.press("Enter")
            self.settle()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.keyboard.type(option)
        self.settle()
        self.page.get_by_role("option", name=option).first.click()
        self.settle()
        if self.page.get_by_role("listbox").is_visible():  # or Escape would clear the choice
            self.page.keyboard.press("Escape")

    def upload(self, label, path):
        uploader = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        uploader.locator("input").set_input_files(path)

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=name).filter(visible=True).first.click()
        saved = self.folder / download.value.suggested_filename
        download.value.save_as(saved)
        return saved

    def step(self, name):
        if name in ("Experiments", "History", "Sources", "Share"):
            return self._in_the_menu(name)
        return self.page.locator(".st-key-steps, .st-key-header").get_by_role("link", name=name)

    def _in_the_menu(self, name):
        """A page that turns by itself closes the menu."""
        link = self.page.get_by_test_id("stPopoverBody").get_by_role("link", name=name)

        def is_open():
            self.settle()
            if not link.is_visible():
                self.page.locator(".st-key-header").get_by_test_id("stPopoverButton").click()
                self.settle()
            return link.is_visible()

        wait_until(is_open, seconds=20)
        return link

    def go(self, name):
        self.step(name).click()
        self.at(name)

    def at(self, name):
        expect(self.page.get_by_role("heading", name=name, exact=True, level=1)).to_be_visible()
        self.settle()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def _select_cell(self, column, row, tables="canvas"):
        """Tables are drawn on a canvas, which holds their cells for screen readers too."""
        header = self.page.locator("th", has_text=re.compile(f"^{column}$"))
        canvas = self.page.locator(tables, has=header)
        place = canvas.locator(header).get_attribute("aria-colindex")
        cell = canvas.locator("tbody tr").nth(row).locator(f"td[aria-colindex='{place}']")
        canvas.focus()  # which selects the first cell, in place of any other that is focused
        expect(canvas.locator("td[aria-selected='true']")).to_have_count(1)
        cell.focus()
        expect(cell).to_have_attribute("aria-selected", "true")

    def edit_cell(self, column, row, text):
        self._select_cell(column, row, "canvas:has(td[aria-readonly='false'])")
        self.page.keyboard.press("Enter")
        self.page.locator(".gdg-input").fill(text)
        self.page.keyboard.press("Enter")

    def tick_row(self, column, row):
        """Of the table that has this column."""
        self._select_cell(column, row)
        self.page.keyboard.press("Shift+Space")
