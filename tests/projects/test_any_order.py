"""Two editors do anything in any order, beside a plain model of what should come of that."""

import io
from collections import Counter
from dataclasses import dataclass

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.support.projects import downloaded, retrained, table_of
from tests.support.team import EDITOR, OWNER, projects_of
from webst_core.admin import sharing
from webst_core.errors import ConflictError, InputError
from webst_core.projects.archive import export_project, import_project
from webst_core.projects.classified import start_classifying
from webst_core.projects.contents import FileContents
from webst_core.projects.past_runs import past_runs, run_again
from webst_core.store.data.files import row_ids

NAMES = ["flood", "fire", "storm", "quake", "frost"]
TEXTS = ["The river rose", "Smoke and flames", "Wind and rain", "The ground shook", "Ice", ""]
FIRST = [["A flood of water", "flood"], ["A fire burned", "fire"], ["A storm blew", "storm"]]
editors, numbers = st.sampled_from([OWNER, EDITOR]), st.integers(0, 99)
some_rows = st.lists(
    st.tuples(st.sampled_from(TEXTS), st.sampled_from(["", "", *NAMES])), max_size=4
)


@dataclass(eq=False)
class Class:
    name: str
    merged_into: Class | None = None
    is_deleted: bool = False

    @property
    def today(self):
        return None if self.is_deleted else self.merged_into.today if self.merged_into else self


@dataclass(eq=False)
class Row:
    id: int
    text: str
    filed: Class | None
    by_hand: tuple | None = None  # a class, who gave it, and whether as a check
    predicted: Class | str | None = None

    @property
    def is_checked(self):
        return bool(self.by_hand and self.by_hand[2])

    @property
    def label(self):
        given = self.by_hand[0] if self.by_hand else self.filed
        return given.today.name if given and given.today else ""

    @property
    def answer(self):
        if isinstance(self.predicted, Class):
            return self.predicted.today.name if self.predicted.today else "unsure"
        return self.predicted or (None if self.text else "unsure")

    @property
    def final(self):
        if self.is_checked:
            return self.label, "a checked row"
        if self.label:
            return self.label, self.by_hand[1] if self.by_hand else "the file"
        return self.answer, "the model" if self.answer else ""


