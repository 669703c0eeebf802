"""The commands. Each imports what it needs when it runs, so that `--help` stays quick."""

from typing import Annotated

import typer

from webst_core import __version__
from webst_core.cli import options, projects, sources
from webst_core.cli.compare import compare
from webst_core.cli.evaluate import evaluate
from webst_core.cli.groups import groups
from webst_core.cli.inputs import (
    Reading,
    columns_used,
    held_back_notes,
    named_columns,
    read_texts,
    sources_of,
)
from webst_core.cli.output import print_json, print_lines, print_table, progress_bars
from webst_core.cli.serving import api, serve
from webst_core.cli.settings import with_settings
from webst_core.cli.train import train
from webst_core.cli.using import card, predict
from webst_core.errors import InputError
from webst_core.recipes.settings import Settings
from webst_core.text.identifier import load_identifier

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Turn a few labelled texts into a classifier. With no command, start the dashboard."""
    if version:
        print_lines(f"webst {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        serve()
    if context.invoked_subcommand in ("inspect", "groups", "queries", "train", "compare"):
        load_identifier()


app.command()(serve)


@app.command()
def inspect(
    file: options.Examples,
    rows: Annotated[bool, typer.Option("--rows", help="List every document.")] = False,
    header_rows: options.HeaderRows = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    multi_label: options.MultiLabel = None,
    language: options.Language = None,
    as_json: options.Json = False,
) -> None:
    """Say how a file or folder is read."""
    from webst_core.corpus.from_table import corpus_from_table
    from webst_core.corpus.statistics import class_statistics
    from webst_core.tables.formats.layout import Header
    from webst_core.tables.reading import read_table

    table = read_table(file, Header(header_rows))
    chosen = named_columns(text_column, label_column).resolve(table)
    corpus = corpus_from_table(table, chosen.settled, language, multi_label)
    as_read = list(map(corpus.reader.message, corpus.texts)) if rows else []
    if as_json:
        summary = {
            "documents": len(corpus.documents),
            "classes": corpus.class_sizes,
            "multi_label": corpus.multi_label,
            "language": corpus.language,
            "unlabelled": len(corpus.unlabelled),
            **columns_used(chosen),
            "notes": corpus.notes,
        }
        if rows:
            summary |= {"rows": [each._asdict() for each in corpus.documents], "as_read": as_read}
        print_json(summary)
        return
    print_lines(
        f"{len(corpus.documents):,} documents in {len(corpus.classes)} classes; "
        f"language {corpus.language}; {chosen.phrase}.",
        *corpus.notes,
    )
    print_table(
        ["Class", "Documents", "Words", "Distinct words"],
        [(k, s.documents, s.words, s.distinct_words) for k, s in class_statistics(corpus).items()],
    )
    if rows:
        print_table(["Text, as read", "Label"], list(zip(as_read, corpus.labels, strict=True)))


@app.command()
@with_settings
def queries(
    file: options.Examples,
    settings: Settings,
    source: options.Source = None,
    release: options.Release = None,
    describe: options.Describe = None,
    header_rows: options.HeaderRows = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    multi_label: options.MultiLabel = None,
    language: options.Language = None,
    as_json: options.Json = False,
) -> None:
    """Show the queries that `train` would send to a source, or to Wikipedia. Nothing is sent."""
    from webst_core.pipeline.planning import plan_for
    from webst_core.pipeline.splitting import make_split
    from webst_core.sources.registry import WIKIPEDIA

    reading = Reading(header_rows, text_column, label_column, language, multi_label=multi_label)
    corpus, _, columns = read_texts(file, reading, describe)
    sources = sources_of(source or [WIKIPEDIA], corpus.language)
    plan = plan_for(make_split(corpus, settings), settings, sources, released=release or ())
    if as_json:
        print_json({**dict(plan), **columns})
        return
    print_lines(*corpus.notes, "")
    if plan.names is None:
        rows = [
            (label, query.text, f"{query.weight:.3f}", query.share)
            for label, ranked in plan.queries.items()
            for query in ranked
        ]
        print_table(["Class", "Query", "Weight", "Share"], rows)
    else:
        print_table(["Looked up, as is each test text"], [[name] for name in plan.names])
    if plan.brief:
        print_lines("", "These examples go with them:", *(e.text for e in plan.brief.examples))
    if sources:
        print_lines("", f"These are for {sources.destination}. Nothing was sent.")
    print_lines(*held_back_notes(plan.held_back))


app.command()(groups)
app.command()(train)
app.command()(compare)


app.command()(predict)
app.command()(evaluate)
app.command()(card)
app.command()(api)
app.add_typer(sources.app, name="sources")


@app.command()
def download(
    encoder: Annotated[
        str, typer.Argument(help="english, english-large, multilingual, thorough, or owner/model.")
    ] = "english",
    as_json: options.Json = False,
) -> None:
    """Download a sentence encoder now, so that later runs need no network."""
    from webst_core.text.encoders.catalogue import ENTAILMENT, THOROUGH, folder_of, resolve
    from webst_core.text.encoders.opening import open_encoder, open_entailment_model

    name = ENTAILMENT if encoder == THOROUGH else resolve(encoder)
    if name is None:
        raise InputError("Name an encoder to download.")
    with progress_bars() as emit:
        if name == ENTAILMENT:
            open_entailment_model(emit).read([("It runs.", "It is ready.")])
        else:
            open_encoder(name, emit).encode(["It is ready only if it runs."])
    folder = folder_of(name)
    if as_json:
        print_json({"encoder": name, "folder": str(folder)})
    else:
        print_lines(f"{name} is ready, in {folder}.")


for command in (
    projects.projects,
    projects.export,
    projects.import_,
    projects.backup,
    projects.restore,
):
    app.command(command.__name__.rstrip("_"), rich_help_panel="Stored projects")(command)
