"""The tables for everyday tasks: opinions, complaints and intents, with no snippets."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from benchmarks import peers
from benchmarks.printing import Row
from benchmarks.tasks import Draw, Task, Tasks
from benchmarks.trials import Setup, mean_figure, trial_on
from webst_core.corpus.draws import standard_draw
from webst_core.recipes.auto.tuning import Tuning

EVERYDAY = (
    *("sst5", "cr", "emotion", "trec", "counterfactual"),
    *("sms_spam", "tweet_sentiment", "phrasebank", "airline_reasons", "hwu64"),
)
UNSEEN = ("sst2", "enron_spam", "banking77")
# The entailment model was trained on the other five, or on data that holds them.
UNSEEN_BY_ENTAILMENT = ("cr", "trec", "counterfactual", "tweet_sentiment", "airline_reasons")
# Tunstall et al. (2022), table 2: paraphrase-mpnet at 8 a class, on their own splits.
PUBLISHED_SETFIT = {
    "sst5": 0.436,
    "cr": 0.885,
    "emotion": 0.488,
    "counterfactual": 0.403,
    "enron_spam": 0.901,
    "ag_news": 0.829,
}
DRAWS = 3
EIGHT = Setup(8, search=False)


def _row(tasks: Sequence[Task], name: str, figure: Callable[[Task], float]) -> Row:
    figures = list(map(figure, tasks))
    return [name, *figures, fmean(figures)]


def _webst(tasks: Sequence[Task], name: str, setup: Setup, figure: str = "baseline") -> Row:
    draws = 1 if setup.first_rows else DRAWS
    return _row(tasks, name, lambda task: mean_figure(task, setup, draws, figure))


def _logistic(tasks: Sequence[Task], name: str, setup: Setup) -> Row:
    def figure(task: Task) -> float:
        numbers = range(1 if setup.first_rows else DRAWS)
        draws = (task.draw(setup.per_class, number, setup.first_rows) for number in numbers)
        return fmean(peers.accuracy(peers.same_encoder_logistic, draw) for draw in draws)

    return _row(tasks, name, figure)


def everyday_table(tasks: Tasks) -> Iterator[Row]:
    chosen = [tasks[name] for name in EVERYDAY]
    yield ["", *EVERYDAY, "mean"]
    setups = {
        "8 a class": EIGHT,
        "8, own texts": replace(EIGHT, own_texts=True),
        "400 labels": replace(EIGHT, first_rows=400),
    }
    figures = {"accuracy": "baseline", "macro F1": "f1", "calibration error": "ece"}
    for name, setup in setups.items():
        for title, figure in figures.items():
            yield _webst(chosen, f"{name}: {title}", setup, figure)
    yield _webst(chosen, "8, names but no descriptions", replace(EIGHT, descriptions=False))
    yield _webst(chosen, "8, numbers for names", replace(EIGHT, names=False))
    yield _webst(chosen, "8, `--no-abstain`", replace(EIGHT, abstain=False))
    yield _logistic(chosen, "8, logistic regression", EIGHT)


def large_encoder_table(tasks: Tasks) -> Iterator[Row]:
    chosen = [tasks[name] for name in EVERYDAY]
    yield ["", *EVERYDAY, "mean"]
    yield _webst(chosen, "`--encoder english-large`", replace(EIGHT, encoder="english-large"))


def sizes_table(tasks: Tasks) -> Iterator[Row]:
    """Logistic regression always answers, so here Webst does too."""
    chosen, answering = [tasks[name] for name in EVERYDAY], replace(EIGHT, abstain=False)
    yield ["", *EVERYDAY, "mean"]
    setups = {f"{size} a class": replace(answering, per_class=size) for size in (1, 8)}
    setups |= {f"{rows:,} rows": replace(answering, first_rows=rows) for rows in (100, 400, 2000)}
    for name, setup in setups.items():
        yield _webst(chosen, f"{name}: Webst", setup)
        yield _logistic(chosen, f"{name}: logistic regression", setup)


def published_table(tasks: Tasks) -> Iterator[Row]:
    """counterfactual is scored by Matthews correlation, as SetFit's authors did."""
    yield ["", *PUBLISHED_SETFIT]
    setups = {
        "Webst": EIGHT,
        "Webst, names but no descriptions": replace(EIGHT, descriptions=False),
        "Webst, numbers for names": replace(EIGHT, names=False),
    }
    for title, setup in setups.items():
        figures = (
            mean_figure(
                tasks[name], setup, DRAWS, "mcc" if name == "counterfactual" else "baseline"
            )
            for name in PUBLISHED_SETFIT
        )
        yield [title, *figures]
    yield ["SetFit, as published", *PUBLISHED_SETFIT.values()]


def unseen_table(tasks: Tasks) -> Iterator[Row]:
    """Tasks that had no part in choosing the recipe's structure or its constants."""
    chosen = [tasks[name] for name in UNSEEN]
    yield ["", *UNSEEN, "mean"]
    for name, setup in {"8 a class": EIGHT, "400 labels": replace(EIGHT, first_rows=400)}.items():
        yield _webst(chosen, f"{name}: accuracy", setup)
        yield _webst(chosen, f"{name}: calibration error", setup, "ece")
        yield _logistic(chosen, f"{name}: logistic regression", setup)


def thorough_table(tasks: Tasks) -> Iterator[Row]:
    chosen = [tasks[name] for name in UNSEEN_BY_ENTAILMENT]
    yield ["", *UNSEEN_BY_ENTAILMENT, "mean"]
    yield _webst(chosen, "Default", EIGHT)
    yield _webst(chosen, "`--thorough`", replace(EIGHT, thorough=True))
    yield _webst(chosen, "Its calibration error", replace(EIGHT, thorough=True), "ece")


def none_table(tasks: Tasks) -> Iterator[Row]:
    """clinc30_oos at five a class. Examples of "none" are taken out of the test rows."""
    task, setup = tasks["clinc30_oos"], Setup(search=False)
    yield ["", "accuracy"]
    yield ["`--no-abstain`", mean_figure(task, replace(setup, abstain=False), DRAWS, "baseline")]
    yield ["Default", mean_figure(task, setup, DRAWS, "baseline")]

    def with_nones(number: int) -> Draw:
        draw = task.draw(5, number)
        nones = standard_draw([each for each in draw.scored if each.label == "none"], 5, number)
        return replace(draw, examples=draw.examples + nones)

    for title, marked in {
        'Five examples of "none"': None,
        "and `--everything-else none`": "none",
    }.items():
        trials = (
            trial_on(task, setup, with_nones(n), everything_else=marked) for n in range(DRAWS)
        )
        yield [title, fmean(each["baseline"] for each in trials)]


def proportions_table(tasks: Tasks) -> Iterator[Row]:
    """Webst, and the same when it takes all classes to be equally likely."""
    setups = [EIGHT, replace(EIGHT, tuning=Tuning(labels_for_proportions=1e9))]

    def row(title: str, task: Task, draws: list[Draw], own_texts: bool = False) -> Row:
        chosen = [replace(setup, own_texts=own_texts) for setup in setups]
        return [title, *(fmean(trial_on(task, s, d)["baseline"] for d in draws) for s in chosen)]

    yield ["", "Webst", "Equal classes"]
    tweets, news = tasks["tweet_sentiment"], tasks["ag_news"]
    lopsided = [_mostly_neutral(tweets, number) for number in range(DRAWS)]
    yield row("80% neutral tweets, 200 labels as they came", tweets, lopsided)
    even = [replace(d, examples=standard_draw(d.examples, 5, d.seed)) for d in lopsided]
    yield row("80% neutral tweets, 5 a class and own texts", tweets, even, own_texts=True)
    for sizes in ((60, 2, 2, 2), (60, 4, 3, 2)):
        picked = [_picked(news, sizes, number) for number in range(DRAWS)]
        yield row(f"ag_news, with {', '.join(map(str, sizes))} examples", news, picked)


def _mostly_neutral(task: Task, number: int) -> Draw:
    """All from the pool: 80% neutral, 15% positive and 5% negative."""
    chance, parts = random.Random(number), []
    rows = {
        label: chance.sample([each for each in task.pool if each.label == label], 8 * per_cent)
        for label, per_cent in {"neutral": 80, "positive": 15, "negative": 5}.items()
    }
    for quarter in range(4):
        parts.append([each for group in rows.values() for each in group[quarter::4]])
    return Draw(number, parts[0], [each.text for each in parts[1]], parts[2] + parts[3])


def _picked(task: Task, sizes: Sequence[int], number: int) -> Draw:
    """Another class is the large one in each draw."""
    draw, most = task.draw(max(sizes), number), max(sizes)
    examples = []
    for place in range(len(sizes)):
        examples += draw.examples[place * most :][: sizes[place - number]]
    return replace(draw, examples=examples)
