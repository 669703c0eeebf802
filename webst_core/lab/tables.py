"""An experiment's comparison as tables, for pages, reports and files. Scores are fractions."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from statistics import fmean, stdev

import pandas as pd

from webst_core.arms import ARM_NAMES, KEPT
from webst_core.corpus.leaks import Leaks
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.result import Result
from webst_core.evaluation.scores import MEASURES, Measure
from webst_core.evaluation.setup import Setup, axes
from webst_core.evaluation.significance import Difference
from webst_core.recipes.common_options import PER_CLASS, SEED
from webst_core.recipes.settings import recipe_for
from webst_core.sources.registry import sources_title

Draws = Sequence[Sequence[Result]]  # each with its folds


def cells(comparison: Comparison) -> list[dict[str, object]]:
    """A row for each arm of each trial. The folds of a draw share its scores."""
    rows = []
    for trial, result in comparison.results.items():
        setup = trial.setup
        values: dict[str, object] = {
            name: setup.value(name) if option is PER_CLASS or setup.settings.uses(option) else None
            for name, option in axes().items()
        }
        values |= {
            "learner": values["learner"] or recipe_for(setup.settings).learner,
            "source": sources_title(setup.sources),
            "seed": trial.settings[SEED],
            "draw": trial.draw,
            "fold": trial.fold,
        }
        for arm in comparison.arms_of(setup):
            scores: dict[str, float | None] = {
                str(m): comparison.by_draw(setup, arm, m)[trial.draw] for m in MEASURES
            }
            scores["fold_accuracy"] = result.accuracy(arm)
            scores["saved"] = arm == result.kept or not setup.sources
            scores["answered"] = result.answered(arm)
            if result.multi_label:
                scores["micro_f1"] = result.micro_f1(arm)
            counts = {"snippets": result.arms[arm].snippets, "test_documents": len(result.truth)}
            leaks = {f"leaked_{name}": count for name, count in result.leaks}
            rows.append({**values, "arm": arm, **scores, **counts, **leaks})
    return rows


def scores(comparison: Comparison, measures: Sequence[Measure] = tuple(MEASURES)) -> pd.DataFrame:
    """A row for each setup, arm and measure. `spread` is the standard deviation over draws."""
    rows = []
    arms = [(setup, arm) for setup in comparison.setups for arm in comparison.arms_of(setup)]
    for (setup, arm), measure in product(arms, measures):
        values = list(comparison.by_draw(setup, arm, measure).values())
        rows.append(
            {
                "setup": comparison.label(setup),
                "series": comparison.series(setup),
                "per_class": comparison.size(setup),
                "arm": arm,
                "measure": measure,
                "mean": fmean(values),
                "spread": stdev(values) if len(values) > 1 else 0.0,
                "draws": len(values),
                "answered": comparison.answered([setup], arm),
            }
        )
    return pd.DataFrame(rows)


def _described(difference: Difference) -> dict[str, object]:
    return difference._asdict() | {"reading": difference.reading}


def differences(comparison: Comparison, measure: Measure) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "setup": comparison.label(setup),
            "arm": arm,
            "against": against,
            "comparison": f"{ARM_NAMES[arm]} vs {ARM_NAMES[against]}",
            "measure": measure,
            **_described(difference),
        }
        for (setup, (arm, against)), difference in comparison.differences(measure).items()
    )


def effects(comparison: Comparison, measure: Measure) -> pd.DataFrame:
    return pd.DataFrame(
        {"comparison": effect.title, "measure": measure, **_described(effect.difference)}
        for effect in comparison.effects(measure)
    )


def _recall_counts(draws: Draws) -> pd.DataFrame:
    """Each class's test documents in each fold, and how many of them an arm had found by then."""
    courses = [arm.course for folds in draws for result in folds for arm in result.arms.values()]
    iterations, rows = range(max(2, *map(len, courses))), []
    for draw, folds in enumerate(draws):
        for result in folds:
            answers = result.answers
            sizes = Counter(answers[number] for number in result.truth)
            for name, arm in result.arms.items():
                if not arm.course:  # format 1 kept none
                    continue
                for iteration in iterations:
                    stage = arm.course[min(iteration, len(arm.course) - 1)]  # it may have stopped
                    for label, recall in stage.recalls.items():
                        found = round(recall * sizes[label])
                        rows.append((label, name, iteration, draw, found, sizes[label]))
    return pd.DataFrame(rows, columns=["label", "arm", "iteration", "draw", "found", "tested"])


def _share_found(draws: Draws, by: list[str]) -> pd.DataFrame:
    """Pooled over a draw's folds, then averaged over the draws."""
    totals = _recall_counts(draws).groupby([*by, "draw"])[["found", "tested"]].sum()
    shares = totals["found"] / totals["tested"]
    return shares.groupby(by).mean().rename("mean").reset_index()


def accuracy_by_iteration(draws: Draws) -> pd.DataFrame:
    return _share_found(draws, ["arm", "iteration"])


def recall_by_iteration(draws: Draws) -> pd.DataFrame:
    return _share_found(draws, ["label", "arm", "iteration"])


def accuracy_by_pace(comparison: Comparison, like: Setup) -> pd.DataFrame:
    """The kept arm after each iteration, for each number of snippets taken at a time."""
    others = [name for name in comparison.varied if name not in ("per_iteration", "iterations")]
    cells: dict[tuple[str, int], float] = {}
    for setup in comparison.searching:
        if setup.label(others) == like.label(others):
            course = accuracy_by_iteration(comparison.draws_of(setup))
            for iteration, mean in enumerate(course["mean"][course["arm"] == KEPT]):
                cells.setdefault((setup.shown("per_iteration"), iteration), mean)
    return pd.DataFrame(
        [(*key, mean) for key, mean in cells.items()], columns=["snippets", "iterations", "mean"]
    )


def refusals(results: Sequence[Result], by: list[str]) -> pd.DataFrame:
    """`by` is `label`, or `label` and `query`. Counts are summed over the trials."""
    rows = [query for result in results for query in result.filtering.queries]
    frame = pd.DataFrame(rows, columns=["label", "query", "snippets", "refused"])
    totals = frame.groupby(by, as_index=False)[["snippets", "refused"]].sum()
    return totals.assign(share=totals["refused"] / totals["snippets"])


def notes(comparison: Comparison) -> list[str]:
    results = list(comparison.results.values())
    most = {n: max((getattr(r.leaks, n) for r in results), default=0) for n in Leaks.model_fields}
    leaks = [
        f"In one trial, up to {note}" if len(results) > 1 else note
        for note in Leaks(**most).notes()
    ]
    if results and not leaks:
        leaks = ["No test document copies an example, an own text or a snippet."]
    others = (note for result in results for note in (*result.warnings, *result.notes))
    taught = [result.teaching for result in results if result.teaching]
    if len(taught) > 1:
        passed = sum(bool(each.weight) for each in taught)
        leaks.append(f"The teacher's labels counted in {passed:,} of its {len(taught):,} trials.")
    return [*leaks, *dict.fromkeys(others)]
