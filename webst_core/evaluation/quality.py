"""How good the kept classifier is. It is said before anything about the web."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from webst_core.arms import KEPT
from webst_core.corpus.corpus import Document
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.result import Result
from webst_core.evaluation.significance import TOO_WIDE
from webst_core.wording import counted


class Quality(NamedTuple):
    accuracy: float
    guessing: float  # the accuracy of always giving the test documents' commonest answer
    beats_guessing: bool
    headline: str
    explanation: str


class Mistake(NamedTuple):
    text: str
    label: str
    answer: str


def quality_of(comparison: Comparison) -> Quality | None:
    """Only where one setup was tested, since a mean over unlike settings describes nothing."""
    if len(comparison.setups) != 1:
        return None
    (setup,) = comparison.setups
    results = comparison.results_of(setup)
    accuracy, (low, high) = comparison.mean(setup, KEPT), comparison.interval(setup, KEPT)
    truth = Counter(answer for result in results for answer in result.true_answers)
    ((commonest, count),) = truth.most_common(1)
    guessing = count / truth.total()

    examples = round(fmean(result.examples for result in results))
    given = f"from {counted(examples, 'labelled example')}" if examples else "with no labels"
    headline = f"It gets {accuracy:.0%} right, {given}."
    tested = counted(comparison.tested, "test document")
    sentences = [f"That was on {tested}, so its accuracy is probably {low:.0%} to {high:.0%}."]
    if high - low > TOO_WIDE:
        headline = too_few_tests(low, high)
        sentences = [f"It gets {accuracy:.0%} of {tested} right, {given}."]
    kind = "set of labels" if comparison.multi_label else "class"
    sentences.append(f"Always guessing the commonest {kind}, “{commonest}”, gets {guessing:.0%}.")
    if low <= guessing:
        sentences.append(
            "It is no better than that." if accuracy <= guessing else "Its lead may be luck."
        )
    if comparison.multi_label:
        sentences.append(label_by_label(f"is {comparison.micro_f1([setup], KEPT):.1%}"))
    return Quality(accuracy, guessing, low > guessing, headline, " ".join(sentences))


def too_few_tests(low: float, high: float) -> str:
    return f"Too few tests to tell: accuracy may be anywhere from {low:.0%} to {high:.0%}."


def label_by_label(figure: str) -> str:
    return f"A text counts as right only if all its labels are. Label by label, micro F1 {figure}."


def commonest_mistakes(results: Sequence[Result]) -> Counter[tuple[str, str]]:
    """By the true class and the answer."""
    return Counter(
        (label, answer)
        for result in results
        for label, answer in zip(result.true_answers, result.predicted(KEPT), strict=True)
        if label != answer
    )


def mistakes_of(result: Result, test: Sequence[Document]) -> list[Mistake]:
    """Those of the commonest kind come first."""
    counts = commonest_mistakes([result])
    rows = zip(test, result.true_answers, result.predicted(KEPT), strict=True)
    wrong = [Mistake(each.text, label, answer) for each, label, answer in rows if label != answer]
    return sorted(wrong, key=lambda m: (-counts[m.label, m.answer], m.label, m.answer))
