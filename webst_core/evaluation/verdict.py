"""Whether the web helped, in plain language."""

from typing import Literal

from webst_core.evaluation.changes import FILTER, WEB, changed_documents, compare
from webst_core.evaluation.comparison import Difference
from webst_core.evaluation.outcome import Outcome
from webst_core.records import Record

_POOR_AGREEMENT = 0.5
_NAMED_CLASSES = 4


class Verdict(Record):
    kind: Literal["helped", "hurt", "unclear", "unknown", "no_snippets"]
    headline: str
    explanation: str


def judge_outcome(outcome: Outcome) -> Verdict:
    verdict = _about_the_web(outcome)
    return verdict.changed(explanation=f"{verdict.explanation} {_about_the_guard(outcome)}".strip())


def _about_the_guard(outcome: Outcome) -> str:
    if outcome.trust and not any(each.weight for each in outcome.trust.values()):
        return "The snippets looked off-topic or misleading, so they were given no weight."
    poor = [label for label, each in outcome.trust.items() if each.agreement < _POOR_AGREEMENT]
    if not poor:
        return ""
    named = ", ".join(f"“{label}”" for label in poor[:_NAMED_CLASSES])
    rest = f" and {len(poor) - _NAMED_CLASSES} more" if poor[_NAMED_CLASSES:] else ""
    return f"The snippets for {named}{rest} looked off-topic or misleading, and lost weight."


def _about_the_web(outcome: Outcome) -> Verdict:
    baseline, enriched = outcome.arms["baseline"], outcome.arms["filter"]
    if not outcome.test:
        return Verdict(
            kind="unknown",
            headline="The classifier is trained, but its accuracy is unknown.",
            explanation=f"It learned from {outcome.examples:,} examples and {enriched.snippets:,} "
            "snippets. Without test documents nobody can say whether the snippets helped.",
        )
    if not enriched.snippets:
        cause = "No snippet was taken" if outcome.fetched else "There were no snippets"
        return Verdict(
            kind="no_snippets",
            headline="The web added nothing.",
            explanation=f"{cause}, so the classifier learned from your examples alone. "
            f"It gets {baseline.accuracy:.1%} of {len(outcome.test):,} test documents right.",
        )
    web, (fixed, broken) = compare(outcome, *WEB), changed_documents(outcome, *WEB)
    figures = (
        f"With the snippets, accuracy went from {baseline.accuracy:.1%} to "
        f"{enriched.accuracy:.1%}: they fixed {len(fixed):,} of {len(outcome.test):,} "
        f"test documents and broke {len(broken):,}."
    )
    filtering = _about_the_filter(compare(outcome, *FILTER))
    if not web.is_clear:
        return Verdict(
            kind="unclear",
            headline="Can't tell yet whether the web helped.",
            explanation=f"{figures} Chance alone could explain that. {filtering}",
        )
    if web.change > 0:
        return Verdict(
            kind="helped",
            headline=f"The web helped, by {points(web)}.",
            explanation=f"{figures} {filtering}",
        )
    return Verdict(
        kind="hurt",
        headline=f"The web hurt, by {points(web)}.",
        explanation=f"{figures} Use the baseline, or try other queries. {filtering}",
    )


def _about_the_filter(difference: Difference) -> str:
    if not difference.is_clear:
        return "Can't tell yet whether the filter matters."
    direction = "lower" if difference.change > 0 else "higher"
    return f"Without the filter, accuracy was {points(difference)} {direction}."


def points(difference: Difference) -> str:
    return f"{abs(difference.change) * 100:.1f} points"
