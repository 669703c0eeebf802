"""The commands that use a saved model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from webst_core.cli import options
from webst_core.cli.destinations import check_destination, encoder_files, files_read
from webst_core.cli.inputs import NO_LOOK_UP, sources_of
from webst_core.cli.output import print_json, print_lines, print_progress, progress_bars
from webst_core.records import replacing
from webst_core.wording import quoted


def predict(
    model: options.SavedModel,
    file: Annotated[Path, Argument(help="Texts: a table, or a folder or zip of files.")],
    out: Annotated[Path, Option(help="A .csv, .xlsx, .tsv or .jsonl file to write.")],
    threshold: options.Threshold = None,
    encoder: options.MovedEncoder = None,
    source: options.LookUpSource = None,
    header_rows: options.HeaderRows = None,
    text_column: options.TextColumn = None,
    target_column: options.TargetColumn = None,
    as_json: options.Json = False,
) -> None:
    """Classify a file, adding `predicted`, `confidence` and, if unsure, the `reason`."""
    from webst_core.model.file import load_model
    from webst_core.pipeline.classifying import Searching, classify_stream, with_target_column
    from webst_core.tables.formats.layout import Header
    from webst_core.tables.reading import stream_table
    from webst_core.tables.writing import check_format, write_table

    check_format(out.name)
    loaded = load_model(model, encoder)
    sources = sources_of(source, loaded.description.language)
    searched = sources.files() if sources else []
    check_destination(out, files_read(model, file) + encoder_files(encoder) + searched)
    stream = stream_table(file, Header(header_rows))
    if target_column:
        loaded = with_target_column(loaded, target_column)
    if threshold is not None:
        loaded = loaded.with_threshold(threshold)
    searching = Searching(sources) if sources else None
    with progress_bars() as emit, replacing(out) as written:
        classified = classify_stream(loaded, stream, text_column or (), emit, searching)
        if classified.wait:
            print_progress(classified.wait)
        rows = write_table(classified.stream, out.name, written)
    columns, doubts, notes = classified.text_columns, classified.doubts, list(stream.notes)
    if loaded.description.searches and not sources:
        notes.append(NO_LOOK_UP)
    if as_json:
        summary = {"rows": rows, "unsure": doubts.total(), "reasons": doubts, "out": str(out)}
        print_json(summary | {"text_columns": columns, "notes": notes})
        return
    used = [f"{stream.name}: texts from {quoted(columns)}."] if columns else []
    print_lines(*used, *notes, f"Wrote {rows:,} rows to {out}, {doubts.total():,} of them unsure.")
    print_lines(*(f"  {count:,}: {doubt.sentence}" for doubt, count in doubts.most_common()))


def card(model: options.SavedModel, as_json: options.Json = False) -> None:
    """Show a model's card: how it was made, and how well it did."""
    from webst_core.model.file import load_model, stored_card

    loaded = load_model(model)
    if as_json:
        facts = loaded.description.model_dump(
            include={"classes", "language", "threshold", "abstains"}
        )
        print_json(facts | {"encoder": loaded.encoder} | dict(loaded.card or {}))
    else:
        print_lines(*stored_card(model).splitlines())
