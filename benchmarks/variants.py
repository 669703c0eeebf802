"""The default recipe with one of its constants moved."""

from dataclasses import replace

from webst_core.recipes.auto.tuning import Tuning, Weight

_USUAL = Tuning()


def _scaled(weight: Weight, factor: float) -> Weight:
    return Weight(weight.words * factor, weight.embedding * factor)


VARIANTS = {
    "defaults": _USUAL,
    "names × ½": replace(_USUAL, name=_scaled(_USUAL.name, 0.5)),
    "names × 2": replace(_USUAL, name=_scaled(_USUAL.name, 2)),
    "snippets × ½": replace(_USUAL, snippets=_scaled(_USUAL.snippets, 0.5)),
    "snippets × 2": replace(_USUAL, snippets=_scaled(_USUAL.snippets, 2)),
    "no whitening": replace(_USUAL, example_scatter=0),
    "one name form": replace(_USUAL, english_name_forms=("{}",)),
    "lenient guard": replace(_USUAL, source_agreement=(0.2, 0.7)),
}
