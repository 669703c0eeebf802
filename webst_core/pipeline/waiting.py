"""How long slow work will take, said before it starts."""

from collections.abc import Sequence
from typing import NamedTuple

from webst_core.corpus.splits import Split
from webst_core.events import duration
from webst_core.model.model import Model
from webst_core.recipes.auto.options import COMPACT, THOROUGH
from webst_core.recipes.auto.tuning import CompactTuning, EntailmentTuning, QuickTuning
from webst_core.recipes.settings import Settings
from webst_core.text.encoders.catalogue import ENTAILMENT, MEGABYTES, folder_of
from webst_core.text.encoders.entailment import seconds_to_read
from webst_core.text.encoders.runtime import thread_count
from webst_core.text.pooling import seconds_to_encode

_SNIPPET = "x" * 300
_WORTH_BEING_QUICK = 4000  # rows
_QUICK_SECONDS, _QUICK_ROW_SECONDS = 5, 1e-4
_LEAST_READ, _MOST_READ = 0.15, 0.6  # of the rows by the full model, for subjects and for opinions


class Times(NamedTuple):
    """Rough seconds to classify a table."""

    full: float
    quickest: float
    slowest: float

    @property
    def phrase(self) -> str:
        return (
            f"The full model takes roughly {duration(self.full)} for this table. The quick way "
            f"takes {duration(self.quickest)} to {duration(self.slowest)}, and gives the same "
            "answer for about 99 rows in 100."
        )


def classifying_times(model: Model, sample: Sequence[str], rows: int) -> Times | None:
    """Only where the quick way is likely to save time."""
    if rows < _WORTH_BEING_QUICK:
        return None
    seconds = seconds_to_encode(sample) / thread_count()
    if model.is_thorough:
        seconds += seconds_to_read(sample, len(model.description.classes))
    each, overhead = seconds / len(sample), _QUICK_SECONDS + rows * _QUICK_ROW_SECONDS
    first = QuickTuning.first_rows + QuickTuning.least_checks
    quick = (overhead + each * (first + share * rows) for share in (_LEAST_READ, _MOST_READ))
    times = Times(each * rows, *quick)
    return times if (times.quickest + times.slowest) / 2 < times.full else None


def thorough_seconds(split: Split, settings: Settings, searches: bool) -> float:
    examples = split.examples
    if examples.language != "en" or not settings.is_on(THOROUGH):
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
