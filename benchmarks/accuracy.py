"""Print the tables of docs/benchmarks.md: `python -m benchmarks.accuracy DATA [TABLE…]`."""

import argparse
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from benchmarks import (
    ablation,
    bad_collections,
    chat,
    everyday,
    finding,
    labelling,
    peers,
    real_work,
    starting,
)
from benchmarks.printing import Row, print_table
from benchmarks.tasks import TOPICS, Task, Tasks
from benchmarks.trials import Setup, mean_figure, trial
from benchmarks.wrappings import WRAPPINGS
from webst_core.arms import ARMS
from webst_core.recipes.auto.tuning import Tuning

SPANISH = ("desastres", "noticias")
OTHER_LANGUAGES = ("sib_zh", "sib_hi", "sib_ar", "sib_de")
OPINIONS = ("sst2", "cr", "tweet_sentiment")
NAMES = {
    "dbpedia_names": ("encyclopedia-en",),
    "companies": ("encyclopedia-en", "web-en"),
    "wnut_entities": (),
    "wsd_seal": (),
}
DRAWS, DISASTER_DRAWS, LABELLING_DRAWS = 3, 10, 5


def _across(tasks: Tasks, name: str, figure: Callable[[Task], float]) -> Row:
    figures = [figure(tasks[task]) for task in TOPICS]
    return [name, *figures, fmean(figures)]


def _webst(tasks: Tasks, name: str, setup: Setup, figure: str = "filter") -> Row:
    return _across(tasks, name, lambda task: mean_figure(task, setup, DRAWS, figure))


def _peer(tasks: Tasks, name: str, peer: peers.Peer, per_class: int) -> Row:
    def figure(task: Task) -> float:
        return fmean(peers.accuracy(peer, task.draw(per_class, n)) for n in range(DRAWS))

    return _across(tasks, f"{per_class} a class: {name}", figure)


SETUPS = {
    "5 a class": Setup(),
    "1 a class": Setup(per_class=1),
    "5, own texts": Setup(own_texts=True),
    "5, no encoder": Setup(encoder="none"),
}


def main_table(tasks: Tasks) -> Iterator[Row]:
    yield ["", *TOPICS, "mean"]
    for name, setup in (SETUPS | {"5, `paper`": Setup(recipe="paper")}).items():
        for arm in ARMS:
            yield _webst(tasks, f"{name}: `{arm}`", setup, arm)
    for per_class in (5, 1):
        for name, peer in peers.PEERS.items():
            yield _peer(tasks, name, peer, per_class)


def calibration_table(tasks: Tasks) -> Iterator[Row]:
    yield ["", *TOPICS, "mean"]
    for name, setup in SETUPS.items():
        yield _webst(tasks, name, setup, "ece")


def parts_table(tasks: Tasks) -> Iterator[Row]:
    yield ["", "1 a class", "5 a class"]
    steps = {
        "Words of the examples": Setup(encoder="none", names=False, search=False),
        "and class names with descriptions": Setup(encoder="none", search=False),
        "and the encoder": Setup(search=False),
        "and snippets": Setup(),
        "and own texts": Setup(own_texts=True),
        "Encoder and snippets, with names but no descriptions": Setup(descriptions=False),
        "Encoder and snippets, with numbers for names": Setup(names=False),
        "The same without snippets": Setup(names=False, search=False),
    }
    for name, setup in steps.items():
        yield [name, *(_webst(tasks, "", replace(setup, per_class=k))[-1] for k in (1, 5))]


