"""`webst train`: one run from the command line."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from webst_core.arms import ARM_NAMES, KEPT
from webst_core.cli import options
from webst_core.cli.destinations import check_destination, encoder_files, files_read
from webst_core.cli.inputs import (
    HOW_TO_LOOK_UP,
    HOW_TO_SEARCH,
    Reading,
    held_back_notes,
    read_texts,
    sources_of,
)
from webst_core.cli.output import (
    print_json,
    print_lines,
    print_progress,
    print_table,
    progress_bars,
)
from webst_core.cli.settings import with_settings
from webst_core.errors import InputError, SourceError
from webst_core.recipes.common_options import ENCODER, LOOK_UP
from webst_core.recipes.settings import Settings
from webst_core.records import write_atomically
from webst_core.wording import percent

if TYPE_CHECKING:
    from webst_core.pipeline.comparing import Run


@with_settings
def train(
    file: options.Examples,
    settings: Settings,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="Where to save the model.")],
    test: options.Test = None,
    hold_out: Annotated[
        bool, typer.Option("--hold-out", help="Measure on 30% of the examples instead.")
    ] = False,
    with_examples: Annotated[
        bool, typer.Option("--with-examples", help="Store the examples' text in the model.")
    ] = False,
    enriched: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save the examples and taken snippets.")
    ] = None,
    source: options.Source = None,
    release: options.Release = None,
    describe: options.Describe = None,
    unlabelled: options.Unlabelled = None,
    header_rows: options.HeaderRows = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    target_column: options.TargetColumn = None,
    multi_label: options.MultiLabel = None,
    language: options.Language = None,
    as_json: options.Json = False,
) -> None:
    """Train a classifier and save it. With --source, it also learns from snippets."""
    from webst_core.evaluation.enriched import enriched_corpus
    from webst_core.model.file import model_bytes
    from webst_core.pipeline.comparing import run_all
    from webst_core.pipeline.planning import plan_look_up
    from webst_core.pipeline.splitting import make_split
    from webst_core.pipeline.waiting import training_wait
    from webst_core.queries.names import look_like_names
    from webst_core.sources.evidence import found_phrase
    from webst_core.tables.formats.content import format_of
    from webst_core.tables.formats.workbook_writing import check_fits
    from webst_core.tables.table import Stream
    from webst_core.tables.writing import check_format, serialise_table

    if test and hold_out:
        raise InputError("Give --test or --hold-out, not both.")
    reading = Reading(header_rows, text_column, label_column, language, target_column, multi_label)
    settings = reading.applied_to(settings)
    corpus, test_documents, columns = read_texts(file, reading, describe, unlabelled, test)
    sources = sources_of(source, corpus.language)
    if settings.is_on(LOOK_UP) and not sources:
        raise InputError("--look-up needs a --source, such as wikipedia. Whole texts go to it.")
    inputs = files_read(file, test, describe, unlabelled) + encoder_files(settings[ENCODER])
    if sources:
        inputs += sources.files()
    check_destination(out, inputs)
    if enriched:
        check_format(enriched.name)
        check_destination(enriched, [out, *inputs])
        if format_of(enriched.name) == ".xlsx":
            check_fits(Stream(enriched.name, ["text"], ([text] for text in corpus.texts)))
    split = make_split(corpus, settings, test_documents, hold_out)
    if wait := training_wait(split, settings, sources is not None):
        print_progress(wait)
    try:
        with progress_bars() as emit:
            run = run_all(split, settings, sources, emit, release or ())
    except SourceError as error:
        raise SourceError(
            f"{error} What was fetched is kept. Run the command again to resume, search local "
            "texts with --source PATH, or leave out --source to train without snippets."
        ) from error
    kept = split.examples.documents if with_examples else ()
    write_atomically(out, model_bytes(run.models[KEPT], kept))
    if enriched:
        table = enriched_corpus(split.examples, run.pool, run.fates[KEPT])
        write_atomically(enriched, serialise_table(table, enriched.name))

    notes = [*corpus.notes, *settings.ignored(), *run.result.all_notes, *run.result.warnings]
    notes += held_back_notes(run.held_back)
    if (accuracy := _full_accuracy(run)) is not None:
        notes.append(f"The full model that taught this compact one gets {accuracy:.1%}.")
    if settings.is_on(LOOK_UP):
        notes.append(found_phrase(plan_look_up(split, ()).names or (), run.pool))
    elif look_like_names(split.examples.texts):
        notes.append(HOW_TO_LOOK_UP)
    elif not source:
        notes.append(HOW_TO_SEARCH)
    if as_json:
        print_json({**_as_json(run), **columns, "notes": notes})
    else:
        _print_findings(run)
        print_lines(*notes, f"Saved the model to {out}.")


def _print_findings(run: Run) -> None:
    if run.quality:
        print_lines(run.quality.headline, run.quality.explanation, "")
    if run.result.searched:
        _print_tables(run)
        print_lines("")
    if run.result.searched or not run.quality:
        print_lines(run.verdict.headline, run.verdict.explanation, "")


def _full_accuracy(run: Run) -> float | None:
    return run.teacher.card.accuracy if run.teacher and run.teacher.card else None


def _as_json(run: Run) -> dict[str, object]:
    from webst_core.evaluation.contributions import contributions

    result, given = run.result, contributions(run.pool, run.fates[KEPT])
    return {
        "arms": {
            arm: {
                "accuracy": result.accuracy(arm),
                "answered": result.answered(arm),
                "micro_f1": result.micro_f1(arm),
                "snippets": each.snippets,
                "iterations": each.iterations,
                "stop_reason": each.stop.sentence if each.stop else "",
            }
            for arm, each in result.arms.items()
        },
        "accuracy": result.accuracy(KEPT),
        "answered": result.answered(KEPT),
        "micro_f1": result.micro_f1(KEPT),
        "full_model_accuracy": _full_accuracy(run),
        "fetched": result.fetched,
        "requests": run.pool.requests,
        "shortfall": result.shortfall,
        "sources": {name: each._asdict() for name, each in given.items()},
        "test_documents": result.tested,
        "left_out": result.left_out and result.left_out._asdict(),
        "encoder": result.encoder,
        "leaks": result.leaks,
        "trust": result.trust,
        "verdict": run.verdict,
    }


def _print_tables(run: Run) -> None:
    from webst_core.evaluation.contributions import contributions

    result = run.result
    print_table(
        ["Classifier", "Accuracy", "Answered", "Snippets taken"],
        [
            (
                ARM_NAMES[arm],
                percent(result.accuracy(arm)),
                percent(result.answered(arm)),
                result.arms[arm].snippets,
            )
            for arm in result.compared_arms
        ],
    )
    if len(given := contributions(run.pool, run.fates[KEPT])) > 1:
        print_lines("")
        header = ["Source", "Fetched", "Left out", "Refused", "Taken"]
        print_table(header, [(name, *each) for name, each in given.items()])
