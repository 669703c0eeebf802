"""An experiment's findings in plain language."""

from statistics import fmean

from webst_core.evaluation.changes import FILTER, SELF_TRAINING, WEB, Pair
from webst_core.evaluation.comparison import Difference, accuracy_interval
from webst_core.evaluation.verdict import (
    NOT_SEARCHED,
    Verdict,
    accuracy_headline,
    after_partial_fetch,
    points,
    too_few_tests,
)
from webst_core.lab.findings import Effect, Findings
from webst_core.lab.worth import worth_of_snippets
from webst_core.wording import counted

_USELESS_RANGE = 0.8
# Whoever varies one of these asks about it. Sizes, learners and m are ways to ask about the web.
_ASKED_ABOUT = ("recipe", "kind", "source", "encoder", "names", "own_texts", "guard")


def reading(difference: Difference) -> str:
    if not difference.is_clear:
        return "Can't tell yet"
    return "Better" if difference.change > 0 else "Worse"


def conclude(findings: Findings) -> Verdict:
    if not findings.setups:
        return Verdict(
            kind="unknown",
            headline="There is nothing to go on yet.",
            explanation="No trial with documents to score has finished.",
        )
    if effects := [each for each in findings.effects() if each.setting in _ASKED_ABOUT]:
        verdict = _about_the_settings(findings, effects)
    elif findings.searching:
        verdict = _about_the_web(findings).adding(_too_few_tests(findings))
    else:
        verdict = _without_the_web(findings)
    for result in findings.results.values():
        if result.shortfall:
            return after_partial_fetch(verdict, result.shortfall)
    if findings.finished == findings.planned:
        return verdict
    caution = f"Only {findings.finished:,} of {findings.planned:,} trials have finished."
    return verdict.changed(explanation=f"{caution} {verdict.explanation}")


def _about_the_settings(findings: Findings, effects: list[Effect]) -> Verdict:
    """The clearest and largest effect leads."""
    ranked = sorted(effects, key=lambda e: (not e.difference.is_clear, -abs(e.difference.change)))
    headline, *others = map(_effect_sentence, ranked)
    over = ", averaged over the other settings" if findings.varied[1:] else ""
    sentences = [f"It comes from {findings.design.testing_phrase()}{over}.", *others]
    sentences.append(_about(findings, WEB, "the web") if findings.searching else NOT_SEARCHED)
    return Verdict(kind="settings", headline=headline, explanation=" ".join(sentences))


def _effect_sentence(effect: Effect) -> str:
    better, worse = effect.value, effect.first
    if effect.difference.change < 0:
        better, worse = worse, better
    if effect.difference.is_clear:
        return f"“{better}” beat “{worse}”, by {points(effect.difference)}."
    return f"Can't tell yet whether “{better}” beats “{worse}”."


def _too_few_tests(findings: Findings) -> str:
    best = max(findings.setups, key=lambda setup: findings.mean(setup, "baseline"))
    interval = accuracy_interval(findings.mean(best, "baseline"), findings.tested)
    return too_few_tests(findings.tested, *interval)


def _without_the_web(findings: Findings) -> Verdict:
    means = {setup: findings.mean(setup, "baseline") for setup in findings.setups}
    best, how = max(means, key=means.__getitem__), findings.design.testing_phrase()
    verdict = Verdict(
        kind="no_snippets",
        headline=accuracy_headline(means[best], *findings.interval(best, "baseline")),
        explanation=f"It comes from {how}, with {counted(findings.tested, 'document')} tested. "
        + NOT_SEARCHED,
    )
    if len(means) == 1:
        return verdict
    headline = f"Accuracy runs from {min(means.values()):.1%} to {means[best]:.1%}."
    highest = f"The highest was with {findings.label(best)}, perhaps by luck."
    return verdict.changed(headline=headline).adding(highest).adding(_too_few_tests(findings))


def _tally(findings: Findings, pair: Pair) -> tuple[int, int, Difference | None]:
    """The setups in which the pair's first arm is clearly better and worse, and the whole."""
    found = {setup: each for (setup, of), each in findings.differences().items() if of == pair}
    single = [each for setup, each in found.items() if setup]
    whole = found.get(None if findings.searching[1:] else findings.searching[0])
    return sum(each.low > 0 for each in single), sum(each.high < 0 for each in single), whole


def _about_the_web(findings: Findings) -> Verdict:
    setups = findings.searching
    before, after = (fmean(findings.mean(s, arm) for s in setups) for arm in reversed(WEB))
    over = f"Averaged over {len(setups)} setups and" if setups[1:] else "In"
    how = findings.design.testing_phrase()
    if not any(each.arms["filter"].snippets for s in setups for each in findings.results_of(s)):
        return Verdict(
            kind="no_snippets",
            headline="The web added nothing.",
            explanation=f"No snippet was taken. {over} {how}, accuracy was {before:.1%}.",
        )
    helped, hurt, whole = _tally(findings, WEB)
    sentences = [f"{over} {how}, the snippets moved accuracy from {before:.1%} to {after:.1%}."]
    kind, headline = "unclear", "Can't tell yet whether the web helped."
    if helped and hurt:
        headline = f"The web helped in {helped} of {len(setups)} setups, and hurt in {hurt}."
    elif setups[1:] and (helped or hurt):
        kind = "helped" if helped else "hurt"
        headline = f"The web {kind} in {helped or hurt} of {len(setups)} setups."
    elif whole and whole.is_clear:
        kind = "helped" if whole.change > 0 else "hurt"
        headline = f"{'On average the' if setups[1:] else 'The'} web {kind}, by {points(whole)}."
    else:
        sentences.append("Chance alone could explain that.")
        if whole and whole.high - whole.low > _USELESS_RANGE:
            sentences.append("More draws are needed to say anything of its size.")
        elif whole:
            sentences.append(
                f"The true effect is probably between a loss of {-100 * whole.low:.1f} points "
                f"and a gain of {100 * whole.high:.1f}."
            )
    if setups[1:] and 0 < helped + hurt < len(setups):
        sentences.append(f"In the other {len(setups) - helped - hurt}, we can't tell yet.")
    if worths := [worth for worth in worth_of_snippets(findings) if worth.is_clear]:
        typical = sorted(worths, key=lambda worth: worth.examples)[(len(worths) - 1) // 2]
        sentences.append(
            f"With {findings.label(typical.setup)}, the snippets were worth {typical.phrase}."
        )
    sentences.append(_about(findings, FILTER, "the filter"))
    if findings.design.control:
        sentences.append(_about(findings, SELF_TRAINING, "choosing among the snippets"))
    return Verdict(kind=kind, headline=headline, explanation=" ".join(sentences))


def _about(findings: Findings, pair: Pair, subject: str) -> str:
    (better, worse, whole), count = _tally(findings, pair), len(findings.searching)
    if count > 1 and (better or worse):
        counts = {"helped": better, "hurt": worse}
        said = " and ".join(f"{verb} in {number}" for verb, number in counts.items() if number)
        return f"{subject.capitalize()} {said} of the {count} setups."
    if whole and whole.is_clear:
        verb = "added" if whole.change > 0 else "cost"
        return f"{subject.capitalize()} {verb} {points(whole)}{' on average' * (count > 1)}."
    return f"Can't tell yet whether {subject} matters."
