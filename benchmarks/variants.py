"""The default recipe with one of its constants moved."""

from contextlib import AbstractContextManager, nullcontext
from unittest import mock

from webst_core.learning import auto, guard, prototypes

DEFAULTS = "defaults"


def _scaled(weight: prototypes.Weight, factor: float) -> prototypes.Weight:
    return prototypes.Weight(weight.words * factor, weight.embedding * factor)


VARIANTS: dict[str, tuple[object, str, object]] = {
    "names × ½": (prototypes, "NAME", _scaled(prototypes.NAME, 0.5)),
    "names × 2": (prototypes, "NAME", _scaled(prototypes.NAME, 2)),
    "snippets × ½": (prototypes, "ALL_SNIPPETS", _scaled(prototypes.ALL_SNIPPETS, 0.5)),
    "snippets × 2": (prototypes, "ALL_SNIPPETS", _scaled(prototypes.ALL_SNIPPETS, 2)),
    "no whitening": (prototypes, "EXAMPLE_WHITENING", 0.0),
    "one name form": (auto, "NAME_FORMS", {}),
    "lenient guard": (guard, "SOURCE_AGREEMENT", (0.2, 0.7)),
}


def applied(name: str) -> AbstractContextManager[object]:
    return nullcontext() if name == DEFAULTS else mock.patch.object(*VARIANTS[name])
