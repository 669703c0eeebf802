"""What the pages say when an edit is refused, a source is down, or a file is damaged."""

from playwright.sync_api import expect

from tests.support.helpers import run_all_steps, settled, wait_until
from webst_core.projects.listing import Projects


def test_a_refused_query_does_not_stay_on_show(dashboard):
    project = Projects().create_example("en")
    first = next(iter(project.queries.plan().queries.values()))[0].text
    dashboard.open(project, "queries")
    dashboard.edit_cell("Query", 0, "?!")
    dashboard.sees("“?!” holds no word")
    editor = dashboard.page.locator("canvas:has(td[aria-readonly='false'])")
    expect(editor.locator("td").first).to_have_text(first)


def test_an_outage_and_a_struck_word_are_explained(dashboard, fake_wiki):
    project = Projects().create_example("en")
    project.update(sources=[f"mediawiki:{fake_wiki.url}"])
    dashboard.open(project, "corpus")
    fake_wiki.stall_at = 3
    run_all_steps(project)
    wait_until(lambda: len(fake_wiki.queries) == 3)
    fake_wiki.down = True
    fake_wiki.released.set()
    dashboard.page.reload()
    dashboard.sees("is down (HTTP 503)")
    dashboard.press("See what else you can do", role="link")
    dashboard.at("Snippets")
    project.queries.strike([word := project.queries.plan().queries["wildfire"][0].words[0]])
    fake_wiki.down = False
    dashboard.sees(f"“{word}” has been struck out")


def test_a_download_says_what_it_lacks(dashboard):
    project = Projects().create_example("en")
    project.update_settings(encoder="none")
    run = settled(run_all_steps(project)).jobs.folder(project.runs.latest())
    run.model_path("no_filter").write_bytes(b"cut")
    dashboard.open(project, "share")
    dashboard.download("Download the project")
    dashboard.sees("The download is incomplete")
    dashboard.sees("no_filter.webst")
