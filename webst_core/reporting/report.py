"""One HTML file that needs no network and runs no script, and the tables as CSV."""

from datetime import date
from typing import Any

import jinja2
import pandas as pd

from webst_core import __version__
from webst_core.arms import ARM_NAMES
from webst_core.lab import tables
from webst_core.lab.conclusion import conclude
from webst_core.lab.design import TITLES, Setup
from webst_core.lab.findings import Findings
from webst_core.learning.recipes import recipe_for
from webst_core.reporting import looks
from webst_core.reporting.sections import close_up, overview
from webst_core.reporting.summary import fits_on_cards, summary
from webst_core.sources.registry import EXAMPLE_PREFIX
from webst_core.tables.table import Table
from webst_core.tables.writing import serialise_table

_WIDTHS = {1: 860, 2: 460, 4: 220}
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"  # one width, so no label is cut off
_ROWS = 400  # of one table


def settings_of(findings: Findings) -> dict[str, str]:
    setups = [
        setup.with_values(
            iterations=setup.settings.iterations or recipe.iterations,
            snippets_per_class=setup.settings.snippets_per_class or recipe.snippets_per_class,
        )
        for setup in findings.design.setups()
        for recipe in [recipe_for(setup.settings)]
    ]
    shown = {
        title: ", ".join(filter(None, dict.fromkeys(setup.shown(name) for setup in setups)))
        for name, title in TITLES.items()
    }
    return {"Tested by": findings.design.testing_phrase()} | {k: v for k, v in shown.items() if v}


def limits_of(findings: Findings) -> list[str]:
    design, setups = findings.design, findings.design.setups()
    limits = {
        "The example's texts are model-written. Its figures say nothing about real tasks.": any(
            setup.source.startswith(EXAMPLE_PREFIX) for setup in setups
        ),
        "The figures hold for texts like the test documents, and for this source.": True,
        "“Can't tell yet” does not mean that there is no difference. More test documents or more "
        "draws may settle it.": bool(findings.searching),
        "This is one choice of examples. Another could move accuracy by several points.": (
            design.testing == "test_file" and max(map(design.draws_of, setups)) == 1
        ),
        "Held-out examples train nothing and shape no query, so a classifier that learns from all "
        "the examples may do a little better. A class's only example is never tested.": (
            design.testing != "test_file"
        ),
        "The best of many setups will look better here than it will on new texts.": len(setups) > 1,
    }
    return [limit for limit, applies in limits.items() if applies] + tables.notes(findings)


def report_html(findings: Findings, title: str, focus: Setup | None = None) -> bytes:
    focus = focus or next(iter(findings.searching), None)
    results = list(findings.results.values())
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    page = templates.get_template("report.html").render(
        title=title,
        made=f"Webst {__version__}, {date.today():%d %B %Y}",
        verdict=conclude(findings),
        findings=findings,
        classes=results[0].classes if results else (),
        summary=summary(findings),
        cards=fits_on_cards(findings),
        overview=list(overview(findings)),
        focus=findings.label(focus) if findings.setups[1:] else "",
        close_up=list(close_up(findings, focus)) if focus else [],
        settings=settings_of(findings),
        limits=limits_of(findings),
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


def csv_files(findings: Findings) -> dict[str, bytes]:
    listings = [listing for section in overview(findings) for listing in section.listings]
    frames = {"cells": pd.DataFrame(tables.cells(findings))} | {e.name: e.data for e in listings}
    return {f"{name}.csv": csv_of(frame) for name, frame in frames.items()}
