"""A project's rows, their labels and classes, and the download in which a person's label wins."""

import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE, approving, settled
from tests.support.names import EXAMPLES as NAMES
from tests.support.names import write_encyclopedia
from tests.support.projects import (
    classified,
    downloaded,
    first_file,
    give,
    labels_of,
    retrained,
    rows_of,
    table_of,
    texts_in,
)
from webst_core import InputError
from webst_core.projects import using
from webst_core.projects.classified import (
    classifying_progress,
    start_classifying,
)
from webst_core.projects.contents import FileContents
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import delete_run, past_runs, run_again
from webst_core.projects.side_by_side import accuracies, against_first, rival_sentence
from webst_core.store.data.searching import View
from webst_core.tables.reading import read_table
from webst_core.text.parts import Text

EXAMPLES, TEST = pd.read_csv(EXAMPLE.examples), pd.read_csv(EXAMPLE.test)
OWN = pd.read_json(EXAMPLE.collection, lines=True)["text"].tolist()[::4]
SLIP = "A strong earthquake and its aftershocks shook the fault line"


def new_project(rows):
    project = Projects().create_from(table_of(rows))
    project.update(sources=())
    return project


@pytest.fixture
def project():
    rows = [*EXAMPLES.to_numpy().tolist(), [SLIP, "flood"], ["Zzyzx", "flood"], ["Qwrtp", ""]]
    project = new_project(rows + [[text, ""] for text in OWN])
    project.files.add_table("test", read_table(EXAMPLE.test))
    return project


@pytest.fixture
def checked():
    """With no test set, and twenty checked rows of another file."""
    project = new_project(EXAMPLES.to_numpy())
    file = classified(
        project, retrained(project), table_of(TEST[["text"]].to_numpy(), "b", ["text"])
    )
    truth, texts = dict(TEST.to_numpy()), {row.id: row.text for row in rows_of(project)}
    for row in FileContents(project, file).to_check()[:20]:
        give(project, {texts[row]: truth[texts[row]]}, "check")
    return project


def sizes(project):
    return project.texts.counts().sizes


def finals(project, file):
    frame = downloaded(project, file)
    return list(zip(frame["final"], frame["final_from"], strict=True))


def test_the_filters_find_their_texts(project):
    assert len(texts_in(project)) == 15 + len(OWN) + len(TEST)
    flood = project.classes.get("flood").id
    assert texts_in(project, class_id=flood, words="FAULT strong") == [SLIP]
    run = retrained(project)
    assert texts_in(project, View.UNLABELLED) == ["Qwrtp", *OWN]
    assert {*texts_in(project, View.SUGGESTED)} == {each.text for each in run.advice().suggestions}
    assert texts_in(project, View.UNSURE)[0] == "Qwrtp"
    wrong = TEST["text"][~run.result().right("filter")]
    assert set(texts_in(project, View.TEST_ERRORS)) == set(wrong) != set()
    assert texts_in(project, View.DISAGREES)[0] == SLIP
    ordered = [row.prediction.confidence for row in rows_of(project, order="confidence")]
    assert ordered == sorted(ordered)

    give(project, {SLIP: "flood"}, "confirmed")
    give(project, {OWN[0]: "flood"})
    assert SLIP not in texts_in(project, View.DISAGREES)
    assert texts_in(project, View.BY_HAND) == [SLIP, OWN[0]]


def test_undo_outlasts_a_reload_and_leaves_the_run_up_to_date(project):
    retrained(project)
    give(project, {OWN[0]: "flood"})
    give(project, dict.fromkeys([OWN[0], SLIP], "earthquake"))
    assert not project.runs.is_current(project.runs.in_use())
    reopened = Projects().get(project.id)
    reopened.labels.undo()
    assert [labels_of(reopened)[text] for text in (OWN[0], SLIP)] == ["flood", "flood"]
    reopened.labels.undo()
    assert reopened.runs.is_current(reopened.runs.in_use()) and reopened.labels.undo() == []


