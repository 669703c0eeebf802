"""A new recipe needs no change to the package. Each test registers it in a process of its own."""

import json
import subprocess
import sys

import pandas as pd
import pytest

from tests.support.helpers import ROOT, webst
from webst_core.recipes.auto import AutoRecipe
from webst_core.recipes.option import Stage, Switch
from webst_core.recipes.registry import all_options, register


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    finished = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def toy_json(*arguments):
    return json.loads(python("-m", "tests.support.toy_recipe", *arguments, "--json"))


@pytest.fixture
def files(tmp_path):
    """A class's texts have its length in letters, and mislead in words."""

    def write(name, rows):
        pd.DataFrame(rows, columns=["text", "label"]).to_csv(tmp_path / name, index=False)
        return tmp_path / name

    long_word = "counterrevolutionaries"
    examples = write("examples.csv", [("go on", "short"), (f"{long_word} unite as one", "long")])
    test = write("test.csv", [("it is so, no", "short"), (f"{long_word} everywhere", "long")])
    snippets = [("short cut", ""), ("a long and winding road that leads home", ""), ("so long", "")]
    return examples, "--test", test, "--source", write("web.csv", snippets), "--recipe", "length"


def test_a_toy_recipe_is_trained_compared_saved_and_used(files, tmp_path):
    model = tmp_path / "model"
    report = toy_json("train", *files, "--unit", "letters", "--out", model)
    assert (report["accuracy"], report["fetched"]) == (1, 3)
    # The filter refuses "so long", which is short.
    assert [arm["snippets"] for arm in report["arms"].values()] == [0, 2, 3]
    assert toy_json("card", model)["settings"]["unit"] == "letters"
    toy_json("predict", model, files[2], "--out", tmp_path / "out.csv")
    assert list(pd.read_csv(tmp_path / "out.csv")["predicted"]) == ["short", "long"]
    assert "kind of scorer that this Webst lacks" in webst("card", model).stderr


def test_its_option_is_an_axis_of_an_experiment(files):
    cells = toy_json("compare", *files, "--unit", "words,letters", "--control", "--jobs", 1)[
        "cells"
    ]
    baselines = {cell["unit"]: cell["accuracy"] for cell in cells if cell["arm"] == "baseline"}
    assert baselines == {"words": 0, "letters": 1}
    assert {cell["learner"] for cell in cells} == {"nearest mean"}


IN_PYTHON_AND_ON_THE_PAGE = """
import pytest
import tests.support.toy_recipe
from sklearn.base import clone
from streamlit.testing.v1 import AppTest
from webst_core import InputError, WebSelfTrainingClassifier
from webst_core.projects.listing import Projects

classifier = clone(WebSelfTrainingClassifier(recipe="length", unit="letters"))
print(classifier.fit(["a b c", "abcdefghij"], [0, 1]).predict(["abcd"])[0])

project, app = Projects().create_example("en"), AppTest.from_file("app.py", default_timeout=60)
project.update_settings(recipe="length")
app.run().switch_page("pages/views/train.py").query_params["project"] = project.id
(box,) = app.run().selectbox
box.select("letters").run()
print(box.label, "=", Projects().get(project.id).state.settings[tests.support.toy_recipe.UNIT])
with pytest.raises(InputError, match="not made for authorship"):
    project.update_settings(kind="authorship")
"""


def test_its_option_is_a_parameter_in_python_and_a_widget_on_the_page():
    assert python("-c", IN_PYTHON_AND_ON_THE_PAGE) == "0\nUnit of length = letters\n"


def test_a_name_serves_only_one_option():
    class Clashing(AutoRecipe):
        options = (Switch("seed", False, title="Seed", help="", stage=Stage.LEARNER),)

    with pytest.raises(ValueError, match="Another option is called seed"):
        register(Clashing())


def test_fingerprints_list_the_options_as_stored_runs_have_them():
    stored_order = (
        "recipe kind learner features information_gain fresh_pools encoder names own_texts guard "
        "per_iteration iterations snippets_per_class queries_per_class undersample seed"
    )
    names = [option.name for option in all_options()]
    assert [name for name in names if name in stored_order.split()] == stored_order.split()
