"""The classifiers that a run compares. They differ only in which snippets they take."""

from typing import Literal

Arm = Literal["baseline", "filter", "no_filter", "web_labels"]
ARMS: tuple[Arm, ...] = ("baseline", "filter", "no_filter")
CONTROL: Arm = "web_labels"
KEPT: Arm = "filter"  # the one that is saved, and that answers unless another is chosen
ARM_NAMES: dict[Arm, str] = {
    "baseline": "Baseline",
    "filter": "Web + filter",
    "no_filter": "Web, no filter",
    "web_labels": "Web, all trusted",
}
