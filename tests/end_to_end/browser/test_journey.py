import pandas as pd
import psutil
from playwright.sync_api import expect

from benchmarks.servers import free_port
from tests.support.helpers import EXAMPLE, run_all_steps, settled, wait_until
from tests.support.projects import (
    labels_of,
)
from tests.support.servers import run_kiwix
from webst_core import load_model
from webst_core.projects.listing import Projects
from webst_core.store.data.searching import View

ADDED_COLUMNS = ["predicted", "confidence", "reason", "final", "final_from"]


def project():
    return Projects().all()[0]


def test_every_step_against_mediawiki(dashboard, mediawiki, monkeypatch):
    # At the anonymous rate the fetch lasts long enough to refresh and restart in the middle.
    monkeypatch.setenv("WEBST_WIKIPEDIA_URL", mediawiki)
    page = dashboard.page
    dashboard.start()
    listening = psutil.Process(dashboard.process.pid).net_connections()
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
    dashboard.fill("Project name", "Disasters")

    dashboard.at("Corpus")
    dashboard.upload("A table of texts", EXAMPLE.examples)
    dashboard.sees("Ready, with no test set")
    dashboard.upload("A test file", EXAMPLE.test)
    dashboard.sees("12 examples train, and 60 documents test")

    dashboard.press("Next: Words and queries")
    dashboard.at("Words and queries")
    dashboard.press("Published method", role="radio")
    page.get_by_text("How much to fetch").click()
    dashboard.fill("Queries for each class", "1")
    dashboard.sees("Sends 4 queries to 127.0.0.1")
    dashboard.choose("Strike out words", "magnitude")
    assert "magnitude" not in project().queries.plan().queries["earthquake"][0].words
    dashboard.fill("Add words", "Fault")
    assert "fault" in project().queries.plan().queries["earthquake"][0].words
    dashboard.edit_cell("Query", 0, "earthquake")
    dashboard.sees("These queries have been edited")
    assert project().queries.plan().queries["earthquake"][0].words == ("earthquake",)
    assert project().jobs.all() == []

    dashboard.press("Fetch snippets")
    assert "earthquake" in dashboard.approve()
    dashboard.sees("1 of 4")
    page.reload()
    dashboard.sees("Time left")
    dashboard.stop()
    dashboard.start()
    dashboard.sees("Browse")
    dashboard.sees("4 of 4")
    assert [job.status for job in project().jobs.all()] == ["done"]
    dashboard.fill("Search the snippets", "election")
    dashboard.tick_row("Snippet", 0)
    dashboard.press("Exclude ticked")
    dashboard.sees("You excluded 1")

    dashboard.press("Next: Train")
    page.get_by_text("Learner, iterations").click()
    dashboard.fill("Iterations", "2")
    page.get_by_role("button", name="Train", exact=True).click()
    wait_until(lambda: len(project().jobs.all()) == 2)
    page.reload()
    page.get_by_text("What each iteration took").click()
    dashboard.sees("Its predicted class agrees with its query")
    page.get_by_text("Snippets taken, and words known").click()
    dashboard.settle()
    page.get_by_text("Each class, by iteration").click()
    expect(page.locator("[data-testid=stVegaLiteChart] svg.marks")).to_have_count(4 + 1 + 4)

    expect(page.locator("[data-testid=stVegaLiteChart] .mark-line path")).to_have_count(3 * (3 + 4))
    dashboard.press("Next: Compare")
    result = project().jobs.folder(project().runs.latest()).result()
    assert result.arms["filter"].snippets > 0 and result.arms["filter"].iterations == 2
    figures = [f"{result.accuracy(arm):.1%}" for arm in result.arms]
    expect(page.locator(".arm .figure")).to_have_text(figures)
    dashboard.press("Changed documents", role="tab")
    dashboard.sees("Documents that the web fixed or broke")

    dashboard.press("Next: Use")
    dashboard.fill(
        "A text to classify", "The river flood filled the streets with water", enter=False
    )
    dashboard.press("Classify")
    expect(page.locator(".notice.large strong")).to_have_text("flood")
    dashboard.sees("Words that drove it")
    dashboard.upload("one text on each line", EXAMPLE.test)
    classified = pd.read_csv(dashboard.download("Download as CSV"))
    assert list(classified.columns) == ["text", "label", *ADDED_COLUMNS]
    model = load_model(dashboard.download("Download model.webst"))
    assert list(model.predict(classified["text"])) == result.predicted("filter")

    dashboard.go("Train")
    page.get_by_text("Learner, iterations").click()
    dashboard.fill("Iterations", "1")
    expect(dashboard.step("Compare")).to_contain_text("out of date")
    dashboard.go("Compare")
    dashboard.sees("Out of date")
    expect(page.locator(".arm .figure")).to_have_text(figures)


