"""The default recipe for authorship: ridge regression on standardised habits of writing.

The examples, each left out in turn, set the balance between the authors and the confidence.
"""

import numpy as np
from scipy import sparse
from scipy.special import bdtrc, log_softmax

from webst_core.errors import InputError
from webst_core.learning.auto import DEFAULT_ITERATIONS
from webst_core.learning.guard import Trust
from webst_core.learning.loop import Judgement, Materials, Stop, Taken
from webst_core.learning.selection import judge_by_probability, select_afresh
from webst_core.model.model import Description, Model
from webst_core.model.word_scorer import WordScorer
from webst_core.text.arrays import Floats, Integers
from webst_core.text.matrix import TermMatrix, root_shares
from webst_core.text.ngrams import LETTERS, WORDS
from webst_core.text.tokens import stop_words

# How many of the commonest terms of each sort are used, and that sort's share of the evidence.
LETTER_RUNS, WORD_RUNS, COMMON_WORDS = (30_000, 12), (5_000, 12), (150, 1)
RIDGE = 0.3
WEB_SHARE = 0.4  # the most of the final model that comes from snippets
GUARD_LEVEL = 0.01  # how often snippets with no likeness of style may pass by chance
_SHARPNESS = (1.0, 40.0)
_FEW_EXAMPLES_SHARPNESS = 6.0
_COLUMNS_AT_ONCE = 4000


class StyleTrainer:
    def __init__(self, materials: Materials) -> None:
        corpus, settings = materials.examples, materials.settings
        self._snippets, self._per_iteration = materials.snippets, settings.per_iteration
        self.iterations = settings.iterations or DEFAULT_ITERATIONS
        self.warnings: list[str] = []
        self._labels = np.array(corpus.class_numbers)
        self._members = np.eye(len(corpus.classes))[self._labels]
        # Each author has an equal say, however many texts there are.
        self._say = (self._members / self._members.sum(axis=0)).mean(axis=1)

        vocabulary, self._scales = _choose_terms(materials.texts.terms(corpus.language, "style"))
        self._function_words = _function_words(vocabulary, corpus.language)
        self._examples, self._pool = (
            root_shares(batch.terms(corpus.language, "style"))
            .over(vocabulary)
            .multiply(self._scales)
            .tocsr()
            for batch in (materials.texts, self._snippets)
        )
        self._weights, self._bias, self._left_out = self._ridge()
        self._sharpness = self._calibrate()
        self._vocabulary = tuple(vocabulary)
        self._description = Description(
            recipe="auto",
            learner="style",
            language=corpus.language,
            classes=tuple(corpus.classes),
            reader=materials.texts.reader,
        )
        self._trust = self._judge_snippets(materials.web_labels)
        self.trust = self._trust.by_class(corpus.classes, materials.web_labels)
        if not settings.guard:
            self._trust, self.trust = self._trust.lifted(), {}

    def fit(self, taken: Taken) -> Model:
        weights, bias = self._weights, self._bias
        if taken:
            web = self._centroids(list(taken), np.array(list(taken.values())))
            scores = self._examples @ web
            centre = self._say @ scores
            web_scale = self._left_out.std() / max((scores - centre).std(), 1e-12)
            share = WEB_SHARE * self._trust.source
            weights = (1 - share) * weights + share * web_scale * web
            bias = (1 - share) * bias - share * web_scale * centre
        scaled = self._sharpness * self._scales[:, None] * weights
        scorer = WordScorer(
            language=self._description.language,
            vocabulary=self._vocabulary,
            cut="style",
            weighting="root_shares",
            weights=scaled,
            bias=self._sharpness * bias,
        )
        return Model(self._description, [scorer])

    def judge(self, model: Model) -> Judgement:
        return judge_by_probability(model, self._snippets)

    def select(self, ranked: list[Integers], taken: Taken, iteration: int) -> Taken | Stop:
        most = self._per_iteration and self._per_iteration * iteration
        return select_afresh(ranked, taken, most, self._trust, len(self._snippets))

    def _ridge(self) -> tuple[Floats, Floats, Floats]:
        """The weights, the bias, and each example's scores from a fit without it."""
        count = len(self._labels)
        system = np.ones((count + 1, count + 1))  # the last row and column stand for the bias
        system[count, count] = 0
        system[:count, :count] = _products(self._examples) + np.diag(RIDGE / (count * self._say))
        inverse = np.linalg.inv(system)
        solution = inverse[:, :count] @ self._members
        left_out = self._members - solution[:count] / np.diag(inverse)[:count, None]
        # New texts drift towards the author with the most examples, and so do those left out.
        drift = self._say @ left_out
        return self._examples.T @ solution[:count], solution[count] - drift, left_out - drift

    def _calibrate(self) -> float:
        if self._members.sum(axis=0).min() < 3:
            return _FEW_EXAMPLES_SHARPNESS
        from scipy.optimize import minimize_scalar  # slow to import, and needed only here

        # A little doubt in the targets keeps the fit finite when every example comes out right.
        targets = self._members + 1 / len(self._labels)

        def loss(sharpness: float) -> float:
            return -float(self._say @ (targets * log_softmax(sharpness * self._left_out, 1)).sum(1))

        return float(minimize_scalar(loss, bounds=_SHARPNESS).x)

    def _centroids(self, rows: list[int], labels: Integers) -> Floats:
        """A column for each author: how these snippets differ from the other authors'."""
        members = np.eye(self._members.shape[1])[labels]
        present = members.any(axis=0)
        means = self._pool[rows].T @ (members / np.maximum(members.sum(axis=0), 1))
        return np.asarray((means - means[:, present].mean(axis=1, keepdims=True)) * present)

    def _judge_snippets(self, web_labels: Integers) -> Trust:
        """Snippets count only if their function words alone tell the examples' authors apart.

        Other words would prove nothing, since the queries were made of the examples' words.
        """
        classes = self._members.shape[1]
        if len(set(web_labels.tolist())) < classes:
            return Trust(np.zeros(classes), np.zeros(classes), 0.0)
        centroids = self._centroids(list(range(len(web_labels))), web_labels)
        scores = self._examples[:, self._function_words] @ centroids[self._function_words]
        right = (scores - self._say @ scores).argmax(axis=1) == self._labels
        own_right = self._left_out.argmax(axis=1) == self._labels
        skill, own_skill = (self._say @ hits - 1 / classes for hits in (right, own_right))
        # Unequal classes make fewer trials than there are examples.
        trials = round(1 / (self._say @ self._say))
        chance = bdtrc(round(trials * (self._say @ right)) - 1, trials, 1 / classes)
        source = (skill / max(skill, own_skill)) ** 2 if chance < GUARD_LEVEL else 0.0
        recalls = right @ self._members / self._members.sum(axis=0)
        agreement = np.maximum(0, (recalls - 1 / classes) / (1 - 1 / classes))
        return Trust(agreement, np.ones(classes), float(source))