def harm_table(tasks: Tasks) -> Iterator[Row]:
    """The change that snippets, or own texts, make to the baseline."""

    def gain(task: Task, setup: Setup) -> str:
        after = mean_figure(task, setup, DRAWS, "filter")
        before = mean_figure(task, Setup(setup.per_class, search=False), DRAWS, "baseline")
        return f"{100 * (after - before):+z.1f}"

    kinds = ("real", "useless", "misleading", "own texts")
    yield ["", *(f"{kind}, {per_class}" for per_class in (5, 1) for kind in kinds)]
    for name in TOPICS + SPANISH:
        task = tasks[name]
        setups = [
            Setup(),
            Setup(collections=(bad_collections.useless(task.collection),)),
            Setup(collections=(bad_collections.misleading(task),)),
            Setup(own_texts=True, search=False),
        ]
        yield [name, *(gain(task, replace(s, per_class=k)) for k in (5, 1) for s in setups)]


def echo_table(tasks: Tasks) -> Iterator[Row]:
    """The change that a collection of echoes makes, with the guard's check for them and without."""
    task, lengths = tasks["ag_news"], (5, 12)
    yield ["", *(f"{words} words of an example" for words in lengths)]
    for name, tuning in {"With the check": None, "Without": Tuning(echo=1)}.items():
        cells = []
        for words in lengths:
            changes = []
            for number in range(DRAWS):
                echoes = bad_collections.echoing(task, task.draw(5, number).examples, words)
                figures = trial(task, Setup(collections=(echoes,), tuning=tuning), number)
                changes.append(figures["filter"] - figures["baseline"])
            cells.append(f"{100 * fmean(changes):+.1f}")
        yield [name, *cells]


def compact_table(tasks: Tasks) -> Iterator[Row]:
    setup = Setup(compact=True)
    yield ["", *TOPICS, "mean"]
    for arm in ARMS:
        yield _webst(tasks, f"Compact: `{arm}`", setup, arm)
    yield _webst(tasks, "The full model that taught it", setup, "full")
    yield _webst(tasks, "Calibration error of `filter`", setup, "ece")
    for name, figure, unit in (
        ("Megabytes", "bytes", 1e-6),
        ("Times the full model's speed", "speed", 1),
    ):
        figures = [unit * mean_figure(tasks[task], setup, DRAWS, figure) for task in TOPICS]
        yield [name, *(f"{each:.3g}" for each in (*figures, fmean(figures)))]


def names_table(tasks: Tasks) -> Iterator[Row]:
    """Look-ups in the collections named, and targets with no source."""
    yield ["", *(f"`{arm}`" for arm in ARMS), "calibration error"]
    for name, searched in NAMES.items():
        task = tasks[name]
        collections = tuple(task.data / each for each in searched)
        setup = Setup(collections=collections, search=bool(searched), look_up=bool(searched))
        figures = (mean_figure(task, setup, DRAWS, figure) for figure in (*ARMS, "ece"))
        yield [", ".join([name, *searched]), *figures]


def disasters_table(tasks: Tasks) -> Iterator[Row]:
    sizes = (1, 2, 5, 10)
    yield ["", *(f"{size} a class" for size in sizes)]
    for arm in ARMS:
        figures = (
            mean_figure(tasks["desastres"], Setup(size), DISASTER_DRAWS, arm) for size in sizes
        )
        yield [f"`{arm}`", *figures]


def setfit_table(tasks: Tasks) -> Iterator[Row]:
    """One draw of the tasks with few classes and short texts: a fit takes minutes."""
    yield ["", "Webst", "SetFit"]
    for name in ("ag_news", "disaster_tweets"):
        task = tasks[name]
        yield [
            name,
            mean_figure(task, Setup(), 1, "filter"),
            peers.accuracy(peers.setfit, task.draw(5, 0)),
        ]


def languages_table(tasks: Tasks) -> Iterator[Row]:
    chosen = [tasks[name] for name in OTHER_LANGUAGES]
    yield ["", *(task.language for task in chosen)]
    for name, encoder in {"`auto`": "auto", "`auto`, with no encoder": "none"}.items():
        setup = Setup(10, encoder=encoder, search=False)
        yield [name, *(mean_figure(task, setup, DRAWS, "baseline") for task in chosen)]
    figures = (
        [peers.accuracy(peers.letters_svm, t.draw(10, n)) for n in range(DRAWS)] for t in chosen
    )
    yield ["Character n-gram TF-IDF and a linear SVM", *map(fmean, figures)]


def wrappings_table(tasks: Tasks) -> Iterator[Row]:
    yield ["", "plain examples", "wrapped examples"]
    names = list(WRAPPINGS)
    for task, wrappings in {
        "ag_news": names[:5],
        "bbc": ["", *names[5:]],
        "enron_spam": [""],
    }.items():
        for wrapping in wrappings:
            setups = (Setup(wrapping=wrapping, wrapped_examples=each) for each in (False, True))
            figures = (mean_figure(tasks[task], setup, DRAWS, "filter") for setup in setups)
            yield [", ".join(filter(None, [task, wrapping])), *figures]


def opinions_table(tasks: Tasks) -> Iterator[Row]:
    """Tasks in which negation and emoji matter."""
    yield ["", *OPINIONS]
    for name, encoder in {"`auto`": "auto", "`auto`, with no encoder": "none"}.items():
        setup = Setup(10, encoder=encoder, search=False)
        yield [name, *(mean_figure(tasks[task], setup, DRAWS, "baseline") for task in OPINIONS)]


def labelling_table(tasks: Tasks) -> Iterator[Row]:
    def accuracy(size: int, how: str, task: Task) -> float:
        return fmean(labelling.after_labelling(task, size, n, how) for n in range(LABELLING_DRAWS))

    def flagged(which: int, task: Task) -> float:
        return fmean(labelling.mislabelled_found(task, n)[which] for n in range(LABELLING_DRAWS))

    yield ["", *TOPICS, "mean"]
    for size in (1, 5):
        for how in ("none", "random", "suggested"):
            yield _across(tasks, f"{size} a class, then {how}", partial(accuracy, size, how))
    for which, name in enumerate(("Wrong labels flagged", "Other examples flagged")):
        yield _across(tasks, name, partial(flagged, which))


TABLES = {
    "main": main_table,
    "everyday": everyday.everyday_table,
    "large-encoder": everyday.large_encoder_table,
    "sizes": everyday.sizes_table,
    "published": everyday.published_table,
    "proportions": everyday.proportions_table,
    "unseen": everyday.unseen_table,
    "none": everyday.none_table,
    "thorough": everyday.thorough_table,
    "work": real_work.work_table,
    "lopsided": real_work.lopsided_table,
    "typed": real_work.typed_table,
    "picked": real_work.picked_table,
    "no-labels-confidence": real_work.no_labels_confidence_table,
    "ablation": ablation.ablation_table,
    "no-labels": starting.no_labels_table,
    "groups": starting.groups_table,
    "multi-label": starting.multi_label_table,
    "shares": starting.shares_table,
    "share-errors": starting.share_errors_table,
    "chat-source": chat.source_table,
    "chat-teacher": chat.teacher_table,
    "chat-second-opinion": chat.second_opinion_table,
    "chat-live": chat.live_table,
    "finding": finding.finding_table,
    "stopping": finding.stopping_table,
    "new-topics": finding.new_topics_table,
    "calibration": calibration_table,
    "parts": parts_table,
    "harm": harm_table,
    "echo": echo_table,
    "compact": compact_table,
    "names": names_table,
    "disasters": disasters_table,
    "setfit": setfit_table,
    "languages": languages_table,
    "wrappings": wrappings_table,
    "opinions": opinions_table,
    "labelling": labelling_table,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with tasks.json, tasks and collections")
    parser.add_argument("tables", nargs="*", default="main", choices=TABLES)
    parser.add_argument("--tuning", action="store_true", help="use no test row")
    arguments = parser.parse_args()
    names = json.loads((arguments.data / "tasks.json").read_bytes())
    tasks = {name: Task(arguments.data, name, arguments.tuning) for name in names}
    for table in ["main"] if arguments.tables == "main" else arguments.tables:
        print(f"\n{table}\n")
        print_table(TABLES[table](tasks))


if __name__ == "__main__":
    main()
