"""The parts of the default learner, as functions over arrays, beside textbook solutions."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import Ridge

from webst_core.recipes.auto.calibration import calibrate
from webst_core.recipes.auto.learner import Labelled, Learner
from webst_core.recipes.auto.objectives import Sigmoids, Softmax
from webst_core.recipes.auto.ridge import Block, Features, Rows, fit_ridge, leave_one_out
from webst_core.recipes.auto.scope import fit_scope
from webst_core.recipes.auto.tuning import Tuning
from webst_core.text.arrays import unit_vectors

TUNING, PENALTY = Tuning(), 0.7


def features_of(*matrices):
    return Features([Block(each, np.ones(each.shape[0])) for each in matrices])


def members_of(sizes):
    return np.repeat(np.eye(len(sizes)), sizes, axis=0)


def problem(seed):
    """Rows with a sparse and a dense block, a prior, and the same as one centred matrix."""
    chance = np.random.default_rng(seed)
    words = sparse.random_array((12, 30), density=0.2, format="csr", rng=chance)
    dense, centre = chance.normal(size=(12, 5)), [chance.random(30) / 9, chance.normal(size=5)]
    weights, targets = chance.uniform(0.1, 3, 12), chance.normal(size=(12, 3))
    prior = [chance.normal(size=(30, 3)), chance.normal(size=(5, 3))]
    plain = np.hstack([words.toarray(), dense]) - np.concatenate(centre)
    return Rows(features_of(words, dense), centre, targets, weights), prior, plain


def textbook_ridge(matrix, targets, weights, prior):
    ridge = Ridge(PENALTY, fit_intercept=False).fit(matrix, targets - matrix @ prior, weights)
    return prior + ridge.coef_.T


@pytest.mark.parametrize("seed", range(3))
def test_the_fit_is_a_weighted_ridge_regression_around_the_prior(seed):
    rows, prior, plain = problem(seed)
    expected = textbook_ridge(plain, rows.targets, rows.weights, np.vstack(prior))
    assert np.vstack(fit_ridge([rows], prior, PENALTY)) == pytest.approx(expected, abs=0.02)
    assert fit_ridge([], prior, PENALTY) is prior


@pytest.mark.parametrize("seed", range(3))
def test_leaving_one_out_equals_a_fit_without_that_row(seed):
    rows, prior, plain = problem(seed)
    for at, scores in enumerate(leave_one_out(rows, np.zeros(12), prior, PENALTY)):
        rest = np.arange(12) != at
        others = plain[rest], rows.targets[rest], rows.weights[rest]
        assert scores == pytest.approx(plain[at] @ textbook_ridge(*others, np.vstack(prior)))


def test_rows_with_nothing_in_common_tell_nothing_of_each_other_through_their_centre():
    members = members_of([9, 2, 1])
    objective = Softmax(members, TUNING)
    weights = objective.row_weights(members)
    shares = objective.centre_shares(members, weights)
    rows = Rows(features_of(np.eye(12)), [shares], objective.targets(members), weights)
    scores = leave_one_out(rows, shares, [np.zeros((12, 3))], PENALTY)
    assert scores == pytest.approx(np.zeros((12, 3)))


def test_a_missing_part_adds_nothing_to_the_scores():
    texts = Features([Block(np.array([[2.0], [0.0]]), np.array([1.0, 0.0]))])
    assert texts.scores([np.array([[3.0]])], [np.array([0.5])]).tolist() == [[4.5], [0]]


def test_the_calibration_finds_the_true_scale_and_keeps_the_usual_one_without_examples():
    chance = np.random.default_rng(0)
    scores = chance.normal(size=(4000, 3))
    members = chance.multinomial(1, softmax(2 * scores + [0.5, 0, -0.5], axis=1)).astype(float)
    objective = Softmax(members, TUNING)
    usual = objective.usual_calibration()
    found = calibrate([scores], objective.loss(members, np.ones(4000)), usual, TUNING)
    assert [*found.scales, *found.bias] == pytest.approx([2, 0.5, 0, -0.5], abs=0.1)
    idle = calibrate([scores[:0]], objective.loss(members[:0], np.ones(0)), usual, TUNING)
    assert idle.scales == pytest.approx(usual.scales)


def test_every_class_weighs_the_same_in_the_fit_and_in_the_centre():
    members = members_of([60, 3, 2])
    objective = Softmax(members, TUNING)
    weights = objective.row_weights(members)
    assert weights @ members == pytest.approx([65 / 3] * 3)
    assert objective.centre_shares(members, weights) @ members == pytest.approx(
        [1 / 3] * 3, abs=0.01
    )


def test_only_many_labels_in_several_classes_teach_the_proportions():
    objective = Softmax(members_of([1, 1, 1]), TUNING)
    picked, many = (
        np.exp(objective.log_proportions(np.array(n))) for n in ([60, 2, 2], [800, 150, 50])
    )
    assert picked == pytest.approx([1 / 3] * 3, abs=0.01)
    assert many == pytest.approx([0.8, 0.15, 0.05], abs=0.02)


def test_with_several_labels_a_text_is_right_only_if_all_are():
    objective = Sigmoids(np.array([[1.0, 1], [1, 0], [0, 1]]), TUNING)
    logits = np.array([[3.0, -3], [3, -3], [-3, 3]])
    assert objective.are_right(logits, np.arange(3)).tolist() == [False, True, True]


def noisy_texts(members, chance):
    """Like real ones, they are mostly noise, in many more dimensions than there are examples."""
    noise = unit_vectors(chance.normal(size=(len(members), 600)))
    noise[:, : members.shape[1]] += 0.3 * members
    return features_of(noise)


@pytest.mark.parametrize("sizes", [(60, 2, 2, 2), (20, 1, 1, 1), (8, 8, 8, 8)])
@pytest.mark.parametrize("own", [0, 50])
def test_a_class_with_many_examples_takes_no_more_than_its_share(sizes, own):
    chance, members, test = np.random.default_rng(0), members_of(sizes), members_of([200] * 4)
    none = Labelled(noisy_texts(members[:0], chance), members[:0], np.ones(0))
    texts = (noisy_texts(each, chance) for each in (members, members_of([own] * 4)))
    learner = Learner(
        *texts,
        [np.zeros((600, 4))],
        Softmax(members, TUNING),
        TUNING,
        none,
        np.arange(len(members)),
        np.ones(len(members)),
    )
    answers = learner.baseline.logits(noisy_texts(test, chance)).argmax(axis=1)
    assert np.mean(answers == 0) < 0.35 and np.mean(answers == test.argmax(axis=1)) > 0.75


def test_a_rarely_guessed_class_has_heavier_rows():
    guesses = members_of([90, 10])
    weights = Softmax(members_of([1, 1]), TUNING).row_weights(guesses, balance=0.5)
    assert weights.mean() == pytest.approx(1) and weights[-1] == pytest.approx(3 * weights[0])


def test_the_scope_takes_a_hundred_texts_and_refuses_under_one_in_a_hundred():
    chance, members = np.random.default_rng(0), members_of([500, 500])
    texts, new = (chance.normal(size=(1000, 40)) + 6 * members @ np.eye(2, 40) for _ in range(2))
    everyday = chance.normal(size=(200, 40))
    assert fit_scope(texts[::11], members[::11], everyday, TUNING) is None
    centre, directions, least = fit_scope(texts, members, everyday, TUNING)

    def refused(others):
        return np.mean((unit_vectors(others - centre) @ directions < least).all(axis=1))

    assert refused(new) < 0.01 and refused(chance.normal(size=(200, 40))) > 0.9
