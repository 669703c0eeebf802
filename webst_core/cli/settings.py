"""A flag for each of the recipes' options."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from webst_core.recipes.option import (
    Choice,
    ClassName,
    Count,
    ModelName,
    NameOrPath,
    Option,
    Switch,
)
from webst_core.recipes.registry import all_options, all_recipes
from webst_core.recipes.settings import Settings

Command = Callable[..., None]


def with_settings(command: Command) -> Command:
    """The command's `settings` parameter becomes those flags."""
    return with_flags(command, "settings", list(map(flag_for, all_options())), Settings.checked)


def with_flags(
    command: Command, name: str, flags: list[Parameter], gather: Callable[..., object]
) -> Command:
    """Typer sees `flags` in place of the parameter `name`, which `gather` makes of them."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        values = {flag.name: arguments.pop(flag.name) for flag in flags}
        command(**arguments, **{name: gather(**values)})

    own = [each for each in signature(command).parameters.values() if each.name != name]
    parameters = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in (*own, *flags)]
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return run


def flag_for(option: Option[Any]) -> Parameter:
    names = names_of(option)
    if isinstance(option, Switch) and option.default:
        names = [f"{names[0]}/--no-{names[0].removeprefix('--')}"]
    kind = int | None if isinstance(option, Count) else option.annotation  # Settings has the limits
    declared = typer.Option(
        *names,
        help=help_for(option),
        metavar={Choice: "NAME", ClassName: "CLASS"}.get(type(option)),
        rich_help_panel="Method",
    )
    annotation: Any = Annotated[kind, declared]
    return Parameter(
        option.name, Parameter.KEYWORD_ONLY, default=option.default, annotation=annotation
    )


def names_of(option: Option[Any]) -> list[str]:
    long = f"--{option.name.replace('_', '-')}"
    return [long, option.flag] if option.flag else [long]


def help_for(option: Option[Any]) -> str:
    owners = dict.fromkeys(recipe.name for recipe in all_recipes() if option in recipe.options)
    parts = [f"For {' and '.join(owners)}."] if owners else []
    parts.append(option.help)
    if isinstance(option, Choice):
        parts.append(f"One of: {', '.join(option.titles)}.")
    if isinstance(option, ModelName):
        parts.append("Give chat, or chat:MODEL.")
    elif isinstance(option, NameOrPath):
        parts.append(f"Give {', '.join(option.titles)}, another name, or a folder.")
    return " ".join(parts)