def _choose_terms(counts: TermMatrix) -> tuple[list[str], Floats]:
    """The vocabulary, and what to multiply each term by."""
    terms, shares = list(counts.columns), root_shares(counts).values
    spread = np.sqrt(np.maximum(shares.power(2).mean(axis=0) - shares.mean(axis=0) ** 2, 0))
    if not (spread > 1e-6).any():
        raise InputError("The examples do not differ: there is nothing to learn from.")
    holders = counts.values.sign().sum(axis=0)
    commonest = np.argsort(-counts.values.sum(axis=0), kind="stable")
    commonest = commonest[holders[commonest] >= (2 if shares.shape[0] > 10 else 1)].tolist()
    words = [at for at in commonest if terms[at].startswith(WORDS)]
    single = [at for at in words if terms[at].count(" ") == 1]
    letters = [at for at in commonest if terms[at].startswith(LETTERS)]
    power = np.zeros(len(terms))
    for ranked, (most, share) in [
        (letters, LETTER_RUNS),
        (words, WORD_RUNS),
        (single, COMMON_WORDS),
    ]:
        if (own := spread[ranked[:most]]).any():
            damped = 1 / (own + own.mean() / 2)  # or a term that hardly varies would dominate
            power[ranked[:most]] += share * damped**2 / ((own * damped) ** 2).sum()
    kept = np.flatnonzero(power)
    scales = np.sqrt(power[kept] / (power @ spread**2))
    return [terms[at] for at in kept], scales


def _function_words(vocabulary: list[str], language: str) -> list[int]:
    wanted = {WORDS + word for word in stop_words(language)}
    return [at for at, term in enumerate(vocabulary) if term in wanted]


def _products(rows: sparse.csr_array) -> Floats:
    """Each row times each. They share so many terms that dense blocks are quicker."""
    columns, products = rows.tocsc(), np.zeros((rows.shape[0],) * 2)
    for start in range(0, rows.shape[1], _COLUMNS_AT_ONCE):
        block = columns[:, start : start + _COLUMNS_AT_ONCE].toarray()
        products += block @ block.T
    return products
