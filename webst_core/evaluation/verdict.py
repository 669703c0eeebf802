"""Whether the web helped, in plain language."""

from typing import Literal

from webst_core.evaluation.changes import FILTER, WEB, changed_documents, compare
from webst_core.evaluation.comparison import Difference, accuracy_interval
from webst_core.evaluation.outcome import Outcome
from webst_core.records import Record
from webst_core.sources.pool import Shortfall
from webst_core.wording import counted, quoted

NOT_SEARCHED = "Nothing was searched, so this says nothing about the web."
_POOR_AGREEMENT = 0.5
_TOO_WIDE = 0.3  # an interval past which a single figure would mislead


class Verdict(Record):
    kind: Literal["helped", "hurt", "unclear", "unknown", "no_snippets", "partial", "settings"]
    headline: str
    explanation: str

    def adding(self, sentence: str) -> "Verdict":
        return self.changed(explanation=f"{self.explanation} {sentence}".strip())


def judge_outcome(outcome: Outcome) -> Verdict:
    if outcome.shortfall:  # the guard cannot tell missing snippets from misleading ones
        return after_partial_fetch(_about_the_web(outcome), outcome.shortfall)
    return _about_the_web(outcome).adding(_about_the_guard(outcome))


def after_partial_fetch(verdict: Verdict, shortfall: Shortfall) -> Verdict:
    if verdict.kind in ("no_snippets", "unclear"):
        return Verdict(
            kind="partial",
            headline="The fetch was partial, so this is no fair test of the web.",
            explanation=f"{shortfall.phrase} {verdict.explanation}",
        )
    return verdict.adding(f"The fetch was partial. {shortfall.phrase}")


def accuracy_headline(accuracy: float, low: float, high: float) -> str:
    if high - low > _TOO_WIDE:
        return f"Too few tests to tell: accuracy may be anywhere from {low:.0%} to {high:.0%}."
    return f"Accuracy is about {accuracy:.0%}, probably between {low:.0%} and {high:.0%}."


def too_few_tests(tested: int, low: float, high: float) -> str:
    if high - low <= _TOO_WIDE:
        return ""
    documents = counted(tested, "test document")
    return f"With {documents}, the true accuracy may be anywhere from {low:.0%} to {high:.0%}."


def _about_the_guard(outcome: Outcome) -> str:
    if outcome.trust and not any(each.weight for each in outcome.trust.values()):
        return "The snippets looked off-topic or misleading, so they were given no weight."
    poor = [label for label, each in outcome.trust.items() if each.agreement < _POOR_AGREEMENT]
    if not poor:
        return ""
    return f"The snippets for {quoted(poor)} looked off-topic or misleading, and lost weight."


def _about_the_web(outcome: Outcome) -> Verdict:
    baseline, enriched = outcome.arms["baseline"], outcome.arms["filter"]
    if baseline.accuracy is None:
        learned = f"It learned from {counted(outcome.examples, 'example')}"
        explanation = f"{learned}. Measuring it takes test documents."
        if outcome.searched:
            explanation = (
                f"{learned} and {counted(enriched.snippets, 'snippet')}. Without test documents "
                "nobody can say whether the snippets helped."
            )
        headline = "The classifier is trained, but its accuracy is unknown."
        return Verdict(kind="unknown", headline=headline, explanation=explanation)
    tested = len(outcome.test)
    interval = accuracy_interval(baseline.accuracy, tested)
    score = f"It gets {baseline.accuracy:.1%} of {counted(tested, 'test document')} right."
    if not outcome.searched:
        return Verdict(
            kind="no_snippets",
            headline=accuracy_headline(baseline.accuracy, *interval),
            explanation=f"{score} {NOT_SEARCHED}",
        )
    if not enriched.snippets:
        cause = "No snippet was taken" if outcome.fetched else "There were no snippets"
        return Verdict(
            kind="no_snippets",
            headline="The web added nothing.",
            explanation=f"{cause}, so the classifier learned from your examples alone. {score}",
        ).adding(too_few_tests(tested, *interval))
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