def test_classes_are_renamed_merged_and_deleted_everywhere_and_that_can_be_undone(project):
    run = retrained(project)
    project.classes.add("drought: dry wells")
    give(project, {OWN[0]: "drought", OWN[1]: "hurricane", SLIP: "earthquake"})
    project.update_settings(everything_else="hurricane")
    before = sizes(project), downloaded(project, first_file(project))
    project.classes.rename("hurricane", "storm")
    project.classes.rename("flood", "Storm")
    project.classes.rename("storm", "weather")
    project.classes.delete("drought")
    project.classes.delete("wildfire")

    assert sizes(project) == {"earthquake": 4, "weather": 8}
    split = project.texts.split()
    assert split.examples.class_sizes == sizes(project)
    assert {each.label for each in split.test} == {"earthquake", "weather"}  # as everything else
    assert project.settings.everything_else == "weather"
    fires = EXAMPLES["text"][EXAMPLES["label"] == "wildfire"]
    assert {OWN[0], *fires} <= {*texts_in(project, View.UNLABELLED)}
    frame = downloaded(project, first_file(project))
    assert {*frame["predicted"], *frame["final"]} == {"earthquake", "weather", "unsure"}
    why = using.explain(run, "filter", Text("The river flooded the streets"))
    assert using.as_called_today(why, run, project.naming).prediction.label == "weather"

    for _ in range(5):
        project.classes.undo(project.classes.last_edit())
    assert sizes(project) == before[0] and downloaded(project, first_file(project)).equals(
        before[1]
    )
    assert project.texts.corpus().descriptions == {"drought": "dry wells"}


def test_the_mark_for_everything_else_does_not_pass_to_the_class_that_it_is_merged_into(project):
    project.update_settings(everything_else="flood")
    project.classes.rename("flood", "hurricane")
    assert project.settings.everything_else is None
    project.classes.undo(project.classes.last_edit())
    assert project.settings.everything_else == "flood"


def test_a_former_name_swallows_no_later_example_and_a_class_keeps_its_key(project):
    keys = {name: project.classes.get(name).key for name in ("earthquake", "hurricane")}
    project.classes.rename("flood", "hurricane")
    project.classes.delete("wildfire")
    project.files.add_typed("wildfire", "Embers flew")
    project.files.add_table("added", table_of([["The levee broke", "flood"], ["Dry", "arid"]], "b"))
    assert sizes(project) == {"arid": 1, "earthquake": 3, "flood": 1, "hurricane": 8, "wildfire": 1}
    assert keys == {name: project.classes.get(name).key for name in keys}
    project.files.set_multi_label(True)  # which reads every label again
    assert sizes(project)["hurricane"] == 8


def test_the_test_set_stays_the_same_whatever_becomes_of_the_classes():
    project = new_project(TEST.to_numpy())
    tested = {each.text for each in project.texts.split().test}
    project.classes.rename("earthquake", "tremor")
    project.classes.rename("flood", "hurricane")
    project.files.add_typed("frost", "Ice on the vines")
    project.update_settings(seed=5)
    assert {each.text for each in project.texts.split().test} == tested and len(tested) == 16


def test_a_copy_of_a_test_row_never_trains(project):
    first, second, third = TEST["text"][:3]
    project.files.add_typed("flood", first.upper())
    project.files.add_table("examples", table_of([[second, ""], [third, ""]], "b"))
    (copy,) = rows_of(project, View.UNLABELLED, words=second)
    project.labels.give({copy.id: [project.classes.get("flood").id]})
    split = project.texts.split()
    learned = {text.lower() for text in (*split.examples.texts, *split.examples.unlabelled)}
    assert len(split.test) == 60 and not learned & {each.lower() for each in TEST["text"]}


def test_examples_that_were_all_taken_from_the_test_file_train_and_go_unscored():
    project = new_project(TEST.to_numpy()[::5])
    project.files.add_table("test", read_table(EXAMPLE.test))
    split = project.texts.split()
    assert (len(split.examples.documents), len(split.test)) == (12, 48)


def test_each_row_has_its_own_final_label(project):
    rows = [[1, "Rain", "flood"], [2, "Rain", "hurricane"], [3, "", "wildfire"], [4, "Qwrtp", ""]]
    rows += [[5, "Smoke and flames", ""], [6, "Smoke and flames", ""]]
    file = classified(project, retrained(project), table_of(rows, "b", ["id", "text", "label"]))
    last = rows_of(project, file=file.id)[-1]
    project.labels.give({last.id: [project.classes.get("flood").id]})
    assert finals(project, file) == [
        *((label, "the file") for label in ("flood", "hurricane", "wildfire")),
        ("unsure", "the model"),
        ("wildfire", "the model"),
        ("flood", "you"),
    ]
    assert downloaded(project, file).iloc[:, :3].to_numpy().tolist() == rows


