"""Takes the docs' screenshots, of the bundled examples."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from playwright.sync_api import expect, sync_playwright

from tests.end_to_end.browser.dashboard import Dashboard
from tests.support.helpers import ROOT
from webst_core.corpus.example import Example
from webst_core.environment import environment

WIDTH, HEIGHT = 1200, 1100
BELOW_THE_HEADER = 130
# The support example's first random rows, model-labelled: the key for each one's class.
CHECKED = "213443435131431045303442254231"


def shoot(dashboard, name, height, from_text=None):
    """From the top of the page, or from that text."""
    page, top = dashboard.page, 0
    dashboard.settle()
    page.mouse.move(0, 0)
    if from_text:
        anchor = page.get_by_text(from_text).filter(visible=True).first
        anchor.evaluate(f"e => {{ e.style.scrollMarginTop = '{BELOW_THE_HEADER}px' }}")
        anchor.evaluate("e => e.scrollIntoView()")
    page.wait_for_timeout(1200)  # for the charts
    if from_text:
        top = anchor.bounding_box()["y"] - 24
    clip = {"x": 0, "y": top, "width": WIDTH, "height": height}
    page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png", clip=clip)


def go_to_start(dashboard):
    dashboard.page.goto(dashboard.url)
    dashboard.sees("Or open an example")
    dashboard.settle()


def start_with(dashboard, button):
    go_to_start(dashboard)
    dashboard.press(button)
    dashboard.at("Corpus")


def upload(dashboard, frame, name):
    frame.to_csv(dashboard.folder / name, index=False)
    go_to_start(dashboard)
    dashboard.upload("A table in which", dashboard.folder / name)
    dashboard.at("Corpus")


def run(dashboard):
    dashboard.press("Run all steps")
    dashboard.at("Compare")


def news(dashboard):
    go_to_start(dashboard)
    shoot(dashboard, "gallery", 420, "Or open an example")
    start_with(dashboard, "Watch the filter")
    dashboard.go("Words and queries")
    shoot(dashboard, "queries", 800)
    run(dashboard)
    shoot(dashboard, "mistakes", 900)
    dashboard.go("Train")
    shoot(dashboard, "map", 680, "Watch the snippets being chosen")
    dashboard.press("Automatic", role="radio")
    run(dashboard)
    dashboard.go("History")
    shoot(dashboard, "history", 545, "Side by side")
    dashboard.go("Use")
    dashboard.fill("A text to classify", "Water poured over the levee into the town", enter=False)
    dashboard.page.get_by_role("button", name="Classify", exact=True).click()
    dashboard.sees("Words that drove it")
    shoot(dashboard, "explanation", 500, "Classify a text")
    dashboard.go("Experiments")
    dashboard.page.get_by_role("button", name="Start", exact=True).click()
    dashboard.sees("Download the report")
    shoot(dashboard, "experiment", 715)


def suppliers(dashboard):
    start_with(dashboard, "Sort a list of names")
    run(dashboard)
    shoot(dashboard, "compare", 482)
    dashboard.go("Snippets")
    shoot(dashboard, "look-up", 560, "What was found")


def support(dashboard):
    start_with(dashboard, "Start with no labels")
    shoot(dashboard, "classes", 480, "Name the classes")
    run(dashboard)
    dashboard.press("Classify your texts")
    dashboard.sees("By a raw count")
    dashboard.press("Check some random rows")
    dashboard.sees("0 rows checked")
    dashboard.page.keyboard.type(CHECKED, delay=50)
    dashboard.settle()
    dashboard.press("Done")
    shoot(dashboard, "shares", 620, "What is in it")
    dashboard.go("Improve")
    shoot(dashboard, "improve", 900)


def spreadsheet(dashboard):
    example = Example.named("news")
    labelled, others = pd.read_csv(example.examples), pd.read_csv(example.test).assign(label="")
    upload(dashboard, pd.concat([labelled, others]).sort_values("text"), "news.csv")
    shoot(dashboard, "corpus", 590, "Your texts, and the classes")
    dashboard.go("Improve")
    dashboard.press("Train")
    dashboard.sees("is in use")
    dashboard.go("Use")
    large = pd.concat([others[["text"]]] * 100)
    large.to_csv(dashboard.folder / "archive.csv", index=False)
    dashboard.upload("Add any table", dashboard.folder / "archive.csv")
    dashboard.sees("This is a large table")
    shoot(dashboard, "quick", 480, "Classify a file")
    dashboard.press("Take the quick way")
    dashboard.sees("A compact model answered")


def several_labels(dashboard):
    reviews = [
        ("The soup was cold, and the waiter did not care.", "food; service"),
        ("A wonderful risotto.", "food"),
        ("We waited an hour for the bill.", "service"),
        ("Far too dear for such small plates.", "food; price"),
        ("Cheap and cheerful.", "price"),
    ]
    upload(dashboard, pd.DataFrame(reviews, columns=["review", "labels"]), "reviews.csv")
    dashboard.go("Improve")
    shoot(dashboard, "several-labels", 420, "1 of 5")


def main():
    expect.set_options(timeout=120_000)
    encoders = environment().cache_folder("encoders")
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["WEBST_HOME"] = home
        os.environ["WEBST_WIKIPEDIA_URL"] = "http://127.0.0.1:9/"
        Path(home, "cache").mkdir()
        Path(home, "cache", "encoders").symlink_to(encoders)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(viewport={"width": WIDTH, "height": HEIGHT})
        dashboard = Dashboard(context, Path(home))
        dashboard.start()
        try:
            for pages in (news, suppliers, support, spreadsheet, several_labels):
                pages(dashboard)
        finally:
            dashboard.stop()


if __name__ == "__main__":
    main()
