"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_READING = "Reading"

Examples = Annotated[
    Path,
    Argument(
        metavar="FILE",
        help="Texts, some labelled: a table, or a folder or zip with one for each class.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print one JSON document.")]
TextColumn = Annotated[
    list[str] | None,
    Option(
        help="The column of texts; repeat it for several. Guessed by default.",
        rich_help_panel=_READING,
    ),
]
TargetColumn = Annotated[
    str | None,
    Option(
        help="The column of words or names that are to be classified, each within its text.",
        rich_help_panel=_READING,
    ),
]
LabelColumn = Annotated[
    list[str] | None,  # so that a second one is refused, and not taken in place of the first
    Option(
        help="The column of labels, or a,b,c for one-hot columns. Guessed by default.",
        rich_help_panel=_READING,
    ),
]
HeaderRows = Annotated[
    int | None,
    Option(
        min=0,
        max=100,
        metavar="N",
        help="Rows above the data, blank ones included; 0 for no header. Guessed by default.",
        rich_help_panel=_READING,
    ),
]
MultiLabel = Annotated[
    bool | None,
    Option(
        "--multi-label/--single-label",
        help="Whether a text may have several labels. Detected by default.",
        rich_help_panel=_READING,
    ),
]
Language = Annotated[
    str | None, Option(help="A code such as es. Detected by default.", rich_help_panel=_READING)
]
Source = Annotated[
    list[str] | None,
    Option(
        help="Where to search: wikipedia, tavily, a file or folder of texts, mediawiki:URL, "
        "searxng:URL or kiwix:URL. With chat[:MODEL], a language model writes the snippets. "
        "Repeat it to draw on several."
    ),
]
Test = Annotated[Path | None, Option(help="Labelled texts to measure on.")]
Describe = Annotated[Path | None, Option(help="A JSON file of classes, with a few words for each.")]
Unlabelled = Annotated[Path | None, Option(help="Your own texts, without labels.")]
Release = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Let queries hold this name, which is held back. Repeatable."),
]

SavedModel = Annotated[Path, Argument(help="A model saved by `train` or the dashboard.")]
Threshold = Annotated[
    float | None,
    Option(min=0, max=1, help="Call less confident texts unsure. The model's own by default."),
]
MovedEncoder = Annotated[
    str | None, Option(help="A folder that holds the model's encoder, if it has moved.")
]
LookUpSource = Annotated[
    list[str] | None,
    Option(help="Where to look each text up, for a model trained with --look-up. Repeatable."),
]
