"""Where the web matters: a look-up, a compact model, and the map of the snippets."""

import pandas as pd
from playwright.sync_api import expect

from tests.support.helpers import run_all_steps, settled
from tests.support.names import ARTICLES, EXAMPLES, TEST
from webst_core import load_model
from webst_core.projects.listing import Projects
from webst_core.tables.reading import read_table


def test_a_list_of_names_is_looked_up_once_it_is_approved(
    dashboard, fake_wiki, monkeypatch, encoders
):
    monkeypatch.setenv("WEBST_WIKIPEDIA_URL", fake_wiki.url)
    monkeypatch.setenv("WEBST_CONTACT", "ops@example.org")
    fake_wiki.articles, page = ARTICLES, dashboard.page
    for name, rows in (("examples", EXAMPLES), ("test", TEST[:30]), ("new", TEST[30:])):
        pd.DataFrame(rows).to_csv(dashboard.folder / f"{name}.csv", index=False)
    # Invented names pass for Swahili, whose dictionary takes many seconds to unpack.
    project = Projects().create_from(read_table(dashboard.folder / "examples.csv"))
    project.update_data(language="en")
    dashboard.open(project, "corpus")
    dashboard.at("Corpus")
    dashboard.upload("A test file", dashboard.folder / "test.csv")
    dashboard.sees("30 documents test")
    dashboard.double_click("Look them up")
    dashboard.press("Run all steps")
    dashboard.sees("39 whole texts will go to")
    assert not fake_wiki.requests
    assert len(dashboard.approve("texts")) == 39
    dashboard.at("Compare")
    dashboard.sees("The web helped")
    dashboard.go("Snippets")
    dashboard.sees("Something was found about 39 of 39 names")

    dashboard.go("Use")
    dashboard.upload("Add any table", dashboard.folder / "new.csv")
    assert sorted(dashboard.approve("texts")) == sorted(each.text for each in TEST[30:])
    dashboard.sees("6 rows classified")
    classified = pd.read_csv(dashboard.download("Download as CSV"))
    assert classified["predicted"].equals(classified["label"])
    assert classified["evidence"].tolist() == [ARTICLES[name] for name in classified["text"]]
    dashboard.fill("A text to classify", TEST[0].text, enter=False)
    dashboard.press("Look up and classify")
    expect(page.locator("table.listing").get_by_text(ARTICLES[TEST[0].text])).to_be_visible()
    assert len(fake_wiki.requests) == 3


def test_the_map_steps_through_a_compact_run(dashboard, encoders):
    project = Projects().create_example("en")
    project.update_settings(compact=True)
    run = project.jobs.folder(settled(run_all_steps(project)).runs.latest())
    dashboard.open(project, "train")
    dashboard.sees(f"{run.result().arms['filter'].snippets} are taken")
    dashboard.page.get_by_role("slider", name="After iteration").press("ArrowLeft")
    fourth = run.advice().text_map.selections["filter"][3]
    dashboard.sees(f"{len(fourth.taken)} are taken and {len(fourth.refused)} refused")

    dashboard.go("Use")
    dashboard.sees("Compact or full")
    assert load_model(dashboard.download("Download model.webst")).encoder is None
    assert load_model(dashboard.download("Download the full model")).encoder
