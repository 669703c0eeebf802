"""What is said about an experiment. The page and the report both show these sections."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import pandas as pd

from webst_core.arms import ARM_NAMES
from webst_core.corpus.corpus import Document
from webst_core.evaluation.changes import FILTER
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.quality import commonest_mistakes, mistakes_of
from webst_core.evaluation.result import Result
from webst_core.evaluation.scores import MEASURES, Measure
from webst_core.evaluation.setup import Setup
from webst_core.evaluation.significance import LEVEL
from webst_core.evaluation.ways import HEADER, Peer, peer_sentence, ways_of
from webst_core.evaluation.worth import worth_of_snippets
from webst_core.lab import tables
from webst_core.reporting import charts
from webst_core.wording import shortened

_CHARTED_SERIES, _CHARTED_CLASSES, _CHARTED_ROWS = 12, 12, 60
_QUOTED_CHARACTERS = 400


class Listing(NamedTuple):
    """`shown` is for people, and `data` is the same for programs."""

    name: str
    title: str
    shown: pd.DataFrame
    data: pd.DataFrame
    unfolded: bool = False  # as the first of a section without charts always is


class Section(NamedTuple):
    title: str
    explanation: str
    charts: Sequence[Any] = ()
    across: Literal[1, 2, 4] = 1  # charts side by side
    by_arm: bool = False  # whether the charts need the arms' legend
    listings: Sequence[Listing] = ()

    def unfolds(self, listing: Listing) -> bool:
        return listing.unfolded or (not self.charts and listing is self.listings[0])


def _percent(values: pd.Series) -> pd.Series:
    return values.map("{:.1%}".format)


def scores_section(comparison: Comparison, measure: Measure) -> Section:
    every = tables.scores(comparison)
    scores = every[every["measure"] == measure]
    wide = every.pivot(index=["setup", "arm"], columns="measure", values="mean")
    wide = wide.loc[pd.MultiIndex.from_frame(scores[["setup", "arm"]])].reset_index()
    shown = pd.DataFrame(
        {"Setup": wide["setup"], "Classifier": wide["arm"].map(ARM_NAMES)}
        | {title: _percent(wide[name]) for name, title in MEASURES.items()}
        | {"Answered": _percent(scores["answered"].reset_index(drop=True))}
    )
    listings = [Listing("scores", "Every score", shown, every)]
    if "per_class" not in comparison.varied:
        if len(comparison.setups) == 1:
            return Section(MEASURES[measure], "", listings=listings)
        dots = [charts.score_dots(scores)]
        return Section(MEASURES[measure], "Further right is better.", dots, 1, True, listings)
    curves = charts.learning_curves(scores)[:_CHARTED_SERIES]
    return Section(
        f"{MEASURES[measure]} as the examples grow",
        "Higher is better. Each shaded band shows how far results move with the luck of which "
        "examples were drawn: one standard deviation either side.",
        curves,
        2 if len(curves) > 1 else 1,
        True,
        listings,
    )


def mistakes_section(comparison: Comparison, test: Sequence[Document] = ()) -> Section:
    """Of the one setup. With a run's test documents, it quotes those that it got wrong."""
    results = comparison.results_of(comparison.setups[0])
    counts, tested = commonest_mistakes(results), sum(result.tested for result in results)
    if not counts:
        return Section("Its mistakes", "It got every test document right.")
    data = pd.DataFrame(
        [(*pair, count) for pair, count in counts.most_common()],
        columns=["label", "answer", "documents"],
    )
    shown = data.set_axis(["True class", "Its answer", "Documents"], axis=1)
    listings = [Listing("confusions", "How often each mistake was made", shown, data)]
    if test:
        data = pd.DataFrame(mistakes_of(results[0], test))
        shown = data.set_axis(["Text", "True class", "Its answer"], axis=1)
        shown["Text"] = [shortened(text, _QUOTED_CHARACTERS) for text in data["text"]]
        listings.insert(0, Listing("mistakes", "The texts", shown, data))
    (((label, answer), count),) = counts.most_common(1)
    explanation = f"{counts.total():,} of its {tested:,} answers were wrong."
    if count > 1:
        explanation += f" Most often, it answered “{answer}” for “{label}”: {count:,} times."
    return Section("Its mistakes", explanation, listings=listings)


