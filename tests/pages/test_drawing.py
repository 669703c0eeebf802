"""Each page in each state of a project, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from pages.navigation import PAGES
from tests.support.helpers import ROOT, wait_until
from webst_core.projects.listing import Projects


def empty():
    return Projects().create("Empty")


def one_class():
    project = empty()
    project.files.add_typed("flood", "The river rose")
    return project


def no_words():
    project = empty()
    project.files.add_typed("odd", "1 3")
    project.files.add_typed("even", "2 4")
    project.update(sources=["example:en"])
    project.update_settings(recipe="paper")
    return trained(project)


def trained(project=None):
    project = project or Projects().create_example("es")
    project.runs.start_all()
    wait_until(lambda: project.jobs.active() is None)
    return project


def untested_baseline():
    project = one_class()
    project.files.add_typed("fire", "Smoke filled the valley")
    project.update(sources=())
    return trained(project)


def source_gone():
    project = trained()
    project.update(sources=["/no/such/folder"])
    return project


def examples_gone():
    project = trained()
    project.files.set_role(project.files.all("test")[0], "added")
    project.files.remove(project.files.all("examples")[0])
    return project


def classes_gone():
    project = trained()
    project.files.set_role(project.files.all("test")[0], "added")
    for name in project.classes.names():
        project.classes.delete(name)
    return project


@pytest.mark.parametrize(
    "make, step, words",
    [
        (lambda: None, "train", "does not exist"),
        (empty, "queries", "Add some texts"),
        (one_class, "corpus", "one more class"),
        (no_words, "train", "nothing to learn from"),
        (untested_baseline, "compare", "accuracy is unknown"),
        (trained, "compare", "model-written"),
        (source_gone, "use", "Out of date"),
        (examples_gone, "use", "60 rows classified"),
        (classes_gone, "corpus", "Name at least two classes"),
    ],
)
def test_every_page_draws_and_says_what_to_do(make, step, words):
    project, app, said = make(), AppTest.from_file(ROOT / "app.py", default_timeout=60).run(), {}
    for each in PAGES:
        app.switch_page(each.script)
        app.query_params["project"] = project.id if project else "unknown"
        assert not app.run().exception, each.name
        said[each.name] = " ".join(element.proto.body for element in app.get("html"))
    assert words in said[step]
