"""An experiment's findings as tables, for pages, reports and files. Scores are fractions."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, pstdev

import pandas as pd

from webst_core.arms import ARM_NAMES
from webst_core.corpus.leaks import Leaks
from webst_core.evaluation.comparison import Difference
from webst_core.evaluation.scores import MEASURES, Measure, score
from webst_core.lab.conclusion import reading
from webst_core.lab.design import TITLES, Setup
from webst_core.lab.findings import Findings
from webst_core.lab.results import Result
from webst_core.sources.registry import source_title

Draws = Sequence[Sequence[Result]]  # each with its folds


def cells(findings: Findings) -> list[dict[str, object]]:
    """A row for each arm of each trial. The folds of a draw share its scores."""
    rows = []
    for trial, result in findings.results.items():
        setup, unused = trial.setup, trial.setup.settings.unused()
        values: dict[str, object] = {n: None if n in unused else setup.value(n) for n in TITLES}
        own_learner = "style" if setup.settings.kind == "authorship" else "prototypes"
        values |= {
            "learner": values["learner"] or own_learner,
            "source": source_title(setup.source),
            "seed": trial.settings.seed,
            "draw": trial.draw,
            "fold": trial.fold,
        }
        for arm, each in result.arms.items():
            scores = {str(m): findings.by_draw(setup, arm, m)[trial.draw] for m in MEASURES}
            scores["fold_accuracy"] = (
                score(result.truth, each.predictions, "accuracy").mean().item()
            )
            counts = {"snippets": each.snippets, "test_documents": len(result.truth)}
            leaks = {f"leaked_{name}": count for name, count in result.leaks}
            rows.append({**values, "arm": arm, **scores, **counts, **leaks})
    return rows


def scores(findings: Findings, measures: Sequence[Measure] = tuple(MEASURES)) -> pd.DataFrame:
    """A row for each setup, arm and measure. `spread` is the standard deviation over draws."""
    return pd.DataFrame(
        {
            "setup": findings.label(setup),
            "series": findings.series(setup),
            "per_class": findings.size(setup),
            "arm": arm,
            "measure": measure,
            "mean": fmean(values := findings.by_draw(setup, arm, measure).values()),
            "spread": pstdev(values) * (len(values) / max(1, len(values) - 1)) ** 0.5,
            "draws": len(values),
        }
        for setup in findings.setups
        for arm in findings.arms
        for measure in measures
    )


def _described(difference: Difference) -> dict[str, object]:
    return difference._asdict() | {"reading": reading(difference)}


def differences(findings: Findings, measure: Measure) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "setup": findings.label(setup),
            "arm": arm,
            "against": against,
            "comparison": f"{ARM_NAMES[arm]} vs {ARM_NAMES[against]}",
            "measure": measure,
            **_described(difference),
        }
        for (setup, (arm, against)), difference in findings.differences(measure).items()
    )


def effects(findings: Findings, measure: Measure) -> pd.DataFrame:
    return pd.DataFrame(
        {"comparison": effect.title, "measure": measure, **_described(effect.difference)}
        for effect in findings.effects(measure)
    )


def _recall_counts(draws: Draws) -> pd.DataFrame:
    """Each class's test documents in each fold, and how many of them an arm had found by then."""
    courses = [arm.course for folds in draws for result in folds for arm in result.arms.values()]
    iterations, rows = range(max(2, *map(len, courses))), []
    for draw, folds in enumerate(draws):
        for result in folds:
            sizes = Counter(result.classes[number] for number in result.truth)
            for name, arm in result.arms.items():
                for iteration in iterations if arm.course else ():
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


def m_by_sigma(findings: Findings, like: Setup) -> pd.DataFrame:
    """The filter arm after each iteration, for the setups that differ from `like` in m and σ."""
    others = [name for name in findings.varied if name not in ("per_iteration", "iterations")]
    cells: dict[tuple[str, int], float] = {}
    for setup in findings.searching:
        if setup.label(others) == like.label(others):
            course = accuracy_by_iteration(findings.draws_of(setup)).query("arm == 'filter'")
            for iteration, mean in enumerate(course["mean"]):
                cells.setdefault((setup.shown("per_iteration"), iteration), mean)
    return pd.DataFrame([(*key, mean) for key, mean in cells.items()], columns=["m", "σ", "mean"])


def refusals(results: Sequence[Result], by: list[str]) -> pd.DataFrame:
    """`by` is `label`, or `label` and `query`. Counts are summed over the trials."""
    rows = [query for result in results for query in result.filtering.queries]
    frame = pd.DataFrame(rows, columns=["label", "query", "snippets", "refused"])
    totals = frame.groupby(by, as_index=False)[["snippets", "refused"]].sum()
    return totals.assign(share=totals["refused"] / totals["snippets"])


def notes(findings: Findings) -> list[str]:
    results = list(findings.results.values())
    most = {n: max((getattr(r.leaks, n) for r in results), default=0) for n in Leaks.model_fields}
    leaks = [
        f"In one trial, up to {note}" if results[1:] else note for note in Leaks(**most).notes()
    ]
    if results and not leaks:
        leaks = ["No test document copies an example, an own text or a snippet."]
    return [*leaks, *dict.fromkeys(note for result in results for note in result.notes)]
