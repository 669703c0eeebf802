"""Whether the web helped, in plain language. Runs, experiments and reports all use this one."""

from statistics import fmean
from typing import Literal

import numpy as np

from webst_core.arms import ARM_NAMES, CONTROL, SAVED, Scored
from webst_core.evaluation.changes import FILTER, SELF_TRAINING, Pair, changed_rows
from webst_core.evaluation.comparison import Comparison, Effect
from webst_core.evaluation.quality import about_answers, label_by_label, too_few_tests
from webst_core.evaluation.result import Result
from webst_core.evaluation.setup import axes
from webst_core.evaluation.significance import (
    TOO_WIDE,
    Difference,
    accuracy_interval,
    lead_of,
)
from webst_core.evaluation.worth import worth_of_snippets
from webst_core.records import Record
from webst_core.sources.chat.endpoint import is_chat
from webst_core.sources.pool import Shortfall
from webst_core.wording import counted, quoted

NOT_SEARCHED = "Nothing was searched, so this says nothing about the web."
_POOR_AGREEMENT = 0.5
_USELESS_RANGE = 0.8
_FEWEST_LEFT_OUT = 30  # Fewer were probably typed, and are more like each other than real texts.


class Verdict(Record):
    kind: Literal["helped", "hurt", "unclear", "unknown", "no_snippets", "partial", "settings"]
    headline: str
    explanation: str = ""

    def adding(self, *sentences: str) -> Verdict:
        return self.changed(explanation=" ".join(filter(None, [self.explanation, *sentences])))


def verdict_of(comparison: Comparison) -> Verdict:
    verdict = _from_the_figures(comparison).adding(
        _about_several_labels(comparison),
        _about_unsure_answers(comparison),
        _about_the_exam(comparison.only_result),
    )
    run = comparison.only_result
    if run and run.shortfall:  # the guard cannot tell missing snippets from misleading ones
        return _after_a_partial_fetch(verdict, run.shortfall)
    if run:  # the control has no guard
        return verdict.adding(_about_the_guard(run) if run.kept != CONTROL else "")
    if comparison.setups and comparison.finished < comparison.planned:
        caution = f"Only {comparison.finished:,} of {comparison.planned:,} trials have finished."
        return verdict.changed(explanation=f"{caution} {verdict.explanation}")
    return verdict


def _from_the_figures(comparison: Comparison) -> Verdict:
    if not comparison.setups:
        return _untested(comparison.only_result)
    if effects := [e for e in comparison.effects() if axes()[e.setting].leads_the_verdict]:
        return _about_the_settings(comparison, effects)
    if comparison.searching:
        return _about_the_web(comparison).adding(_about_a_small_test(comparison))
    return _without_the_web(comparison)


def _subject(comparison: Comparison) -> str:
    names = [name for setup in comparison.searching for name in setup.sources]
    if not any(map(is_chat, names)):
        return "the web"
    return "the model-written text" if all(map(is_chat, names)) else "the added text"


def _about_the_exam(run: Result | None) -> str:
    if not (run and run.written):
        return ""
    if run.exam is None:
        unexamined = "Too few examples were kept from the writer for an exam."
        return unexamined if run.arm(SAVED).snippets else ""
    if run.kept == "baseline":
        return (
            f"The baseline is saved, since the written texts did not improve it on "
            f"{run.exam.examples:,} examples that the writer never saw."
        )
    return (
        f"“{ARM_NAMES[run.kept]}” is saved, since its probabilities came closest on "
        f"{run.exam.examples:,} examples that the writer never saw."
    )


