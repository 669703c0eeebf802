"""Results set side by side: their figures, and which differences are more than luck."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np

from webst_core.arms import CONTROL, SAVED, Arm, Scored
from webst_core.evaluation.changes import PAIRS, SELF_TRAINING, WEB, WRITTEN, Pair
from webst_core.evaluation.design import Design, Trial
from webst_core.evaluation.label_scores import Marks
from webst_core.evaluation.result import Result
from webst_core.evaluation.scores import Measure, score
from webst_core.evaluation.setup import Setup, differing
from webst_core.evaluation.significance import (
    Difference,
    Paired,
    accuracy_interval,
    mcnemar,
    over_draws,
)
from webst_core.model.task import SEVERAL_LABELS
from webst_core.recipes.settings import Settings
from webst_core.sources.chat.endpoint import CHAT
from webst_core.sources.registry import SourceNames
from webst_core.text.arrays import Floats


class Contrast(NamedTuple):
    """One setup's arm, less another's."""

    setup: Setup
    arm: Scored
    other: Setup
    against: Scored


class Effect(NamedTuple):
    """What one value of a setting does to the arm that is kept, beside the first value."""

    setting: str
    value: str
    first: str
    difference: Difference

    @property
    def title(self) -> str:
        return f"{self.value} vs {self.first}"


class Comparison:
    """`results` may be incomplete. The design fixes the number of comparisons all the same."""

    def __init__(self, design: Design, results: Mapping[Trial, Result]) -> None:
        self.design, self.planned, self.finished = design, len(design.trials()), len(results)
        self.results = {trial: result for trial, result in results.items() if result.truth}
        self._by_setup: dict[Setup, dict[tuple[int, int], Result]] = defaultdict(dict)
        for trial, result in self.results.items():
            self._by_setup[trial.setup][trial.draw, trial.fold] = result
        planned = design.setups()
        self.varied = differing(planned)
        self.setups = [setup for setup in planned if setup in self._by_setup]
        self.searching = [setup for setup in self.setups if setup.sources]
        self.writes = any(setup.writes for setup in planned)
        self.web_pair = WRITTEN if self.writes else WEB
        self.pairs = tuple(dict.fromkeys([self.web_pair, *PAIRS]))
        if all(CONTROL in design.arms_of(setup) for setup in planned if setup.sources):
            self.pairs += (SELF_TRAINING,) if design.control or self.writes else ()
        # Each pair is tested in each setup that searches and, with several, in them all together.
        searching = sum(bool(setup.sources) for setup in planned)
        self.family_size = len(self.pairs) * (searching + 1 if searching > 1 else searching)
        # Of a run, or of an experiment that is no more than one. It may have tested nothing.
        self.only_result = next(iter(results.values()), None) if self.planned == 1 else None
        self._parts: dict[tuple[Setup, Scored, Measure], dict[tuple[int, int], Paired]] = {}
        self._differences: dict[Measure, dict[tuple[Setup | None, Pair], Difference]] = {}

    @classmethod
    def of_run(cls, result: Result, settings: Settings, sources: SourceNames = ()) -> Self:
        """A run is an experiment of one trial. Without `sources`, the result's own is named."""
        if result.searched:
            sources = sources or (CHAT if result.written else result.source,)
        design = Design(base=Setup.of_run(settings, sources, result.encoder), draws=1)
        return cls(design, {design.trials()[0]: result})

    @cached_property
    def arms(self) -> tuple[Arm, ...]:
        return max(map(self.arms_of, self.setups), key=len, default=("baseline",))

    def arms_of(self, setup: Setup) -> tuple[Arm, ...]:
        """Without a source, the arms are one and the same."""
        return self.design.arms_of(setup) if setup.sources else ("baseline",)

    def testing_phrase(self) -> str:
        """Of the draws that have been made."""
        return self.design.testing_phrase(len({trial.draw for trial in self.results}))

    def label(self, setup: Setup | None) -> str:
        return setup.label(self.varied) if setup else "All setups together"

    def series(self, setup: Setup) -> str:
        """What a setup shares with the others on its learning curve."""
        return setup.label(name for name in self.varied if name != "per_class")

    def results_of(self, setup: Setup) -> list[Result]:
        return list(self._by_setup[setup].values())

    def draws_of(self, setup: Setup) -> list[list[Result]]:
        """Each draw's folds. They are always scored together, as one test set."""
        draws = defaultdict(list)
        for (draw, _), result in self._by_setup[setup].items():
            draws[draw].append(result)
        return list(draws.values())

    @cached_property
    def tested(self) -> int:
        """How many different documents were scored."""
        return len({document for result in self.results.values() for document in result.documents})

    @property
    def multi_label(self) -> bool:
        return any(result.multi_label for result in self.results.values())

    def micro_f1(self, setups: Sequence[Setup], arm: Scored) -> float:
        results = (result for setup in setups for result in self.results_of(setup))
        return fmean(result.micro_f1(arm) or 0 for result in results)

    def size(self, setup: Setup) -> float:
        """Examples a class."""
        means = (each.examples / len(each.classes) for each in self.results_of(setup))
        return setup.per_class or round(fmean(means), 1)

    def by_draw(self, setup: Setup, arm: Scored, measure: Measure) -> dict[int, float]:
        draws = defaultdict(list)
        for (draw, _), paired in self._scored(setup, arm, measure).items():
            draws[draw].append(paired.parts)
        return {draw: float(np.concatenate(folds).mean()) for draw, folds in draws.items()}

    def mean(self, setup: Setup, arm: Scored, measure: Measure = "accuracy") -> float:
        return fmean(self.by_draw(setup, arm, measure).values())

    def answered(self, setups: Sequence[Setup], arm: Scored) -> float:
        """The share of the test documents that did not get "unsure"."""
        results = [result for setup in setups for result in self.results_of(setup)]
        return fmean([r.answered(arm) or 0 for r in results], [r.tested for r in results])

    def interval(self, setup: Setup, arm: Scored) -> tuple[float, float]:
        """Of one arm's accuracy."""
        draws = list(self._scored(setup, arm, "accuracy").values())
        if len(draws) == 1:
            return accuracy_interval(self.mean(setup, arm), len(draws[0].parts))
        found = over_draws(draws, self._overlap)
        return max(0, found.low), found.high

    def differences(
        self, measure: Measure = "accuracy"
    ) -> dict[tuple[Setup | None, Pair], Difference]:
        """Between the arms of each setup that searches, and under `None` of them all together."""
        if measure not in self._differences:
            groups: dict[Setup | None, list[Setup]] = {s: [s] for s in self.searching}
            if len(self.searching) > 1:
                groups = {None: self.searching} | groups
            found = {
                (key, (arm, against)): self._difference(
                    [Contrast(s, arm, s, against) for s in setups], measure, self.family_size
                )
                for key, setups in groups.items()
                for arm, against in self.pairs
            }
            self._differences[measure] = {key: each for key, each in found.items() if each}
        return self._differences[measure]

    def effects(self, measure: Measure = "accuracy") -> list[Effect]:
        contrasts: dict[tuple[str, str, str], dict[Contrast, None]] = defaultdict(dict)
        for point in self.design.points():
            for name in self.design.vary.keys() - {"per_class"}:
                setup = point.effective()
                other = point.with_values(**{name: self.design.vary[name][0]}).effective()
                if setup != other:
                    key = (setup.phrase(name), other.phrase(name), name)
                    contrasts[key][Contrast(setup, SAVED, other, SAVED)] = None
        return [
            Effect(name, value, first, difference)
            for (value, first, name), group in sorted(contrasts.items())
            if (difference := self._difference(list(group), measure, len(contrasts)))
        ]

    @cached_property
    def _overlap(self) -> float | None:
        shares = [each.overlap for each in self.results.values() if each.overlap is not None]
        return fmean(shares) if shares else None

    def _scored(self, setup: Setup, arm: Scored, measure: Measure) -> dict[tuple[int, int], Paired]:
        """A draw's folds are scored together, since one fold may lack most classes."""
        if (setup, arm, measure) not in self._parts:
            draws: dict[int, dict[int, Result]] = defaultdict(dict)
            for (draw, fold), result in self._by_setup.get(setup, {}).items():
                draws[draw][fold] = result
            scored = self._parts[setup, arm, measure] = {}
            for draw, folds in draws.items():
                ends = np.cumsum([len(each.truth) for each in folds.values()])[:-1]
                pieces = np.split(_parts_of(list(folds.values()), arm, measure), ends)
                for (fold, result), parts in zip(folds.items(), pieces, strict=True):
                    scored[draw, fold] = Paired(np.array(result.documents), parts)
        return self._parts[setup, arm, measure]

    def _difference(
        self, contrasts: Sequence[Contrast], measure: Measure, comparisons: int
    ) -> Difference | None:
        """The mean of the contrasts, over the draws that all of them have finished."""
        draws = max(self.design.draws_of(contrast.setup) for contrast in contrasts)
        each = [self._paired(contrast, measure, draws) for contrast in contrasts]
        common = sorted(set.intersection(*map(set, each)))
        paired = [_mean_of([found[key] for found in each]) for key in common]
        if len(paired) == len(contrasts) == 1 and measure == "accuracy":
            parts = paired[0].parts
            return mcnemar(int((parts > 0).sum()), int((parts < 0).sum()), len(parts), comparisons)
        return over_draws(paired, self._overlap, comparisons) if paired else None

    def _paired(
        self, contrast: Contrast, measure: Measure, draws: int
    ) -> dict[tuple[int, int], Paired]:
        first = self._scored(contrast.setup, contrast.arm, measure)
        second = self._scored(contrast.other, contrast.against, measure)
        paired = {
            key: Paired(one.documents, one.parts - second[key].parts)
            for key, one in first.items()
            if key in second and np.array_equal(one.documents, second[key].documents)
        }
        if paired and self.design.draws_of(contrast.setup) < draws:  # its one draw stands for all
            return {(draw, 0): paired[0, 0] for draw in range(draws)}
        return paired


def _parts_of(folds: Sequence[Result], arm: Scored, measure: Measure) -> Floats:
    if measure == "accuracy" or not folds[0].multi_label:
        truth = list(chain(*(each.truth for each in folds)))
        return score(truth, list(chain(*(each.arm(arm).predictions for each in folds))), measure)
    true_sets = list(chain(*(each.true_answers for each in folds)))
    said_sets = list(chain(*(each.predicted(arm) for each in folds)))
    return Marks.of(true_sets, said_sets, (), SEVERAL_LABELS).parts(measure)


def _mean_of(draws: Sequence[Paired]) -> Paired:
    if len(draws) == 1:
        return draws[0]
    documents, places = np.unique(np.concatenate([d.documents for d in draws]), return_inverse=True)
    parts = np.bincount(places, np.concatenate([d.parts for d in draws])) / np.bincount(places)
    return Paired(documents, parts - parts.mean() + fmean(d.parts.mean() for d in draws))
