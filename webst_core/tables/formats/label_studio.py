"""Label Studio's full export, in which each task holds its data and its annotations."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from webst_core.tables.table import unique_name


def is_task(record: dict[str, Any]) -> bool:
    annotations = record.get("annotations", record.get("completions"))
    return isinstance(record.get("data"), dict) and isinstance(annotations, list)


def questions_in(tasks: Iterable[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(question for task in tasks for question, *_ in _choices(task)))


def flatten_task(questions: list[str], task: dict[str, Any]) -> dict[str, Any]:
    """A column for each question, or `label` for the only one."""
    fields, choices = {"id": task.get("id")}, _choices(task)
    for question in questions or [""]:
        labels = _agreed([chosen for asked, chosen in choices if asked == question])
        name = unique_name(question or "label", list(fields)) if len(questions) > 1 else "label"
        fields[name] = labels if len(labels) > 1 else "".join(labels)
    if isinstance(task.get("data"), dict):
        for key, value in task["data"].items():
            fields[unique_name(key, list(fields))] = value
    return fields


def _agreed(answers: list[list[str]]) -> list[str]:
    """The commonest choice. Where someone chose several, also each that half or more chose."""
    votes = Counter(choice for chosen in answers for choice in chosen).most_common()
    several = any(len(chosen) > 1 for chosen in answers)
    others = [label for label, count in votes[1:] if several and 2 * count >= len(answers)]
    return [label for label, _ in votes[:1]] + others


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _choices(task: dict[str, Any]) -> list[tuple[str, list[str]]]:
    """Each annotation's, after their question. Where there is ground truth, it alone counts."""
    annotations = _objects(task.get("annotations", task.get("completions")))
    kept = [each for each in annotations if not each.get("was_cancelled")]
    found = []
    for annotation in [each for each in kept if each.get("ground_truth")] or kept:
        for result in _objects(annotation.get("result")):
            value = result.get("value")
            if not isinstance(value, dict):
                continue
            chosen = value.get("choices", value.get("taxonomy"))
            if not isinstance(chosen, list):
                continue
            paths = (choice if isinstance(choice, list) else [choice] for choice in chosen)
            labels = [" / ".join(map(str, path)) for path in paths]
            found.append((str(result.get("from_name", "")), labels))
    return found