def teacher_verdict(run: Result) -> Verdict | None:
    if run.teaching is None:
        return None
    if not (run.untaught and run.tested):
        said = (
            "The teacher's labels were used."
            if run.teaching.labelled
            else "The teacher was set aside."
        )
        return Verdict(kind="unclear", headline=said).adding(run.teaching.phrase)
    before, after = np.equal(run.untaught.predictions, run.truth), run.right("baseline")
    change = lead_of(after, before)
    verdict = Verdict(kind="unclear", headline="Can't tell yet whether the teacher helped.")
    if change.is_clear:
        kind = "helped" if change.change > 0 else "hurt"
        verdict = Verdict(kind=kind, headline=f"The teacher {kind}, by {_points(change)}.")
    moved = f"With its labels, accuracy went from {before.mean():.1%} to {after.mean():.1%}."
    return verdict.adding(moved, run.teaching.phrase)


def _about_several_labels(comparison: Comparison) -> str:
    if not comparison.multi_label:
        return ""
    setups = comparison.searching or comparison.setups
    before, after = (comparison.micro_f1(setups, arm) for arm in ("baseline", SAVED))
    figure = f"went from {before:.1%} to {after:.1%}" if comparison.searching else f"is {after:.1%}"
    return label_by_label(figure)


def _about_unsure_answers(comparison: Comparison) -> str:
    shares = {setup: comparison.answered([setup], SAVED) for setup in comparison.setups}
    least = min(shares, key=shares.__getitem__, default=None)
    if least is None or shares[least] == 1:
        return ""
    where = f"With {comparison.label(least)}, it" if len(shares) > 1 else "It"
    return about_answers(shares[least], where)


def _untested(run: Result | None) -> Verdict:
    if run is None:
        return Verdict(
            kind="unknown",
            headline="There is nothing to go on yet.",
            explanation="No trial with documents to score has finished.",
        )
    learned = f"It learned from {counted(run.examples, 'example')}"
    if not run.examples:
        learned = "It learned from the classes' names"
    if run.searched:
        learned += f" and {counted(run.arm(SAVED).snippets, 'snippet')}"
    unknown = "Without test documents nobody can say whether the snippets helped."
    if headline := _left_out_headline(run):
        method = (
            "Each example was classified by a model of the other examples alone. "
            "The figure holds for new texts only as far as your examples are like them."
        )
        if run.searched:
            return Verdict(kind="unknown", headline=headline).adding(method, f"{learned}.", unknown)
        return Verdict(kind="no_snippets", headline=headline).adding(method, NOT_SEARCHED)
    measuring = "Measuring it takes more examples, a test file, or some checked rows."
    headline = "The classifier is trained, but its accuracy is unknown."
    return Verdict(kind="unknown", headline=headline).adding(
        f"{learned}.", unknown if run.searched else measuring
    )


def _left_out_headline(run: Result) -> str:
    """Empty if the examples are too few to tell."""
    if run.left_out is None or run.left_out.examples < _FEWEST_LEFT_OUT:
        return ""
    low, high = accuracy_interval(run.left_out.accuracy, run.left_out.examples)
    return (
        f"By leave-one-out, accuracy {'without snippets ' if run.searched else ''}is about "
        f"{run.left_out.accuracy:.0%}, probably between {low:.0%} and {high:.0%}."
    )


def _about_the_settings(comparison: Comparison, effects: list[Effect]) -> Verdict:
    """The clearest and largest effect leads."""
    ranked = sorted(effects, key=lambda e: (not e.difference.is_clear, -abs(e.difference.change)))
    headline, *others = map(_effect_sentence, ranked)
    over = ", averaged over the other settings" if len(comparison.varied) > 1 else ""
    return Verdict(kind="settings", headline=headline).adding(
        f"It comes from {comparison.testing_phrase()}{over}.",
        *others,
        _about(comparison, comparison.web_pair, _subject(comparison))
        if comparison.searching
        else NOT_SEARCHED,
    )


def _effect_sentence(effect: Effect) -> str:
    better, worse = effect.value, effect.first
    if effect.difference.change < 0:
        better, worse = worse, better
    if effect.difference.is_clear:
        return f"“{better}” beat “{worse}”, by {_points(effect.difference)}."
    return f"Can't tell yet whether “{better}” beats “{worse}”."


