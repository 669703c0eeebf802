"""Print the tables of docs/papers.md: `python -m benchmarks.papers DATA [TABLE…]`."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.printing import Row, print_table
from benchmarks.tasks import Task
from webst_core.arms import ARM_NAMES, ARMS
from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.draws import fold
from webst_core.evaluation.changes import FILTER, WEB, Pair
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.result import Result
from webst_core.evaluation.setup import Setup
from webst_core.lab import tables
from webst_core.lab.experiment import Experiment
from webst_core.lab.presets import PRESETS, Preset
from webst_core.lab.running import run_experiment
from webst_core.lab.trials import TrialFolder
from webst_core.pipeline.comparing import run_all
from webst_core.pipeline.splitting import make_split
from webst_core.recipes.paper.options import LEARNER
from webst_core.recipes.settings import Settings
from webst_core.sources.registry import open_sources

PRESET_TASKS = {
    "disasters": "desastres",
    "learning-curve": "reuters10",
    "enrichment": "reuters10",
    "features": "poetas",
    "poets": "poetas",
    "n-grams": "poetas",
}
_FOLDS = 5
_LEARNER_TASKS = (("desastres", 5), ("ag_news", 10), ("bbc", 5), ("reuters10", 10))


def run_preset(preset: Preset, task: Task) -> Comparison:
    design = preset.on(Setup(sources=[str(task.collection)]))
    documents = task.pool + (task.test if design.testing != "test_file" else [])
    corpus = Corpus(documents=documents, language=task.language)
    experiment = Experiment(design=design, corpus=corpus, test=task.test).ready()
    with TemporaryDirectory() as folder:
        results = TrialFolder(Path(folder), experiment.trial_keys())
        run_experiment(experiment, results)
        return Comparison(design, results.finished())


def preset_table(name: str, data: Path) -> Iterator[Row]:
    """A star marks a clear difference. The peak is chosen on the test set, as the papers chose."""
    comparison = run_preset(PRESETS[name], Task(data, PRESET_TASKS[name]))

    def change(setup: Setup, pair: Pair) -> str:
        found = comparison.differences()[setup, pair]
        return f"{100 * found.change:+.1f}{'*' if found.is_clear else ''}"

    more = ["Web's gain", "Filter's gain", "Filter's peak", "Classes that gained"]
    yield [
        "",
        *(ARM_NAMES[arm] for arm in comparison.arms),
        *(more if comparison.searching else []),
    ]
    for setup in comparison.setups:
        row: list[str | float] = [comparison.label(setup)]
        row += [comparison.mean(setup, arm) for arm in comparison.arms]
        if comparison.searching:
            draws = comparison.draws_of(setup)
            course = tables.accuracy_by_iteration(draws).query("arm == 'filter' and iteration > 0")
            peak = course.sort_values("mean", ascending=False, kind="stable").iloc[0]
            recalls = tables.recall_by_iteration(draws).query("arm == 'filter'").groupby("label")
            gained = (recalls["mean"].last() > recalls["mean"].first()).sum()
            row += [change(setup, WEB), change(setup, FILTER)]
            row += [f"{100 * peak['mean']:.1f} at {peak['iteration']}", str(gained)]
        yield row


def learners_table(data: Path) -> Iterator[Row]:
    """Baseline / filter / no filter. A star marks a clear difference between the last two."""
    learners = tuple(LEARNER.titles)
    yield ["", *LEARNER.titles.values()]
    for name, per_class in _LEARNER_TASKS:
        vary = {"recipe": ("paper",), "per_class": (per_class,), "learner": learners}
        comparison = run_preset(Preset("", vary, {"draws": 10}), Task(data, name))
        cells = []
        for setup in comparison.setups:
            means = " / ".join(f"{100 * comparison.mean(setup, arm):.1f}" for arm in ARMS)
            cells.append(means + ("*" if comparison.differences()[setup, FILTER].is_clear else ""))
        yield [f"{name}, {per_class} a class", *cells]


def _attribute(task: Task, examples: list[Document], test: list[Document]) -> Result:
    settings, corpus = (
        Settings(kind="authorship"),
        Corpus(documents=examples, language=task.language),
    )
    source = open_sources((str(task.collection),), task.language)
    return run_all(make_split(corpus, settings, test), settings, source).result


def _found(results: list[Result], label: str) -> list[str]:
    cells = []
    for arm in ARMS:
        said = [
            result.classes[predicted]
            for result in results
            for true, predicted in zip(result.truth, result.arms[arm].predictions, strict=True)
            if result.classes[true] == label
        ]
        cells.append(f"{said.count(label)} of {len(said)}")
    return cells


def authorship_table(data: Path) -> Iterator[Row]:
    """The default recipe."""
    poets, essays = Task(data, "poetas"), Task(data, "federalist")
    yield ["", *(ARM_NAMES[arm] for arm in ARMS)]
    result = _attribute(poets, poets.pool, poets.test)
    yield ["poetas, accuracy on the test file", *(result.accuracy(arm) or 0 for arm in ARMS)]
    disputed = [_attribute(essays, essays.pool, essays.test)]
    yield ["federalist, disputed essays given to Madison", *_found(disputed, "Madison")]
    folds = [_attribute(essays, *fold(essays.pool, _FOLDS, n, 0)) for n in range(_FOLDS)]
    for author in ("Hamilton", "Madison"):
        yield [f"federalist, held-out essays that stay {author}'s", *_found(folds, author)]


def main() -> None:
    known: dict[str, Callable[[Path], Iterator[Row]]]
    known = {name: partial(preset_table, name) for name in PRESET_TASKS}
    known |= {"learners": learners_table, "authorship": authorship_table}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with tasks.json, tasks and collections")
    parser.add_argument("tables", nargs="*", default="all", choices=["all", *known])
    arguments = parser.parse_args()
    for name in known if "all" in arguments.tables else arguments.tables:
        print(f"\n{name}\n")
        print_table(known[name](arguments.data))


if __name__ == "__main__":
    main()
