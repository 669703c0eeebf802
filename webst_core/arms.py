"""The classifiers that a run compares. They differ only in which snippets they take."""

from typing import Final, Literal

Arm = Literal["baseline", "filter", "no_filter", "web_labels"]
ARMS: tuple[Arm, ...] = ("baseline", "filter", "no_filter")
CONTROL: Arm = "web_labels"
KEPT: Arm = "filter"  # the one that is saved, unless an exam of written texts chooses another
Scored = Arm | Literal["saved"]
SAVED: Final = "saved"  # whichever of a result's arms that is
ARM_NAMES: dict[Scored, str] = {
    SAVED: "The saved one",
    "baseline": "Baseline",
    "filter": "Web + filter",
    "no_filter": "Web, no filter",
    "web_labels": "Web, all trusted",
}