def _without_the_web(comparison: Comparison) -> Verdict:
    means = {setup: comparison.mean(setup, "baseline") for setup in comparison.setups}
    best = max(means, key=lambda setup: means[setup])
    if comparison.only_result:
        basis = _score_of(comparison.only_result)
    else:
        tested = counted(comparison.tested, "document")
        basis = f"It comes from {comparison.testing_phrase()}, with {tested} tested."
    if len(means) == 1:
        headline = _accuracy_headline(means[best], *comparison.interval(best, "baseline"))
        return Verdict(kind="no_snippets", headline=headline).adding(basis, NOT_SEARCHED)
    headline = f"Accuracy runs from {min(means.values()):.1%} to {means[best]:.1%}."
    return Verdict(kind="no_snippets", headline=headline).adding(
        basis,
        NOT_SEARCHED,
        f"The highest was with {comparison.label(best)}, perhaps by luck.",
        _about_a_small_test(comparison),
    )


def _about_the_web(comparison: Comparison) -> Verdict:
    setups = comparison.searching
    results = [result for setup in setups for result in comparison.results_of(setup)]
    if not any(result.arm(SAVED).snippets for result in results):
        headline = f"{_subject(comparison).capitalize()} added nothing."
        verdict = Verdict(kind="no_snippets", headline=headline)
        return verdict.adding(_without_snippets(comparison))
    verdict = _web_verdict(comparison).adding(_worth(comparison))
    if verdict.kind == "hurt" and comparison.only_result:
        verdict = verdict.adding("Use the baseline, or try other queries.")
    verdict = verdict.adding(_about(comparison, FILTER, "the filter"))
    if SELF_TRAINING in comparison.pairs:
        return verdict.adding(_about(comparison, SELF_TRAINING, "choosing among the snippets"))
    return verdict


def _web_verdict(comparison: Comparison) -> Verdict:
    count, figures = len(comparison.searching), _with_snippets(comparison)
    helped, hurt, whole = _tally(comparison, comparison.web_pair)
    subject = _subject(comparison)
    if count > 1 and (helped or hurt):
        if helped and hurt:
            kind = "unclear"
            headline = (
                f"{subject.capitalize()} helped in {helped} of {count} setups, and hurt in {hurt}."
            )
        else:
            kind = "helped" if helped else "hurt"
            headline = f"{subject.capitalize()} {kind} in {helped or hurt} of {count} setups."
        others = count - helped - hurt
        unclear = f"In the other {others}, we can't tell yet." if others else ""
        return Verdict(kind=kind, headline=headline).adding(figures, unclear)
    if whole and whole.is_clear:
        kind = "helped" if whole.change > 0 else "hurt"
        subject = f"On average {subject}" if count > 1 else subject.capitalize()
        return Verdict(kind=kind, headline=f"{subject} {kind}, by {_points(whole)}.").adding(
            figures
        )
    verdict = Verdict(kind="unclear", headline=f"Can't tell yet whether {subject} helped.")
    return verdict.adding(figures, "Chance alone could explain that.", _likely_size(whole))


def _likely_size(whole: Difference | None) -> str:
    if whole is None:
        return ""
    if whole.high - whole.low > _USELESS_RANGE:
        return "More tests are needed to say anything of its size."
    return (
        f"The true effect is probably {100 * whole.low:+z.1f} to {100 * whole.high:+z.1f} points."
    )


def _with_snippets(comparison: Comparison) -> str:
    before, after = _mean(comparison, "baseline"), _mean(comparison, SAVED)
    if run := comparison.only_result:
        fixed, broken = changed_rows(run, *comparison.web_pair)
        return (
            f"With the snippets, accuracy went from {before:.1%} to {after:.1%}: they fixed "
            f"{len(fixed):,} of {run.tested:,} test documents and broke {len(broken):,}."
        )
    return f"{_over(comparison)}, the snippets moved accuracy from {before:.1%} to {after:.1%}."


def _without_snippets(comparison: Comparison) -> str:
    if run := comparison.only_result:
        cause = "No snippet was taken" if run.fetched else "There were no snippets"
        return f"{cause}, so the classifier learned from your examples alone. {_score_of(run)}"
    accuracy = _mean(comparison, "baseline")
    return f"No snippet was taken. {_over(comparison)}, accuracy was {accuracy:.1%}."


def _score_of(run: Result) -> str:
    tested = counted(run.tested, "test document")
    return f"It gets {run.accuracy('baseline'):.1%} of {tested} right."


def _mean(comparison: Comparison, arm: Scored) -> float:
    return fmean(comparison.mean(setup, arm) for setup in comparison.searching)


def _over(comparison: Comparison) -> str:
    count, how = len(comparison.searching), comparison.testing_phrase()
    return f"Averaged over {count} setups and {how}" if count > 1 else f"In {how}"


def _worth(comparison: Comparison) -> str:
    clear = [worth for worth in worth_of_snippets(comparison) if worth.is_clear]
    if not clear:
        return ""
    median = sorted(clear, key=lambda worth: worth.examples)[(len(clear) - 1) // 2]
    return f"With {comparison.label(median.setup)}, the snippets were worth {median.phrase}."


def _tally(comparison: Comparison, pair: Pair) -> tuple[int, int, Difference | None]:
    """The setups in which the pair's first arm is clearly better and worse, and the whole."""
    found = {setup: each for (setup, of), each in comparison.differences().items() if of == pair}
    single = [each for setup, each in found.items() if setup]
    whole = found.get(None if len(comparison.searching) > 1 else comparison.searching[0])
    return sum(each.low > 0 for each in single), sum(each.high < 0 for each in single), whole


def _about(comparison: Comparison, pair: Pair, subject: str) -> str:
    (better, worse, whole), count = _tally(comparison, pair), len(comparison.searching)
    if count > 1 and (better or worse):
        counts = {"helped": better, "hurt": worse}
        said = " and ".join(f"{verb} in {number}" for verb, number in counts.items() if number)
        return f"{subject.capitalize()} {said} of the {count} setups."
    if whole and whole.is_clear:
        verb = "added" if whole.change > 0 else "cost"
        ending = " on average" if count > 1 else ""
        return f"{subject.capitalize()} {verb} {_points(whole)}{ending}."
    return f"Can't tell yet whether {subject} matters."


def _about_the_guard(run: Result) -> str:
    if run.trust and not any(each.weight for each in run.trust.values()):
        return "The snippets looked off-topic or misleading, so they were given no weight."
    poor = [label for label, each in run.trust.items() if each.agreement < _POOR_AGREEMENT]
    if not poor:
        return ""
    return f"The snippets for {quoted(poor)} looked off-topic or misleading, and lost weight."


def _after_a_partial_fetch(verdict: Verdict, shortfall: Shortfall) -> Verdict:
    if verdict.kind in ("no_snippets", "unclear"):
        headline = "The fetch was partial, so this is no fair test of the web."
        return Verdict(kind="partial", headline=headline).adding(
            shortfall.phrase, verdict.explanation
        )
    return verdict.adding("The fetch was partial.", shortfall.phrase)


def _accuracy_headline(accuracy: float, low: float, high: float) -> str:
    if high - low > TOO_WIDE:
        return too_few_tests(low, high)
    return f"Accuracy is about {accuracy:.0%}, probably between {low:.0%} and {high:.0%}."


def _about_a_small_test(comparison: Comparison) -> str:
    best = max(comparison.setups, key=lambda setup: comparison.mean(setup, SAVED))
    low, high = comparison.interval(best, SAVED)
    if high - low <= TOO_WIDE:
        return ""
    documents = counted(comparison.tested, "test document")
    return f"With {documents}, the true accuracy may be anywhere from {low:.0%} to {high:.0%}."


def _points(difference: Difference) -> str:
    return f"{abs(difference.change) * 100:.1f} points"
