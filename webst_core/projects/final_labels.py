"""The last two columns of a download: the user's own label if there is one, and who gave it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from webst_core.corpus.corpus import tidy_text
from webst_core.label_sets import NO_LABEL
from webst_core.projects.project import Project
from webst_core.store.state import Answer
from webst_core.tables.table import Stream, unique_name

COLUMNS = ("final", "final_from")
IN_THE_FILE, BY_THE_MODEL, CHECKED = "the file", "the model", "a checked row"

Given = tuple[str, str]  # a label, and where it came from


def giver_of(answer: Answer) -> str:
    return answer.by or "you"


def given_labels(project: Project) -> dict[str, Given]:
    """By their texts."""
    given = {
        text: (label, IN_THE_FILE) for text, label in project.texts.file_labels().items() if label
    }
    answers = project.labels.answers().items()
    return given | {text: (each.label, giver_of(each)) for text, each in answers if each.label}


def with_final_labels(
    stream: Stream, texts: Sequence[str], given: Mapping[str, Given], checked: Mapping[int, str]
) -> Stream:
    """`stream` has Webst's columns already, the first of which is the prediction."""
    predicted_at = len(stream.columns) - stream.added

    def rows() -> Iterator[list[Any]]:
        for number, (row, text) in enumerate(zip(stream.rows, texts, strict=True)):
            label, source = given.get(tidy_text(text), (row[predicted_at], BY_THE_MODEL))
            if number in checked:
                label, source = checked[number], CHECKED
            yield [*row, "" if label == NO_LABEL else label, source]

    columns = [*stream.columns, *(unique_name(name, stream.columns) for name in COLUMNS)]
    return stream._replace(columns=columns, rows=rows(), added=stream.added + len(COLUMNS))
