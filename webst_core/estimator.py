"""Webst as a scikit-learn classifier over raw strings."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from inspect import Parameter, Signature, signature
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.names import class_phrases
from webst_core.errors import InputError
from webst_core.estimator_labels import Labels
from webst_core.model.decision import Prediction
from webst_core.model.file import model_bytes
from webst_core.model.model import Model, as_batch
from webst_core.model.task import decide
from webst_core.pipeline.asking import USUAL_SHARE, SecondOpinion
from webst_core.pipeline.classifying import Searching, looked_up
from webst_core.pipeline.planning import fetch_snippets
from webst_core.pipeline.splitting import make_split
from webst_core.pipeline.teaching import with_lesson
from webst_core.pipeline.training import train_model
from webst_core.recipes.auto.options import EVERYTHING_ELSE, NAMES, TEACHER
from webst_core.recipes.common_options import LOOK_UP
from webst_core.recipes.registry import all_options
from webst_core.recipes.settings import Settings
from webst_core.records import write_atomically
from webst_core.sources.registry import open_sources, parse_sources
from webst_core.sources.source import Sources
from webst_core.text.arrays import Floats
from webst_core.text.batch import Batch
from webst_core.text.language import detect_language
from webst_core.text.language_codes import check_language
from webst_core.text.parts import Text

if TYPE_CHECKING:
    import pandas as pd

Named = str | PathLike[str] | Sequence[str | PathLike[str]] | None  # one source, or several

_NUMBERS_FOR_NAMES = (
    "The labels are numbers, so the classes' names cannot help. Give them as `class_names`, or "
    "set `names=False`."
)


def look_up(model: Model, texts: Iterable[str], source: Named) -> list[Text]:
    """Send each whole text to `source`, and return the texts with what was found about them.

    Give the result to the model's `predict`, `predict_proba` or `classify`.
    """
    sources = _open(source, model.description.language)
    if sources is None:
        raise InputError("Name a source to look the texts up in.")
    return looked_up(model, as_batch(texts).texts, Searching(sources))


def classify_and_ask(
    model: Model, texts: Iterable[object], ask: str = "chat", share: float = USUAL_SHARE
) -> pd.DataFrame:
    """As `model.classify`, but the least sure `share` of the texts go to a language model.

    `ask` is "chat" or "chat:MODEL". The added column `answered_by` says who answered each.
    """
    second = SecondOpinion.for_model(ask, model, share)

    def predict(read: Iterable[str | Text]) -> list[Prediction]:
        batch = Batch(read)
        return second.revise(batch.texts, model.predictions(batch))

    return model.answers_frame(texts, predict, shows_answerer=True)


def _open(source: Named, language: str) -> Sources | None:
    names = [source] if isinstance(source, str | PathLike) else source
    return open_sources(parse_sources(map(str, names or ())), language)


def _listing_every_option(init: Callable[..., None]) -> Signature:
    """scikit-learn reads an estimator's parameters from its signature, and so does `help`."""
    *own, _ = signature(init).parameters.values()
    options = [Parameter(e.name, Parameter.KEYWORD_ONLY, default=e.default) for e in all_options()]
    return Signature([*own, *options])


class WebSelfTrainingClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The model that `webst train` saves. The parameters are that command's options.

    `describe` maps classes to a few words, and `unlabelled` holds texts.
    `class_names` names the labels 0, 1, … Some of scikit-learn's tools, such as `VotingClassifier`,
    pass those on in place of your own. Give `sorted(set(y))`, or describe every class.
    `fit` searches only a `source` that you name, with queries made of the examples' words.
    People's names stay out of those for a remote source, unless they are in `release`.
    With `look_up`, both `fit` and `predict` send every whole text to that source.
    With `teacher="chat"`, `fit` sends unlabelled texts and examples to a language model.
    With `ask="chat"`, `predict` sends it the least sure `ask_share` of the texts.
    """

    def __init__(
        self,
        *,
        source: Named = None,
        release: Sequence[str] = (),
        describe: Mapping[Any, str] | None = None,
        class_names: Sequence[str] | None = None,
        unlabelled: Iterable[str] | None = None,
        language: str | None = None,
        ask: str | None = None,
        ask_share: float = USUAL_SHARE,
        **options: Any,
    ) -> None:
        self.source = source
        self.release = release
        self.describe = describe
        self.class_names = class_names
        self.unlabelled = unlabelled
        self.language = language
        self.ask = ask
        self.ask_share = ask_share
        for option in all_options():
            setattr(self, option.name, options.pop(option.name, option.default))
        if options:
            raise TypeError(f"{type(self).__name__} has no parameter {next(iter(options))!r}")

    __init__.__signature__ = _listing_every_option(__init__)  # type: ignore[attr-defined]

    def fit(self, X: Iterable[str], y: Any = None) -> Self:  # noqa: N803
        """Without `y`, it learns from the texts, and from `describe` or `class_names`."""
        settings, texts = self._settings(), as_batch(X).texts
        self._labels = labels = Labels(y, list(self.describe or {}), self.class_names)
        if y is not None:
            check_consistent_length(texts, range(len(labels)))
        split = make_split(self._corpus(texts, labels), settings)

        sources = _open(self.source, split.examples.language)
        if settings.is_on(LOOK_UP) and not sources:
            raise InputError("`look_up` needs a `source`. Whole texts go to it.")
        released = [self.release] if isinstance(self.release, str) else self.release
        pool, _ = fetch_snippets(split, settings, sources, released=released)
        pool = with_lesson(pool, split, settings)
        self.model_, problems = train_model(split, pool, settings)
        self.teaching_ = pool.lesson.teaching if pool.lesson else None
        if self.teaching_ and not (self.teaching_.weight and self.teaching_.examined):
            problems.append(self.teaching_.phrase)
        if pool.shortfall:
            problems.append(f"The fetch was partial. {pool.shortfall.phrase}")
        has_no_names = not any(class_phrases(split.examples).values())
        if settings.is_on(NAMES) and labels.are_numbers and has_no_names:
            problems.append(_NUMBERS_FOR_NAMES)
        for warning in (*settings.ignored(), *problems):
            warnings.warn(warning, stacklevel=2)

        classes = split.examples.classes
        self.classes_: NDArray[Any] = labels.of_classes(classes)
        # The model sorts its classes as text, where 10 comes before 2.
        self._order = [classes.index(labels.names[label]) for label in self.classes_.tolist()]
        return self

    def _settings(self) -> Settings:
        values = {option.name: getattr(self, option.name) for option in all_options()}
        paths = {
            name: fspath(value) for name, value in values.items() if isinstance(value, PathLike)
        }
        if (marked := values[EVERYTHING_ELSE.name]) is not None:
            values[EVERYTHING_ELSE.name] = str(marked)
        values[TEACHER.name] = values[TEACHER.name] or TEACHER.default
        return Settings.checked(**values | paths)

    def _corpus(self, texts: list[str], labels: Labels) -> Corpus:
        own = [] if self.unlabelled is None else as_batch(self.unlabelled).texts
        described = {
            labels.names.get(k, str(k)): words for k, words in (self.describe or {}).items()
        }
        return Corpus(
            documents=tuple(map(Document, texts, labels.as_text(), strict=False)),
            language=check_language(self.language)
            if self.language
            else detect_language(texts or own),
            descriptions=dict.fromkeys(labels.declared, "") | described,
            unlabelled=(*own, *texts[len(labels) :]),
            multi_label=labels.multi_label,
        )

    def predict_proba(self, X: Iterable[str]) -> Floats:  # noqa: N803
        check_is_fitted(self)
        texts = look_up(self.model_, X, self.source) if self.model_.description.searches else X
        if not self.ask:
            return self.model_.predict_proba(texts)[:, self._order]
        batch, facts = as_batch(texts), self.model_.description
        chances = self.model_.probabilities(batch)
        second = SecondOpinion.for_model(self.ask, self.model_, self.ask_share)
        for row, said in enumerate(second.revise(batch.texts, self.model_.predictions(batch))):
            if said.answered_by:  # which gives no probabilities
                chances[row] = np.isin(facts.classes, facts.task.classes_in(said.label))
        return chances[:, self._order]

    def predict(self, X: Iterable[str]) -> NDArray[Any]:  # noqa: N803
        chances = self.predict_proba(X)
        if not self._labels.multi_label:
            return np.asarray(self.classes_[decide(chances)])
        return self._labels.like_y(self.classes_, self.model_.description.task.chosen(chances))

    def score(self, X: Iterable[str], y: Any, sample_weight: Any = None) -> float:  # noqa: N803
        """The share of texts whose answer is right. With several labels, all of them must be."""
        predicted = self.predict(X)
        if self._labels.multi_label and predicted.ndim == 1:
            right = [set(said) == set(true) for said, true in zip(predicted, y, strict=True)]
            return float(np.average(right, weights=sample_weight))
        return float(accuracy_score(y, predicted, sample_weight=sample_weight))

    def save(self, path: str | PathLike[str]) -> None:
        """As a file for `load_model` and `webst predict`, in which labels are text."""
        check_is_fitted(self)
        write_atomically(Path(path), model_bytes(self.model_))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags
