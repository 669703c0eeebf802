"""Writing a model's predictions to its project's rows."""

from collections.abc import Iterable
from pathlib import Path

from webst_core.advice.advice import Advice
from webst_core.evaluation.result import Result
from webst_core.jobs.folder import FILES, Request
from webst_core.model.decision import Prediction
from webst_core.model.file import load_model
from webst_core.sources.pool import Pool
from webst_core.store.data import labels, predictions
from webst_core.store.data.predictions import Kind, Predictor


def record_run(project: Path, run: str) -> None:
    """What it made of the texts that it was given. The first stored format kept none of that."""
    folder = project / "jobs" / run
    if not (folder / FILES[Advice]).exists():
        return
    request, advice = Request.read(folder / FILES[Request]), Advice.read(folder / FILES[Advice])
    kept = Result.read(folder / FILES[Result]).kept
    model = load_model(folder / f"{kept}.webst")
    answer: Kind = "rough" if model.is_thorough else "answer"
    parts: list[tuple[Kind, Iterable[str]]] = [
        ("review", request.split.examples.texts),
        (answer, request.askable),
        ("review", (each.text for each in request.split.test)),
        (answer, request.checked_texts),
    ]
    # Up to format 4, a run kept predictions only for the texts that it advised on.
    advised = [*advice.suggestions, *((text, c, p) for text, _, c, p in advice.suspects)]
    found: dict[str, tuple[Kind, Prediction]] = {
        text: ("rough", Prediction(label, confidence, False)) for text, label, confidence in advised
    }
    texts = [(kind, text) for kind, some in parts for text in some]
    for (kind, text), prediction in zip(texts, advice.predictions, strict=False):
        if found.get(text, ("",))[0] != "review":
            found[text] = kind, prediction
    predictor = Predictor(run, kept, model.description.task, request.class_ids)
    predictions.save_by_text(project, predictor, found)
    lesson = Pool.read(folder / FILES[Pool]).lesson
    taught = {
        text: predictor.ids_of(label) for text, label in (lesson.labels if lesson else {}).items()
    }
    labels.set_from_teacher(project, taught, lesson.teaching.teacher if lesson else "")
