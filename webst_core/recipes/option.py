"""How an option is declared.

The page's widget, the command's flag, the estimator's parameter, an experiment's axis and what a
change puts out of date all follow from the declaration.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import PurePath
from typing import Annotated, Any, Literal

from pydantic import Field


class Stage(IntEnum):
    """The first step of a run that an option changes. What was made before it can be used again."""

    SPLIT = 1  # which texts train, and which test
    QUERIES = 2
    LEARNER = 3
    LOOP = 4  # how snippets are taken, which is nothing to a run without a source


@dataclass(frozen=True, eq=False)
class Option[T](ABC):
    name: str
    default: T  # `None` leaves it to the recipe, or to the source
    title: str
    help: str
    stage: Stage
    label: str = ""  # on the page, where the title says too little
    wording: str = ""  # in the name of a setup, with {} for the value
    flag: str = ""  # a short one, beside that of its name
    # Whoever varies it is asking about it. The others are ways to ask about the web.
    leads_the_verdict: bool = False

    @property
    @abstractmethod
    def annotation(self) -> Any:
        """The type of its values, with their limits."""

    @property
    def worth_trying(self) -> tuple[Any, ...]:
        """The values that an experiment offers. With none, it is not offered."""
        return ()

    def shown(self, value: Any) -> str:
        return str(value)

    def phrase(self, shown: str) -> str:
        """For the name of a setup."""
        return self.wording.format(shown) if self.wording else f"{self.title.lower()} {shown}"


@dataclass(frozen=True, eq=False)
class Switch(Option[bool]):
    can_vary: bool = True

    @property
    def annotation(self) -> Any:
        return bool

    @property
    def worth_trying(self) -> tuple[Any, ...]:
        return (True, False) if self.can_vary else ()

    def shown(self, value: Any) -> str:
        return "on" if value else "off"


@dataclass(frozen=True, eq=False)
class Choice[T](Option[T]):
    titles: dict[str, str] = field(default_factory=dict)  # of all its values

    @property
    def annotation(self) -> Any:
        values: Any = Literal[tuple(self.titles)]
        return values | None if self.default is None else values

    @property
    def worth_trying(self) -> tuple[Any, ...]:
        return tuple(self.titles)

    def shown(self, value: Any) -> str:
        return self.titles[value]

    def phrase(self, shown: str) -> str:
        return shown


@dataclass(frozen=True, eq=False)
class Count[T](Option[T]):
    least: int = 1
    most: int = 1_000_000
    usual: tuple[int | None, ...] = ()

    @property
    def annotation(self) -> Any:
        number = Annotated[int, Field(ge=self.least, le=self.most)]
        return number | None if self.default is None else number

    @property
    def worth_trying(self) -> tuple[Any, ...]:
        return self.usual


@dataclass(frozen=True, eq=False)
class NameOrPath(Option[str]):
    titles: Mapping[str, str] = field(default_factory=dict)  # of the usual values

    @property
    def annotation(self) -> Any:
        return str

    @property
    def worth_trying(self) -> tuple[Any, ...]:
        return tuple(self.titles)

    def shown(self, value: Any) -> str:
        """Reports are passed on, so it holds no folder but the last."""
        return PurePath(value).name


@dataclass(frozen=True, eq=False)
class ModelName(NameOrPath):
    """A language model's, which may hold a slash and is never a folder."""

    def shown(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True, eq=False)
class ClassName(Option[str | None]):
    """One of the user's classes."""

    @property
    def annotation(self) -> Any:
        return str | None
