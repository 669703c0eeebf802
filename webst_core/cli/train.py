"""`webst train`: one run from the command line."""

from pathlib import Path
from typing import Annotated

import typer

from webst_core.arms import ARM_NAMES
from webst_core.cli import options
from webst_core.cli.destinations import check_destination, encoder_files, files_read
from webst_core.cli.inputs import (
    HOW_TO_SEARCH,
    held_back_notes,
    read_texts,
    settings_of,
    sources_of,
)
from webst_core.cli.output import print_json, print_lines, print_table, progress_bars
from webst_core.errors import InputError, SourceError
from webst_core.records import write_atomically


def train(
    file: options.Examples,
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
    recipe: options.Recipe = "auto",
    kind: options.TaskKind = "topic",
    encoder: options.Encoder = "auto",
    names: options.Names = True,
    own_texts: options.OwnTexts = True,
    guard: options.Guard = True,
    learner: options.Learner = None,
    features: options.Features = None,
    information_gain: options.InformationGain = False,
    fresh_pools: options.FreshPools = False,
    per_iteration: options.PerIteration = None,
    iterations: options.Iterations = None,
    snippets_per_class: options.SnippetsPerClass = None,
    queries_per_class: options.QueriesPerClass = None,
    undersample: options.Undersample = False,
    seed: options.Seed = 0,
    header_rows: options.HeaderRows = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    language: options.Language = None,
    as_json: options.Json = False,
) -> None:
    """Train a classifier and save it. With --source, it also learns from snippets."""
    from webst_core.corpus.splits import make_split
    from webst_core.evaluation.contributions import contributions
    from webst_core.evaluation.enriched import enriched_corpus
    from webst_core.evaluation.verdict import judge_outcome
    from webst_core.model.file import model_bytes
    from webst_core.pipeline import run_all
    from webst_core.tables.writing import check_format, serialise_table

    settings = settings_of(locals())
    if test and hold_out:
        raise InputError("Give --test or --hold-out, not both.")
    corpus, test_documents, columns = read_texts(locals())
    sources = sources_of(source, corpus.language)
    inputs = files_read(file, test, describe, unlabelled) + encoder_files(encoder)
    if sources:
        inputs += sources.files()
    check_destination(out, inputs)
    if enriched:
        check_format(enriched.name)
        check_destination(enriched, [out, *inputs])
    split = make_split(corpus, settings, test_documents, hold_out)
    try:
        with progress_bars() as emit:
            run = run_all(split, settings, sources, emit, release or ())
    except SourceError as error:
        raise SourceError(
            f"{error} What was fetched is kept. Run the command again to resume, search local "
            "texts with --source PATH, or leave out --source to train without snippets."
        ) from error
    kept = split.examples.documents if with_examples else ()
    write_atomically(out, model_bytes(run.models["filter"], kept))
    if enriched:
        table = enriched_corpus(split.examples, run.pool, run.fates["filter"])
        write_atomically(enriched, serialise_table(table, enriched.name))

    outcome, verdict = run.outcome, judge_outcome(run.outcome)
    given = contributions(run.pool, run.fates["filter"])
    notes = [*corpus.notes, *settings.ignored(), *outcome.notes, *outcome.warnings]
    notes += held_back_notes(run.held_back)
    if not source:
        notes.append(HOW_TO_SEARCH)
    if as_json:
        print_json(
            {
                "arms": {
                    k: v.model_dump(exclude={"predictions", "course"})
                    for k, v in outcome.arms.items()
                },
                "accuracy": outcome.arms["filter"].accuracy,
                "fetched": outcome.fetched,
                "requests": outcome.requests,
                "shortfall": outcome.shortfall,
                "sources": {name: each._asdict() for name, each in given.items()},
                "test_documents": len(outcome.test),
                "encoder": outcome.encoder,
                "leaks": outcome.leaks,
                "trust": outcome.trust,
                "verdict": verdict,
                **columns,
                "notes": notes,
            }
        )
        return
    print_table(
        ["Arm", "Accuracy", "Snippets taken"],
        [
            (ARM_NAMES[k], "unknown" if v.accuracy is None else f"{v.accuracy:.1%}", v.snippets)
            for k, v in outcome.arms.items()
            if k in outcome.compared_arms
        ],
    )
    if len(given) > 1:
        print_lines("")
        header = ["Source", "Fetched", "Left out", "Refused", "Taken"]
        print_table(header, [(name, *each) for name, each in given.items()])
    print_lines("", verdict.headline, verdict.explanation, *notes, f"Saved the model to {out}.")
