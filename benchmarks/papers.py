"""Print the tables of docs/papers.md: `python -m benchmarks.papers DATA [TABLE…]`."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.printing import Row, print_table
from benchmarks.tasks import Task
from webst_core.arms import ARM_NAMES, ARMS
from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.draws import fold
from webst_core.corpus.splits import make_split
from webst_core.evaluation.changes import FILTER, WEB, Pair
from webst_core.evaluation.outcome import Outcome
from webst_core.lab import tables
from webst_core.lab.design import Setup
from webst_core.lab.experiment import Experiment
from webst_core.lab.findings import Findings
from webst_core.lab.presets import PRESETS
from webst_core.lab.results import Results
from webst_core.lab.running import run_experiment
from webst_core.pipeline import run_all
from webst_core.settings import Settings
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


def run_preset(name: str, task: Task) -> Findings:
    design = PRESETS[name].on(Setup(source=str(task.collection)))
    documents = task.pool + (task.test if design.testing != "test_file" else [])
    corpus = Corpus(documents=documents, language=task.language)
    experiment = Experiment(design=design, corpus=corpus, test=task.test).ready()
    with TemporaryDirectory() as folder:
        results = Results(Path(folder), experiment.trial_keys())
        run_experiment(experiment, results)
        return Findings(design, results.finished())


def preset_table(name: str, data: Path) -> Iterator[Row]:
    """A star marks a clear difference. The peak is chosen on the test set, as the papers chose."""
    findings = run_preset(name, Task(data, PRESET_TASKS[name]))

    def change(setup: Setup, pair: Pair) -> str:
        found = findings.differences()[setup, pair]
        return f"{100 * found.change:+.1f}{'*' * found.is_clear}"

    more = ["Web's gain", "Filter's gain", "Filter's peak", "Classes that gained"]
    yield ["", *(ARM_NAMES[arm] for arm in findings.arms), *more * bool(findings.searching)]
    for setup in findings.setups:
        row: list[str | float] = [findings.label(setup)]
        row += [findings.mean(setup, arm) for arm in findings.arms]
        if findings.searching:
            draws = findings.draws_of(setup)
            course = tables.accuracy_by_iteration(draws).query("arm == 'filter' and iteration > 0")
            peak = course.sort_values("mean", ascending=False, kind="stable").iloc[0]
            recalls = tables.recall_by_iteration(draws).query("arm == 'filter'").groupby("label")
            gained = (recalls["mean"].last() > recalls["mean"].first()).sum()
            row += [change(setup, WEB), change(setup, FILTER)]
            row += [f"{100 * peak['mean']:.1f} at {peak['iteration']}", str(gained)]
        yield row


def _attribute(task: Task, examples: list[Document], test: list[Document]) -> Outcome:
    settings, corpus = (
        Settings(kind="authorship"),
        Corpus(documents=examples, language=task.language),
    )
    source = open_sources(str(task.collection), task.language)
    return run_all(make_split(corpus, settings, test), settings, source).outcome


def _found(outcomes: list[Outcome], label: str) -> list[str]:
    def count(pairs: list[tuple[str, str]]) -> str:
        said = [predicted for true, predicted in pairs if true == label]
        return f"{said.count(label)} of {len(said)}"

    return [
        count([p for o in outcomes for p in zip(o.truth, o.arms[arm].predictions, strict=True)])
        for arm in ARMS
    ]


def authorship_table(data: Path) -> Iterator[Row]:
    """The default recipe."""
    poets, essays = Task(data, "poetas"), Task(data, "federalist")
    yield ["", *(ARM_NAMES[arm] for arm in ARMS)]
    arms = _attribute(poets, poets.pool, poets.test).arms
    yield ["poetas, accuracy on the test file", *(arms[arm].accuracy or 0 for arm in ARMS)]
    disputed = [_attribute(essays, essays.pool, essays.test)]
    yield ["federalist, disputed essays given to Madison", *_found(disputed, "Madison")]
    folds = [_attribute(essays, *fold(essays.pool, _FOLDS, n, 0)) for n in range(_FOLDS)]
    for author in ("Hamilton", "Madison"):
        yield [f"federalist, held-out essays that stay {author}'s", *_found(folds, author)]


def main() -> None:
    names = [*PRESET_TASKS, "authorship"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with tasks.json, tasks and collections")
    parser.add_argument("tables", nargs="*", default="all", choices=["all", *names])
    arguments = parser.parse_args()
    for name in names if "all" in arguments.tables else arguments.tables:
        print(f"\n{name}\n")
        known = name in PRESET_TASKS
        print_table(
            preset_table(name, arguments.data) if known else authorship_table(arguments.data)
        )


if __name__ == "__main__":
    main()
