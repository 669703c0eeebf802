"""The choices that shape a run. The pages, the commands and the estimator all fill in this."""

from typing import Literal

from pydantic import Field

from webst_core.records import Record

RecipeName = Literal["auto", "paper"]
LearnerName = Literal["nb", "svm"]
Kind = Literal["topic", "authorship"]
FeatureSet = Literal[
    "function_words",
    "content_words",
    "words",
    "word_1_2",
    "word_1_3",
    "word_2",
    "word_3",
    "characters",
]
RECIPE_NAMES: dict[RecipeName, str] = {"auto": "Automatic", "paper": "Published method"}
LEARNER_NAMES: dict[LearnerName, str] = {"nb": "Naive Bayes", "svm": "SVM"}
FEATURE_NAMES: dict[FeatureSet, str] = {
    "function_words": "Function words",
    "content_words": "Content words",
    "words": "All words",
    "word_1_2": "Word 1–2-grams",
    "word_1_3": "Word 1–3-grams",
    "word_2": "Word 2-grams",
    "word_3": "Word 3-grams",
    "characters": "Character 3-grams",
}

MAX_SNIPPETS_PER_CLASS = 10_000
MAX_QUERIES_PER_CLASS = 200
MAX_ITERATIONS = 50
MAX_SEED = 2**32 - 1


class Settings(Record):
    """`None` leaves a choice to the recipe or to the source."""

    recipe: RecipeName = "auto"
    kind: Kind = "topic"
    learner: LearnerName | None = None
    features: FeatureSet | None = None
    information_gain: bool = False  # keep only the features whose gain is above zero
    fresh_pools: bool = False  # each iteration chooses from N snippets of its own
    encoder: str = "auto"
    names: bool = True
    own_texts: bool = True
    guard: bool = True
    per_iteration: int | None = Field(None, ge=1, le=MAX_SNIPPETS_PER_CLASS)  # m
    iterations: int | None = Field(None, ge=1, le=MAX_ITERATIONS)  # σ
    snippets_per_class: int | None = Field(None, ge=1, le=MAX_SNIPPETS_PER_CLASS)  # N
    queries_per_class: int | None = Field(None, ge=1, le=MAX_QUERIES_PER_CLASS)  # K
    undersample: bool = False
    seed: int = Field(0, ge=0, le=MAX_SEED)

    def unused(self) -> set[str]:
        """The settings that this recipe and kind pass over."""
        if self.recipe == "paper":
            return {"encoder", "names", "own_texts", "guard"}
        paper_only = {"learner", "features", "information_gain", "fresh_pools"}
        return paper_only | ({"encoder", "own_texts"} if self.kind == "authorship" else set())

    def ignored(self) -> list[str]:
        """A note for each setting that was chosen, and has no effect."""
        chosen = self.model_dump(exclude_defaults=True)
        return [
            f"The {name.replace('_', ' ')} setting has no effect with this recipe and kind."
            for name in sorted(self.unused() & chosen.keys())
        ]

    def effective(self) -> "Settings":
        """Equal for settings that differ only in what is passed over, or in naming a default."""
        kept = Settings(**{name: value for name, value in self if name not in self.unused()})
        if self.recipe != "paper":
            return kept
        features = "content_words" if self.kind == "topic" else "word_1_2"
        return kept.changed(learner=self.learner or "nb", features=self.features or features)
