"""`webst compare`: an experiment from the command line."""

from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from typer import Option

from webst_core.arms import ARM_NAMES
from webst_core.cli import options
from webst_core.cli.destinations import check_destination, files_read
from webst_core.cli.grid import Grid, Testing, design_of, idle_flags, tested, with_grid
from webst_core.cli.inputs import HOW_TO_SEARCH, Reading, read_texts
from webst_core.cli.output import (
    print_json,
    print_lines,
    print_progress,
    print_table,
    progress_bars,
)
from webst_core.errors import SourceError
from webst_core.records import write_atomically
from webst_core.wording import accuracy_with

if TYPE_CHECKING:
    from webst_core.evaluation.comparison import Comparison

_RUNNING = "Running"
_WRITTEN = (
    "report.html",
    "cells.csv",
    "scores.csv",
    "differences.csv",
    "settings.csv",
    "worth.csv",
)


@with_grid
def compare(
    file: options.Examples,
    grid: Grid,
    test: options.Test = None,
    hold_out: Annotated[
        bool, Option("--hold-out", help="Test on a new 30% of the examples at each draw.")
    ] = False,
    folds: Annotated[
        int | None, Option(help="Test by k-fold cross-validation: 5 without --test.")
    ] = None,
    draws: Annotated[int | None, Option(help="How many times to repeat. 5 by default.")] = None,
    preset: Annotated[
        str | None, Option(metavar="NAME", help="Start from a design in docs/experiments.md.")
    ] = None,
    control: Annotated[
        bool, Option("--control", help="Add a classifier that trusts every snippet.")
    ] = False,
    source: Annotated[
        list[str] | None, Option(help='Repeat it to compare sources. "a + b" uses two together.')
    ] = None,
    release: options.Release = None,
    describe: options.Describe = None,
    unlabelled: options.Unlabelled = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="For the report, the tables and each finished trial. Give it again to resume.",
            rich_help_panel=_RUNNING,
        ),
    ] = None,
    dry_run: Annotated[
        bool,
        Option("--dry-run", help="Say what it would cost, and stop.", rich_help_panel=_RUNNING),
    ] = False,
    jobs: Annotated[
        int | None, Option(min=1, max=256, help="Processes to use.", rich_help_panel=_RUNNING)
    ] = None,
    scheduler: Annotated[
        str | None,
        Option(
            metavar="ADDRESS",
            envvar="WEBST_DASK_SCHEDULER",
            help="Train on this Dask cluster.",
            rich_help_panel=_RUNNING,
        ),
    ] = None,
    header_rows: options.HeaderRows = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    target_column: options.TargetColumn = None,
    multi_label: options.MultiLabel = None,
    language: options.Language = None,
    as_json: options.Json = False,
) -> None:
    """Train over a grid of settings and many draws of examples, and test the differences."""
    from webst_core.evaluation.comparison import Comparison
    from webst_core.lab.estimate import estimate
    from webst_core.lab.experiment import Experiment
    from webst_core.lab.running import run_experiment
    from webst_core.lab.trials import TrialFolder

    reading = Reading(header_rows, text_column, label_column, language, target_column, multi_label)
    corpus, test_documents, columns = read_texts(file, reading, describe, unlabelled, test)
    design = tested(
        design_of(grid._replace(fixed=reading.applied_to(grid.fixed)), preset, source or ()),
        Testing(test is not None, hold_out, folds, draws),
        testable=sum(size for size in corpus.class_sizes.values() if size > 1),
    )
    if control:
        design = design.changed(control=True)
    experiment = Experiment(
        design=design, corpus=corpus, test=test_documents, released=release or ()
    ).ready()
    if out:
        inputs = files_read(file, test, describe, unlabelled)
        for sources in experiment.sources().values():
            inputs += sources.files()
        for name in _WRITTEN:
            check_destination(out / name, inputs)
    with nullcontext(out) if out else TemporaryDirectory() as folder:
        results = TrialFolder(Path(folder) / "trials", experiment.trial_keys())
        cost = estimate(experiment, results.missing())
        if dry_run and as_json:
            return print_json(
                {
                    "trials": cost.trials,
                    "requests": cost.requests,
                    "seconds": cost.seconds,
                    "tokens": cost.tokens,
                    **columns,
                }
            )
        if dry_run:
            return print_lines(*corpus.notes, cost.phrase)
        print_progress(cost.phrase)
        try:
            with progress_bars() as emit:
                requests = run_experiment(experiment, results, emit, jobs, scheduler)
        except SourceError as error:
            raise SourceError(
                f"{error} What was fetched is kept: run the command again."
            ) from error
        comparison = Comparison(design, results.finished())
    if out:
        _write_files(comparison, out, file.name)
    notes = [*corpus.notes, *idle_flags(design)]
    if not source:
        notes.append(HOW_TO_SEARCH)
    return _print(
        comparison, notes, {"requests": requests, "trials_run": cost.trials, **columns}, as_json
    )


def _write_files(comparison: Comparison, folder: Path, title: str) -> None:
    from webst_core.reporting.report import csv_files, report_html

    for name, content in (
        csv_files(comparison) | {"report.html": report_html(comparison, title)}
    ).items():
        write_atomically(folder / name, content)


def _print(
    comparison: Comparison, notes: list[str], counts: dict[str, object], as_json: bool
) -> None:
    from webst_core.evaluation.scores import MEASURES
    from webst_core.evaluation.verdict import verdict_of
    from webst_core.lab import tables

    verdict, notes = verdict_of(comparison), [*notes, *tables.notes(comparison)]
    if as_json:
        tests = {
            name: [row for m in MEASURES for row in table(comparison, m).to_dict("records")]
            for name, table in {
                "differences": tables.differences,
                "effects": tables.effects,
            }.items()
        }
        return print_json(
            {
                "cells": tables.cells(comparison),
                **tests,
                **counts,
                "verdict": verdict,
                "notes": notes,
            }
        )
    print_table(
        ["Setup", *(ARM_NAMES[arm] for arm in comparison.arms)],
        [
            [
                comparison.label(setup),
                *(
                    accuracy_with(comparison.mean(setup, arm), comparison.answered([setup], arm))
                    for arm in comparison.arms_of(setup)
                ),
            ]
            for setup in comparison.setups
        ],
    )
    effects = [
        f"{each.title}: {100 * each.difference.change:+.1f} points. {each.difference.reading}."
        for each in comparison.effects()
    ]
    return print_lines("", verdict.headline, verdict.explanation, *effects, *notes)
