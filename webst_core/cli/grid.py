"""The flags of `webst compare` that take lists, and the design that follows from its flags."""

from collections.abc import Sequence
from inspect import Parameter
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from webst_core.cli.settings import Command, flag_for, help_for, names_of, with_flags
from webst_core.errors import InputError
from webst_core.recipes.common_options import PER_CLASS
from webst_core.recipes.option import NameOrPath, Option, Switch
from webst_core.recipes.registry import all_options
from webst_core.recipes.settings import Settings

if TYPE_CHECKING:
    from webst_core.evaluation.design import Design

_WORDS = {"all": None, "t": None, "|t|": None, "on": True, "off": False}


class Grid(NamedTuple):
    fixed: Settings
    vary: dict[str, tuple[Any, ...]]


class Testing(NamedTuple):
    on_a_file: bool
    hold_out: bool
    folds: int | None
    draws: int | None


def with_grid(command: Command) -> Command:
    """The command's `grid` parameter becomes a flag for each option."""
    flags = [
        _list_flag_for(option) if option.worth_trying else flag_for(option)
        for option in (PER_CLASS, *all_options())
    ]
    return with_flags(command, "grid", flags, _grid_of)


def _list_flag_for(option: Option[Any]) -> Parameter:
    meaning = help_for(option)
    if isinstance(option, Switch):
        meaning += " Give on, off or both."
    elif None in option.worth_trying:
        meaning += " Give all to leave it open."
    declared = typer.Option(
        *names_of(option),
        help=meaning,
        metavar="LIST",
        rich_help_panel="Grid: each takes a list, such as 1,5",
    )
    annotation: Any = Annotated[str | None, declared]
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _grid_of(**given: Any) -> Grid:
    fixed, vary = {}, {}
    for option in (PER_CLASS, *all_options()):
        if not option.worth_trying:
            fixed[option.name] = given[option.name]
        elif given[option.name] is not None:
            vary[option.name] = _values(option, given[option.name])
    return Grid(Settings.checked(**fixed), vary)


def _values(option: Option[Any], typed: str) -> tuple[Any, ...]:
    items = [item.strip() for item in typed.split(",") if item.strip()]
    if isinstance(option, NameOrPath):
        return tuple(items)
    return tuple(_WORDS.get(item.lower(), item) for item in items)


def design_of(grid: Grid, preset: str | None, sources: Sequence[str]) -> Design:
    from webst_core.evaluation.design import Design
    from webst_core.evaluation.setup import Setup
    from webst_core.lab.presets import PRESETS
    from webst_core.sources.registry import parse_sources

    design = Design(base=Setup(settings=grid.fixed))
    if preset is not None:
        if preset not in PRESETS:
            raise InputError(f"There is no such preset. Choose from: {', '.join(PRESETS)}.")
        design = PRESETS[preset].on(design.base)
    vary = design.vary | grid.vary
    if sources:  # a preset that searches nothing stays so
        vary = {"source": tuple(parse_sources([typed]) for typed in sources)} | vary
    return design.changed(vary=vary)


def tested(design: Design, testing: Testing, testable: int) -> Design:
    """`testable` is how many examples could be held out."""
    if [testing.on_a_file, testing.hold_out, testing.folds is not None].count(True) > 1:
        raise InputError("Give one of --test, --hold-out and --folds.")
    if testing.draws is not None:
        design = design.changed(draws=testing.draws)
    if testing.on_a_file:
        return design.changed(testing="test_file")
    if testing.hold_out:
        return design.changed(testing="hold_out")
    if testing.folds is not None:
        return design.changed(testing="k_fold", folds=testing.folds)
    if design.testing == "test_file":
        return design.changed(testing="k_fold", folds=max(2, min(design.folds, testable)))
    return design


def idle_flags(design: Design) -> list[str]:
    setups = design.setups()
    return [
        f"{names_of(option)[0]} has no effect with this recipe and kind."
        for option in all_options()
        if option.name in design.vary and not any(each.settings.uses(option) for each in setups)
    ]
