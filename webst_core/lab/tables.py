"""An experiment's findings as tables, for pages, reports and files. Scores are fractions."""

from collections.abc import Sequence
from statistics import fmean, pstdev

import pandas as pd

from webst_core.corpus.leaks import Leaks
from webst_core.evaluation.comparison import Difference
from webst_core.evaluation.outcome import Stage
from webst_core.evaluation.scores import MEASURES, Measure, score
from webst_core.lab.conclusion import reading
from webst_core.lab.design import TITLES, Setup
from webst_core.lab.findings import Findings
from webst_core.lab.results import Result
from webst_core.settings import ARM_NAMES
from webst_core.sources.registry import source_title


def cells(findings: Findings) -> list[dict[str, object]]:
    """A row for each arm of each trial."""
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
            scores = {
                str(m): score(result.truth, each.predictions, m).mean().item() for m in MEASURES
            }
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
            "mean": fmean(values := findings.by_draw(setup, arm, measure)),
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
        {"comparison": title, "measure": measure, **_described(difference)}
        for title, difference in findings.effects(measure).items()
    )


def _stages(results: Sequence[Result]) -> list[tuple[str, int, Stage]]:
    """An arm that stopped early stays as it was."""
    last = max(1, *(len(arm.course) - 1 for result in results for arm in result.arms.values()))
    return [
        (name, iteration, arm.course[min(iteration, len(arm.course) - 1)])
        for result in results
        for name, arm in result.arms.items()
        if arm.course
        for iteration in range(last + 1)
    ]


def accuracy_by_iteration(results: Sequence[Result]) -> pd.DataFrame:
    rows = [(arm, iteration, stage.accuracy) for arm, iteration, stage in _stages(results)]
    frame = pd.DataFrame(rows, columns=["arm", "iteration", "mean"])
    return frame.groupby(["arm", "iteration"], as_index=False).mean()


def recall_by_iteration(results: Sequence[Result]) -> pd.DataFrame:
    rows = [
        (label, arm, iteration, recall)
        for arm, iteration, stage in _stages(results)
        for label, recall in stage.recalls.items()
    ]
    frame = pd.DataFrame(rows, columns=["label", "arm", "iteration", "mean"])
    return frame.groupby(["label", "arm", "iteration"], as_index=False).mean()


def m_by_sigma(findings: Findings, like: Setup) -> pd.DataFrame:
    """The filter arm after each iteration, for the setups that differ from `like` in m and σ."""
    others = [name for name in findings.varied if name not in ("per_iteration", "iterations")]
    cells: dict[tuple[str, int], float] = {}
    for setup in findings.searching:
        if setup.label(others) == like.label(others):
            course = accuracy_by_iteration(findings.results_of(setup)).query("arm == 'filter'")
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
