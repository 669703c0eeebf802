"""`webst compare`: an experiment from the command line."""

from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from webst_core.arms import ARM_NAMES
from webst_core.cli import options
from webst_core.cli.destinations import check_destination, files_read
from webst_core.cli.inputs import (
    HOW_TO_SEARCH,
    Arguments,
    read_texts,
    settings_of,
)
from webst_core.cli.output import (
    print_json,
    print_lines,
    print_progress,
    print_table,
    progress_bars,
)
from webst_core.errors import InputError, SourceError
from webst_core.records import write_atomically

if TYPE_CHECKING:
    from webst_core.lab.design import Design
    from webst_core.lab.findings import Findings

_GRID, _RUNNING = "Grid: each takes a list, such as 1,5", "Running"
_AXES = (
    *("per_class", "recipe", "learner", "per_iteration", "iterations", "encoder", "names"),
    *("own_texts", "guard", "features", "information_gain", "fresh_pools"),
)
_WRITTEN = (
    "report.html",
    "cells.csv",
    "scores.csv",
    "differences.csv",
    "settings.csv",
    "worth.csv",
)
_WORDS = {"all": None, "t": None, "|t|": None, "on": True, "off": False}


def _axis(meaning: str, *flags: str) -> Any:
    return Option(*flags, help=meaning, metavar="LIST", rich_help_panel=_GRID)


def compare(
    file: options.Examples,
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
        bool, Option("--control", help="Add an arm that trusts every web label.")
    ] = False,
    source: Annotated[
        list[str] | None, Option(help='Repeat it to compare sources. "a + b" uses two together.')
    ] = None,
    release: options.Release = None,
    describe: options.Describe = None,
    unlabelled: options.Unlabelled = None,
    per_class: Annotated[str | None, _axis("Examples a class, or all.")] = None,
    recipe: Annotated[str | None, _axis("auto, paper.")] = None,
    learner: Annotated[str | None, _axis("For paper: nb, svm.")] = None,
    per_iteration: Annotated[
        str | None, _axis("m, or T for the recipe's.", "--per-iteration", "-m")
    ] = None,
    iterations: Annotated[str | None, _axis("σ.")] = None,
    encoder: Annotated[str | None, _axis("For auto: auto, none, or others.")] = None,
    names: Annotated[str | None, _axis("For auto: on, off.")] = None,
    own_texts: Annotated[str | None, _axis("For auto: on, off.")] = None,
    guard: Annotated[str | None, _axis("For auto: on, off.")] = None,
    features: Annotated[str | None, _axis("For paper: see docs/authorship.md.")] = None,
    information_gain: Annotated[str | None, _axis("For paper: on, off.")] = None,
    fresh_pools: Annotated[str | None, _axis("For paper: on, off.")] = None,
    kind: options.TaskKind = "topic",
    snippets_per_class: options.SnippetsPerClass = None,
    queries_per_class: options.QueriesPerClass = None,
    undersample: options.Undersample = False,
    seed: options.Seed = 0,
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
    language: options.Language = None,
    as_json: options.Json = False,
) -> None:
    """Repeat the arms over a grid of settings and many draws, and test the differences."""
    arguments = dict(locals())
    from webst_core.lab.estimate import estimate
    from webst_core.lab.experiment import Experiment
    from webst_core.lab.findings import Findings
    from webst_core.lab.results import Results
    from webst_core.lab.running import run_experiment

    corpus, test_documents, columns = read_texts(arguments)
    design = _design(arguments, testable=sum(n for n in corpus.class_sizes.values() if n > 1))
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
        results = Results(Path(folder) / "trials", experiment.trial_keys())
        cost = estimate(experiment, results.missing())
        if dry_run and as_json:
            return print_json(
                {
                    "trials": cost.trials,
                    "requests": cost.requests,
                    "seconds": cost.seconds,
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
        findings = Findings(design, results.finished())
    if out:
        _write_files(findings, out, file.name)
    notes = [*corpus.notes, *_idle_axes(design)]
    if not source:
        notes.append(HOW_TO_SEARCH)
    return _print(
        findings, notes, {"requests": requests, "trials_run": cost.trials, **columns}, as_json
    )


def _design(arguments: Arguments, testable: int) -> "Design":
    from webst_core.lab.design import Design, Setup
    from webst_core.lab.presets import PRESETS
    from webst_core.sources.registry import NO_SOURCE

    given = {name: value for name, value in arguments.items() if value is not None}
    if sum(bool(given.get(way)) for way in ("test", "hold_out", "folds")) > 1:
        raise InputError("Give one of --test, --hold-out and --folds.")
    fixed = {name: value for name, value in given.items() if name not in _AXES}
    design = Design(base=Setup(settings=settings_of(fixed), source=NO_SOURCE))
    if "preset" in given:
        if given["preset"] not in PRESETS:
            raise InputError(f"There is no such preset. Choose from: {', '.join(PRESETS)}.")
        design = PRESETS[given["preset"]].on(design.base)
    vary = design.vary | {name: _values(name, given[name]) for name in _AXES if name in given}
    if given.get("source"):
        vary = {"source": tuple(given["source"])} | vary
    changes: dict[str, Any] = {name: given[name] for name in ("draws", "folds") if name in given}
    if "test" in given:
        changes["testing"] = "test_file"
    elif given["hold_out"]:
        changes["testing"] = "hold_out"
    elif "folds" in given or design.testing == "test_file":
        changes = {"testing": "k_fold", "folds": max(2, min(design.folds, testable))} | changes
    return design.changed(vary=vary, control=design.control or given["control"], **changes)


def _values(name: str, typed: str) -> tuple[Any, ...]:
    items = [item.strip() for item in typed.split(",") if item.strip()]
    return tuple(items if name == "encoder" else (_WORDS.get(i.lower(), i) for i in items))


def _idle_axes(design: "Design") -> list[str]:
    idle = set.intersection(*(setup.settings.unused() for setup in design.setups()))
    return [
        f"--{name.replace('_', '-')} has no effect with this recipe and kind."
        for name in sorted(idle & design.vary.keys())
    ]


def _write_files(findings: "Findings", folder: Path, title: str) -> None:
    from webst_core.reporting.report import csv_files, report_html

    for name, content in (
        csv_files(findings) | {"report.html": report_html(findings, title)}
    ).items():
        write_atomically(folder / name, content)


def _print(
    findings: "Findings", notes: list[str], counts: dict[str, object], as_json: bool
) -> None:
    from webst_core.evaluation.scores import MEASURES
    from webst_core.lab import tables
    from webst_core.lab.conclusion import conclude, reading

    verdict, notes = conclude(findings), [*notes, *tables.notes(findings)]
    if as_json:
        tested = {
            name: [row for m in MEASURES for row in table(findings, m).to_dict("records")]
            for name, table in {
                "differences": tables.differences,
                "effects": tables.effects,
            }.items()
        }
        return print_json(
            {
                "cells": tables.cells(findings),
                **tested,
                **counts,
                "verdict": verdict,
                "notes": notes,
            }
        )
    print_table(
        ["Setup", *(ARM_NAMES[arm] for arm in findings.arms)],
        [
            [findings.label(setup), *(f"{findings.mean(setup, arm):.1%}" for arm in findings.arms)]
            for setup in findings.setups
        ],
    )
    effects = [
        f"{each.title}: {100 * each.difference.change:+.1f} points. {reading(each.difference)}."
        for each in findings.effects()
    ]
    return print_lines("", verdict.headline, verdict.explanation, *effects, *notes)
