"""Two editors of one project: each edit ends up stored, or shown as refused."""

import random

import pytest

from tests.support.helpers import EXAMPLE
from tests.support.projects import (
    first_file,
    give,
    labels_of,
    rows_of,
)
from tests.support.team import EDITOR, example, projects_of
from webst_core.admin import sharing
from webst_core.errors import ConflictError, InputError
from webst_core.projects.experiments import Experiments
from webst_core.projects.listing import Projects
from webst_core.queries.plan import ClassEdits
from webst_core.store.data.searching import View
from webst_core.tables.reading import read_table
from webst_core.tables.table import Table

CLASSES = ["flood", "wildfire", "earthquake"]
OWN = [f"The {thing} was lost in the night" for thing in ("bridge", "barn", "road", "pier")]


def table(name, texts, label="flood"):
    return Table(name=name, columns=["text", "label"], rows=[[text, label] for text in texts])


def new_project():
    project = Projects().create("Shared")
    project.update(sources=["example:en"])
    project.update_data(hold_out=False)
    examples = read_table(EXAMPLE.examples)
    rows = [[*row, f"A note on {row[0]}"] for row in examples.rows]
    rows += [[text, "", f"A note on {text}"] for text in OWN]
    project.files.add_table(
        "examples", Table(name="a", columns=["text", "label", "note"], rows=rows)
    )
    return project


def opened(project):
    return Projects().get(project.id)


def facts(project):
    """Each thing that an editor can change, with its value."""
    state, corpus = project.state, project.texts.corpus()
    found = {("name",): state.name, ("seed",): state.settings.seed}
    found |= {("draws",): state.draft.draws} if state.draft else {}
    found |= {("file", each.name): each.role for each in project.files.all() if each.table}
    found |= {("example", text): label for text, label in corpus.documents}
    found |= {("description", label): text for label, text in corpus.descriptions.items()}
    found |= {("answer", text): label for text, label in labels_of(project, View.BY_HAND).items()}
    found |= {("struck", word): True for word in state.struck}
    for label in CLASSES:
        edits = project.queries.edits(label)
        found |= {("added", label, word): True for word in edits.added}
        typed = (query for query in edits.queries or () if query.text in ("qa", "qb"))
        found |= {("query", label, query.text): query.weight for query in typed}
    return found


def random_edit(chance, project, number):
    """A thing, the value that it should get, and how a page would ask for that."""
    label, new, state, corpus = (
        chance.choice(CLASSES),
        f"w{number}",
        project.state,
        project.texts.corpus(),
    )
    text, own = chance.choice(corpus.texts[:2]), chance.choice(OWN)
    rows = [row.id for row in rows_of(project) if row.text == text]
    query, role = chance.choice(["qa", "qb"]), chance.choice(["test", "added"])
    queries = {each.text: each.weight for each in project.queries.plan().queries[label]} | {
        query: number
    }
    experiments = Experiments(project)
    return chance.choice(
        [
            (("name",), new, lambda: project.update(name=new)),
            (("seed",), number, lambda: project.update_settings(seed=number)),
            (("draws",), number + 10, lambda: experiments.change_draft(draws=number + 10)),
            (
                ("file", new),
                role,
                lambda: project.files.add_table(role, table(new, [f"Mud number {number}"])),
            ),
            (("example", new), label, lambda: project.files.add_typed(label, new)),
            (
                ("example", text),
                None,
                lambda: [project.files.remove_rows(file, rows) for file in project.files.all()],
            ),
            (("description", label), new, lambda: project.classes.describe(label, new)),
            (("answer", own), label, lambda: give(project, {own: label})),
            (("struck", new), True, lambda: project.queries.strike([*state.struck, new])),
            (("added", label, new), True, lambda: project.queries.add_words(label, new)),
            (
                ("query", label, query),
                number,
                lambda: project.queries.set_queries(label, [*queries.items()]),
            ),
        ]
    )


