"""What an experiment varies, and the trials that follow from that."""

import math
from itertools import product
from typing import Literal, NamedTuple

from pydantic import Field

from webst_core.arms import ARMS, CONTROL, Arm
from webst_core.corpus.splits import HOLD_OUT_SHARE
from webst_core.errors import InputError
from webst_core.evaluation.setup import Setup, Value, axes
from webst_core.recipes.common_options import SEED, UNDERSAMPLE
from webst_core.recipes.settings import Settings
from webst_core.records import Record

Testing = Literal["test_file", "hold_out", "k_fold"]

MAX_DRAWS, MAX_FOLDS, MAX_TRIALS = 100, 20, 5000


class Trial(NamedTuple):
    """The arms of one setup, on one draw and fold."""

    setup: Setup
    draw: int
    fold: int = 0

    @property
    def settings(self) -> Settings:
        return self.setup.settings.changed(seed=self.setup.settings[SEED] + self.draw)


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
            raise InputError(f"Choose at least one value for “{axes()[empty[0]].title}”.")
        if math.prod(map(len, self.vary.values())) > MAX_TRIALS:
            raise _too_many()
        varied = {name: self.vary[name] for name in axes() if name in self.vary}
        return [
            self.base.with_values(**dict(zip(varied, values, strict=True)))
            for values in product(*varied.values())
        ]

    def setups(self) -> list[Setup]:
        return list(dict.fromkeys(point.effective() for point in self.points()))

    def draws_of(self, setup: Setup) -> int:
        """Draws that would all hold the same examples and test documents count once."""
        draws_examples = setup.per_class or setup.settings[UNDERSAMPLE]
        return self.draws if draws_examples or self.testing != "test_file" else 1

    def arms_of(self, setup: Setup) -> tuple[Arm, ...]:
        return (*ARMS, CONTROL) if self.control or setup.writes else ARMS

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

    def testing_phrase(self, draws: int) -> str:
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
