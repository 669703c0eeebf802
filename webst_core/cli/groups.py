"""`webst groups`: classes to start from, for texts that have none."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from webst_core.cli import options
from webst_core.cli.output import print_json, print_lines, progress_bars
from webst_core.recipes.common_options import ENCODER, GROUPS
from webst_core.wording import shortened

_SHOWN_CHARACTERS = 160


def groups(
    file: Annotated[Path, Argument(help="Texts: a table, or a folder or zip of files.")],
    count: Annotated[
        int, Option(min=GROUPS.least, max=GROUPS.most, help=GROUPS.help)
    ] = GROUPS.default,
    encoder: Annotated[str, Option(help=ENCODER.help)] = ENCODER.default,
    header_rows: options.HeaderRows = None,
    text_column: options.TextColumn = None,
    language: options.Language = None,
    as_json: options.Json = False,
) -> None:
    """Suggest groups of similar texts, each with its telling words and typical texts."""
    from webst_core.advice.groups import TYPICAL, suggest_groups
    from webst_core.corpus.from_table import corpus_from_table
    from webst_core.tables.columns import Columns
    from webst_core.tables.formats.layout import Header
    from webst_core.tables.reading import read_table

    table = read_table(file, Header(header_rows))
    corpus = corpus_from_table(table, Columns.of(text_column, label=""), language)
    with progress_bars() as emit:
        found = suggest_groups(corpus, encoder, count, emit)
    found = [each._replace(texts=each.texts[:TYPICAL]) for each in found]
    if as_json:
        print_json({"groups": [each._asdict() for each in found]})
        return
    for group in found:
        typical = (f"    {shortened(text, _SHOWN_CHARACTERS)}" for text in group.texts)
        print_lines(f"{group.share:.0%}: {', '.join(group.words)}", *typical, "")
    print_lines(
        "List the classes that you want in a JSON file, and give it to train as --describe."
    )
