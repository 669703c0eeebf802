import numpy as np
import pytest

from webst_core.corpus.corpus import Document
from webst_core.evaluation.changes import changed_documents
from webst_core.evaluation.metrics import class_figures, confusion
from webst_core.evaluation.outcome import ArmOutcome, Outcome
from webst_core.evaluation.verdict import judge_outcome


def outcome_of(truth, baseline, enriched, snippets=9):
    def arm(predictions):
        right = (
            np.mean([a == b for a, b in zip(truth, predictions, strict=True)]) if truth else None
        )
        return ArmOutcome(
            accuracy=right,
            snippets=snippets,
            iterations=1,
            stop_reason="",
            predictions=tuple(predictions),
        )

    return Outcome(
        classes=("x", "y"),
        examples=2,
        test=tuple(Document(f"text {n}", label) for n, label in enumerate(truth)),
        arms={"baseline": arm(baseline), "filter": arm(enriched), "no_filter": arm(enriched)},
        fetched=snippets,
        requests=0,
        notes=(),
    )


@pytest.mark.parametrize(
    "outcome, kind, words",
    [
        (outcome_of("x" * 20, "xy" * 10, "x" * 20), "helped", "50.0 points"),
        (outcome_of("x" * 20, "x" * 20, "xy" * 10), "hurt", "50.0 points"),
        (outcome_of("xxxx", "xxyy", "xxxx"), "unclear", "Can't tell"),
        (outcome_of("", "", ""), "unknown", "unknown"),
        (outcome_of("xy", "xy", "xy", snippets=0).changed(source="web"), "no_snippets", "nothing"),
        (outcome_of("xy", "xy", "xy", snippets=0), "no_snippets", "from 16% to 100%"),
        (outcome_of(*["xy" * 50] * 3, snippets=0), "no_snippets", "between 96% and 100%"),
    ],
)
def test_the_verdict(outcome, kind, words):
    verdict = judge_outcome(outcome)
    assert verdict.kind == kind and words in verdict.headline


def test_figures_for_each_class_and_document():
    outcome = outcome_of("xxxy", "xyyy", "xxxx")
    fixed, broken = changed_documents(outcome, "filter", "baseline")
    assert [[d.text for d in each] for each in (fixed, broken)] == [
        ["text 1", "text 2"],
        ["text 3"],
    ]
    figures = class_figures(outcome).set_index(["arm", "label"])
    assert figures.loc["baseline", "x"].tolist() == pytest.approx([1, 1 / 3, 1 / 2, 3])
    assert np.isnan(figures.loc["filter", "y"]["precision"])
    assert confusion(outcome, "baseline")["documents"].tolist() == [1, 2, 0, 1]
