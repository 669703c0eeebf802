"""How long the thorough setting will take, said before it starts."""

from collections.abc import Sequence

from webst_core.corpus.splits import Split
from webst_core.events import duration
from webst_core.model.model import Model
from webst_core.recipes.auto.options import COMPACT, THOROUGH
from webst_core.recipes.auto.tuning import CompactTuning, EntailmentTuning
from webst_core.recipes.settings import Settings
from webst_core.text.encoders.catalogue import ENTAILMENT, MEGABYTES, folder_of
from webst_core.text.encoders.entailment import seconds_to_read

_SNIPPET = "x" * 300


def thorough_seconds(split: Split, settings: Settings, searches: bool) -> float:
    examples = split.examples
    is_left_out = settings.reads_names or examples.multi_label or examples.language != "en"
    if is_left_out or not settings.is_on(THOROUGH):
        return 0
    texts = [*examples.texts[: EntailmentTuning.examples], *(each.text for each in split.test)]
    if settings.is_on(COMPACT):  # the full model labels all that the compact one learns from
        texts += [*examples.unlabelled, *[_SNIPPET] * (CompactTuning.snippets * searches)]
    return seconds_to_read(texts, len(examples.classes))


def training_wait(split: Split, settings: Settings, searches: bool) -> str:
    """Empty without the thorough setting."""
    seconds = thorough_seconds(split, settings, searches)
    return f"Being thorough adds roughly {duration(seconds + 5)}.{_download()}" if seconds else ""


def classifying_wait(model: Model, sample: Sequence[str], rows: int) -> str:
    """Empty unless the model is a thorough one."""
    if not (model.is_thorough and sample):
        return ""
    each = seconds_to_read(sample, len(model.description.classes)) / len(sample)
    if rows:
        return f"This model is thorough: {rows:,} rows take roughly {duration(rows * each + 5)}."
    return f"This model is thorough: a thousand rows take roughly {duration(1000 * each)}."


def _download() -> str:
    if folder_of(ENTAILMENT).is_dir():
        return ""
    return f" It downloads a model once ({MEGABYTES[ENTAILMENT]} MB)."
