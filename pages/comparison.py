"""Showing an experiment's verdict and sections."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache, partial

import streamlit as st

from pages import charts
from pages.arms import arm_card, arm_legend
from pages.widgets import Tone, bar_list, download, html, notice, section, small_print, text_table
from webst_core.arms import ARM_NAMES, ARMS, Arm
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.quality import Quality
from webst_core.evaluation.verdict import Verdict
from webst_core.events import TrialsFinished, duration
from webst_core.projects.experiments import Started
from webst_core.reporting.looks import arm_hints
from webst_core.reporting.report import csv_of
from webst_core.reporting.sections import Listing, Section
from webst_core.reporting.summary import fits_on_cards, summary

Sections = Callable[..., Section | Iterable[Section]]
_TONES: dict[str, Tone] = {
    "helped": "good",
    "hurt": "bad",
    "unknown": "warning",
    "partial": "warning",
}


def show_verdict(verdict: Verdict, large: bool = True) -> None:
    notice(_TONES.get(verdict.kind, "info"), verdict.headline, verdict.explanation, large)


def show_quality(quality: Quality) -> None:
    notice(quality.tone, quality.headline, quality.explanation, large=True)
    with st.container(key="against-guessing"):
        bar_list("", [(name, share, f"{share:.0%}") for name, share in quality.bars.items()])


def show_accuracies(comparison: Comparison) -> None:
    rows = summary(comparison)
    if not fits_on_cards(comparison):
        cells = [
            [title, *(row[arm].brief if arm in row else "–" for arm in comparison.arms)]
            for title, row in rows.items()
        ]
        text_table(["Accuracy", *(ARM_NAMES[arm] for arm in comparison.arms)], cells)
        if "per_class" in comparison.varied:
            small_print(["Each is the mean over the numbers of examples tried."])
        return
    for title, row in rows.items():
        if title:
            html("<b>{}</b>", title)
        columns = st.columns(max(len(ARMS), len(comparison.arms)))
        for column, (arm, figure) in zip(columns, row.items(), strict=False):
            with column:
                hint = arm_hints(comparison.design.base.settings)[arm]
                arm_card(arm, f"{figure.accuracy:.1%}", figure.detail, hint)


def drawable(made: Section | Iterable[Section]) -> list[Section]:
    sections: Iterable[Section] = [made] if isinstance(made, Section) else made
    return [s._replace(charts=list(map(charts.specification, s.charts))) for s in sections]


@lru_cache(maxsize=200)
def _drawable(make: Sections, comparison: Comparison, *arguments: Hashable) -> list[Section]:
    return drawable(make(comparison, *arguments))


def show_sections(
    make: Sections, comparison: Comparison, *arguments: Hashable, listed: bool = True
) -> None:
    """`make` is given the comparison and the arguments, once."""
    draw_sections(_drawable(make, comparison, *arguments), comparison.arms, listed)


def draw_sections(
    sections: Iterable[Section], arms: Sequence[Arm] = (), listed: bool = True
) -> None:
    for each in sections:
        section(each.title)
        small_print([each.explanation])
        if each.by_arm and each.charts:
            arm_legend(arms)
        for start in range(0, len(each.charts), each.across):
            columns = st.columns(each.across, gap="medium")
            for column, chart in zip(columns, each.charts[start:], strict=False):
                with column:
                    charts.draw(chart)
        if listed:
            for listing in each.listings:
                _show_listing(listing, each.unfolds(listing))


def _show_listing(listing: Listing, unfolded: bool) -> None:
    with st.expander(listing.title, expanded=unfolded):
        text_table(list(listing.shown.columns), listing.shown.to_numpy().tolist())
        download("Download these figures", partial(csv_of, listing.data), f"{listing.name}.csv")


def show_progress(started: Started) -> None:
    results, events = started.folder.trials(), started.folder.events()
    done = len(results) - len(results.missing())
    paces = [event.seconds_left for event in events if isinstance(event, TrialsFinished)]
    st.progress(done / len(results))
    # The first trial bears the cost of starting up, so its pace says little.
    left = f"About {duration(paces[-1])} left." if len(paces) > 3 else ""
    doing = f"{events[-1].message}…" if events and events[-1].kind == "working" else ""
    small_print([f"{done:,} of {len(results):,} trials. {left} {doing}"])
