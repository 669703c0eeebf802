"""What is in a classified table, and checking random rows to correct that."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.buttons import button
from pages.class_choice import class_buttons
from pages.comparison import draw_sections, drawable
from pages.session import page_memory
from pages.widgets import download, notice, passage, section, small_print
from webst_core.label_sets import NO_LABEL, joined
from webst_core.projects.classified import Classified
from webst_core.projects.contents import ADVISED_CHECKS, FEWEST_CHECKS, FileContents, Sampled
from webst_core.reporting.contents import breakdown_section, shares_section, typical_section
from webst_core.wording import counted


def contents_section(classified: Classified, report: Callable[[str], bytes]) -> None:
    file = FileContents(classified)
    split_by = st.session_state.get(f"split-{classified.job.id}") or ""
    contents = file.contents(split_by)
    if not contents.tally.rows:
        return
    section("What is in it")
    notice("good" if contents.corrected else "info", *contents.headline, large=True)
    if page_memory().get("checking") and (sampled := file.next_to_check()):
        with st.container(border=True):
            _checking(file, sampled)
    else:
        with st.container(horizontal=True):
            if file.next_to_check():
                label = "Check more rows" if file.checked() else "Check some random rows"
                start = partial(page_memory().update, checking=True)
                button(
                    label,
                    start,
                    "start-checking",
                    type="secondary" if contents.corrected else "primary",
                )
            download("Download the report", partial(report, split_by), "report.html")
    draw_sections(drawable(shares_section(contents)))
    if file.columns:
        key = f"split-{classified.job.id}"
        st.selectbox(
            "Split by", file.columns, None, key=key, placeholder="A column, or a date", width=300
        )
    if contents.breakdown:
        draw_sections(drawable(breakdown_section(contents.breakdown, file.form.task.several)))
    draw_sections(drawable(typical_section(contents)))


def _checking(file: FileContents, sampled: Sampled) -> None:
    """The model's answer is not shown, so that it cannot sway whoever checks."""
    checked, multi_label = file.checked(), file.form.task.several
    ticked: set[str] = page_memory().setdefault(f"ticked-{sampled.row}", set())

    def pick(label: str) -> None:
        if multi_label:
            ticked.symmetric_difference_update({label})
        else:
            file.check(sampled.row, label)

    advice = (
        f"Shares are corrected from {FEWEST_CHECKS} rows on, and {ADVISED_CHECKS} is a good start."
    )
    if len(checked) >= ADVISED_CHECKS:
        advice = "Four times as many would halve the intervals."
    small_print([f"{counted(len(checked), 'row')} checked. {advice}"])
    passage(sampled.text)
    class_buttons(file.form.classes, ticked, pick, "check", sampled.row)
    with st.container(horizontal=True, gap="xsmall"):
        save = partial(file.check, sampled.row, joined(ticked))
        if multi_label:
            button("Next", save, f"check-next-{sampled.row}", shortcut="N", type="primary")
        else:
            button(
                "None of these",
                partial(file.check, sampled.row, NO_LABEL),
                f"check-none-{sampled.row}",
                shortcut="0",
            )
        if checked:
            last, _ = checked[-1]
            button(
                "Back", partial(file.check, last.row, ""), f"check-back-{last.row}", shortcut="U"
            )
        button("Done", partial(page_memory().update, checking=False), "stop-checking")