def ways_section(result: Result, peer: Peer) -> Section:
    frame = pd.DataFrame([way.cells for way in ways_of(result, peer)], columns=list(HEADER))
    listing = Listing("ways", "Each way", frame, frame)
    return Section(
        "Beside the language model alone", peer_sentence(result, peer), listings=[listing]
    )


def _differences_listing(name: str, frame: pd.DataFrame) -> Listing:
    def points(column: str) -> pd.Series:
        return (100 * frame[column]).map("{:+.1f}".format)

    several = "setup" in frame and frame["setup"].nunique() > 1
    shown = pd.DataFrame(
        ({"Setup": frame["setup"]} if several else {})
        | {
            "Comparison": frame["comparison"],
            "Points": points("change"),
            "Interval": points("low") + " to " + points("high"),
            "p": frame["p"].map(lambda p: "under 0.001" if p < 0.001 else f"{p:.3f}"),
            "Reading": frame["reading"],
        }
    )
    return Listing(name, "Every difference", shown, frame)


def differences_section(comparison: Comparison, measure: Measure) -> Section:
    frame = tables.differences(comparison, measure)
    drawn = [charts.intervals(frame, "comparison")]
    if len(comparison.searching) > 1:
        questions = {comparison.web_pair: "Do the snippets help?", FILTER: "Does the filter help?"}
        drawn = [
            charts.intervals(rows.head(_CHARTED_ROWS), "setup", question)
            for (arm, against), question in questions.items()
            if len(rows := frame[(frame["arm"] == arm) & (frame["against"] == against)])
        ]
    return Section(
        "How sure is each difference?",
        f"A dot is a difference in {MEASURES[measure].lower()}, in percentage points. Its bar is "
        "where the true difference probably lies. If a bar crosses zero, luck could "
        f"explain the difference. The bars are wide enough for all {comparison.family_size} "
        f"comparisons to hold together {1 - LEVEL:.0%} of the time. "
        f"Test: {'; '.join(frame['test'].unique())}.",
        drawn,
        2 if len(drawn) > 1 else 1,
        listings=[_differences_listing("differences", frame)],
    )


def overview(comparison: Comparison, measure: Measure = "accuracy") -> Iterator[Section]:
    """About the whole experiment."""
    if not comparison.setups:
        return
    yield scores_section(comparison, measure)
    if comparison.differences(measure):
        yield differences_section(comparison, measure)
    if len(effects := tables.effects(comparison, measure)):
        yield Section(
            "What each setting changed",
            "A dot is a difference for the classifier that Webst keeps, averaged over the other "
            "settings. If its bar crosses zero, luck could explain it.",
            [charts.intervals(effects, "comparison")],
            listings=[_differences_listing("settings", effects)],
        )
    if worths := worth_of_snippets(comparison)[:_CHARTED_ROWS]:
        labels = [comparison.label(worth.setup) for worth in worths]
        said = [worth.phrase if worth.is_clear else "no clear gain" for worth in worths]
        data = pd.DataFrame(worths).assign(setup=labels)
        shown = pd.DataFrame({"Setup": labels, "The snippets were worth": said})
        yield Section(
            "What the snippets were worth",
            "How many more texts of each class someone would have to label for the baseline to do "
            "as well. A pale bar is no clear gain. The thin lines show the likely range, as far as "
            "the sizes tried can tell.",
            [charts.worth_bars(worths, labels)],
            listings=[Listing("worth", "In words", shown, data)],
        )


