"""A design together with the texts that it runs on."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from webst_core.corpus import draws
from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.splits import Split
from webst_core.errors import InputError
from webst_core.evaluation.design import Design, Trial
from webst_core.evaluation.setup import Setup
from webst_core.lab.code_version import code_version
from webst_core.pipeline.planning import plan_for
from webst_core.pipeline.splitting import make_split
from webst_core.pipeline.teaching import NOTHING_TO_TEACH, Teacher, has_teacher
from webst_core.queries.plan import Plan
from webst_core.recipes.auto.options import TEACHER
from webst_core.recipes.common_options import SEED
from webst_core.recipes.option import Stage
from webst_core.recipes.settings import recipe_for
from webst_core.records import Record, fingerprint
from webst_core.sources.chat.endpoint import open_endpoint
from webst_core.sources.fetching import outgoing_for
from webst_core.sources.gate import Outgoing
from webst_core.sources.registry import open_sources, sources_key
from webst_core.sources.source import Sources

NEEDS_LABELS = "An experiment draws from labelled texts. Label some first."


class Sample(NamedTuple):
    split: Split
    overlap: float | None  # the held-out part over the rest; None with a test file


class Experiment(Record):
    design: Design
    corpus: Corpus
    test: tuple[Document, ...] = ()
    struck: tuple[str, ...] = ()  # words that no query may hold
    released: tuple[str, ...] = ()  # names that queries may hold
    excluded: tuple[str, ...] = ()  # snippets that no arm may take
    versions: dict[str, str] = {}  # noqa: RUF012
    code: str = ""  # a fingerprint of the code that runs the trials

    def ready(self) -> Experiment:
        """Refuse now what would fail later, and note the state that each source is in."""
        if not self.corpus.documents:
            raise InputError(NEEDS_LABELS)
        if self.design.testing == "test_file" and not self.test:
            raise InputError("Add a test file, or test by hold-out or cross-validation.")
        trials = self.design.trials()
        # Folds differ in size, so any of them may be the one that leaves a class too few examples.
        by_size = sorted(trials, key=lambda trial: trial.setup.per_class or 0)
        for trial in {t.fold: t for t in by_size if not t.draw}.values():
            self._documents(trial)
        teachers = {each.settings[TEACHER] for each in trials if has_teacher(each.settings)}
        if teachers and not self.corpus.unlabelled:
            raise InputError(NOTHING_TO_TEACH)
        return self.changed(
            test=self.test if self.design.testing == "test_file" else (),
            code=code_version(),
            versions={name: fingerprint(each.identity()) for name, each in self.sources().items()}
            | {_teacher_key(name): fingerprint(open_endpoint(name).identity) for name in teachers},
        )

    def trial_keys(self) -> dict[Trial, str]:
        """Equal for trials that would give the same result, whichever experiment they are in."""
        design = self.design.model_dump(exclude={"base", "vary", "draws"})
        shared = fingerprint(design, self.corpus, self.test, self.struck, self.excluded)
        if self.code:  # those of format 2 have none, and keep their keys
            shared = fingerprint(shared, self.released, self.code)
        setups: dict[Setup, list[object]] = {}
        for setup in self.design.setups():
            setups[setup] = [setup.identity(), self.versions.get(sources_key(setup.sources))]
            if has_teacher(setup.settings):
                setups[setup].append(self.versions.get(_teacher_key(setup.settings[TEACHER])))
        return {
            trial: fingerprint(shared, setups[trial.setup], trial.draw, trial.fold)
            for trial in self.design.trials()
        }

    def sources(self) -> dict[str, Sources]:
        """Of the setups that search, by their key."""
        named = dict.fromkeys(setup.sources for setup in self.design.setups())
        opened = {sources_key(names): open_sources(names, self.corpus.language) for names in named}
        return {key: sources for key, sources in opened.items() if sources}

    def source(self, trial: Trial) -> Sources | None:
        return open_sources(trial.setup.sources, self.corpus.language)

    def sample(self, trial: Trial) -> Sample:
        examples, test, overlap = self._documents(trial)
        corpus = self.corpus.changed(documents=examples)
        return Sample(make_split(corpus, trial.settings, test), overlap)

    def examples(self, trial: Trial) -> list[Document]:
        return self._documents(trial)[0]

    def first_plan(self) -> Plan | None:
        """The queries of the first trial that searches."""
        trial = next(filter(self.source, self.design.trials()), None)
        return self.plan(trial, self.sample(trial).split) if trial else None

    def outgoing(self, trials: list[Trial]) -> list[Outgoing]:
        """All that these trials would send to remote sources."""
        found: list[Outgoing] = []
        for trial, *_ in self.sharing_a_fetch(trials):
            if (sources := self.source(trial)) and sources.remote:
                found += outgoing_for(self.plan(trial, self.sample(trial).split), sources)
        for trial in self.taught(trials):
            found += Teacher(self.sample(trial).split, trial.settings, self.struck).outgoing()
        return list(dict.fromkeys(found))

    def taught(self, trials: Sequence[Trial]) -> list[Trial]:
        """One for each time that a teacher is asked anew."""
        distinct = {
            (t.draw, t.fold, t.setup.per_class, t.settings.up_to(Stage.LEARNER)): t
            for t in trials
            if has_teacher(t.settings)
        }
        return list(distinct.values())

    def plan(self, trial: Trial, split: Split) -> Plan:
        """Typed words and queries are not used: they may have come from a held-out example."""
        source = self.source(trial)
        return plan_for(split, trial.settings, source, self.struck, self.released)

    def sharing_a_fetch(self, trials: list[Trial]) -> list[list[Trial]]:
        """Groups of trials with the same examples, queries and test documents."""
        groups: dict[object, list[Trial]] = defaultdict(list)
        classes = len(self.corpus.classes)
        for trial in trials:
            setup, settings = trial.setup, trial.setup.settings
            fetch = (setup.sources, recipe_for(settings).snippets_wanted(settings, classes))
            sample = (trial.draw, trial.fold, setup.per_class)
            groups[sample, fetch, settings.up_to(Stage.QUERIES)].append(trial)
        return list(groups.values())

    def _documents(self, trial: Trial) -> tuple[list[Document], list[Document], float | None]:
        design, seed = self.design, trial.settings[SEED]
        rest, test = list(self.corpus.documents), list(self.test)
        task = self.corpus.task
        if design.testing == "hold_out":
            rest, test = draws.hold_out(rest, design.hold_out_share, seed, task)
        elif design.testing == "k_fold":
            rest, test = draws.fold(rest, design.folds, trial.fold, seed, task)
        size = trial.setup.per_class
        draw = draws.multi_label_draw if task.several else draws.standard_draw
        examples = draw(rest, size, seed) if size else rest
        return examples, test, None if design.testing == "test_file" else len(test) / len(rest)


def _teacher_key(name: str) -> str:
    return f"teacher {name}"
