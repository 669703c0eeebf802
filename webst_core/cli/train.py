"""`webst train`: one run from the command line."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from webst_core.arms import ARM_NAMES, SAVED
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
from webst_core.events import ignore
from webst_core.recipes.common_options import ENCODER, LOOK_UP
from webst_core.recipes.settings import Settings
from webst_core.records import write_atomically
from webst_core.wording import percent

if TYPE_CHECKING:
    from webst_core.evaluation.ways import Peer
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
    peer: Annotated[
        str | None,
        typer.Option(metavar="chat[:MODEL]", help="Also test a language model alone, and compare."),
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
    from webst_core.pipeline.asking import PeerTest
    from webst_core.pipeline.comparing import run_all
    from webst_core.pipeline.planning import plan_look_up
    from webst_core.pipeline.splitting import make_split
    from webst_core.pipeline.teaching import Teacher, has_teacher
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
    peer_test = PeerTest(peer, split, settings) if peer else None
    if has_teacher(settings):
        Teacher(split, settings)  # so that what it lacks shows before anything is sent
    if wait := training_wait(split, settings, sources is not None):
        print_progress(wait)
    try:
        with progress_bars() as emit:
            run = run_all(split, settings, sources, emit, release or ())
    except SourceError as error:
        if not sources or sources.writers:
            raise SourceError(f"{error} Run the command again to resume.") from error
        raise SourceError(
            f"{error} What was fetched is kept. Run the command again to resume, search local "
            "texts with --source PATH, or leave out --source to train without snippets."
        ) from error
    kept = split.examples.documents if with_examples else ()
    write_atomically(out, model_bytes(run.model, kept))
    if enriched:
        table = enriched_corpus(split.examples, run.pool, run.fates[run.result.kept])
        write_atomically(enriched, serialise_table(table, enriched.name))
    with progress_bars() if peer_test else nullcontext(ignore) as emit:
        alone = peer_test.run(run.model, run.pool, emit) if peer_test else None

    notes = [*corpus.notes, *settings.ignored(), *run.result.all_notes, *run.result.warnings]
    notes += held_back_notes(run.held_back)
    if (accuracy := _full_accuracy(run)) is not None:
        notes.append(f"The full model that taught this compact one gets {accuracy:.1%}.")
    if settings.is_on(LOOK_UP):
        notes.append(found_phrase(plan_look_up(split, ()).names or (), run.pool))
    elif look_like_names(split.examples.texts):
        notes.append(HOW_TO_LOOK_UP)
    elif not (source or has_teacher(settings)):
        notes.append(HOW_TO_SEARCH)
    if as_json:
        print_json({**_as_json(run, alone), **columns, "notes": notes})
    else:
        _print_findings(run, alone)
        print_lines(*notes, f"Saved the model to {out}.")


def _print_findings(run: Run, peer: Peer | None) -> None:
    from webst_core.evaluation.verdict import teacher_verdict
    from webst_core.evaluation.ways import HEADER, peer_sentence, ways_of

    if run.quality:
        print_lines(run.quality.headline, run.quality.explanation, "")
    if run.result.searched:
        _print_tables(run)
        print_lines("")
    if run.result.searched or not run.quality:
        print_lines(run.verdict.headline, run.verdict.explanation, "")
    if verdict := teacher_verdict(run.result):
        print_lines(verdict.headline, verdict.explanation, "")
    if peer:
        print_table(HEADER, [way.cells for way in ways_of(run.result, peer)])
        print_lines(peer_sentence(run.result, peer), "")


def _full_accuracy(run: Run) -> float | None:
    return run.teacher.card.accuracy if run.teacher and run.teacher.card else None


def _as_json(run: Run, peer: Peer | None) -> dict[str, object]:
    from webst_core.evaluation.contributions import contributions
    from webst_core.evaluation.ways import ways_of

    result, given = run.result, contributions(run.pool, run.fates[run.result.kept])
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
        "accuracy": result.accuracy(SAVED),
        "answered": result.answered(SAVED),
        "micro_f1": result.micro_f1(SAVED),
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
        "saved": result.kept,
        "exam": result.exam,
        "writing": result.writing,
        "teacher": result.teaching,
        "ways": [way._asdict() for way in ways_of(result, peer)] if peer else [],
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
    if len(given := contributions(run.pool, run.fates[run.result.kept])) > 1:
        print_lines("")
        header = ["Source", "Fetched", "Left out", "Refused", "Taken"]
        print_table(header, [(name, *each) for name, each in given.items()])
