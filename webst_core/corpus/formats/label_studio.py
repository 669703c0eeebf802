"""Label Studio's full export, in which each task holds its data and its annotations."""

from collections import Counter
from typing import Any

from webst_core.corpus.table import unique_name


def is_task(record: dict[str, Any]) -> bool:
    annotations = record.get("annotations", record.get("completions"))
    return isinstance(record.get("data"), dict) and isinstance(annotations, list)


def flatten_task(task: dict[str, Any]) -> dict[str, Any]:
    """The label lists every choice made: the ground truth's first, then the most frequent."""
    annotations = _objects(task.get("annotations", task.get("completions")))
    kept = [each for each in annotations if not each.get("was_cancelled")]
    trusted = [each for each in kept if each.get("ground_truth")] or kept
    votes = Counter(choice for each in trusted for choice in _choices(each))
    labels = [label for label, _ in votes.most_common()]
    fields = {"id": task.get("id"), "label": labels if labels[1:] else "".join(labels)}
    for key, value in task["data"].items() if isinstance(task.get("data"), dict) else ():
        fields[unique_name(key, list(fields))] = value
    return fields


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _choices(annotation: dict[str, Any]) -> list[str]:
    values = _objects([result.get("value") for result in _objects(annotation.get("result"))])
    chosen = (value.get("choices", value.get("taxonomy")) for value in values)
    return [
        " / ".join(map(str, choice)) if isinstance(choice, list) else str(choice)
        for choices in chosen
        if isinstance(choices, list)
        for choice in choices
    ]