def test_an_added_file_s_labels_train_and_it_shapes_no_query_until_asked(project):
    project.update(sources=["example:en"])
    plan, rows = project.queries.plan(), [["The quagmire swallowed the bog", "flood"], ["Mud", ""]]
    file = project.files.add_table("added", table_of([*rows, ["A bog quagmire", "flood"]], "b"))
    examples = project.texts.split().examples
    assert rows[0][0] in examples.texts and "Mud" not in examples.unlabelled
    assert project.queries.plan() == plan
    project.files.set_role(file, "examples")
    assert project.queries.plan() != plan and "Mud" in project.texts.split().examples.unlabelled


def test_a_column_that_names_no_class_is_not_taken_for_an_added_file_s_labels(project):
    rows = [
        [text, ["north", "south"][at % 2], ["flood", "wildfire"][at % 2]]
        for at, text in enumerate(OWN)
    ]
    for columns, label in ((["text", "category"], ""), (["text", "desk", "kind"], "kind")):
        table = table_of([row[: len(columns)] for row in rows], label, columns)
        assert project.files.add_table("added", table).columns.label == label


def test_a_file_stays_classified_through_a_retraining_and_is_classified_again(checked):
    (file,) = checked.files.all("added")
    before = downloaded(checked, file)
    checked.files.add_typed("flood", "Water poured over the levee")
    run = retrained(checked)
    assert classifying_progress(checked, file, run, "filter") == (20, 40, 0)
    assert list(downloaded(checked, file)["final"]) == list(before["final"])
    start_classifying(checked, run, "filter", file)
    assert classifying_progress(settled(checked), file, run, "filter").is_complete
    assert FileContents(checked, file).contents().corrected.checked == 20


def test_a_merge_keeps_the_checked_accuracy_and_a_correction_beats_an_older_check(checked):
    def right():
        return sum(e.prediction.label == e.label for e in FileContents(checked, file).checked())

    (file,) = checked.files.all("added")
    before = right()
    checked.classes.rename("flood", "deluge")
    assert right() == before
    checked.classes.rename("deluge", "hurricane")
    assert right() >= before > 10
    row = next(each for each in rows_of(checked, View.BY_HAND) if each.label == "wildfire")
    give(checked, {row.text: "earthquake"})
    assert downloaded(checked, file).set_index("text")["final"][row.text] == "earthquake"
    assert dict(checked.texts.split().test)[row.text] == "earthquake"


def test_checked_rows_test_a_retraining_and_train_only_once_released(checked):
    (file,) = checked.files.all("added")
    was_right = sum(e.prediction.label == e.label for e in FileContents(checked, file).checked())
    result = retrained(checked).result()
    assert (result.examples, result.tested) == (12, 20)
    second, first = runs = past_runs(checked)
    assert rival_sentence(second, runs).startswith(f"Run 1 gets {was_right / 20:.1%} of the same")
    assert against_first([first, second])[0].change == 0
    assert accuracies([first, second])[-1].title == "On the 20 test texts in common"
    checked.labels.release_checks()
    result = retrained(checked).result()
    assert (result.examples, result.tested) == (32, 0)


def test_only_training_or_the_user_changes_the_model_in_use(project):
    def in_use():
        return project.runs.in_use().id

    first, guesses = retrained(project).job, downloaded(project, first_file(project))["predicted"]
    project.update_settings(recipe="paper")
    second = retrained(project).job
    project.update_settings(recipe="auto")  # for which the first is up to date
    run_again(project, past_runs(project)[-1])
    repeat, used, oldest = past_runs(settled(project))
    assert in_use() == second
    with pytest.raises(InputError, match="Run 2 is the model in use"):
        delete_run(project, used)
    project.runs.put_in_use(oldest.job)
    delete_run(project, repeat)
    assert in_use() == first and downloaded(project, first_file(project))["predicted"].equals(
        guesses
    )
    assert retrained(project).job not in (first, second)


def test_a_first_training_without_labels_honours_a_look_up_and_the_mark(tmp_path):
    project = new_project([[name, ""] for name, _ in NAMES])
    project.update_data(language="en")
    project.update(sources=[str(write_encyclopedia(tmp_path / "web.jsonl"))])
    project.classes.add("bird\nriver\nother")
    project.update_settings(look_up=True, everything_else="other")
    approving(project, project.runs.train_on_labels)
    model = project.jobs.folder(settled(project).runs.in_use()).model("filter")
    assert model.description.searches and model.description.everything_else == "other"
