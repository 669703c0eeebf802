"""A language model, from setting it up to a second opinion."""

import pandas as pd
from playwright.sync_api import expect

from tests.chat.test_projects import project_with
from tests.support.chat import OWN, TEST, FakeChat
from tests.support.projects import labels_of
from webst_core.store.data.searching import View


def test_it_is_set_up_approved_and_used_in_all_four_ways(dashboard):
    page, project = dashboard.page, project_with()
    with FakeChat() as chat:
        dashboard.open(project, "sources")
        page.get_by_role("textbox", name="Address", exact=True).fill(chat.url)
        page.get_by_role("textbox", name="Key, if it needs one").fill("typed-on-the-page")
        dashboard.press("Connect")
        dashboard.choose("Model", "large")
        dashboard.press("Test the language model")
        dashboard.sees("large got 1 of 2 easy texts right")
        assert "typed-on-the-page" not in page.content()
        dashboard.choose("Where to search", "A language model")
        dashboard.go("Train")
        page.get_by_text("Let the language model label").click()
        dashboard.sees("A teacher labels some")

        dashboard.double_click("Run all steps")
        dashboard.sees("to write 60 texts")
        dashboard.sees("tokens, and stops at")
        dashboard.press("Not now")
        assert len(chat.requests) == 1
        dashboard.press("Run all steps")
        assert set(OWN) < set(dashboard.approve("texts"))
        dashboard.at("Compare")
        dashboard.sees("that it had not been shown")
        dashboard.sees("examples that the writer never saw")
        dashboard.press("Test it on the same texts")
        assert {text for text, _ in TEST} < set(dashboard.approve("texts"))
        dashboard.sees("large alone")

        dashboard.press("See its labels", role="link")
        dashboard.sees("by large (model-labelled)")
        text = page.locator(".text").inner_text()
        page.keyboard.press("m")
        dashboard.sees("2 of 90")
        dashboard.go("Use")
        assert list(labels_of(project, View.BY_HAND)) == [text]
        pd.DataFrame(TEST, columns=["text", "label"])[["text"]].to_csv(
            new := dashboard.folder / "new.csv", index=False
        )
        dashboard.upload("Add any table", new)
        dashboard.sees("90 rows classified")
        dashboard.press("Get a second opinion")
        dashboard.approve("texts")
        expect(page.get_by_role("cell", name="large", exact=True)).to_have_count(18)
        answers = pd.read_csv(dashboard.download("Download as CSV"))
        assert answers["answered_by"].value_counts().to_dict() == {"Webst": 72, "large": 18}
        assert {each["Authorization"] for each in chat.headers} == {"Bearer typed-on-the-page"}
