"""How good the kept classifier is. It is said before anything about the web."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from webst_core.arms import SAVED
from webst_core.corpus.corpus import Document
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.result import Result
from webst_core.evaluation.significance import TOO_WIDE, accuracy_interval
from webst_core.wording import counted

_LOPSIDED = 2 / 3  # of the test documents in one class, past which accuracy says little
_GOOD = 0.7  # what the lower end of an interval must reach, for a result to be shown as good
_NAMED_CLASSES = 3


class Quality(NamedTuple):
    accuracy: float
    guessing: float  # the accuracy of always giving the test documents' commonest answer
    beats_guessing: bool
    headline: str
    explanation: str
    tone: Literal["good", "info", "warning"]
    bars: dict[str, float]  # the figures that the headline rests on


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
    accuracy, (low, high) = comparison.mean(setup, SAVED), comparison.interval(setup, SAVED)
    truth = Counter(answer for result in results for answer in result.true_answers)
    ((commonest, count),) = truth.most_common(1)
    guessing = count / truth.total()

    examples = round(fmean(result.examples for result in results))
    given = f"from {counted(examples, 'labelled example')}" if examples else "with no labels"
    if any(result.teaching and result.teaching.labelled for result in results):
        given += " and a teacher" if examples else " but a teacher's"
    tested = counted(comparison.tested, "test document")
    answers = about_answers(comparison.answered([setup], SAVED))
    if not comparison.multi_label and (found := _uneven_classes(results, low > guessing)):
        overall = (
            f"In all it gets {accuracy:.0%} of {tested} right, {given}. {answers} Always guessing "
            f"“{commonest}” gets {guessing:.0%}, but finds nothing else."
        )
        return _class_by_class(found, accuracy, guessing, overall)

    headline = f"It gets {accuracy:.0%} right, {given}."
    sentences = [f"That was on {tested}, so its accuracy is probably {low:.0%} to {high:.0%}."]
    if high - low > TOO_WIDE:
        headline = too_few_tests(low, high)
        sentences = [f"It gets {accuracy:.0%} of {tested} right, {given}."]
    kind = "set of labels" if comparison.multi_label else "class"
    sentences.append(answers)
    sentences.append(f"Always guessing the commonest {kind}, “{commonest}”, gets {guessing:.0%}.")
    if low <= guessing:
        sentences.append(
            "It is no better than that." if accuracy <= guessing else "Its lead may be luck."
        )
    if comparison.multi_label:
        sentences.append(label_by_label(f"is {comparison.micro_f1([setup], SAVED):.1%}"))
    bars = {"This classifier": accuracy, "Always guessing": guessing}
    tone = _tone(low > guessing, low, high)
    return Quality(accuracy, guessing, low > guessing, headline, " ".join(sentences), tone, bars)


def _tone(beats_guessing: bool, low: float, high: float) -> Literal["good", "info", "warning"]:
    if not beats_guessing:
        return "warning"
    return "good" if low >= _GOOD and high - low <= TOO_WIDE else "info"


class _Found(NamedTuple):
    """How one class fared. Each figure is a share."""

    label: str
    size: float  # of the test documents, that are in it
    claimed: float  # of the test documents, that were put in it
    recall: float
    precision: float
    low: float  # of the recall
    high: float

    @property
    def sentence(self) -> str:
        if not self.claimed:
            return f"It put nothing in “{self.label}”."
        return (
            f"To find {self.recall:.0%} of “{self.label}” (probably {self.low:.0%} to "
            f"{self.high:.0%}), you read the {self.claimed:.0%} of all texts that it puts there, "
            f"and {self.precision:.0%} of those belong."
        )


def _uneven_classes(results: Sequence[Result], beats_guessing: bool) -> list[_Found]:
    """Each class but the commonest, the largest first. Empty if accuracy tells the story."""
    pairs = Counter(
        pair for r in results for pair in zip(r.true_answers, r.predicted(SAVED), strict=True)
    )
    actual = Counter(label for label, _ in pairs.elements())
    claimed = Counter(answer for _, answer in pairs.elements())
    # Several draws may test the same documents, which are no more evidence for that.
    repeats = pairs.total() / len({document for r in results for document in r.documents})
    found = []
    for label, size in actual.most_common():
        hits = pairs[label, label]
        low, high = accuracy_interval(hits / size, max(1, round(size / repeats)))
        shares = size / pairs.total(), claimed[label] / pairs.total()
        found.append(_Found(label, *shares, hits / size, hits / max(1, claimed[label]), low, high))
    finds_each = fmean(each.low for each in found) > 1 / len(found)
    is_uneven = found[0].size >= _LOPSIDED or (finds_each and not beats_guessing)
    return [each for each in found[1:] if each.label in results[0].classes] if is_uneven else []


def _class_by_class(found: list[_Found], accuracy: float, guessing: float, overall: str) -> Quality:
    named, first = found[:_NAMED_CLASSES], found[0]
    headline = f"It finds {first.recall:.0%} of “{first.label}”, and "
    if first.claimed:
        headline += f"{first.precision:.0%} of what it puts there belongs."
    else:
        headline += "never gives that answer."
    # Picking texts at random finds as large a share of a class as it picks.
    beats_chance = first.low > first.claimed
    sentences = [each.sentence for each in named]
    if not beats_chance:
        sentences.append("Picking texts at random might do as well.")
    bars = {}
    for each in named:
        bars[f"Found, of “{each.label}”"] = each.recall
        bars[f"Right, when it says “{each.label}”"] = each.precision
    tone = _tone(beats_chance, min(each.low for each in found), first.high)
    if tone == "good" and min(each.precision for each in found) < _GOOD:
        tone = "info"
    explanation = " ".join([*sentences, overall])
    return Quality(accuracy, guessing, beats_chance, headline, explanation, tone, bars)


def about_answers(share: float, subject: str = "It") -> str:
    if share == 1:
        return f"{subject} answered every text."
    return f"{subject} answered {min(share, 0.99):.0%} of the texts, and was “unsure” of the rest."


def too_few_tests(low: float, high: float) -> str:
    return f"Too few tests to tell: accuracy may be anywhere from {low:.0%} to {high:.0%}."


def label_by_label(figure: str) -> str:
    return f"A text counts as right only if all its labels are. Label by label, micro F1 {figure}."


def commonest_mistakes(results: Sequence[Result]) -> Counter[tuple[str, str]]:
    """By the true class and the answer."""
    return Counter(
        (label, answer)
        for result in results
        for label, answer in zip(result.true_answers, result.predicted(SAVED), strict=True)
        if label != answer
    )


def mistakes_of(result: Result, test: Sequence[Document]) -> list[Mistake]:
    """Those of the commonest kind come first."""
    counts = commonest_mistakes([result])
    rows = zip(test, result.true_answers, result.predicted(SAVED), strict=True)
    wrong = [Mistake(each.text, label, answer) for each, label, answer in rows if label != answer]
    return sorted(wrong, key=lambda m: (-counts[m.label, m.answer], m.label, m.answer))
