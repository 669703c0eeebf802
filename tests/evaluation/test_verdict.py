import numpy as np
import pytest

from webst_core.corpus.corpus import Document
from webst_core.evaluation.changes import changed_documents
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.metrics import class_figures, confusion
from webst_core.evaluation.result import ArmResult, Result
from webst_core.evaluation.verdict import verdict_of
from webst_core.recipes.settings import Settings


def result_of(truth, baseline, enriched, snippets=9):
    def arm(predictions):
        return ArmResult(predictions=list(map("xy".index, predictions)), snippets=snippets)

    return Result(
        classes=("x", "y"),
        examples=2,
        documents=range(len(truth)),
        truth=list(map("xy".index, truth)),
        arms={"baseline": arm(baseline), "filter": arm(enriched), "no_filter": arm(enriched)},
        fetched=snippets,
        source="web" if snippets else "",
    )


@pytest.mark.parametrize(
    "result, kind, words",
    [
        (result_of("x" * 20, "xy" * 10, "x" * 20), "helped", "50.0 points"),
        (result_of("x" * 20, "x" * 20, "xy" * 10), "hurt", "50.0 points"),
        (result_of("xxxx", "xxyy", "xxxx"), "unclear", "Can't tell"),
        (result_of("", "", ""), "unknown", "unknown"),
        (result_of("xy", "xy", "xy", snippets=0).changed(source="web"), "no_snippets", "nothing"),
        (result_of("xy", "xy", "xy", snippets=0), "no_snippets", "from 16% to 100%"),
        (result_of(*["xy" * 50] * 3, snippets=0), "no_snippets", "between 96% and 100%"),
    ],
)
def test_the_verdict(result, kind, words):
    verdict = verdict_of(Comparison.of_run(result, Settings()))
    assert verdict.kind == kind and words in verdict.headline


def test_figures_for_each_class_and_document():
    result = result_of("xxxy", "xyyy", "xxxx")
    test = [Document(f"text {n}", label) for n, label in enumerate("xxxy")]
    fixed, broken = changed_documents(result, test, "filter", "baseline")
    assert [[d.text for d in each] for each in (fixed, broken)] == [
        ["text 1", "text 2"],
        ["text 3"],
    ]
    figures = class_figures(result).set_index(["arm", "label"])
    assert figures.loc["baseline", "x"].tolist() == pytest.approx([1, 1 / 3, 1 / 2, 3])
    assert np.isnan(figures.loc["filter", "y"]["precision"])
    assert confusion(result, "baseline")["documents"].tolist() == [1, 2, 0, 1]
