"""Webst as a scikit-learn classifier over raw strings."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.splits import make_split
from webst_core.errors import InputError
from webst_core.model.decision import decide
from webst_core.model.file import model_bytes
from webst_core.model.model import as_batch
from webst_core.pipeline import run_all
from webst_core.records import write_atomically
from webst_core.settings import Settings
from webst_core.sources.registry import combine, open_sources
from webst_core.text.arrays import Floats
from webst_core.text.language import detect_language
from webst_core.text.language_codes import check_language


class WebSelfTrainingClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The filter arm of `webst train`. The parameters are that command's options.

    `describe` maps classes to a few words, and `unlabelled` holds texts.
    `fit` searches only a `source` that you name, with queries made of the examples' words.
    People's names stay out of those for a remote source, unless they are in `release`.
    """

    def __init__(
        self,
        *,
        recipe: str = "auto",
        kind: str = "topic",
        learner: str | None = None,
        features: str | None = None,
        information_gain: bool = False,
        fresh_pools: bool = False,
        names: bool = True,
        own_texts: bool = True,
        guard: bool = True,
        source: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
        release: Sequence[str] = (),
        describe: Mapping[Any, str] | None = None,
        unlabelled: Iterable[str] | None = None,
        encoder: str | PathLike[str] = "auto",
        language: str | None = None,
        per_iteration: int | None = None,
        iterations: int | None = None,
        snippets_per_class: int | None = None,
        queries_per_class: int | None = None,
        undersample: bool = False,
        seed: int = 0,
    ) -> None:
        self.recipe = recipe
        self.kind = kind
        self.learner = learner
        self.features = features
        self.information_gain = information_gain
        self.fresh_pools = fresh_pools
        self.names = names
        self.own_texts = own_texts
        self.guard = guard
        self.source = source
        self.release = release
        self.describe = describe
        self.unlabelled = unlabelled
        self.encoder = encoder
        self.language = language
        self.per_iteration = per_iteration
        self.iterations = iterations
        self.snippets_per_class = snippets_per_class
        self.queries_per_class = queries_per_class
        self.undersample = undersample
        self.seed = seed

    def fit(self, X: Iterable[str], y: ArrayLike) -> Self:  # noqa: N803
        chosen = {name: getattr(self, name) for name in Settings.model_fields}
        settings = Settings.checked(**chosen | {"encoder": fspath(self.encoder)})
        texts, labels = as_batch(X).texts, column_or_1d(np.asarray(y))
        given = np.asarray(y, dtype=object).ravel()  # or nan among strings would become "nan"
        if any(pd.isna(label) or not str(label).strip() for label in given):
            raise InputError("A label is missing. Give texts without one as `unlabelled`.")
        check_consistent_length(texts, labels)
        described = (
            dict(self.describe or {}) if settings.recipe == "auto" and settings.names else {}
        )
        classes = np.unique([*labels, *described] if described else labels)
        classes = classes.astype(object) if labels.dtype == object else classes
        corpus = Corpus(
            documents=tuple(map(Document, texts, map(str, labels))),
            language=check_language(self.language) if self.language else detect_language(texts),
            descriptions={str(label): words for label, words in described.items()},
            unlabelled=() if self.unlabelled is None else tuple(as_batch(self.unlabelled).texts),
        )
        names = [self.source] if isinstance(self.source, str | PathLike) else self.source
        source = open_sources(combine(map(str, names or ())), corpus.language)
        released = [self.release] if isinstance(self.release, str) else self.release
        run = run_all(make_split(corpus, settings), settings, source, released=released)
        problems = [*settings.ignored(), *run.outcome.warnings]
        if run.outcome.shortfall:
            problems.append(f"The fetch was partial. {run.outcome.shortfall.phrase}")
        for warning in problems:
            warnings.warn(warning, stacklevel=2)
        self.model_ = run.models["filter"]
        self.classes_: NDArray[Any] = classes
        return self

    def predict_proba(self, X: Iterable[str]) -> Floats:  # noqa: N803
        check_is_fitted(self)
        # The model sorts its classes as text, where 10 comes before 2.
        order = [self.model_.description.classes.index(str(label)) for label in self.classes_]
        return self.model_.predict_proba(X)[:, order]

    def predict(self, X: Iterable[str]) -> NDArray[Any]:  # noqa: N803
        best = decide(self.predict_proba(X))
        return np.asarray(self.classes_[best])

    def save(self, path: str | PathLike[str]) -> None:
        """As a file for `load_model` and `webst predict`, in which labels are text."""
        check_is_fitted(self)
        write_atomically(Path(path), model_bytes(self.model_))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags
