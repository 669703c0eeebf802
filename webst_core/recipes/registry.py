"""All the recipes, and all their options."""

from functools import cache
from typing import Any

from pydantic import create_model

from webst_core.errors import InputError
from webst_core.recipes.auto import AutoRecipe
from webst_core.recipes.common_options import FOR_EVERY_RECIPE, KIND, RECIPE
from webst_core.recipes.option import Choice, Option
from webst_core.recipes.paper import PaperRecipe
from webst_core.recipes.recipe import AUTHORSHIP, TOPIC, Recipe
from webst_core.recipes.style import StyleRecipe
from webst_core.records import Record

_recipes: dict[tuple[str, str], Recipe] = {}


def register(recipe: Recipe) -> None:
    known = {option.name: option for option in all_options()}
    for option in recipe.options:
        if known.get(option.name, option) is not option:
            raise ValueError(f"Another option is called {option.name}. Share it, or rename this.")
    _recipes[recipe.name, recipe.kind.name] = recipe
    _add_title(RECIPE, recipe.name, recipe.title)
    _add_title(KIND, recipe.kind.name, recipe.kind.title)
    all_options.cache_clear()
    validator.cache_clear()


def _add_title(option: Choice[str], value: str, title: str) -> None:
    """The default is listed first."""
    titles = option.titles | {value: title}
    option.titles.clear()
    option.titles.update(sorted(titles.items(), key=lambda pair: pair[0] != option.default))


def all_recipes() -> list[Recipe]:
    return list(_recipes.values())


def find_recipe(name: str, kind: str) -> Recipe:
    if (name, kind) not in _recipes:
        raise InputError(f"The recipe “{name}” is not made for {kind}.")
    return _recipes[name, kind]


@cache
def all_options() -> tuple[Option[Any], ...]:
    own = dict.fromkeys(option for recipe in _recipes.values() for option in recipe.options)
    return (RECIPE, KIND, *own, *FOR_EVERY_RECIPE)


@cache
def validator() -> type[Record]:
    """A record with a field for each option."""
    fields: dict[str, Any] = {each.name: (each.annotation, each.default) for each in all_options()}
    return create_model("Settings", __base__=Record, **fields)


# Stored fingerprints list the options in this order, so a new recipe goes last.
register(PaperRecipe(TOPIC, usual_features="content_words"))
register(PaperRecipe(AUTHORSHIP, usual_features="word_1_2", searches_stop_words=True))
register(AutoRecipe())
register(StyleRecipe())
