"""Finding one class in a pile."""

import pytest

from tests.support.helpers import settled
from tests.support.projects import first_file, rows_of, table_of
from webst_core.projects.finding import Finder, start_finding
from webst_core.projects.listing import Projects

PILE = [
    f"The heater caught fire and burned item {n}" if n % 10 == 3 else f"Parcel {n} came late"
    for n in range(200)
]


@pytest.fixture
def project(encoder):
    known = [("It caught fire", "safety"), ("My order came late", "other")]
    project = Projects().create_from(table_of([*known, *((text, "") for text in PILE)]))
    project.update_settings(encoder=encoder)
    start_finding(project, project.classes.get("safety").id, first_file(project))
    return settled(project)


def read(project, ids):
    texts = {row.id: row.text for row in rows_of(project)}
    names = {key: "safety" if "fire" in texts[key] else "other" for key in ids}
    project.labels.give({key: [project.classes.get(n).id] for key, n in names.items()}, "person")
    return Finder.of(project)


def test_the_likeliest_come_first_and_a_sample_says_when_to_stop(project):
    finder = read(project, Finder.of(project).ranked()[:20])
    assert finder.progress().finds == [True, False, *[True] * 20]
    assert len(finder.ranked()) == finder.progress().unread == 180

    finder.start_sample()
    progress = Finder.of(project).progress()
    needed, order = progress.sample.more_to_draw, progress.to_sample
    assert needed < 180 and order != sorted(order)
    assert not read(project, order[: needed - 1]).progress().sample.may_stop
    assert read(project, order[needed - 1 : needed]).progress().sample.may_stop


def test_texts_that_were_picked_do_not_count_as_random(project):
    Finder.of(project).start_sample()
    order = Finder.of(project).progress().to_sample
    assert read(project, order[1:]).progress().sample.drawn == 0


def test_it_follows_a_renamed_class_and_ends_with_a_deleted_one(project):
    before = Finder.of(project).ranked()[:20]
    project.classes.rename("safety", "danger")
    assert set(Finder.of(project).ranked()[:20]) == set(before)
    project.classes.delete("danger")
    assert Finder.of(project) is None
