"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from webst_core.settings import FeatureSet, Kind, LearnerName, RecipeName

_READING, _METHOD = "Reading", "Method"

Examples = Annotated[
    Path,
    Argument(
        metavar="FILE", help="Labelled texts: a table, or a folder or zip with one for each class."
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
LabelColumn = Annotated[
    str | None,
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
        help="How many rows lie above the data; 0 for no header. Guessed by default.",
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
        "searxng:URL or kiwix:URL. Repeat it to draw on several."
    ),
]
Recipe = Annotated[
    RecipeName, Option(help="paper is the published method.", rich_help_panel=_METHOD)
]
TaskKind = Annotated[Kind, Option(help="What sets the classes apart.", rich_help_panel=_METHOD)]
Features = Annotated[
    FeatureSet | None,
    Option(metavar="NAME", help="For paper: see docs/authorship.md.", rich_help_panel=_METHOD),
]
InformationGain = Annotated[
    bool,
    Option(
        "--information-gain",
        help="For paper: keep only features with some gain.",
        rich_help_panel=_METHOD,
    ),
]
FreshPools = Annotated[
    bool,
    Option(
        "--fresh-pools", help="For paper: new snippets at each iteration.", rich_help_panel=_METHOD
    ),
]
Names = Annotated[bool, Option(help="For auto: use class names.", rich_help_panel=_METHOD)]
OwnTexts = Annotated[bool, Option(help="For auto: use unlabelled texts.", rich_help_panel=_METHOD)]
Guard = Annotated[bool, Option(help="For auto: distrust odd snippets.", rich_help_panel=_METHOD)]
Test = Annotated[Path | None, Option(help="Labelled texts to measure on.")]
Learner = Annotated[
    LearnerName | None,
    Option(help="For paper: Naive Bayes (the default) or an SVM.", rich_help_panel=_METHOD),
]
Encoder = Annotated[
    str,
    Option(
        help="For auto: auto, none, a name on Hugging Face, or a folder.", rich_help_panel=_METHOD
    ),
]
Describe = Annotated[Path | None, Option(help="A JSON file that gives classes a few words each.")]
Unlabelled = Annotated[Path | None, Option(help="Your own texts, without labels.")]
PerIteration = Annotated[
    int | None,
    Option(
        "--per-iteration", "-m", help="m: snippets a class an iteration.", rich_help_panel=_METHOD
    ),
]
Iterations = Annotated[int | None, Option(help="σ: the most iterations.", rich_help_panel=_METHOD)]
SnippetsPerClass = Annotated[
    int | None, Option(help="N: snippets to fetch for a class.", rich_help_panel=_METHOD)
]
QueriesPerClass = Annotated[
    int | None, Option(help="K: queries to send for a class.", rich_help_panel=_METHOD)
]
Undersample = Annotated[
    bool,
    Option("--undersample", help="Cut every class to the smallest one.", rich_help_panel=_METHOD),
]
Seed = Annotated[int, Option(help="Fixes every random choice.", rich_help_panel=_METHOD)]
Release = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Let queries hold this name, which is held back. Repeatable."),
]
