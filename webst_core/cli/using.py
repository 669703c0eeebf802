"""The commands that use a saved model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from webst_core.cli import options
from webst_core.cli.destinations import check_destination, encoder_files, files_read
from webst_core.cli.inputs import sources_of
from webst_core.cli.output import print_json, print_lines, progress_bars
from webst_core.records import replacing
from webst_core.wording import quoted

SavedModel = Annotated[Path, Argument(help="A model saved by `train` or the dashboard.")]


def predict(
    model: SavedModel,
    file: Annotated[Path, Argument(help="Texts: a table, or a folder or zip of files.")],
    out: Annotated[Path, Option(help="A .csv, .xlsx, .tsv or .jsonl file to write.")],
    threshold: Annotated[
        float | None,
        Option(
            min=0,
            max=1,
            help="Call less confident and off-topic texts unsure. The model's own by default.",
        ),
    ] = None,
    encoder: Annotated[
        str | None, Option(help="A folder that holds the model's encoder, if it has moved.")
    ] = None,
    source: Annotated[
        list[str] | None,
        Option(help="Where to look each text up, for a model trained with --look-up. Repeatable."),
    ] = None,
    header_rows: options.HeaderRows = None,
    text_column: options.TextColumn = None,
    target_column: options.TargetColumn = None,
    as_json: options.Json = False,
) -> None:
    """Classify a file, adding `predicted` and `confidence` to every row."""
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
    with progress_bars() as emit, replacing(out) as written:
        searching = Searching(sources) if sources else None
        classified, columns = classify_stream(loaded, stream, text_column or (), emit, searching)
        rows = write_table(classified, out.name, written)
    notes = list(stream.notes)
    if loaded.description.searches and not sources:
        notes.append(
            "This model looks its texts up, but no source was named, so it went by the "
            "names alone. Add --source, as in training."
        )
    if as_json:
        print_json({"rows": rows, "out": str(out), "text_columns": columns, "notes": notes})
    else:
        used = [f"{stream.name}: texts from {quoted(columns)}."] if columns else []
        print_lines(*used, *notes, f"Wrote {rows:,} rows to {out}.")


def card(model: SavedModel, as_json: options.Json = False) -> None:
    """Show a model's card: how it was made, and how well it did."""
    from webst_core.model.file import load_model, stored_card

    loaded = load_model(model)
    if as_json:
        facts = loaded.description.model_dump(include={"classes", "language", "threshold"})
        print_json(facts | {"encoder": loaded.encoder} | dict(loaded.card or {}))
    else:
        print_lines(*stored_card(model).splitlines())
