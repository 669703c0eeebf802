"""Labelling keeps up with a typist, and labels nothing that was not on show."""

import random

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.helpers import EXAMPLE, settled, wait_until
from tests.support.projects import labels_of, retrained, rows_of, table_of
from tests.support.reviews import ROWS
from webst_core.projects.listing import Projects
from webst_core.store.data.searching import View

EXAMPLES = pd.read_csv(EXAMPLE.examples).to_numpy().tolist()
CLASSES = sorted({label for _, label in EXAMPLES})
OWN = [f"Report {number} from the valley" for number in range(150)]
A_SLOW_LINE = """
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) {
        const kept = data.slice();
        setTimeout(() => send.call(this, kept), 400);
    };
"""


def project_of(rows):
    project = Projects().create_from(table_of(rows))
    project.update(sources=())
    project.update_settings(encoder="none")
    return project


@pytest.fixture
def project():
    return project_of([*([text, ""] for text in OWN), *EXAMPLES])


def open_improve(dashboard, project):
    dashboard.open(project, "improve")
    dashboard.sees("1 of ")


def given(project):
    return labels_of(Projects().get(project.id), View.BY_HAND)


def test_each_key_labels_the_text_that_was_on_show_on_a_slow_line(dashboard, project):
    page, expected = dashboard.page, {}
    page.add_init_script(A_SLOW_LINE)
    open_improve(dashboard, project)
    for key in random.Random(0).choices("1234nu", [4, 4, 4, 4, 2, 1], k=130):
        text = page.locator(".text").inner_text()
        page.keyboard.press(key)
        page.wait_for_timeout(100)
        if key.isdigit():
            expected[text] = CLASSES[int(key) - 1]
        elif key == "u" and expected:
            assert page.locator(".text").inner_text() == expected.popitem()[0]
    expect(page.locator("tr[aria-current=true]")).to_be_in_viewport()
    expected[page.locator(".text").inner_text()] = CLASSES[0]
    page.keyboard.press("1")
    dashboard.step("Corpus").click()  # before that key has been saved
    wait_until(lambda: given(project) == expected, 20)
    assert len(expected) > 80 and set(expected) < set(OWN)


def test_a_double_click_labels_one_text_and_undo_outlasts_a_reload(dashboard, project):
    page = dashboard.page
    open_improve(dashboard, project)
    page.get_by_role("button", name="flood").dblclick(delay=60)
    dashboard.sees("2 of 162")
    page.keyboard.press("4")
    page.keyboard.press("t")
    dashboard.sees("learned from 2 labels")
    assert given(project) == {OWN[0]: "flood", OWN[1]: "wildfire"}

    project.classes.add("avalanche")
    page.reload()
    dashboard.sees("1 of 10")
    page.keyboard.press("u")
    wait_until(lambda: given(project) == {OWN[0]: "flood"})
    dashboard.fill("Search", "REPORT 149")
    dashboard.sees("1 of 1 ·")
    page.get_by_role("heading", name="Improve").click()
    page.keyboard.press("2")
    wait_until(lambda: given(project).get(OWN[149]) == "flood")


def test_the_cursor_follows_the_sort_and_ticked_rows_are_labelled_together(dashboard, project):
    page = dashboard.page
    open_improve(dashboard, project)
    page.get_by_role("button", name="Text", exact=True).click()
    ordered = [row.text for row in rows_of(project, order="text")]
    expect(page.locator(".text")).to_have_text(ordered[0])
    page.keyboard.press("n")
    expect(page.locator(".text")).to_have_text(ordered[1])
    for row in (4, 6):
        page.get_by_role("checkbox", name="Tick", exact=True).nth(row).click()
    page.keyboard.press("3")
    wait_until(lambda: given(project) == dict.fromkeys([ordered[4], ordered[6]], "hurricane"))


def test_a_guess_starts_switched_on_and_a_tag_switched_on_and_off_is_no_label(dashboard):
    text = "The soup was cold and the waiter was rude"
    project = project_of([[text, ""], *ROWS])
    retrained(project)
    (row,) = rows_of(project, View.UNLABELLED)
    guessed = {each.name for each in project.naming.in_use if each.id in row.guess}
    other = next(each for each in project.naming.in_use if each.id not in row.guess)
    open_improve(dashboard, project)
    pressed = dashboard.page.locator(".classes [aria-pressed=true]")
    expect(pressed).to_have_count(len(guessed))
    dashboard.page.keyboard.press(str(other.key))
    wait_until(lambda: given(project) == {text: "; ".join(sorted({*guessed, other.name}))})
    dashboard.page.keyboard.press(str(other.key))
    wait_until(lambda: given(project) == {})
    dashboard.page.keyboard.press("Enter")
    wait_until(lambda: given(project) == {text: "; ".join(sorted(guessed))})


def test_a_prediction_is_corrected_on_use_and_both_pages_give_one_download(dashboard, project):
    retrained(project)
    frame = pd.DataFrame({"id": [7, 8], "text": ["Smoke and flames", "The river rose"]})
    frame.to_csv(dashboard.folder / "march.csv", index=False)
    dashboard.open(project, "use")
    dashboard.upload("Add any table", dashboard.folder / "march.csv")
    dashboard.sees("march.csv: 2 rows classified")
    dashboard.press("earthquake")
    wait_until(lambda: given(project) == {"Smoke and flames": "earthquake"})
    on_use = dashboard.download("Download as CSV").read_text()
    dashboard.go("Improve")
    assert dashboard.download("Download as CSV").read_text() == on_use
    assert "7,Smoke and flames,wildfire," in on_use and ",earthquake,you" in on_use

    dashboard.press("Retrain")
    dashboard.sees("learned from 1 label")
    dashboard.go("Use")
    dashboard.double_click("Classify it again")
    dashboard.sees("march.csv: 2 rows classified")
    dashboard.fill("A text to classify", "The dam gave way", enter=False)
    dashboard.page.get_by_role("button", name="Classify", exact=True).click()
    dashboard.choose("Its right class", "flood")
    dashboard.sees("It is now an example of “flood”")
    assert labels_of(settled(Projects().get(project.id)))["The dam gave way"] == "flood"
