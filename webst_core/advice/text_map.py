"""A map of the examples and snippets, and of what became of each snippet at each iteration.

The classes lie on a circle, and the baseline's scores pull each text towards them. So a snippet
that lies with another class than it was searched for is one that the filter is likely to refuse.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import softmax

from webst_core.arms import Arm
from webst_core.learning.fates import Selection
from webst_core.learning.trainer import TrainingData
from webst_core.model.model import Model
from webst_core.records import Record
from webst_core.text.arrays import Floats, even_sample
from webst_core.wording import shortened

State = Literal["example", "waiting", "new", "taken", "refused"]

_MOST_EXAMPLES, _MOST_SNIPPETS, _SHOWN_CHARACTERS = 100, 400, 240
_USUAL_LEAD = 2  # the median text's, so that texts neither pile up at a class nor in the middle
_JITTER = 0.06  # parts texts with equal scores


class Point(NamedTuple):
    x: float
    y: float
    label: str  # an example's class, or the one that a snippet was searched for
    text: str


class TextMap(Record):
    classes: tuple[Point, ...] = ()
    examples: tuple[Point, ...] = ()
    snippets: tuple[Point, ...] = ()
    is_sample: bool = False
    selections: dict[Arm, tuple[Selection, ...]] = {}  # of `snippets`  # noqa: RUF012

    def after(self, arm: Arm, iteration: int) -> list[tuple[Point, State]]:
        """The examples come last, and so are drawn on top."""
        nothing = Selection(frozenset(), frozenset())
        before, now = (nothing, nothing, *self.selections[arm])[iteration : iteration + 2]

        def state(at: int) -> State:
            if at in now.taken:
                return "taken" if at in before.taken else "new"
            return "refused" if at in now.refused else "waiting"

        snippets = [(point, state(at)) for at, point in enumerate(self.snippets)]
        return [*snippets, *((point, "example") for point in self.examples)]


def map_texts(
    data: TrainingData, baseline: Model, selections: dict[Arm, list[Selection]]
) -> TextMap:
    if not any(selections.values()):
        return TextMap()
    classes, documents = data.examples.classes, data.examples.documents
    classes_in = data.examples.task.classes_in
    examples = [
        at for at in even_sample(len(documents), _MOST_EXAMPLES) if classes_in(documents[at].label)
    ]
    snippets = even_sample(len(data.snippets), _MOST_SNIPPETS)
    scores = [
        baseline.leanings(data.example_texts.rows(examples)),
        baseline.leanings(data.snippet_texts.rows(snippets)),
    ]
    corners = _corners(len(classes))
    labelled = [(documents[at].text, classes_in(documents[at].label)[0]) for at in examples]
    labelled_snippets = [(data.snippets[at].text, data.snippets[at].web_label) for at in snippets]
    points = _points(_places(np.vstack(scores), corners), [*labelled, *labelled_snippets])

    def among_the_sample(rows: frozenset[int]) -> frozenset[int]:
        return frozenset(at for at, row in enumerate(snippets) if row in rows)

    return TextMap(
        classes=_points(corners, [("", label) for label in classes]),
        examples=points[: len(examples)],
        snippets=points[len(examples) :],
        is_sample=len(points) < len(documents) + len(data.snippets),
        selections={
            arm: [Selection(*map(among_the_sample, each)) for each in steps]
            for arm, steps in selections.items()
            if steps
        },
    )


def _corners(classes: int) -> Floats:
    """Clockwise. Two classes lie side by side, and four make an upright square."""
    angles = np.pi / 2 + np.pi * (1 - 2 * np.arange(classes)) / classes
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _places(scores: Floats, corners: Floats) -> Floats:
    ordered = np.sort(scores, axis=1)
    usual_lead = max(float(np.median(ordered[:, -1] - ordered[:, -2])), 1e-6)
    places = softmax(scores * _USUAL_LEAD / usual_lead, axis=1) @ corners
    spread = (_JITTER, 4 * _JITTER) if len(corners) == 2 else _JITTER
    return np.asarray(places + np.random.default_rng(0).normal(0, spread, places.shape))


def _points(places: Floats, labelled: Sequence[tuple[str, str]]) -> list[Point]:
    return [
        Point(x, y, label, shortened(text, _SHOWN_CHARACTERS))
        for (x, y), (text, label) in zip(places.round(3).tolist(), labelled, strict=True)
    ]
