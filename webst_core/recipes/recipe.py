"""What a recipe provides.

`webst --help` lists every recipe's options. To keep that quick, a recipe's `__init__.py` imports
its planner and its trainer only when it is asked for them.
"""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from webst_core.recipes.common_options import ITERATIONS, PER_ITERATION, SNIPPETS_PER_CLASS
from webst_core.recipes.option import Option

if TYPE_CHECKING:
    from webst_core.corpus.corpus import Corpus
    from webst_core.learning.trainer import Trainer, TrainingData
    from webst_core.queries.plan import Budget, Planner
    from webst_core.recipes.settings import Settings


class Kind(NamedTuple):
    """Of task: what sets the classes apart."""

    name: str
    title: str
    can_be_described: bool  # whether descriptions and unlabelled texts tell anything
    seconds_per_character: float  # to read a text, for an experiment's estimate


TOPIC = Kind("topic", "Topic", can_be_described=True, seconds_per_character=3e-7)
AUTHORSHIP = Kind("authorship", "Authorship", can_be_described=False, seconds_per_character=2e-6)


class Recipe(ABC):
    """One way to plan queries and to learn, for one kind of task."""

    name: str
    title: str
    kind: Kind = TOPIC
    learner: str = ""  # for tables, if no option chooses it
    options: tuple[Option[Any], ...] = ()  # beside those for every recipe
    most_examples: int | None = None
    has_calibrated_confidence = True
    always_chooses = (
        False  # whether it is scored on its likeliest class, even with nothing to go on
    )
    # How many snippets a class takes in an iteration, if that is left open.
    usual_m: Literal["one per example", "a fifth"] = "one per example"

    @abstractmethod
    def planner(self, examples: Corpus, budget: Budget, settings: Settings) -> Planner: ...

    @abstractmethod
    def trainer(self, data: TrainingData, settings: Settings) -> Trainer: ...

    def takes_several_labels(self, settings: Settings) -> bool:
        return False

    def planner_for(self, examples: Corpus, budget: Budget, settings: Settings) -> Planner:
        if budget.writes:
            from webst_core.queries.brief import shown_part

            examples = shown_part(examples)
        return self.planner(examples.clearest_of_each_class(), budget, settings)

    def trainer_for(self, data: TrainingData, settings: Settings) -> Trainer:
        if not data.examples.task.several or self.takes_several_labels(settings):
            return self.trainer(data, settings)
        trainer = self.trainer(data.one_row_a_label(), settings)
        trainer.warnings.append("With these settings, each text is given only one of its labels.")
        return trainer

    def defaults(self) -> dict[Option[Any], Any]:
        """For options that were left open."""
        return {ITERATIONS: 5, SNIPPETS_PER_CLASS: 150}

    def hint(self, option: Option[Any], settings: Settings, examples: Corpus) -> str:
        """What happens if the option is left open."""
        if option is PER_ITERATION and self.usual_m == "a fifth":
            return "A fifth of those that qualify"
        if option is PER_ITERATION:
            return f"{min(examples.class_sizes.values())}, as in the smallest class"
        if option is SNIPPETS_PER_CLASS:
            return str(self.snippets_wanted(settings, len(examples.classes)))
        if option is ITERATIONS:
            return f"Up to {self.defaults()[ITERATIONS]}"
        return str(self.defaults().get(option, "As many as suit the source"))

    def check(self, corpus: Corpus, settings: Settings) -> None:  # noqa: B027
        """Raises `InputError` for settings that cannot work together, or with these texts."""

    def usable(self, corpus: Corpus, settings: Settings) -> tuple[Corpus, list[str]]:
        """The part of the corpus that it learns from, and notes on what it leaves aside."""
        return corpus, []

    def snippets_wanted(self, settings: Settings, classes: int) -> int:
        """For each class."""
        return settings.or_default(SNIPPETS_PER_CLASS)
