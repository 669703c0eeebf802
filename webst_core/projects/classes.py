"""Adding, describing, renaming, merging and deleting a project's classes."""

from collections import Counter
from collections.abc import Mapping, Sequence

from webst_core.advice.groups import TYPICAL, Group
from webst_core.corpus.corpus import renamed_label, tidy_text
from webst_core.errors import InputError
from webst_core.label_sets import NO_LABEL
from webst_core.model.task import task_of
from webst_core.projects.labels import Labels
from webst_core.projects.stored_project import Edit, StoredProject
from webst_core.projects.texts import Texts
from webst_core.recipes.auto.options import EVERYTHING_ELSE
from webst_core.store.state import FROM_A_GROUP, Data
from webst_core.tables.labels import label_key, tidy_label
from webst_core.tables.limits import MAX_CLASSES


class Classes:
    def __init__(self, project: StoredProject, texts: Texts, labels: Labels) -> None:
        self._project, self._texts, self._labels = project, texts, labels

    def sizes(self) -> dict[str, int]:
        """How many texts have each label, from the examples' file or by hand."""
        corpus, sizes = self._texts.corpus(), Counter(self._texts.corpus().class_sizes)
        tested = {each.text for each in self._texts.test_documents()}
        for text, answer in self._labels.answers().items():
            if answer.label and not (answer.replaces and text in tested):
                sizes.update(corpus.task.classes_in(answer.label))
                sizes.subtract(corpus.task.classes_in(answer.replaces))
        return {label: sizes[label] for label in self._labels.classes()}

    def existing(self, name: str) -> str | None:
        """The class that this is a spelling of."""
        key = label_key(self._tidy(name))
        return next((each for each in self._labels.classes() if label_key(each) == key), None)

    def add(self, lines: str) -> Edit:
        """A class on each line: its name, and perhaps a colon and its description."""
        typed = [line.partition(":") for line in lines.splitlines() if line.strip()]
        if not typed or not all(name.strip() for name, *_ in typed):
            raise InputError("Type a name for each class, one on each line.")
        return self._save(self._describing(self._project.state.data, {n: w for n, _, w in typed}))

    def describe(self, label: str, words: str) -> Edit:
        data = self._project.state.data
        described = dict(data.descriptions) | {label: tidy_text(words)}
        return self._save(data.changed(descriptions=sorted(described.items())))

    def adopt(self, groups: Sequence[Group], names: Sequence[str]) -> Edit:
        """Groups with one name merge, and one with none is dropped. Typical texts get labelled."""
        spelling: dict[str, str] = {}
        labels: dict[str, str] = {}
        labelled = self._labels.current(text for each in groups for text in each.texts[:TYPICAL])
        for group, name in zip(groups, map(self._tidy, names), strict=True):
            if name:
                label = spelling.setdefault(label_key(name), self.existing(name) or name)
                labels |= {text: label for text in group.texts[:TYPICAL] if not labelled[text]}
        if not spelling:
            raise InputError("Name the groups that should become classes.")
        data = self._labels.data_with(labels, FROM_A_GROUP)
        return self._save(self._describing(data, dict.fromkeys(spelling.values(), "")))

    def rename(self, label: str, name: str) -> Edit:
        """If another class has that name, the two are merged."""
        if not (name := self._tidy(name)):
            raise InputError("A class needs a name. To remove one, delete it below.")
        other = self.existing(name)
        return self._replace(label, name if other in (None, label) else str(other))

    def delete(self, label: str) -> Edit:
        """Its texts stay, without that label."""
        return self._replace(label, "")

    def _replace(self, old: str, new: str) -> Edit:
        state, data, names = self._project.state, self._project.state.data, {old: new}
        described = dict(data.descriptions)
        words = described.pop(old, None)
        if new and words is not None:
            described[new] = described.get(new) or words
        task, answers = self._texts.corpus().task, []
        for answer in data.answers:
            label = renamed_label(answer.label, names, task_of(answer.is_a_set))
            replaces = answer.replaces and renamed_label(answer.replaces, names, task)
            if label or not answer.label:
                answers.append(answer._replace(label=label, replaces=replaces))
        renamed = names | {first: names.get(last, last) for first, last in data.renamed}
        settings = state.settings
        if settings[EVERYTHING_ELSE] == old:
            settings = settings.changed(everything_else=new or None)
        edits = {label: each for label, each in state.edits.items() if label != old}
        if new and old in state.edits:
            edits.setdefault(new, state.edits[old])
        data = data.changed(
            descriptions=sorted(described.items()),
            answers=answers,
            renamed=[(first, last) for first, last in renamed.items() if first != last],
        )
        checks = [
            each._replace(label=renamed_label(each.label, names, task) or NO_LABEL)
            for each in state.checks
        ]
        changed = state.changed(data=data, settings=settings, edits=edits, checks=checks)
        return self._project.save(changed)

    def _describing(self, data: Data, typed: Mapping[str, str]) -> Data:
        described, spelling = (
            dict(data.descriptions),
            {label_key(c): c for c in self._labels.classes()},
        )
        for name, words in typed.items():
            label = spelling.setdefault(label_key(self._tidy(name)), self._tidy(name))
            described[label] = tidy_text(words) or described.get(label, "")
        if len(spelling) > MAX_CLASSES:
            raise InputError(f"There can be at most {MAX_CLASSES:,} classes.")
        return data.changed(descriptions=sorted(described.items()))

    def _tidy(self, name: str) -> str:
        if (label := tidy_label(name)) == NO_LABEL:
            raise InputError(f"“{NO_LABEL}” means that no class applies. Choose another name.")
        return self._texts.corpus().task.class_name(label)

    def _save(self, data: Data) -> Edit:
        return self._project.save(self._project.state.changed(data=data))
