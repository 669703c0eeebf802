"""The labelled examples, and the documents to test on."""

from functools import partial

import pandas as pd
import streamlit as st

from pages import inputs, jobs
from pages.actions import show_reply
from pages.buttons import button
from pages.class_editor import class_editor
from pages.example_input import (
    PREVIEW_ROWS,
    add_examples,
    add_own_texts,
    choose_columns,
    preview_frame,
    table_removal,
)
from pages.grouping import groups_section
from pages.look_up import suggest_look_up
from pages.navigation import EXPERIMENTS, QUERIES, TRAIN, head_for, next_step, require_project
from pages.reading import upload
from pages.settings import option_input
from pages.widgets import (
    heading,
    notice,
    off_phones,
    section,
    showing_problems,
    small_print,
    text_table,
)
from webst_core.corpus.corpus import Corpus
from webst_core.corpus.splits import HOLD_OUT_SHARE, can_hold_out
from webst_core.errors import InputError
from webst_core.lab.presets import PRESETS
from webst_core.projects.experiments import Experiments
from webst_core.recipes.auto.options import EVERYTHING_ELSE
from webst_core.recipes.common_options import KIND, LOOK_UP, TARGET_FIRST
from webst_core.recipes.settings import recipe_for
from webst_core.tables.table import Table
from webst_core.text.language_codes import LANGUAGES, language_name
from webst_core.wording import counted

project = require_project()


def examples_section(table: Table, corpus: Corpus | None) -> None:
    section("Examples" if corpus is None or corpus.documents else "Texts")
    with st.container(horizontal=True):
        choose_columns(project, "examples", table)
        if len(table.columns) > 2 and project.state.settings.uses(TARGET_FIRST):
            inputs.select(
                "Target column",
                ["", *table.columns],
                "target",
                project.tables.target_column() or "",
                lambda name: project.tables.choose_target(name or None),
                lambda name: name or "None: the whole text",
                help="A word or name within each text. It is classified, rather than the text.",
            )
        inputs.select(
            "Language",
            sorted(LANGUAGES, key=language_name),
            "language",
            corpus.language if corpus else None,
            lambda code: project.update_data(language=code),
            language_name,
            help="Detected from the texts. It picks the Wikipedia, and the common words to ignore.",
        )
    stored = project.state.data.examples
    assert stored is not None
    columns = project.texts.columns("examples")
    first = [*filter(None, [columns.label]), *columns.texts]
    preview = preview_frame(table)
    selected = off_phones("examples", first, preview[first].to_numpy().tolist()).dataframe(
        preview,
        hide_index=True,
        height=min(250, 38 + 35 * len(table.rows)),
        column_order=[*first, *(name for name in table.columns if name not in first)],
        column_config={
            name: st.column_config.TextColumn(
                width=150 if name == columns.label else 700 // len(columns.texts)
            )
            for name in first
        },
        on_select="rerun",
        key=f"preview-{stored.id}",
    )["selection"]["rows"]
    with st.container(horizontal=True, vertical_alignment="center"):
        cut = (
            [f"Showing the first {PREVIEW_ROWS:,} rows."] if len(table.rows) > PREVIEW_ROWS else []
        )
        small_print(
            [
                " ".join([f"{len(table.rows):,} rows.", *cut, "Tick any to remove them."]),
                *(corpus.notes if corpus else []),
            ]
        )
        remove = partial(project.tables.remove_examples, stored.id, set(selected))
        if selected:
            label = f"Remove {counted(len(selected), 'ticked row')}"
            button(label, remove, f"remove-rows-{stored.id}")
        table_removal(project, "examples", "Remove all")


def reading_section() -> None:
    if texts := project.texts.read_otherwise():
        with st.expander("See the texts as Webst reads them", icon=":material/visibility:"):
            st.caption(
                "Markup, quoted replies, signatures and sentences that many texts share are set "
                "aside. Your file stays as it is."
            )
            text_table(["As read", "As given"], [(read, given) for given, read in texts.items()])


def compare_features() -> None:
    experiments = Experiments(project)
    experiments.start(experiments.preset("features"))
    head_for(EXPERIMENTS, project)


def classes_section(corpus: Corpus) -> None:
    section("Classes")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        option_input(project, KIND)
        settings = project.state.settings
        if settings.uses(EVERYTHING_ELSE) and (settings[EVERYTHING_ELSE] or not corpus.multi_label):
            option_input(project, EVERYTHING_ELSE)
        several_labels_input(corpus)
        if PRESETS["features"].is_for(recipe_for(project.state.settings).kind):
            button("Compare sets of features", compare_features, blocked=jobs.why_busy(project))
    statistics = {label: dict(figures) for label, figures in project.texts.statistics().items()}
    frame = pd.DataFrame.from_dict(statistics, orient="index").rename_axis("class").reset_index()
    frame = frame.round(1).rename(
        columns=lambda name: name.replace("_per_document", ", mean").replace("_", " ").capitalize()
    )
    bar = st.column_config.ProgressColumn(format="%d", max_value=int(frame["Documents"].max()))
    st.dataframe(
        frame,
        hide_index=True,
        column_config={"Class": st.column_config.TextColumn(width=170), "Documents": bar},
    )