class TwoEditors(RuleBasedStateMachine):
    """Each works from the classes as they last saw them."""

    def __init__(self):
        super().__init__()
        self.classes, self.files, self.in_use, self.uploads = [], {}, None, 0
        project = projects_of(OWNER).create("Shared")
        project.update(sources=())
        project.update_data(language="en")
        project.update_settings(encoder="none")
        self.open(project)
        self.upload(OWNER, "examples", FIRST)
        self.restart()

    def open(self, project):
        sharing.share(project, EDITOR, "editor")
        self.id, self.pages, self.seen = project.id, {}, {}
        self.undoable = {
            (who, kind): [] for who in (OWNER, EDITOR) for kind in ("labels", "classes")
        }
        self.restart()

    def live(self):
        return {each.name: each for each in self.classes if each.today is each}

    def rows(self):
        return [row for rows in self.files.values() for row in rows]

    def pick(self, who, number):
        names = sorted(self.seen[who])
        return names[number % len(names)], self.seen[who][names[number % len(names)]]

    def attempt(self, who, is_refused, work, *arguments):
        try:
            work(*arguments)
        except ConflictError, InputError:
            assert is_refused
        else:
            assert not is_refused
        return not is_refused

    @rule()
    def restart(self):
        self.look(OWNER)
        self.look(EDITOR)

    @rule(who=editors)
    def look(self, who):
        self.pages[who], self.seen[who] = projects_of(who).get(self.id), self.live()

    @precondition(lambda self: len(self.files) < 4)
    @rule(who=editors, role=st.sampled_from(["examples", "added"]), rows=some_rows)
    def upload(self, who, role, rows):
        self.uploads += 1
        rows = [*rows, [f"Report number {self.uploads}", ""]]
        file = self.pages[who].files.add_table(role, table_of(rows, f"file {self.uploads}"))
        self.classes += [Class(name) for name in {label for _, label in rows} - {"", *self.live()}]
        ids, live = row_ids(self.pages[who].folder, file.id), self.live()
        self.files[file.id] = [Row(i, t, live.get(c)) for i, (t, c) in zip(ids, rows, strict=True)]
        for row in self.files[file.id]:  # a class that labels no text is not in use
            if row.filed and not any(r.text and r.label == row.label for r in self.rows()):
                self.pages[who].classes.add(row.filed.name)
                self.undoable[who, "classes"].append(None)
        self.look(who)

    @rule(who=editors, row=numbers, which=numbers, how=st.sampled_from(["label", "check", "off"]))
    def label(self, who, row, which, how):
        row, page = self.rows()[row % len(self.rows())], self.pages[who]
        name, chosen = self.pick(who, which)
        ids = None if how == "off" else [page.classes.get(name).id]
        source = "check" if how == "check" else "person"
        if self.attempt(who, ids and not chosen.today, page.labels.give, {row.id: ids}, source):
            is_check = row.is_checked or (how == "check" and not row.label)
            before, row.by_hand = row.by_hand, ids and (chosen, who, is_check)
            if how != "check":
                self.undoable[who, "labels"].append((row, before, row.by_hand))
        self.look(who)

    @rule(who=editors)
    def undo_a_label(self, who):
        self.pages[who].labels.undo()
        if edits := self.undoable[who, "labels"]:
            row, before, given = edits.pop()
            row.by_hand = before if row.by_hand == given else row.by_hand
        self.look(who)

    @precondition(lambda self: len(self.live()) > 2)
    @rule(who=editors, which=numbers, name=st.sampled_from([*NAMES, "rain", ""]))
    def rename_merge_or_delete(self, who, which, name):
        (old, chosen), other = self.pick(who, which), self.seen[who].get(name)
        classes, is_gone = self.pages[who].classes, chosen.today is not chosen
        if not name:
            edit, is_refused, work = ("is_deleted", False, True), is_gone, classes.delete
        elif other not in (None, chosen):
            edit, work = ("merged_into", None, other), classes.rename
            is_refused = is_gone or other.today is not other
        else:
            edit, work = ("name", chosen.name, chosen.name if name == old else name), classes.rename
            clashes = name != old and chosen.name not in (old, name)
            is_refused = is_gone or clashes or self.live().get(edit[2], chosen) is not chosen
        if self.attempt(who, is_refused, work, *filter(None, (old, name))) and edit[1] != edit[2]:
            setattr(chosen, edit[0], edit[2])
            self.undoable[who, "classes"].append((chosen, *edit))
        self.look(who)

    @rule(who=editors)
    def undo_a_change_to_the_classes(self, who):
        edits, classes = self.undoable[who, "classes"], self.pages[who].classes
        if not (edits and edits[-1]):
            return
        chosen, field, before, after = edits.pop()
        classes.undo(classes.last_edit())
        namesake = self.live().get(before if field == "name" else chosen.name)
        if field != "name":
            setattr(chosen, field, before)
            chosen.merged_into = namesake or chosen.merged_into
        elif chosen.name == after and not (namesake and chosen.today is chosen):
            chosen.name = before
        self.look(who)

    @rule(who=editors, again=st.booleans())
    def retrain(self, who, again):
        self.look(who)
        page = self.pages[who]
        run = retrained(page)
        self.in_use, split = run.job, run.request().split
        training = [row for row in self.rows() if row.text and row.label and not row.is_checked]
        kept_apart = {row.text for row in self.rows() if row.is_checked}
        must, may = (
            Counter((r.text, r.label) for r in training if r.text not in apart)
            for apart in (kept_apart, ())
        )
        assert must <= Counter(split.examples.documents) <= may
        assert kept_apart.isdisjoint(split.examples.unlabelled)
        if again:
            run_again(page, past_runs(page)[-1])
        for file in page.files.all():
            start_classifying(page, run, "filter", file)
            said = downloaded(page, file)["predicted"]
            for row, answer in zip(self.files[file.id], said, strict=True):
                row.predicted = self.live().get(answer, answer)

    @precondition(lambda self: self.uploads > 1)
    @rule()
    def export(self):
        file = io.BytesIO()
        assert export_project(self.pages[OWNER].access, file) == []
        self.open(import_project(projects_of(OWNER), file, "a.zip"))

    @invariant()
    def every_page_and_download_agrees(self):
        project = projects_of(EDITOR).get(self.id)
        sizes = Counter(row.label for row in self.rows() if row.text and not row.is_checked)
        assert project.texts.counts().sizes == {name: sizes[name] for name in self.live()}
        assert getattr(project.runs.in_use(), "id", None) == self.in_use
        for file in project.files.all():
            rows, frame = self.files[file.id], downloaded(project, file)
            assert list(frame["predicted"]) == [row.answer or "" for row in rows]
            finals = [(label or "", source) for label, source in (row.final for row in rows)]
            assert list(zip(frame["final"], frame["final_from"], strict=True)) == finals
            self.check_the_accuracy(project, file, [row for row in rows if row.text])

    def check_the_accuracy(self, project, file, rows):
        if all(row.answer and (row.label or row.is_checked) for row in rows):
            contents = FileContents(project, file)
            answers = [(contents.form.answer(e.prediction), e.label) for e in contents.checked()]
            right = sum(answer == label for answer, label in answers)
            assert (right, len(answers)) == (sum(r.answer == r.label for r in rows), len(rows))


def test_labels_counts_accuracy_and_downloads_agree_with_a_plain_model(team):
    run_state_machine_as_test(
        TwoEditors, settings=settings(max_examples=20, stateful_step_count=40)
    )
