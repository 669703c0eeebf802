"""The commands that use a saved model."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from webst_core.cli import options
from webst_core.cli.destinations import check_destination, encoder_files, files_read
from webst_core.cli.inputs import NO_LOOK_UP, named_columns, read_labelled_for, sources_of
from webst_core.cli.output import (
    print_json,
    print_lines,
    print_progress,
    print_table,
    progress_bars,
)
from webst_core.cli.pipes import PIPED_OUT, with_pipes
from webst_core.errors import InputError
from webst_core.records import replacing
from webst_core.wording import counted, quoted

if TYPE_CHECKING:
    from webst_core.evaluation.shares import Checked, Corrected, Estimate
    from webst_core.model.model import Model
    from webst_core.pipeline.asking import SecondOpinion

_LISTED_CLASSES = 30


@with_pipes
def predict(
    model: options.SavedModel,
    file: Annotated[
        Path, Argument(help="Texts: a table, a folder or zip of files, or - for CSV from a pipe.")
    ],
    out: Annotated[
        Path, Option(help="A .csv, .xlsx, .tsv or .jsonl file, or - for CSV to a pipe.")
    ],
    scores: Annotated[bool, Option("--scores", help="Add each class's probability.")] = False,
    checked: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="A random sample of the rows, labelled, to correct the shares."
        ),
    ] = None,
    quick: Annotated[
        bool, Option("--quick", help="Let a compact model answer the easy rows of a large file.")
    ] = False,
    ask: Annotated[
        str | None,
        Option(metavar="chat[:MODEL]", help="Send the least sure rows to a language model."),
    ] = None,
    ask_share: Annotated[
        float | None, Option(min=0, max=1, help="The share of the rows to send: 0.2 by default.")
    ] = None,
    threshold: options.Threshold = None,
    encoder: options.MovedEncoder = None,
    source: options.LookUpSource = None,
    header_rows: options.HeaderRows = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    target_column: options.TargetColumn = None,
    as_json: options.Json = False,
) -> None:
    """Classify a file, adding `predicted`, `confidence` and, if unsure, the `reason`."""
    from webst_core.advice.new_topics import NEW_TOPIC, Watch, about
    from webst_core.evaluation.shares import corrected_shares
    from webst_core.model.file import load_model
    from webst_core.pipeline.classifying import (
        Searching,
        classify_stream,
        quick_classifier,
        why_not_quick,
        with_target_column,
    )
    from webst_core.pipeline.evaluating import checked_rows
    from webst_core.tables.formats.content import format_of
    from webst_core.tables.formats.layout import Header
    from webst_core.tables.formats.workbook_writing import check_fits
    from webst_core.tables.reading import stream_table
    from webst_core.tables.writing import check_format, write_table

    check_format(out.name)
    if scores and quick:
        raise InputError(
            "--quick works out no probabilities for most rows. Leave it or --scores out."
        )
    loaded = load_model(model, encoder)
    second = _second_opinion(loaded, ask, ask_share)
    sources = sources_of(source, loaded.description.language)
    searched = sources.files() if sources else []
    check_destination(out, files_read(model, file, checked) + encoder_files(encoder) + searched)
    given = named_columns(text_column, label_column)
    stream = stream_table(file, Header(header_rows))
    if format_of(out.name) == ".xlsx" and not stream.workbook:
        check_fits(stream)
        stream = stream_table(file, Header(header_rows))
    if target_column:
        loaded = with_target_column(loaded, target_column)
    if threshold is not None:
        loaded = loaded.with_threshold(threshold)
    searching = Searching(sources) if sources else None
    quickly = quick_classifier(loaded) if quick else None
    sample: list[Checked] = []
    watch = Watch(loaded)
    notes = list(stream.notes)
    with progress_bars() as emit, replacing(out) as written:
        if checked:  # first, so that a fault in it shows before the long wait
            documents = read_labelled_for(loaded, checked, given, Header(None)).documents
            sample, unknown = checked_rows(loaded, documents, emit, searching)
            notes += unknown
        classified = classify_stream(
            loaded, stream, text_column or (), emit, searching, quickly, second, watch, scores
        )
        if classified.wait:
            print_progress(classified.wait)
        rows = write_table(classified.stream, out.name, written)
    topics = watch.new_topics()
    notes += [f"{NEW_TOPIC} {about(each)}" for each in topics]
    if second and checked:  # the sample must be answered as the file was
        answers = zip(documents, sample, strict=True)
        sample = [c._replace(prediction=second.revised(d.text, c.prediction)) for d, c in answers]
    columns, doubts, tally = classified.text_columns, classified.doubts, classified.tally
    corrected = (
        corrected_shares(tally, sample, loaded.answer_form) if sample and tally.rows else None
    )
    counts = {label: tally.counts[label] for label in loaded.description.classes}
    if loaded.description.searches and not sources:
        notes.append(NO_LOOK_UP)
    if quick:
        notes.append(quickly.report.phrase if quickly else why_not_quick(loaded))
    if second:
        asked = counted(len(second.given), "different text")
        notes.append(
            f"{second.endpoint.model} answered {asked}, for {second.usage.tokens:,} tokens."
        )
    if as_json:
        summary: dict[str, object] = {
            "rows": rows,
            "unsure": doubts.total(),
            "reasons": doubts,
            "out": str(out),
        }
        summary |= {"counts": counts, "text_columns": columns, "notes": notes}
        summary["new_topics"] = [each._asdict() for each in topics]
        if quickly:
            summary["quick"] = quickly.report
        if second:
            summary["asked"] = {"texts": len(second.given), **dict(second.usage)}
        print_json(summary | _corrected_as_json(corrected))
        return
    where = "" if out.name == PIPED_OUT else f" to {out}"
    used = [f"{stream.name}: texts from {quoted(columns)}."] if columns else []
    print_lines(*used, *notes, f"Wrote {rows:,} rows{where}, {doubts.total():,} of them unsure.")
    print_lines(*(f"  {count:,}: {doubt.sentence}" for doubt, count in doubts.most_common()))
    if tally.rows:
        _print_shares(counts, tally.rows, corrected)


def _second_opinion(model: Model, name: str | None, share: float | None) -> SecondOpinion | None:
    if name is None and share is not None:
        raise InputError("--ask-share needs --ask chat.")
    if name is None:
        return None
    from webst_core.pipeline.asking import USUAL_SHARE, SecondOpinion

    return SecondOpinion.for_model(name, model, USUAL_SHARE if share is None else share)


def _corrected_as_json(corrected: Corrected | None) -> dict[str, object]:
    if corrected is None:
        return {}
    return {
        "checked": corrected.checked,
        "accuracy": corrected.accuracy._asdict(),
        "shares": {label: each._asdict() for label, each in corrected.shares.items()},
    }


def _print_shares(counts: dict[str, int], rows: int, corrected: Corrected | None) -> None:
    header, table = ["Class", "Raw count", "Raw share"], []
    for label in sorted(counts, key=lambda label: -counts[label])[:_LISTED_CLASSES]:
        table.append([label, f"{counts[label]:,}", f"{counts[label] / rows:.1%}"])
        if corrected:
            table[-1].append(_with_interval(corrected.shares[label]))
    print_lines("")
    print_table([*header, "Corrected, with its 95% interval"] if corrected else header, table)
    if corrected:
        accuracy = _with_interval(corrected.accuracy)
        print_lines(f"Accuracy on this file: {accuracy}, from {corrected.checked:,} checked rows.")
    else:
        print_lines("Raw counts are biased. Label some random rows, and give them as --checked.")


def _with_interval(found: Estimate) -> str:
    return f"{found.estimate:.1%} ({found.low:.0%} to {found.high:.0%})"


def card(model: options.SavedModel, as_json: options.Json = False) -> None:
    """Show a model's card: how it was made, and how well it did."""
    from webst_core.model.file import card_document, load_model, stored_card

    loaded = load_model(model)
    if as_json:
        print_json(card_document(loaded))
    else:
        print_lines(*stored_card(model).splitlines())
