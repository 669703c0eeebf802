"""What an experiment varies, and the trials that follow from that."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from pydantic import Field

from webst_core.corpus.splits import HOLD_OUT_SHARE
from webst_core.errors import InputError
from webst_core.records import Record
from webst_core.settings import FEATURE_NAMES, LEARNER_NAMES, RECIPE_NAMES, Settings
from webst_core.sources.registry import NO_SOURCE, source_title

Testing = Literal["test_file", "hold_out", "k_fold"]
Value = bool | int | str | None

MAX_DRAWS, MAX_FOLDS, MAX_TRIALS = 100, 20, 5000
TITLES = {
    "per_class": "Examples a class",
    "recipe": "Recipe",
    "kind": "Kind",
    "learner": "Learner",
    "features": "Features",
    "information_gain": "Information gain",
    "fresh_pools": "Fresh pools",
    "names": "Class names",
    "encoder": "Encoder",
    "own_texts": "Own texts",
    "guard": "Guard",
    "source": "Source",
    "per_iteration": "m",
    "iterations": "σ",
    "snippets_per_class": "Snippets a class",
    "queries_per_class": "Queries a class",
    "undersample": "Under-sampling",
    "seed": "Seed",
}
_NEED_SNIPPETS = {"per_iteration": None, "iterations": None, "guard": True, "fresh_pools": False}


class Setup(Record):
    """One point of the grid."""

    settings: Settings = Settings()
    source: str
    per_class: int | None = Field(None, ge=1)  # None for all the examples

    def value(self, name: str) -> Value:
        holder = self.settings if name in Settings.model_fields else self
        value: Value = getattr(holder, name)
        return value

    def with_values(self, **values: Any) -> "Setup":
        own = {name: values.pop(name) for name in ("source", "per_class") if name in values}
        return self.changed(settings=self.settings.changed(**values), **own)

    def effective(self) -> "Setup":
        idle = _NEED_SNIPPETS if self.source == NO_SOURCE else {}
        return self.changed(settings=self.settings.changed(**idle).effective())

    def shown(self, name: str) -> str:
        """A setting's value in words, or nothing if it has no part in this setup."""
        value, settings = self.value(name), self.settings
        if name in settings.unused() or (self.source == NO_SOURCE and name in _NEED_SNIPPETS):
            return ""
        if isinstance(value, bool):
            return "on" if value else "off"
        if value is None:
            natural = "|T|" if settings.recipe == "paper" else "all"
            return {"per_class": "all", "per_iteration": natural}.get(name, "default")
        if name == "source":
            return source_title(self.source)
        if name == "encoder":
            return PurePath(settings.encoder).name
        known: dict[str, Any] = {
            "recipe": RECIPE_NAMES,
            "learner": LEARNER_NAMES,
            "features": FEATURE_NAMES,
        }
        return str(known.get(name, {}).get(value, value))

    def phrase(self, name: str) -> str:
        if not (shown := self.shown(name)) or name in ("recipe", "learner", "features"):
            return shown
        if name == "per_class":
            value = self.per_class
            return f"{shown} example{'s' * (value != 1)}" + " a class" * bool(value)
        title = TITLES[name]
        return f"{title} = {shown}" if len(title) == 1 else f"{title.lower()} {shown}"

    def label(self, names: Iterable[str]) -> str:
        return ", ".join(filter(None, map(self.phrase, names))) or self.shown("recipe")


def differing(setups: Sequence[Setup]) -> list[str]:
    """The settings that take more than one value, where they have a part."""
    return [name for name in TITLES if len({s.value(name) for s in setups if s.shown(name)}) > 1]


class Trial(NamedTuple):
    """The arms of one setup, on one draw and fold."""

    setup: Setup
    draw: int
    fold: int = 0

    @property
    def settings(self) -> Settings:
        return self.setup.settings.changed(seed=self.setup.settings.seed + self.draw)


class Design(Record):
    base: Setup
    vary: dict[str, tuple[Value, ...]] = {}  # noqa: RUF012
    draws: int = Field(5, ge=1, le=MAX_DRAWS)
    testing: Testing = "test_file"
    folds: int = Field(5, ge=2, le=MAX_FOLDS)
    hold_out_share: float = Field(HOLD_OUT_SHARE, gt=0, lt=1)
    control: bool = False  # add the arm that trusts every web label

    def points(self) -> list[Setup]:
        """Every combination, with the settings that its recipe will pass over."""
        if empty := [name for name, values in self.vary.items() if not values]:
            raise InputError(f"Choose at least one value for “{TITLES[empty[0]]}”.")
        if math.prod(map(len, self.vary.values())) > MAX_TRIALS:
            raise _too_many()
        axes = {name: self.vary[name] for name in TITLES if name in self.vary}
        return [
            self.base.with_values(**dict(zip(axes, values, strict=True)))
            for values in product(*axes.values())
        ]

    def setups(self) -> list[Setup]:
        return list(dict.fromkeys(point.effective() for point in self.points()))

    def draws_of(self, setup: Setup) -> int:
        """Draws that would all hold the same examples and test documents count once."""
        fixed = self.testing == "test_file" and not (setup.per_class or setup.settings.undersample)
        return 1 if fixed else self.draws

    @property
    def folds_per_draw(self) -> int:
        return self.folds if self.testing == "k_fold" else 1

    @property
    def held_share(self) -> float:
        """Of the examples, in one trial."""
        shares = {"test_file": 0, "hold_out": self.hold_out_share, "k_fold": 1 / self.folds}
        return shares[self.testing]

    def trials(self) -> list[Trial]:
        """Draw by draw, so that an experiment that is cut short has covered every setup."""
        setups = self.setups()
        if sum(map(self.draws_of, setups)) * self.folds_per_draw > MAX_TRIALS:
            raise _too_many()
        return [
            Trial(setup, draw, fold)
            for draw in range(self.draws)
            for fold in range(self.folds_per_draw)
            for setup in setups
            if draw < self.draws_of(setup)
        ]

    def testing_phrase(self) -> str:
        draws = max(map(self.draws_of, self.setups()))
        if self.testing == "test_file":
            return f"{draws} draws of examples on one test set" if draws > 1 else "one run"
        times = f", repeated {draws} times" if draws > 1 else ""
        if self.testing == "k_fold":
            return f"{self.folds}-fold cross-validation{times}"
        return f"a {self.hold_out_share:.0%} hold-out{times}"


def _too_many() -> InputError:
    return InputError(
        f"An experiment can have at most {MAX_TRIALS:,} trials: setups × draws × folds. "
        "Vary less, or use fewer draws."
    )