def extras_section(corpus: Corpus) -> None:
    describing, own = st.columns(2, border=True)
    with describing:
        section(
            "Name and describe the classes",
            "A description joins the queries, and helps most where a name says little. A class "
            "with a telling name or a description needs no example.",
        )
        class_editor(project)
    with own:
        fate = "They stay on this machine, and shape no query."
        if project.state.settings.is_on(LOOK_UP):
            fate = "They are looked up too, once you agree."
        section("Your own unlabelled texts", fate)
        st.caption("Optional. Texts like the ones that you will classify often add a few points.")
        add_own_texts(project)
        small_print([f"{len(corpus.unlabelled):,} unlabelled texts."] if corpus.unlabelled else [])


def start_section(corpus: Corpus) -> None:
    """For texts with no labels at all."""
    with st.container(border=True):
        section(
            "Name the classes", "Names are enough to start. You can label texts later, on Improve."
        )
        with st.container(horizontal=True):
            several_labels_input(corpus)
        class_editor(project)
    has_classes = len(project.labels.classes()) > 1
    with st.expander(
        "No classes in mind? Let Webst suggest some", not has_classes, icon=":material/category:"
    ):
        groups_section(project)


def several_labels_input(corpus: Corpus) -> None:
    inputs.toggle(
        "A text can have several labels",
        "multi-label",
        corpus.multi_label,
        lambda on: project.update_data(multi_label=on),
        help="Detected from the file. Write them as “a; b”, as a list, or as columns of 0 and 1.",
    )


def test_section(corpus: Corpus) -> None:
    section("Test set", "Labelled texts that are kept aside to measure accuracy.")
    if test := project.texts.table("test"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            choose_columns(project, "test", test)
            table_removal(project, "test", "Remove test file")
        small_print([f"{test.name}: {len(test.rows):,} rows.", *test.notes])
        show_reply("test-file")  # an upload that another editor's got ahead of
        return
    label = "A test file, labelled like the examples"
    upload(label, "test-file", partial(project.tables.set_table, "test"))
    if can_hold_out(corpus):
        inputs.toggle(
            f"Hold out {HOLD_OUT_SHARE:.0%} of the examples as the test set",
            "hold-out",
            project.state.data.hold_out,
            lambda on: project.update_data(hold_out=on),
        )


def summary() -> None:
    split = project.texts.split()
    examples = len(split.examples.documents)
    if split.test:
        sizes = f"{examples:,} examples train, and {len(split.test):,} documents test."
        if not project.state.data.test:
            sizes += " After the test, the classifier learns from them all."
        notice("good", "Ready.", sizes)
    else:
        notice(
            "info",
            "Ready, with no test set.",
            "With thirty examples or more, Webst measures accuracy by leaving each out in turn. "
            "To tell whether the web helped, it needs a test file.",
        )
    small_print(split.all_notes)
    if idle := project.labels.idle_answers():
        small_print(
            [
                f"Kept, but not in use: {counted(idle, 'label')} from Improve, on rows that "
                "have gone, or that the file now labels."
            ]
        )
    next_step(QUERIES if project.state.sources else TRAIN, project)


heading(
    "Corpus",
    "Your texts, and the classes to sort them into. Labels help, but you can start without any.",
)
examples_table, read, problem = project.texts.table("examples"), None, None
try:
    read = project.texts.corpus()
except InputError as error:
    problem = str(error)

# It stays open for someone who began with no examples, and is still adding them.
if examples_table is None:
    st.session_state["adding"] = project.id
if project.editable:
    with st.expander(
        "Add examples", expanded=st.session_state.get("adding") == project.id, icon=":material/add:"
    ):
        add_examples(project, read.classes if read else [])
if examples_table:
    examples_section(examples_table, read)
if read:
    with st.container():
        suggest_look_up(project)
    reading_section()
    if not read.documents:
        start_section(read)
    else:
        classes_section(read)
        if recipe_for(project.state.settings).kind.can_be_described or read.descriptions:
            extras_section(read)
    test_section(read)
    if not read.documents and len(read.classes) < 2:
        notice(
            "info", "Name at least two classes above.", "Or add a few labelled examples of each."
        )
    else:
        with showing_problems():
            summary()
elif problem:
    notice("bad" if examples_table and project.texts.columns("examples").label else "info", problem)
