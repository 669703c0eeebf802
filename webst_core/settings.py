"""The choices that shape a run. The pages, the commands and the estimator all fill in this."""

from typing import Literal

from pydantic import Field

from webst_core.records import Record

RecipeName = Literal["auto", "paper"]
LearnerName = Literal["nb", "svm"]
Arm = Literal["baseline", "filter", "no_filter"]
ARMS: tuple[Arm, ...] = ("baseline", "filter", "no_filter")
ARM_NAMES: dict[Arm, str] = {
    "baseline": "Baseline",
    "filter": "Web + filter",
    "no_filter": "Web, no filter",
}

MAX_SNIPPETS_PER_CLASS = 10_000
MAX_QUERIES_PER_CLASS = 200
MAX_ITERATIONS = 50
MAX_SEED = 2**32 - 1


class Settings(Record):
    """`None` leaves a choice to the recipe or to the source."""

    recipe: RecipeName = "auto"
    learner: LearnerName | None = None  # for `paper`
    encoder: str = "auto"  # for `auto`
    per_iteration: int | None = Field(None, ge=1, le=MAX_SNIPPETS_PER_CLASS)  # m
    iterations: int | None = Field(None, ge=1, le=MAX_ITERATIONS)  # σ
    snippets_per_class: int | None = Field(None, ge=1, le=MAX_SNIPPETS_PER_CLASS)  # N
    queries_per_class: int | None = Field(None, ge=1, le=MAX_QUERIES_PER_CLASS)  # K
    undersample: bool = False
    seed: int = Field(0, ge=0, le=MAX_SEED)
