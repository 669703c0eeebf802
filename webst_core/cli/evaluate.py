"""`webst evaluate`: how well a saved model does on newly labelled texts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from webst_core.cli import options
from webst_core.cli.inputs import NO_LOOK_UP, named_columns, read_labelled_for, sources_of
from webst_core.cli.output import (
    print_json,
    print_lines,
    print_progress,
    print_table,
    progress_bars,
)
from webst_core.errors import InputError
from webst_core.wording import counted

if TYPE_CHECKING:
    from webst_core.evaluation.significance import Difference
    from webst_core.pipeline.evaluating import Evaluation, Interval


def evaluate(
    model: options.SavedModel,
    file: Annotated[Path, Argument(help="Labelled texts that the model has not learned from.")],
    against: Annotated[
        Path | None, Option(metavar="MODEL", help="Another model, to compare on the same rows.")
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
    """Score a saved model on labelled texts, for each class and with 95% intervals."""
    from webst_core.model.file import load_model
    from webst_core.pipeline.classifying import Searching, with_target_column
    from webst_core.pipeline.evaluating import evaluate_model
    from webst_core.pipeline.waiting import classifying_wait
    from webst_core.tables.formats.layout import Header

    models = [load_model(path, encoder) for path in filter(None, (model, against))]
    if threshold is not None:
        models = [each.with_threshold(threshold) for each in models]
    first = with_target_column(models[0], target_column) if target_column else models[0]
    if len({(each.description.has_target, each.answer_form.task.several) for each in models}) > 1:
        raise InputError("Only one of these models reads a target, or gives several labels.")
    corpus = read_labelled_for(
        first, file, named_columns(text_column, label_column), Header(header_rows)
    )
    sources, found, notes = sources_of(source, corpus.language), [], list(corpus.notes)
    for each in models:
        if wait := classifying_wait(each, corpus.texts, len(corpus.texts)):
            print_progress(wait)
        if each.description.searches and not sources:
            notes.append(NO_LOOK_UP)
        searching = Searching(sources) if sources and each.description.searches else None
        with progress_bars() as emit:
            found.append(evaluate_model(each, corpus.documents, emit, searching))
    notes += dict.fromkeys(note for each in found for note in each.notes)
    lead = found[0].lead_over(found[1]) if against else None
    if as_json:
        compared = lead and {"against": _as_json(found[1]), "difference": lead._asdict()}
        print_json(_as_json(found[0]) | (compared or {}) | {"notes": notes})
        return
    for path, evaluation in zip((model, against), found, strict=False):
        _print_evaluation(str(path), evaluation)
    print_lines(*([_comparison(lead, str(model), str(against))] if lead else []), *notes)


def _as_json(found: Evaluation) -> dict[str, object]:
    return {
        "rows": len(found.right),
        "accuracy": found.accuracy,
        "accuracy_interval": found.interval,
        "macro_f1": found.macro_f1,
        "micro_f1": found.micro_f1,
        "unsure": found.unsure,
        "classes": {
            label: {**dict(score), "precision_interval": precision, "recall_interval": recall}
            for label, (score, precision, recall) in found.classes.items()
        },
    }


def _shown(share: float | None, interval: Interval | None = None) -> str:
    if share is None:
        return "–"
    return f"{share:.1%} ({interval[0]:.0%} to {interval[1]:.0%})" if interval else f"{share:.1%}"


def _print_evaluation(name: str, found: Evaluation) -> None:
    print_lines(
        f"{name}: accuracy {_shown(found.accuracy, found.interval)} on "
        f"{counted(len(found.right), 'row')}, {found.unsure:,} of them unsure. "
        f"Macro F1 {found.macro_f1:.1%}."
        + ("" if found.micro_f1 is None else f" Micro F1 {found.micro_f1:.1%}.")
    )
    rows = [
        (label, s.documents, _shown(s.precision, precision), _shown(s.recall, recall), _shown(s.f1))
        for label, (s, precision, recall) in found.classes.items()
    ]
    print_table(["Class", "Rows", "Precision", "Recall", "F1"], rows)
    print_lines("")


def _comparison(lead: Difference, name: str, other: str) -> str:
    reading = "These rows cannot tell the two apart."
    if lead.is_clear:
        reading = f"{name if lead.change > 0 else other} is the better one."
    change, low, high = (f"{100 * each:+.1f}" for each in lead[:3])
    return f"{reading} {name} differs by {change} points ({low} to {high}), by {lead.test}."
