"""A project's rows by their texts, and its classes by their names."""

import io

import pandas as pd

from tests.support.helpers import settled
from webst_core.projects.classified import start_classifying
from webst_core.projects.workbench import Workbench
from webst_core.store.data.searching import Search, View
from webst_core.tables.table import Table


def table_of(rows, name="a", columns=("text", "label")):
    return Table(name=name, columns=list(columns), rows=[list(row) for row in rows])


def first_file(project, role="examples"):
    return project.files.all(role)[0]


def rows_of(project, view=View.ALL, **narrowing):
    workbench = Workbench(project)
    return workbench.rows(workbench.find(Search(view, **narrowing)))


def texts_in(project, view=View.ALL, **narrowing):
    return [row.text for row in rows_of(project, view, **narrowing)]


def labels_of(project, view=View.ALL):
    return {row.text: row.label for row in rows_of(project, view)}


def give(project, labels, source="person"):
    """To the first row that holds each text. A label is a name, a list of them, or `None`."""
    ids = {row.text: row.id for row in reversed(rows_of(project))}

    def classes(label):
        names = [label] if isinstance(label, str) else label
        return names and [project.classes.get(name).id for name in names]

    project.labels.give({ids[text]: classes(label) for text, label in labels.items()}, source)


def remove_rows(project, file, positions):
    ids = project.files.preview(file)[1]
    project.files.remove_rows(file, [ids[at] for at in positions])


def retrained(project):
    project.runs.retrain()
    assert settled(project).jobs.all()[0].status == "done", project.jobs.all()[0].error
    return project.jobs.folder(project.runs.in_use())


def classified(project, run, table):
    file = project.files.add_table("added", table)
    start_classifying(project, run, "filter", file)
    settled(project)
    return file


def downloaded(project, file):
    content = Workbench(project).download(file, "a.jsonl")
    return pd.read_json(io.BytesIO(content), lines=True, dtype=False, precise_float=True)
