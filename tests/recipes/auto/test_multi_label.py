"""Texts with several labels: reading them, learning, scoring and exporting."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from tests.support.helpers import pool_of, settled, webst_json
from tests.support.projects import (
    first_file,
    give,
)
from tests.support.reviews import REMARKS, ROWS, TEST, as_csv, as_ticks
from webst_core import WebSelfTrainingClassifier, load_model
from webst_core.corpus.from_table import corpus_from_table
from webst_core.evaluation.label_scores import Marks
from webst_core.label_sets import joined, parted
from webst_core.learning.fates import FateKind
from webst_core.model.task import SEVERAL_LABELS
from webst_core.pipeline.comparing import compare_arms
from webst_core.pipeline.planning import plan_queries
from webst_core.pipeline.splitting import make_split
from webst_core.projects.listing import Projects
from webst_core.projects.workbench import Workbench
from webst_core.recipes.settings import Settings
from webst_core.tables.columns import Columns
from webst_core.tables.reading import parse_table
from webst_core.tables.table import Table


def corpus_in(name, content, multi_label=None):
    return corpus_from_table(parse_table(name, content), Columns(), "en", multi_label)


@pytest.mark.parametrize("options", [(), ("--compact",)])
def test_the_commands_learn_score_and_write_several_labels(encoders, tmp_path, options):
    for name, rows in {"a.csv": ROWS, "test.csv": TEST}.items():
        (tmp_path / name).write_bytes(as_csv(rows, "; ".join))
    model, test = tmp_path / "m", tmp_path / "test.csv"
    report = webst_json("train", tmp_path / "a.csv", "--test", test, "--out", model, *options)
    said = list(map(parted, load_model(model).classify([t for t, _ in TEST])["predicted"]))
    binary = MultiLabelBinarizer(classes=sorted(REMARKS)).fit_transform
    f1 = f1_score(binary([labels for _, labels in TEST]), binary(said), average="micro")
    assert f1 > 0.9 and max(map(len, said)) == 3
    if not options:
        assert report["micro_f1"] == webst_json("evaluate", model, test)["micro_f1"]
    if report["test_documents"] == len(TEST):  # some may copy an example
        assert report["micro_f1"] == pytest.approx(f1)


def test_queries_keep_to_their_label_and_the_filter_takes_a_snippet_if_any_label_agrees():
    settings = Settings(encoder="none")
    split = make_split(corpus_in("a.csv", as_ticks(ROWS)), settings)
    queries = plan_queries(split.examples, settings, None).queries
    words = {word for query in queries["service"] for word in query.words}
    assert words & {"waiter", "staff", "host"} and not words & {"bill", "soup", "pasta"}
    rows = [(f"{remark} {n}", c) for c in REMARKS for remark in REMARKS[c] for n in range(3)]
    both, stray = "tasty soup, lovely dessert, friendly staff", "the soup was tasty"
    fates = compare_arms(
        split, pool_of([*rows, (both, "service"), (stray, "price")]), settings
    ).fates
    assert (fates["filter"][both].kind, fates["filter"][both].predicted) == (
        FateKind.TAKEN,
        "service",
    )
    assert (fates["filter"][stray].kind, fates["no_filter"][stray].predicted) == (
        FateKind.REFUSED,
        "food",
    )


def test_an_experiment_scores_both_recipes_on_the_same_sets(tmp_path):
    (tmp_path / "a.csv").write_bytes(as_csv(ROWS + TEST, "#".join))
    options = ("--recipe", "auto,paper", "--encoder", "none", "--per-class", "5,all", "--folds", 3)
    cells = pd.DataFrame(webst_json("compare", tmp_path / "a.csv", *options)["cells"])
    means = cells[cells["per_class"] != 5].groupby("recipe")[["micro_f1", "f1", "recall"]].mean()
    assert (means.loc["auto"] > 0.85).all() and means.loc["paper", "recall"] < 0.7


@pytest.mark.parametrize("measure", ["precision", "recall", "f1"])
def test_macro_scores_are_scikit_learn_s(measure):
    from sklearn import metrics

    truth, said = ([labels for _, labels in rows] for rows in (ROWS, TEST))
    marks = Marks.of(list(map(joined, truth)), list(map(joined, said)), (), SEVERAL_LABELS)
    binary = MultiLabelBinarizer().fit_transform
    expected = getattr(metrics, f"{measure}_score")(binary(truth), binary(said), average="macro")
    assert marks.parts(measure).mean() == pytest.approx(expected)


def test_the_estimator_answers_in_the_form_that_it_was_given():
    (texts, labels), (new, truth) = zip(*ROWS, strict=True), zip(*TEST, strict=True)
    by_lists = WebSelfTrainingClassifier(encoder="none").fit(texts, labels)
    binary = MultiLabelBinarizer().fit(labels)
    by_matrix = WebSelfTrainingClassifier(encoder="none", class_names=binary.classes_)
    by_matrix.fit(texts, binary.transform(labels))
    assert np.array_equal(by_matrix.predict(new), binary.transform(by_lists.predict(new)))
    assert by_lists.score(new, truth) == by_matrix.score(new, binary.transform(truth)) > 0.7


def test_tags_given_on_the_page_train_and_come_back_in_the_download():
    table = Table(name="a", columns=["text"], rows=[[text] for text, _ in ROWS + TEST])
    project = Projects().create_from(table)
    project.update(sources=())
    project.files.set_multi_label(True)
    project.classes.add("food\nprice\nservice\nview")
    give(project, dict(ROWS))
    project.classes.rename("price", "cost")
    project.runs.start_all()
    written = Workbench(settled(project)).download(first_file(project), "a.xlsx")
    out = pd.read_excel(io.BytesIO(written), engine="openpyxl")
    truth = [joined(c.replace("price", "cost") for c in labels) for _, labels in ROWS + TEST]
    assert list(out["final"][:40]) == truth[:40] and (out["final"][40:] == truth[40:]).mean() > 0.7
    assert list(out["final_from"]) == ["you"] * 40 + ["the model"] * 40