def test_typed_markup_stays_text_and_an_unreachable_source_offers_the_baseline(dashboard):
    markup = "![x](http://127.0.0.1:1/x) <img src=http://127.0.0.1:1/y>"
    dashboard.start()
    dashboard.fill("Project name", markup)
    dashboard.press("Paste", role="tab")
    rows = f"text\tlabel\nThe parcel never arrived {markup}\t{markup}\nI was charged twice\tbilling"
    dashboard.fill("Rows from a spreadsheet", rows, enter=False)
    dashboard.press("Add rows")
    dashboard.press("Type", role="tab")
    dashboard.page.get_by_label("Class", exact=True).fill("login")
    dashboard.fill("Examples of that class", "I forgot my password\nThe code expired", enter=False)
    dashboard.page.get_by_role("button", name="Add examples", exact=True).click()
    dashboard.sees("Typed examples: 2 rows")
    assert project().texts.corpus().class_sizes == {markup: 1, "billing": 1, "login": 2}

    dashboard.go("Words and queries")
    dashboard.press("Run all steps")
    dashboard.approve()
    dashboard.sees("The fetch failed")
    dashboard.sees("Use a local collection")
    dashboard.press("Train the baseline alone")
    dashboard.sees("its accuracy is unknown")
    dashboard.sees("Nothing was searched")
    dashboard.go("Snippets")
    dashboard.press("Retry")
    assert [job.kind for job in settled(project()).jobs.all()] == ["fetch", "train", "fetch"]
    dashboard.sees("cannot be reached")
    dashboard.go("Use")
    dashboard.fill("A text to classify", "My parcel never arrived", enter=False)
    dashboard.press("Classify")
    expect(dashboard.page.locator(".notice.large strong")).to_have_text(markup)


def test_a_folder_uploads(dashboard, tmp_path):
    for label, text in {"fire": "Smoke filled the valley", "flood": "The river rose"}.items():
        (tmp_path / "texts" / label).mkdir(parents=True)
        (tmp_path / "texts" / label / "1.txt").write_text(text)
    dashboard.start()
    dashboard.fill("Project name", "Folder")
    dashboard.press("Upload a folder", role="tab")
    dashboard.upload("A folder with", tmp_path / "texts")
    dashboard.sees("1.txt")
    dashboard.settle()
    dashboard.press("Add folder")
    dashboard.sees("2 rows")
    assert project().texts.corpus().class_sizes == {"fire": 1, "flood": 1}


def test_the_default_recipe_with_descriptions_and_own_texts(dashboard, encoders, tmp_path):
    own = tmp_path / "own.txt"
    own.write_text("\n".join(pd.read_json(EXAMPLE.collection, lines=True)["text"]))
    dashboard.start()
    dashboard.press("Example in English")
    dashboard.upload("one text on each line", own)
    dashboard.sees("108 unlabelled texts")
    dashboard.edit_cell("Description", 0, "seismic tremor")
    wait_until(lambda: project().texts.corpus().descriptions == {"earthquake": "seismic tremor"})
    dashboard.settle()
    dashboard.press("Run all steps")
    dashboard.sees("Download the report")
    folder = project().jobs.folder(project().runs.latest())
    assert folder.request().plan.queries["earthquake"][0].text == "seismic tremor"
    assert folder.result().encoder and len(folder.request().split.examples.unlabelled) == 108
    dashboard.go("Train")
    dashboard.sees("How far the snippets were trusted")


