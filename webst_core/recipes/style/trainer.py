"""Ridge regression on standardised habits of writing.

The examples, each left out in turn, set the balance between the authors and the confidence.
"""

import numpy as np
from scipy import sparse
from scipy.special import bdtrc, log_softmax

from webst_core.learning.guard import GuardedTrainer, Trust
from webst_core.learning.trainer import Taken, TrainingData, one_hot
from webst_core.model.model import Model
from webst_core.model.task import decide
from webst_core.model.word_scorer import WordScorer
from webst_core.recipes.common_options import ITERATIONS, PER_ITERATION
from webst_core.recipes.settings import Settings
from webst_core.recipes.style.terms import choose_terms, function_words_in
from webst_core.recipes.style.tuning import Tuning
from webst_core.text.arrays import Floats, Integers
from webst_core.text.batch import Batch
from webst_core.text.matrix import root_shares

_COLUMNS_AT_ONCE = 4000


class StyleTrainer(GuardedTrainer):
    def __init__(self, data: TrainingData, settings: Settings, tuning: Tuning) -> None:
        super().__init__(data, settings.or_default(ITERATIONS), settings[PER_ITERATION])
        self._tuning, self.settled_share = tuning, tuning.settled_share
        self._language, self._classes = data.examples.language, len(data.examples.classes)
        self._labels = np.array(data.examples.class_numbers)
        self._members = one_hot(self._labels, self._classes)
        # They sum to one, and each author has an equal part, however many texts there are.
        self._example_weights = (self._members / self._members.sum(axis=0)).mean(axis=1)

        counts = data.example_texts.terms(self._language, "style")
        self._vocabulary, self._scales = choose_terms(counts, tuning)
        self._examples = self._features(data.example_texts)
        self._snippets = self._features(data.snippet_texts)
        self._weights, self._bias, self._left_out = self._ridge()
        self._sharpness = self._calibrate()

    def fit(self, taken: Taken) -> Model:
        weights, bias = self._weights, self._bias
        if taken:
            web = self._centroids(list(taken), np.array(list(taken.values())))
            scores = self._examples @ web
            centre = self._example_weights @ scores
            web_scale = self._left_out.std() / max((scores - centre).std(), 1e-12)
            share = self._tuning.web_share * self.trust.source
            weights = (1 - share) * weights + share * web_scale * web
            bias = (1 - share) * bias - share * web_scale * centre
        scorer = WordScorer(
            language=self._language,
            vocabulary=tuple(self._vocabulary),
            cut="style",
            weighting="root_shares",
            weights=self._sharpness * self._scales[:, None] * weights,
            bias=self._sharpness * bias,
        )
        return Model(self.data.describe("auto", "style"), [scorer])

    def _features(self, texts: Batch) -> sparse.csr_array:
        shares = root_shares(texts.terms(self._language, "style")).over(self._vocabulary)
        return shares.multiply(self._scales).tocsr()

    def _ridge(self) -> tuple[Floats, Floats, Floats]:
        """The weights, the bias, and each example's scores from a fit without it."""
        count = len(self._labels)
        system = np.ones((count + 1, count + 1))  # the last row and column stand for the bias
        system[count, count] = 0
        penalties = self._tuning.ridge / (count * self._example_weights)
        system[:count, :count] = _gram_matrix(self._examples) + np.diag(penalties)
        inverse = np.linalg.inv(system)
        solution = inverse[:, :count] @ self._members
        left_out = self._members - solution[:count] / np.diag(inverse)[:count, None]
        # New texts drift towards the author with the most examples, and so do those left out.
        drift = self._example_weights @ left_out
        return self._examples.T @ solution[:count], solution[count] - drift, left_out - drift

    def _calibrate(self) -> float:
        if self._members.sum(axis=0).min() < 3:
            return self._tuning.few_examples_sharpness
        from scipy.optimize import minimize_scalar  # slow to import, and needed only here

        # A little doubt in the targets keeps the fit finite when every example comes out right.
        targets = self._members + 1 / len(self._labels)

        def loss(sharpness: float) -> float:
            log_chances = log_softmax(sharpness * self._left_out, axis=1)
            return -float(self._example_weights @ (targets * log_chances).sum(axis=1))

        return float(minimize_scalar(loss, bounds=self._tuning.sharpness).x)

    def _centroids(self, rows: list[int], labels: Integers) -> Floats:
        """A column for each author: how these snippets differ from the other authors'."""
        members = one_hot(labels, self._classes)
        present = members.any(axis=0)
        means = self._snippets[rows].T @ (members / np.maximum(members.sum(axis=0), 1))
        return np.asarray((means - means[:, present].mean(axis=1, keepdims=True)) * present)

    def measure_trust(self) -> Trust:
        """Snippets count only if their function words alone tell the examples' authors apart.

        Other words would prove nothing, since the queries were made of the examples' words.
        """
        classes, weights, guess = self._classes, self._example_weights, 1 / self._classes
        web_labels = self.data.web_labels
        if len(set(web_labels.tolist())) < classes:
            return Trust(np.zeros(classes), np.zeros(classes), 0.0)
        centroids = self._centroids(list(range(len(web_labels))), web_labels)
        function_words = function_words_in(self._vocabulary, self._language)
        scores = self._examples[:, function_words] @ centroids[function_words]
        right = decide(scores - weights @ scores) == self._labels
        accuracy = weights @ right
        own_accuracy = weights @ (decide(self._left_out) == self._labels)

        effective_size = round(1 / (weights @ weights))  # unequal classes make it smaller
        p_value = bdtrc(round(effective_size * accuracy) - 1, effective_size, guess)
        source = 0.0
        if p_value < self._tuning.guard_level:
            skill, own_skill = accuracy - guess, own_accuracy - guess
            source = float((skill / max(skill, own_skill)) ** 2)
        recalls = right @ self._members / self._members.sum(axis=0)
        return Trust(np.maximum(0, (recalls - guess) / (1 - guess)), np.ones(classes), source)


def _gram_matrix(rows: sparse.csr_array) -> Floats:
    """Each row times each. They share so many terms that dense blocks are quicker."""
    columns, products = rows.tocsc(), np.zeros((rows.shape[0],) * 2)
    for start in range(0, rows.shape[1], _COLUMNS_AT_ONCE):
        block = columns[:, start : start + _COLUMNS_AT_ONCE].toarray()
        products += block @ block.T
    return products
