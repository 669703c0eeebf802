"""Ready designs: some everyday questions, and the experiments of the papers."""

import math
from typing import Any, NamedTuple

from webst_core.corpus.corpus import Corpus
from webst_core.errors import InputError
from webst_core.evaluation.design import Design
from webst_core.evaluation.setup import Setup
from webst_core.lab.experiment import NEEDS_LABELS
from webst_core.recipes.paper.options import FEATURES
from webst_core.recipes.recipe import Kind

_BOTH = (True, False)
_WEKA = ("weka_nb", "smo")
_PAPER = {"recipe": ("paper",), "kind": ("topic",), "learner": ("weka_nb",)}
_POETS = _PAPER | {"kind": ("authorship",)}
_NO_SEARCH = {"source": ((),)}  # one value, which is no source
_FIFTH_HELD_OUT = {"testing": "hold_out", "hold_out_share": 0.2}


class Preset(NamedTuple):
    title: str
    vary: dict[str, Any]
    options: dict[str, Any]

    def is_for(self, kind: Kind) -> bool:
        return kind.name in self.vary.get("kind", [kind.name])

    def on(self, base: Setup) -> Design:
        return Design(base=base, vary=self.vary, **self.options)


PRESETS = {
    "web": Preset("Does the web help?", {"per_class": (1, 2, 5)}, {"control": True}),
    "recipes": Preset("The two recipes", {"recipe": ("auto", "paper"), "per_class": (1, 5)}, {}),
    "parts": Preset(
        "What each part of the automatic recipe adds",
        {"recipe": ("auto",), "per_class": (2,), "encoder": ("auto", "none")}
        | dict.fromkeys(("names", "own_texts", "guard"), _BOTH),
        {},
    ),
    "disasters": Preset(
        "Paper: the disaster grid",
        _PAPER | {"per_class": (1, 2, 5, 10), "learner": _WEKA, "per_iteration": (1, None)},
        {"draws": 10},
    ),
    "learning-curve": Preset(
        "Paper: the Reuters learning curve",
        _PAPER | _NO_SEARCH | {"per_class": (10, 20, 30, 40, 50, 80, 100, None)},
        {},
    ),
    "enrichment": Preset(
        "Paper: the Reuters enrichment",
        _PAPER | {"per_class": (10, 100), "per_iteration": (10,), "iterations": (10,)},
        {},
    ),
    "features": Preset(
        "Paper: the poets' feature table",
        _POETS | _NO_SEARCH | {"features": FEATURES.worth_trying},
        {"testing": "k_fold", "folds": 10, "draws": 1},
    ),
    "poets": Preset(
        "Paper: the poets' enrichment",
        _POETS | {"features": ("word_1_2", "word_1_3")},
        _FIFTH_HELD_OUT,
    ),
    "n-grams": Preset(
        "Later study: n-grams, learners and information gain",
        _POETS
        | {"features": ("words", "word_2", "word_3"), "learner": _WEKA}
        | {"information_gain": (False, True), "fresh_pools": (True,), "iterations": (5,)}
        | {"snippets_per_class": (480,), "per_iteration": (12,)},
        _FIFTH_HELD_OUT,
    ),
}


def fitted(design: Design, corpus: Corpus, has_test_file: bool) -> Design:
    """The nearest design that these examples allow."""
    sizes = [size for size in corpus.class_sizes.values() if size]
    if not sizes:
        raise InputError(NEEDS_LABELS)
    if corpus.multi_label:  # a draw takes as many of a rare class as there are
        sizes = [min(max(sizes), len(corpus.documents))]
    if design.testing == "test_file" and not has_test_file:
        design = design.changed(testing="k_fold", draws=2)
    testable = sum(size for size in sizes if size > 1)
    design = design.changed(folds=max(2, min(design.folds, testable)))
    most = min(sizes) - math.ceil(design.held_share * min(sizes))
    if "per_class" not in design.vary:
        return design
    wanted = (
        size if isinstance(size, int) and size <= most else None
        for size in design.vary["per_class"]
    )
    return design.changed(vary=design.vary | {"per_class": tuple(dict.fromkeys(wanted))})