def close_up(comparison: Comparison, setup: Setup) -> Iterator[Section]:
    """About one setup that searches."""
    results = comparison.results_of(setup)
    stages = tables.accuracy_by_iteration(comparison.draws_of(setup))
    if any(arm.snippets for result in results for arm in result.arms.values()):
        span = (stages["mean"].min(), stages["mean"].max())
        heat = charts.heat_map(tables.accuracy_by_pace(comparison, setup))
        yield Section(
            "Iteration by iteration",
            "In each iteration the classifier reads the snippets, takes the best of each "
            "class, and learns again. Iteration 0 is the examples alone. Webst always reports "
            "the last one: picking the best by its test score would flatter it.",
            [charts.course(stages, "Accuracy", span), heat],
            2,
            True,
        )
        if not comparison.multi_label:
            yield recall_section(comparison.draws_of(setup))
    if any(result.filtering.queries for result in results):
        yield filter_section(results)


def recall_section(draws: tables.Draws) -> Section:
    frame = tables.recall_by_iteration(draws)
    moved = frame.groupby("label")["mean"].agg(lambda means: means.max() - means.min())
    charted = frame[frame["label"].isin(moved.nlargest(_CHARTED_CLASSES).index)]
    span = (charted["mean"].min(), charted["mean"].max())
    cut = f" These {_CHARTED_CLASSES} moved most." if len(moved) > _CHARTED_CLASSES else ""
    shown = frame.assign(arm=frame["arm"].map(ARM_NAMES), mean=_percent(frame["mean"]))
    shown = shown.set_axis(["Class", "Classifier", "Iteration", "Recall"], axis=1)
    return Section(
        "Each class, iteration by iteration",
        f"Recall: the share of a class's test documents that were found.{cut}",
        [charts.course(rows, str(label), span, 220) for label, rows in charted.groupby("label")],
        4,
        True,
        [Listing("recall", "Every class", shown, frame)],
    )


def filter_section(results: Sequence[Result]) -> Section:
    classes = tables.refusals(results, ["label"]).sort_values(
        "share", ascending=False, kind="stable"
    )
    queries = tables.refusals(results, ["label", "query"])
    shown = queries.assign(share=_percent(queries["share"]))
    shown = shown.set_axis(["Class", "Query", "Snippets", "Refused", "Share"], axis=1)
    listings = [Listing("refusals", "Refusals for each query", shown, queries)]
    if refused := next((r.filtering.refused for r in results if r.filtering.refused), ()):
        data = pd.DataFrame(refused)
        shown = data[["text", "query", "found_for", "taken_as"]].set_axis(
            ["Snippet", "Found by the query", "Searched for", "But reads like"], axis=1
        )
        listings.insert(0, Listing("refused", "Some that it refused", shown, data, unfolded=True))
    if strays := next((r.filtering.strays for r in results if r.filtering.strays), ()):
        data = pd.DataFrame(strays)
        shown = data[["found_for", "taken_as", "text"]].set_axis(
            ["Searched for", "Taken as", "Snippet"], axis=1
        )
        listings.append(
            Listing("strays", "Snippets that were taken only with no filter", shown, data)
        )
    is_written = all(result.written == result.fetched for result in results)
    shares = dict(zip(classes["label"][:_CHARTED_ROWS], classes["share"], strict=False))
    return Section(
        "What the filter refused",
        "A snippet is refused when the classifier puts it in another class than the one it was "
        "searched for. A high share means that the searches strayed, or that the classifier cannot "
        "recognise the class yet." + " These snippets are model-written." * is_written,
        [charts.bars(shares, "Share of each class's snippets refused", ".0%", top=1)],
        listings=listings,
    )


def run_filter_section(comparison: Comparison) -> Section:
    return filter_section(list(comparison.results.values()))


def run_recall_section(comparison: Comparison) -> Section:
    return recall_section(comparison.draws_of(comparison.setups[0]))


def macro_section(comparison: Comparison) -> Section:
    hint = "A macro average gives every class an equal say, however few documents it has."
    return scores_section(comparison, "accuracy")._replace(title="Macro scores", explanation=hint)
