"""Two editors of one project: each edit ends up stored, or shown as refused."""

import random

import pytest

from tests.support.helpers import EXAMPLE
from webst_core.errors import ConflictError, InputError
from webst_core.projects.experiments import Experiments
from webst_core.projects.listing import Projects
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
    project.tables.set_table(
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
    found |= {
        (role,): t.name for role in ("test", "unlabelled") if (t := project.texts.table(role))
    }
    found |= {("example", text): label for text, label in corpus.documents}
    found |= {("description", label): text for label, text in corpus.descriptions.items()}
    found |= {("answer", text): each.label for text, each in project.labels.answers().items()}
    found |= {("struck", word): True for word in state.struck}
    for label, edits in state.edits.items():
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
    row = project.texts.table("examples").column("text").index(text)
    query, role = chance.choice(["qa", "qb"]), chance.choice(["test", "unlabelled"])
    queries = {each.text: each.weight for each in project.queries.plan().queries[label]} | {
        query: number
    }
    experiments = Experiments(project)
    return chance.choice(
        [
            (("name",), new, lambda: project.update(name=new)),
            (("seed",), number, lambda: project.update_settings(seed=number)),
            (("draws",), number + 10, lambda: experiments.change_draft(draws=number + 10)),
            ((role,), new, lambda: project.tables.set_table(role, table(new, [f"Mud in {new}"]))),
            (("example", new), label, lambda: project.tables.add_typed(label, new)),
            (
                ("example", text),
                None,
                lambda: project.tables.remove_examples(state.data.examples.id, {row}),
            ),
            (("description", label), new, lambda: project.classes.describe(label, new)),
            (("answer", own), label, lambda: project.labels.give({own: label})),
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
                assert theirs in (seen, value), (seed, number, thing)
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


def test_corrections_of_different_texts_merge_and_only_a_clash_is_refused():
    first = new_project()
    second = opened(first)
    first.labels.give({OWN[0]: "wildfire", OWN[1]: "flood", OWN[2]: "wildfire"})
    with pytest.raises(ConflictError) as conflict:
        second.labels.give({OWN[1]: "flood", OWN[2]: "earthquake", OWN[3]: "flood"})
    assert [each[1:] for each in conflict.value.versions] == [("earthquake", "wildfire")]
    stored = ["wildfire", "flood", "wildfire", "flood"]
    assert list(opened(first).labels.current(OWN).values()) == stored
    conflict.value.insist()
    assert opened(first).labels.current(OWN)[OWN[2]] == "earthquake"


def test_a_choice_of_columns_merges_with_new_rows_and_a_struck_word_is_not_added():
    first = new_project()
    second, third = opened(first), opened(first)
    first.tables.add_typed("frost", "Ice on the vines")
    first.queries.strike(["acme"])
    second.tables.choose_texts("examples", ["text", "note"])
    assert second.texts.columns("examples").texts == ("text", "note")
    assert "frost" in second.texts.corpus().classes
    with pytest.raises(InputError, match="struck out"):
        third.queries.add_words("flood", "acme")
    with pytest.raises(ConflictError) as conflict:
        third.tables.choose_texts("examples", ["note"])
    assert conflict.value.versions == [("Text columns", "note", "text, note")]
