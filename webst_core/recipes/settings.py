"""A value for every option. The pages, the commands and the estimator all fill in this."""

from typing import TYPE_CHECKING, Any

from pydantic import ConfigDict, model_validator

from webst_core.recipes.common_options import FOR_EVERY_RECIPE, KIND, LOOK_UP, RECIPE, TARGET_FIRST
from webst_core.recipes.option import Choice, Option, Stage, Switch
from webst_core.recipes.recipe import Recipe
from webst_core.recipes.registry import all_options, find_recipe, validator
from webst_core.records import Record

if TYPE_CHECKING:
    from webst_core.corpus.corpus import Corpus


class Settings(Record):
    """It is made by name, as `Settings(seed=1)`, and read by option, as `settings[SEED]`."""

    model_config = ConfigDict(extra="allow")

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)

    @model_validator(mode="before")
    @classmethod
    def _check_and_complete(cls, values: Any) -> dict[str, Any]:
        return dict(validator().model_validate(values))

    def __getitem__[T](self, option: Option[T]) -> T:
        assert self.model_extra is not None
        value: T = self.model_extra.get(option.name, option.default)
        return value

    def __hash__(self) -> int:
        assert self.model_extra is not None
        return hash(tuple(self.model_extra.values()))

    def or_default[T](self, option: Option[T | None]) -> T:
        """The recipe's own value, if the option was left open."""
        value = self[option]
        default: T = recipe_for(self).defaults()[option]
        return default if value is None else value

    def chosen(self) -> dict[str, Any]:
        """Those that differ from their defaults. A new option thus changes no fingerprint."""
        return {each.name: self[each] for each in all_options() if self[each] != each.default}

    def uses(self, option: Option[Any]) -> bool:
        return option in (RECIPE, KIND, *FOR_EVERY_RECIPE, *recipe_for(self).options)

    def is_on(self, switch: Switch) -> bool:
        return self[switch] and self.uses(switch)

    @property
    def reads_names(self) -> bool:
        """Names come from every language, whichever the texts around them are in."""
        return self.is_on(LOOK_UP) or self.is_on(TARGET_FIRST)

    def ignored(self) -> list[str]:
        """A note for each option that was chosen, and has no effect."""
        idle = [e.name for e in all_options() if self[e] != e.default and not self.uses(e)]
        return [
            f"The {name.replace('_', ' ')} setting has no effect with this recipe and kind."
            for name in sorted(idle)
        ]

    def up_to(self, stage: Stage) -> Settings:
        """Equal for settings that lead to the same work, as far as that stage."""
        return Settings(**{each.name: self[each] for each in all_options() if each.stage <= stage})

    def effective(self) -> Settings:
        """Equal for settings that differ only in what is passed over, or in naming a default."""
        values, defaults = {}, recipe_for(self).defaults()
        for option in filter(self.uses, all_options()):
            is_open_choice = isinstance(option, Choice) and self[option] is None
            values[option.name] = defaults[option] if is_open_choice else self[option]
        return Settings(**values)


def recipe_for(settings: Settings) -> Recipe:
    return find_recipe(settings[RECIPE], settings[KIND])


def needs_only_english(examples: Corpus, settings: Settings) -> bool:
    return examples.language == "en" if settings.reads_names else examples.all_english
