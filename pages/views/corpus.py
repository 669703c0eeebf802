"""The labelled examples, and the documents to test on."""

import pandas as pd
import streamlit as st

from pages import inputs, jobs
from pages.buttons import button
from pages.class_editor import class_editor
from pages.contents import release_button
from pages.example_input import add_examples, add_own_texts, adder
from pages.files import choose_columns, choose_file, choose_role, file_title, preview_section
from pages.grouping import groups_section
from pages.look_up import suggest_look_up
from pages.navigation import EXPERIMENTS, QUERIES, TRAIN, head_for, next_step, require_project
from pages.reading import upload
from pages.settings import option_input
from pages.widgets import (
    heading,
    notice,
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
from webst_core.text.language_codes import LANGUAGES, language_name
from webst_core.wording import counted

project = require_project()


def files_section(corpus: Corpus | None) -> None:
    files = project.files.all()
    section("Files" if len(files) > 1 else "Examples" if corpus and corpus.documents else "Texts")
    with st.container(horizontal=True):
        file = choose_file(project, [*project.files.all("examples"), *files])
        assert file is not None
        if len(files) > 1 or file.role != "examples":
            choose_role(project, file)
    with st.container(horizontal=True):
        choose_columns(project, file)
        columns = project.files.preview(file)[0].columns
        if len(columns) > 2 and project.settings.uses(TARGET_FIRST):
            inputs.select(
                "Target column",
                dict.fromkeys(["", *columns, project.files.target_column() or ""]),
                "target",
                project.files.target_column() or "",
                lambda name: project.files.choose_target(name or None),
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
    preview_section(project, file)
    small_print(corpus.notes if corpus else [])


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
        task_inputs(corpus)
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
        small_print([f"You have {counted(len(corpus.unlabelled), 'unlabelled text')}."])


def start_section(corpus: Corpus) -> None:
    """For texts with no labels at all."""
    with st.container(border=True):
        section(
            "Name the classes", "Names are enough to start. You can label texts later, on Improve."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            task_inputs(corpus)
        class_editor(project)
    has_classes = len(project.classes.names()) > 1
    with st.expander(
        "No classes in mind? Let Webst suggest some", not has_classes, icon=":material/category:"
    ):
        groups_section(project)


def task_inputs(corpus: Corpus) -> None:
    settings = project.settings
    can_be_marked = project.classes.names() and not corpus.multi_label
    if settings.uses(EVERYTHING_ELSE) and (settings[EVERYTHING_ELSE] or can_be_marked):
        option_input(project, EVERYTHING_ELSE)
    inputs.toggle(
        "A text can have several labels",
        "multi-label",
        corpus.multi_label,
        project.files.set_multi_label,
        help="Detected from the file. Write them as “a; b”, as a list, or as columns of 0 and 1.",
    )


def test_section(corpus: Corpus) -> None:
    section("Test set", "Labelled texts that are kept aside to measure accuracy.")
    if given := project.files.all("test"):
        small_print(
            f"{file_title(each)}. Choose it above to change or remove it." for each in given
        )
        return
    upload("A test file, labelled like the examples", "test-file", adder(project, "test"))
    if project.texts.counts().checks:
        release_button(project)
    if can_hold_out(corpus) or project.texts.testing().holding_files:
        inputs.toggle(
            f"Hold out {HOLD_OUT_SHARE:.0%} of the examples as the test set",
            "hold-out",
            project.state.data.hold_out,
            lambda on: project.update_data(hold_out=on),
        )


def summary() -> None:
    split, counts = project.texts.query_split(), project.texts.counts()
    tested = counts.checks if project.texts.tests_on_checks() else len(split.test)
    if tested:
        tests = "documents" if split.test else "checked rows"
        sizes = f"{len(split.examples.documents):,} examples train, and {tested:,} {tests} test."
        if project.texts.testing().holding_files:
            sizes += " After the test, the classifier learns from them all."
        notice("good", "Ready.", sizes)
    else:
        notice(
            "info",
            "Ready, with no test set.",
            "With thirty examples or more, Webst measures accuracy by leaving each out in turn. "
            "To tell whether the web helped, it needs a test file.",
        )
    more = {"given by hand": counts.by_hand, "in files to classify": counts.in_added_files}
    later = [f"It also has {counted(n, 'label')} {where}." for where, n in more.items() if n]
    small_print([*later, *split.all_notes])
    next_step(QUERIES if project.state.sources else TRAIN, project)


heading(
    "Corpus",
    "Your texts, and the classes to sort them into. Labels help, but you can start without any.",
)
has_examples, read, problem = bool(project.files.all("examples")), None, None
try:
    read = project.texts.corpus()
except InputError as error:
    problem = str(error)

# It stays open for someone who began with no examples, and is still adding them.
if not has_examples:
    st.session_state["adding"] = project.id
if project.editable:
    with st.expander(
        "Add examples", expanded=st.session_state.get("adding") == project.id, icon=":material/add:"
    ):
        add_examples(project, project.classes.names())
if project.files.all():
    files_section(read)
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
    notice("bad" if has_examples else "info", problem)