def test_interleaved_edits_are_stored_or_refused_and_change_nothing_else():
    refusals = 0
    for seed in range(12):
        chance, project = random.Random(seed), new_project()
        project.classes.add("\n".join(f"{c}: a disaster" for c in CLASSES))  # so none can vanish
        editors, expected = [opened(project), opened(project)], facts(project)
        for number in range(1, 31):
            editor = editors[chance.random() < 0.5]
            thing, value, edit = random_edit(chance, editor, number)
            seen, theirs = facts(editor).get(thing), expected.get(thing)
            try:
                edit()
                assert theirs in (seen, value) or thing[0] == "answer", (seed, number, thing)
            except ConflictError as conflict:
                refusals += 1
                assert theirs != seen and facts(opened(project)) == expected, (seed, number)
                if theirs is not None:
                    (versions,) = conflict.versions
                    assert str(value or "removed") in versions.yours
                    assert f"{theirs}".removesuffix(".0") in versions.theirs
                if conflict.insist and chance.random() < 0.5:
                    conflict.insist()
                else:
                    value = theirs
            expected = {k: v for k, v in (expected | {thing: value}).items() if v is not None}
            assert facts(opened(project)) == expected, (seed, number, thing)
    assert refusals > 2


def test_a_rename_loses_none_of_a_colleague_s_work_and_revives_no_class():
    first = new_project()
    colleagues = [opened(first) for _ in range(6)]
    first.classes.rename("flood", "deluge")
    colleagues[0].queries.add_words("flood", "levee")
    colleagues[1].classes.describe("flood", "rising water")
    give(colleagues[2], {OWN[0]: "flood"})
    with pytest.raises(ConflictError) as conflict:
        colleagues[3].classes.rename("flood", "torrent")
    assert conflict.value.versions == [("The name of “deluge”", "torrent", "deluge")]
    now = opened(first)
    assert now.classes.names() == ["deluge", "earthquake", "hurricane", "wildfire"]
    assert (now.queries.edits("deluge").added, labels_of(now)[OWN[0]]) == (("levee",), "deluge")
    assert now.texts.corpus().descriptions == {"deluge": "rising water"}

    now.classes.delete("deluge")
    with pytest.raises(ConflictError, match="merged or deleted"):
        colleagues[4].classes.describe("flood", "water")
    with pytest.raises(InputError, match="deleted meanwhile"):
        give(colleagues[5], {OWN[1]: "flood"})


def test_undoing_my_edits_to_the_queries_keeps_a_colleague_s(team):
    def add_query(project, text):
        project.refresh()
        planned = [(each.text, each.weight) for each in project.queries.plan().queries["flood"]]
        project.queries.set_queries("flood", [*planned, (text, 1)])
        project.queries.add_words("flood", text)

    mine = example()
    sharing.share(mine, EDITOR, "editor")
    theirs = projects_of(EDITOR).get(mine.id)
    add_query(mine, "levee")
    mine.queries.undo_own_edits("flood")
    assert mine.queries.edits("flood") == ClassEdits()
    add_query(mine, "levee")
    add_query(theirs, "dyke")
    mine.queries.undo_own_edits("flood")
    edits = mine.queries.edits("flood")
    assert edits.added == ("dyke",) and [each.text for each in edits.queries][1:] == ["dyke"]


def test_a_choice_of_columns_merges_with_new_rows_and_a_struck_word_is_not_added():
    first = new_project()
    second, third = opened(first), opened(first)
    first.files.add_typed("frost", "Ice on the vines")
    first.queries.strike(["acme"])
    second.files.choose_texts(first_file(second), ["text", "note"])
    assert first_file(second).columns.texts == ("text", "note")
    assert "frost" in second.texts.corpus().classes
    with pytest.raises(InputError, match="struck out"):
        third.queries.add_words("flood", "acme")
    with pytest.raises(ConflictError) as conflict:
        third.files.choose_texts(first_file(third), ["note"])
    assert conflict.value.versions == [("Text columns", "note", "text, note")]
