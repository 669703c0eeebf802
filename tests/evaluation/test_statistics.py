"""The tests keep their level, by simulation, and the scores agree with scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

from benchmarks.false_alarms import DESIGNS, alarm_rate
from webst_core.evaluation.scores import score
from webst_core.evaluation.significance import LEVEL, Paired, mcnemar, over_draws

answers = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1, max_size=40)


@given(answers)
def test_macro_scores_agree_with_scikit_learn(pairs):
    truth, said = zip(*pairs, strict=True)
    expected = precision_recall_fscore_support(
        truth, said, labels=sorted(set(truth)), average="macro", zero_division=0
    )
    found = [score(truth, said, name).mean() for name in ("precision", "recall", "f1")]
    assert found == pytest.approx(expected[:3])


@pytest.mark.parametrize("measure", ["precision", "recall", "f1"])
def test_a_score_s_parts_are_its_jackknife(measure):
    truth, said = np.arange(30) % 3, np.random.default_rng(0).integers(0, 3, 30)
    without = [score(np.delete(truth, n), np.delete(said, n), measure).mean() for n in range(30)]
    assert score(truth, said, measure).std() == pytest.approx(29 * np.std(without))


@given(st.integers(0, 60), st.integers(0, 60), st.integers(1, 500), st.integers(1, 9))
def test_mcnemar_is_exact_and_its_interval_agrees(fixed, broken, same, comparisons):
    found = mcnemar(fixed, broken, fixed + broken + same, comparisons)
    exact = binomtest(fixed, fixed + broken).pvalue if fixed + broken else 1
    assert found.p == pytest.approx(min(1, exact * comparisons))
    assert found.low <= found.change <= found.high
    assert found.p < LEVEL or not found.is_clear


@pytest.mark.parametrize("size", [20, 100, 2000])
@pytest.mark.parametrize("fixes, breaks", [(0.1, 0.1), (0.02, 0.02), (0.2, 0.05)])
def test_the_interval_covers_the_true_difference(size, fixes, breaks):
    draws = np.random.default_rng(0).multinomial(size, [fixes, breaks, 1 - fixes - breaks], 1000)
    intervals = [mcnemar(fixed, broken, size) for fixed, broken, _ in draws]
    coverage = np.mean([each.low <= fixes - breaks <= each.high for each in intervals])
    assert 0.94 < coverage < (0.98 if size == 2000 else 1.01)


@pytest.mark.parametrize("name", DESIGNS)
def test_equal_arms_are_rarely_called_different(name):
    assert alarm_rate(name, experiments=100) <= LEVEL


@pytest.mark.parametrize("name", DESIGNS)
def test_a_real_difference_is_found(name):
    assert alarm_rate(name, experiments=10, handicap=True) >= 0.7


@pytest.mark.parametrize("overlap", [None, 0.25])
@pytest.mark.parametrize("documents", [1, 3, 4])
def test_a_few_documents_prove_nothing_however_many_draws_agree(documents, overlap):
    draws = [Paired(np.arange(documents), np.ones(documents))] * 50
    found = over_draws(draws, overlap)
    assert found.change == 1 and not found.is_clear and found.p > LEVEL