def test_a_spreadsheet_is_improved_classified_and_exported(dashboard, encoders, tmp_path):
    unlabelled = pd.read_csv(EXAMPLE.test).assign(label=None)
    tickets = pd.concat([pd.read_csv(EXAMPLE.examples), unlabelled], ignore_index=True)
    tickets.rename(columns={"text": "Report", "label": "Team"}).to_excel(tmp_path / "tickets.xlsx")
    dashboard.start()
    dashboard.upload("A table in which", tmp_path / "tickets.xlsx")
    dashboard.sees("You have 60 unlabelled texts")
    dashboard.go("Sources")
    dashboard.fill("Path or address", str(EXAMPLE.collection), enter=False)
    dashboard.press("Search only this")
    dashboard.press("Run all steps")
    dashboard.at("Compare")

    dashboard.go("Improve")
    dashboard.sees("1 of 10 ·")
    for key, number in [("a", 2), ("1", 3), ("u", 2), ("4", 3)]:
        dashboard.page.keyboard.press(key)
        dashboard.sees(f"{number} of 10 ·")
        dashboard.settle()
    dashboard.double_click("Retrain")
    dashboard.sees("learned from 2 labels given here")
    assert "wildfire" in labels_of(project(), View.BY_HAND).values()

    dashboard.go("Use")
    dashboard.sees("72 rows classified")
    dashboard.press("Why?")
    dashboard.sees("Words that drove it")
    classified = pd.read_excel(dashboard.download("Download as Excel"), engine="openpyxl")
    assert classified["Report"].equals(tickets["text"])
    assert (classified["predicted"][12:] == pd.read_csv(EXAMPLE.test)["label"].values).mean() > 0.7

    assert list(classified["final_from"]).count("you") == 2

    dashboard.press("Check some random rows")
    dashboard.sees("0 rows checked")
    dashboard.page.keyboard.type("2" * 10, delay=20)
    dashboard.sees("Each class's share, corrected")

    dashboard.go("Share")
    archive = dashboard.download("Download the project")
    dashboard.page.goto(dashboard.url)
    dashboard.page.get_by_text("Import a project").click()
    dashboard.upload("An archive", archive)
    dashboard.at("Compare")
    assert [len(each.jobs.runs()) for each in Projects().all()] == [2, 2]


def test_two_sources_outlast_a_restart_in_mid_fetch(dashboard, mediawiki, kiwix_book):
    def snippets(project):
        return project.jobs.folder(settled(project).runs.latest()).pool().snippets

    port, disturbed = free_port(), Projects().create_example("en")
    disturbed.update_settings(queries_per_class=5)
    dashboard.start()
    dashboard.page.goto(f"{dashboard.url}sources?project={disturbed.id}")
    for kind, address, button in [
        ("MediaWiki", mediawiki, "Search only this"),
        ("Kiwix", f"http://127.0.0.1:{port}", "Search this as well"),
    ]:
        dashboard.choose("Kind", kind)
        dashboard.fill("Path or address", address, enter=False)
        dashboard.press(button)
    with run_kiwix(kiwix_book, port):
        dashboard.page.get_by_role("button", name="Run all steps").click()
        dashboard.approve()
        fetch = wait_until(disturbed.jobs.active)
        wait_until(
            lambda: sum(e.kind == "query" for e in disturbed.jobs.folder(fetch).events()) > 2
        )
    dashboard.sees("Train on what has arrived")
    assert disturbed.jobs.active().id == fetch.id
    with run_kiwix(kiwix_book, port):
        dashboard.sees("What each source contributed")
        disturbed.refresh()
        calm = Projects().create_example("en")
        calm.update(sources=disturbed.state.sources, settings=disturbed.state.settings)
        run_all_steps(calm)
        assert snippets(calm) == snippets(disturbed)
    assert len({snippet.source for snippet in snippets(disturbed)}) == 2


def test_pages_that_turn_by_themselves_survive_a_late_poll(dashboard):
    # Frequent polls over a slow line, so that some are still on their way during each turn.
    dashboard.page.add_init_script(
        """
        const [every, send] = [setInterval, WebSocket.prototype.send];
        window.setInterval = (work, ms) => every(work, Math.round(ms) === 800 ? 30 : ms);
        WebSocket.prototype.send = function (data) {
            const kept = data.slice();
            setTimeout(() => send.call(this, kept), 400);
        };
        """
    )
    dashboard.open(Projects().create_example("en"), "corpus")
    dashboard.page.get_by_role("button", name="Run all steps").click()
    dashboard.at("Compare")
    dashboard.sees("Download the report")
