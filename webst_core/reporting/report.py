"""One HTML file that needs no network and runs no script, and the tables as CSV."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import jinja2
import pandas as pd

from webst_core import __version__
from webst_core.arms import ARM_NAMES
from webst_core.corpus.corpus import Document
from webst_core.corpus.example import MODEL_WRITTEN
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.quality import quality_of
from webst_core.evaluation.setup import Setup, axes
from webst_core.evaluation.verdict import teacher_verdict, verdict_of
from webst_core.evaluation.ways import Peer
from webst_core.lab import tables
from webst_core.recipes.settings import recipe_for
from webst_core.reporting import looks
from webst_core.reporting.contents import Contents, contents_sections
from webst_core.reporting.sections import close_up, mistakes_section, overview, ways_section
from webst_core.reporting.summary import fits_on_cards, summary
from webst_core.sources.registry import EXAMPLE_PREFIX
from webst_core.tables.table import Table
from webst_core.tables.writing import serialise_table

OWN_QUERIES = (
    "Each trial makes its own queries. Typed words and edited queries are not used, since they may "
    "have come from an example that it tests on."
)
_WIDTHS = {1: 860, 2: 460, 4: 220}
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"  # one width, so no label is cut off
_ROWS = 400  # of one table


def settings_of(comparison: Comparison) -> dict[str, str]:
    setups = list(map(_with_defaults, comparison.design.setups()))
    listed = {"Tested by": comparison.testing_phrase()}
    for name, option in axes().items():
        if values := [setup.shown(name) for setup in setups if setup.uses(option)]:
            listed[option.title] = ", ".join(dict.fromkeys(values))
    return listed


def _with_defaults(setup: Setup) -> Setup:
    open_options = recipe_for(setup.settings).defaults()
    return setup.with_values(
        **{each.name: setup.settings.or_default(each) for each in open_options}
    )


def limits_of(comparison: Comparison, is_example: bool = False) -> list[str]:
    design, setups = comparison.design, comparison.design.setups()
    limits = []
    if is_example or any(name.startswith(EXAMPLE_PREFIX) for s in setups for name in s.sources):
        limits.append(MODEL_WRITTEN)
    if not comparison.setups:
        return [
            *limits,
            "There were no test documents, so only checked rows can show the accuracy.",
        ]
    limits.append("The figures hold for texts like the test documents, and for this source.")
    if comparison.searching:
        limits.append(
            "“Can't tell yet” does not mean that there is no difference. More test documents or "
            "more draws may settle it."
        )
    if comparison.searching and comparison.planned > 1:
        limits.append(OWN_QUERIES)
    if design.testing != "test_file":
        limits.append(
            "Held-out examples train nothing and shape no query, so a classifier that learns from "
            "all the examples may do a little better. A class's only example is never tested."
        )
    elif max(map(design.draws_of, setups)) == 1:
        limits.append(
            "This is one choice of examples. Another could move accuracy by several points."
        )
    if len(setups) > 1:
        limits.append("The best of many setups will look better here than it will on new texts.")
    return limits + tables.notes(comparison)


def report_html(
    comparison: Comparison,
    title: str,
    focus: Setup | None = None,
    contents: Contents | None = None,
    test: Sequence[Document] = (),
    is_example: bool = False,
    peer: Peer | None = None,
) -> bytes:
    """`contents` are those of a table that the run's model has classified.

    Given a run's `test` documents, it quotes those that were got wrong.
    """
    quality = quality_of(comparison)
    focus = focus or next(iter(comparison.searching), None)
    results, run = list(comparison.results.values()), comparison.only_result
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    page = templates.get_template("report.html").render(
        title=title,
        made=f"Webst {__version__}, {date.today():%d %B %Y}",
        contents=contents,
        contents_sections=list(contents_sections(contents)) if contents else [],
        quality=quality,
        mistakes=quality and mistakes_section(comparison, test),
        verdict=verdict_of(comparison),
        teacher=run and teacher_verdict(run),
        ways=ways_section(run, peer) if run and peer else None,
        comparison=comparison,
        classes=results[0].classes if results else (),
        summary=summary(comparison),
        cards=fits_on_cards(comparison),
        overview=list(overview(comparison)),
        focus=comparison.label(focus) if len(comparison.setups) > 1 else "",
        close_up=list(close_up(comparison, focus)) if focus else [],
        settings=settings_of(comparison),
        limits=limits_of(comparison, is_example),
        looks=looks,
        names=ARM_NAMES,
        svg=_svg,
        most_rows=_ROWS,
    )
    return page.encode()


def _svg(chart: Any, across: int) -> str:
    import vl_convert

    sized = chart.properties(
        width=_WIDTHS[across], autosize={"type": "fit-x", "contains": "padding"}
    )
    styled = (
        sized.configure(font=_FONT)
        .configure_view(stroke=None)
        .configure_axis(
            gridColor="#EDF0F4", domain=False, ticks=False, labelPadding=6, titleFontWeight="normal"
        )
    )
    return vl_convert.vegalite_to_svg(styled.to_dict(), allowed_base_urls=[])


def csv_of(frame: pd.DataFrame) -> bytes:
    rows = frame.astype(object).to_numpy().tolist()
    return serialise_table(Table(name="", columns=list(frame.columns), rows=rows), "table.csv")


def csv_files(comparison: Comparison) -> dict[str, bytes]:
    listings = [listing for section in overview(comparison) for listing in section.listings]
    frames = {"cells": pd.DataFrame(tables.cells(comparison))} | {e.name: e.data for e in listings}
    return {f"{name}.csv": csv_of(frame) for name, frame in frames.items()}
