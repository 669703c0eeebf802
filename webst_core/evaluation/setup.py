"""One combination of an experiment's settings, and how it is named."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from webst_core.recipes.common_options import FOR_EVERY_RECIPE, PER_CLASS, PER_ITERATION, RECIPE
from webst_core.recipes.option import Option, Stage
from webst_core.recipes.recipe import Recipe
from webst_core.recipes.registry import all_options
from webst_core.recipes.settings import Settings, recipe_for
from webst_core.records import Record
from webst_core.sources.chat.endpoint import is_chat
from webst_core.sources.registry import SourceNames, sources_key, sources_title
from webst_core.text.encoders.catalogue import NO_ENCODER
from webst_core.wording import counted

Value = bool | int | str | SourceNames | None


@dataclass(frozen=True, eq=False)
class _SourceOption(Option[SourceNames]):
    @property
    def annotation(self) -> Any:
        return SourceNames

    def shown(self, value: Any) -> str:
        return sources_title(value)


SOURCE = _SourceOption(
    "source",
    (),
    title="Source",
    help="Where to search.",
    stage=Stage.QUERIES,
    leads_the_verdict=True,
)


def axes() -> dict[str, Option[Any]]:
    """All that can be varied, by name, in the order in which tables list it."""
    own = [option for option in all_options() if option not in FOR_EVERY_RECIPE]
    return {option.name: option for option in (PER_CLASS, *own, SOURCE, *FOR_EVERY_RECIPE)}


class Setup(Record):
    settings: Settings = Settings()
    sources: SourceNames = ()
    per_class: int | None = Field(None, ge=1)  # None for all the examples

    @classmethod
    def of_run(cls, settings: Settings, sources: SourceNames, encoder: str | None) -> Setup:
        """With the encoder that it used, whichever it asked for."""
        used = settings.changed(encoder=encoder or NO_ENCODER)
        return cls(settings=used, sources=sources).effective()

    @property
    def writes(self) -> bool:
        return any(map(is_chat, self.sources))

    def value(self, name: str) -> Value:
        if name == PER_CLASS.name:
            return self.per_class
        if name == SOURCE.name:
            return self.sources
        value: Value = self.settings[axes()[name]]
        return value

    def with_values(self, **values: Any) -> Setup:
        per_class = values.pop(PER_CLASS.name, self.per_class)
        sources = values.pop(SOURCE.name, self.sources)
        settings = self.settings.changed(**values)
        return Setup.checked(settings=settings, sources=sources, per_class=per_class)

    def uses(self, option: Option[Any]) -> bool:
        if option.stage == Stage.LOOP and not self.sources:
            return False
        return option in (PER_CLASS, SOURCE) or self.settings.uses(option)

    def effective(self) -> Setup:
        """Equal for setups that would give the same results."""
        settings = self.settings if self.sources else self.settings.up_to(Stage.LEARNER)
        return self.changed(settings=settings.effective())

    def identity(self) -> dict[str, object]:
        """For the keys of stored trials, so its form must not change."""
        parts = {
            "settings": self.settings.chosen(),
            "source": sources_key(self.sources),
            "per_class": self.per_class,
        }
        return {name: part for name, part in parts.items() if part}

    def shown(self, name: str) -> str:
        """A setting's value in words, or nothing if it has no part in this setup."""
        option = axes()[name]
        if not self.uses(option):
            return ""
        return shown_value(option, self.value(name), recipe_for(self.settings))

    def phrase(self, name: str) -> str:
        if name == PER_CLASS.name:
            return (
                f"{counted(self.per_class, 'example')} a class"
                if self.per_class
                else "all examples"
            )
        shown = self.shown(name)
        return axes()[name].phrase(shown) if shown else ""

    def label(self, names: Iterable[str]) -> str:
        return ", ".join(filter(None, map(self.phrase, names))) or self.shown(RECIPE.name)


def shown_value(option: Option[Any], value: Value, recipe: Recipe) -> str:
    if value is not None:
        return option.shown(value)
    if option is PER_ITERATION:
        return recipe.usual_m
    return "all" if option is PER_CLASS else "default"


def differing(setups: Sequence[Setup]) -> list[str]:
    """The settings that take more than one value, where they have a part."""
    return [
        name
        for name, option in axes().items()
        if len({setup.value(name) for setup in setups if setup.uses(option)}) > 1
    ]
