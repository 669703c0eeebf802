"""The table of all texts, the classes, and the download in which a user's labels win."""

import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE, settled
from webst_core import InputError
from webst_core.projects.classified import latest_classified, start_classifying
from webst_core.projects.listing import Projects
from webst_core.projects.text_table import TextTable, View
from webst_core.tables.reading import parse_table, read_table
from webst_core.tables.table import Table

EXAMPLES, TEST = pd.read_csv(EXAMPLE.examples), pd.read_csv(EXAMPLE.test)
OWN = pd.read_json(EXAMPLE.collection, lines=True)["text"].tolist()[::4]
SLIP = "A strong earthquake and its aftershocks shook the fault line"


@pytest.fixture
def project():
    rows = [*EXAMPLES.to_numpy().tolist(), [SLIP, "flood"], ["Zzyzx", "flood"], ["Qwrtp", ""]]
    table = Table(name="a", columns=["text", "label"], rows=rows + [[text, ""] for text in OWN])
    project = Projects().create_from(table)
    project.tables.set_table("test", read_table(EXAMPLE.test))
    project.update(sources=())
    return project


def trained(project):
    project.runs.retrain()
    return settled(project).jobs.folder(project.runs.latest())


def shown(project, view, *narrowing):
    table = TextTable(project)
    return list(table.frame["text"].iloc[table.rows(view, *narrowing)])


def test_the_filters_find_their_texts(project):
    assert len(shown(project, View.ALL)) == 15 + len(OWN) + len(TEST)
    assert shown(project, View.ALL, "flood", "FAULT strong") == [SLIP]
    run = trained(project)
    assert shown(project, View.UNLABELLED) == ["Qwrtp", *OWN]
    assert set(shown(project, View.SUGGESTED)) == {each.text for each in run.advice().suggestions}
    assert shown(project, View.UNSURE)[0] == "Qwrtp"
    wrong = TEST["text"][~run.result().right("filter")]
    assert set(shown(project, View.TEST_ERRORS)) == set(wrong) != set()
    assert shown(project, View.DISAGREES)[0] == SLIP

    project.labels.confirm([SLIP])
    project.labels.give({OWN[0]: "flood"})
    assert SLIP not in shown(project, View.DISAGREES)
    assert shown(project, View.BY_HAND) == [SLIP, OWN[0]]


def test_a_typing_error_makes_no_class_and_undo_takes_back_only_its_own_edit(project):
    with pytest.raises(InputError, match="no class “flo”"):
        project.labels.give({OWN[0]: "flo"})
    first = project.labels.give(dict.fromkeys([OWN[0], SLIP], "earthquake"))
    Projects().get(project.id).labels.give({OWN[1]: "wildfire"})
    project.undo(first)
    assert list(project.labels.current([OWN[0], SLIP, OWN[1]]).values()) == [
        "",
        "flood",
        "wildfire",
    ]


def test_classes_are_renamed_merged_and_deleted_everywhere_and_that_can_be_undone(project):
    project.classes.add("drought: dry wells")
    project.labels.give({OWN[0]: "drought", OWN[1]: "hurricane", SLIP: "earthquake"})
    project.update_settings(everything_else="hurricane")
    before = project.classes.sizes()
    edits = [
        project.classes.rename("hurricane", "storm"),
        project.classes.rename("flood", "Storm"),
        project.classes.rename("storm", "weather"),
        project.classes.delete("drought"),
        project.classes.delete("wildfire"),
    ]
    assert project.classes.sizes() == {"earthquake": 4, "weather": 8}
    split = project.texts.split()
    assert split.examples.class_sizes == project.classes.sizes()
    assert {each.label for each in split.test} == {"earthquake", "weather"}  # as everything else
    assert project.state.settings.everything_else == "weather"
    assert {OWN[0], *EXAMPLES["text"][EXAMPLES["label"] == "wildfire"]} <= {
        *shown(project, View.UNLABELLED)
    }
    for edit in reversed(edits):
        project.undo(edit)
    assert project.classes.sizes() == before and project.texts.corpus().descriptions == {
        "drought": "dry wells"
    }


def test_an_earlier_model_comes_back_until_the_next_training(project):
    first = trained(project).job
    project.labels.give(dict.fromkeys(OWN, "flood"))
    second = trained(project).job
    project.runs.bring_back(project.jobs.runs()[1])
    assert project.runs.in_use().id == first and shown(project, View.SUGGESTED)
    assert trained(project).job == project.runs.in_use().id not in (first, second)


def test_the_user_s_label_wins_in_both_downloads(project):
    run = trained(project)
    start_classifying(project, run, "filter", project.state.data.examples.id)
    settled(project).labels.give({SLIP: "wildfire", "Qwrtp": "hurricane"})
    classified = parse_table(
        "a.csv", latest_classified(project, run, "filter").file(0.9999, "a.csv")
    )
    for table in (classified, TextTable(project).export()):
        rows = pd.DataFrame(table.rows, columns=table.columns).set_index("text")
        final = rows[["final", "final_from"]].apply(tuple, axis=1)
        assert final[SLIP] == ("wildfire", "you") and final["Qwrtp"] == ("hurricane", "you")
        assert final["Zzyzx"] == ("flood", "the file") and rows["predicted"]["Qwrtp"] == "unsure"
        assert final[OWN[0]] == (rows["predicted"][OWN[0]], "the model")
