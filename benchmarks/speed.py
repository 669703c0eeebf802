"""Each speed target beside its peer: `python -m benchmarks.speed DATA [LINE…]`.

The peers of `first-run` and `large-file` need a Python with setfit, named in SETFIT_PYTHON.
"""

import argparse
import csv
import json
import os
import random
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import batched, cycle, islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import requests

from benchmarks import speed_work as work
from benchmarks.costs import Cost, command_cost, peak_megabytes, work_cost
from benchmarks.printing import Row, print_table
from benchmarks.servers import free_port, serving
from benchmarks.tasks import Task
from webst_core import load_model
from webst_core.corpus.corpus import Corpus, Document
from webst_core.environment import environment
from webst_core.events import ignore
from webst_core.pipeline.planning import plan_queries
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.pipeline.splitting import make_split
from webst_core.recipes.common_options import RECIPE
from webst_core.recipes.settings import Settings
from webst_core.sources.fetching import Fetch
from webst_core.sources.registry import open_source, open_sources
from webst_core.sources.source import Search
from webst_core.tables.reading import read_table
from webst_core.text.encoders.opening import obtain

SETFITS_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WEBST = (sys.executable, "-m", "webst_core")


def _faster(name: str, ours: Cost, peer: Cost, remark: str = "") -> Row:
    return [name, str(ours), str(peer), f"{peer.seconds / ours.seconds:.1f} × the speed{remark}"]


def _growth(name: str, large: Cost, small: Cost) -> Row:
    return [name, str(large), str(small), f"{large.seconds / small.seconds:.1f} × the time"]


def _forget() -> None:
    for purpose in ("embeddings", "replies"):
        shutil.rmtree(environment().cache_folder(purpose))


def _cold(prepare: Callable[..., Any], *arguments: Any) -> Cost:
    _forget()
    return work_cost(prepare, *arguments)[0]


def _saved(path: Path, documents: Iterable[Document]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([Document._fields])
        csv.writer(file).writerows(documents)
    return path


def _training(task: Task, folder: Path, *more: str) -> list[Any]:
    draw = task.draw(5, 0)
    (folder / "describe.json").write_text(json.dumps(task.descriptions))
    files = (
        _saved(folder / "draw.csv", draw.examples),
        "--test",
        _saved(folder / "test.csv", draw.scored),
    )
    options = ("--source", task.collection, "--describe", folder / "describe.json")
    return [*WEBST, "train", *files, *options, "--out", folder / "model", *more]


def first_run(data: Path, folder: Path) -> Iterator[Row]:
    from benchmarks.peers import with_torch

    task = Task(data, "ag_news")
    examples, scored = work.split_of(task, Settings(), 5).examples, task.draw(5, 0).scored
    job = {"texts": examples.texts, "labels": examples.class_numbers, "seed": 0}
    peer = with_torch(job | {"scored": [document.text for document in scored]})[1]
    yield _faster("First run, against SetFit", _cold(work.run, task, Settings(), 5), peer)
    _forget()
    yield _faster("The same as a whole command", command_cost(_training(task, folder)), peer)
    obtain(SETFITS_ENCODER, ignore)
    smaller = Settings(encoder=SETFITS_ENCODER)
    yield _faster("With SetFit's smaller encoder", _cold(work.run, task, smaller, 5), peer)


def second_run(data: Path, folder: Path) -> Iterator[Row]:
    task = Task(data, "ag_news")
    first = _cold(work.run, task, Settings(), 5)
    yield _faster(
        "Again with another number of snippets at a time, against the first run",
        _cold(work.run_again, task),
        first,
    )
    _forget()
    first, again = (command_cost(_training(task, folder, *more)) for more in ((), ("-m", "20")))
    yield _faster("The same as two whole commands", again, first)


def paper(data: Path, folder: Path) -> Iterator[Row]:
    task = Task(data, "reuters10")
    split = make_split(work.split_of(task, work.PAPER, 10).examples, work.PAPER, task.test)
    sources = open_sources((str(task.collection),), "en")
    assert sources is not None
    more = work.PAPER.changed(snippets_per_class=2500)  # since those found twice are dropped
    fetched = Fetch(plan_queries(split.examples, more, sources).queries, sources, ignore).run()
    usable = PreparedSplit(split, fetched).pool.usable
    pool = fetched.changed(snippets=sorted(usable, key=lambda snippet: snippet.id)[:10_000])
    ours, predictions = work_cost(work.paper_arms, split, pool)
    peer, theirs = work_cost(work.plain_paper_arms, split, pool)
    # They can differ, since only Webst reads entities and leaves out private words.
    same = fmean(
        a == b for arm in theirs for a, b in zip(predictions[arm], theirs[arm], strict=True)
    )
    name = f"`paper` on {len(pool.snippets):,} snippets, against a plain loop"
    yield _faster(name, ours, peer, f"; {same:.1%} of the predictions agree")


def _large_file(data: Path, task: Task, rows: int) -> list[Document]:
    """All different: the task's rows, and then news leads without a label."""
    documents = task.test + task.pool
    if len(documents) < rows:
        leads = read_table(data / "web-en" / "news.jsonl.gz").texts(["text"])
        unseen = random.Random(0).sample(leads, rows - len(documents))
        documents += [Document(text, "") for text in unseen]
    return random.Random(0).sample(documents, rows)


def large_file(data: Path, folder: Path) -> Iterator[Row]:
    from benchmarks.peers import with_torch

    for name, rows in {"ag_news": 20_000, "stackoverflow": 6000, "sst2": 2600}.items():
        task = Task(data, name)
        command_cost(_training(task, folder))
        documents = _large_file(data, task, rows)
        job = {
            "encoder": load_model(folder / "model").encoder,
            "scored": [d.text for d in documents],
        }
        peer = with_torch(job)[1]
        file, out = _saved(folder / "rows.csv", documents), folder / "out.csv"
        answers = []
        for options in ((), ("--quick",)):
            cost = command_cost([*WEBST, "predict", folder / "model", file, "--out", out, *options])
            answers.append(np.array(read_table(out).column("predicted")))
            right = [
                said == d.label for said, d in zip(answers[-1], documents, strict=True) if d.label
            ]
            remark = f"; accuracy {fmean(right):.1%}"
            if options:
                remark += f", and {np.mean(answers[0] == answers[1]):.1%} of the answers agree"
            title = f"`{' '.join(['predict', *options])}` on {rows:,} rows, {name}"
            yield _faster(f"{title}, against sentence-transformers", cost, peer, remark)


def api(data: Path, folder: Path) -> Iterator[Row]:
    """Eight clients send 32 texts at a time. The server's start is counted, as the command's is."""
    task, port = Task(data, "stackoverflow"), free_port()
    command_cost(_training(task, folder))
    documents = _large_file(data, task, 6000)
    file, out = _saved(folder / "rows.csv", documents), folder / "out.csv"
    peer = command_cost([*WEBST, "predict", folder / "model", file, "--out", out])

    def send(texts: tuple[str, ...]) -> None:
        url = f"http://127.0.0.1:{port}/classify"
        requests.post(url, json={"texts": texts}, timeout=600).raise_for_status()

    command, costs = [*WEBST, "api", folder / "model", "--port", str(port)], []
    started = time.perf_counter()
    with serving(command, port, folder / "log") as server, ThreadPoolExecutor(8) as clients:
        for ending in ("", " again", " once more"):  # so that no text is sent twice
            list(clients.map(send, batched((d.text + ending for d in documents), 32, strict=False)))
            costs.append(Cost(time.perf_counter() - started, peak_megabytes(server.pid)))
    memory = ", ".join(f"{each.megabytes:,.0f}" for each in costs)
    remark = f"; {memory} MB after 6,000, 12,000 and 18,000 texts"
    yield _faster("`api` on 6,000 rows, stackoverflow, against `predict`", costs[0], peer, remark)


def words(data: Path, folder: Path) -> Iterator[Row]:
    for name in ("ag_news", "reuters10"):
        task = Task(data, name)
        texts = [document.text for document in task.pool + task.test]
        examples = work.split_of(task, Settings(), 5).examples
        for kind, options in {
            "A compact model": ["--compact"],
            "Words alone": ["--encoder", "none"],
        }.items():
            command_cost(_training(task, folder, *options))
            ours = work_cost(work.predict, folder / "model", texts)[0]
            peer = work_cost(work.predict_by_tfidf, examples, texts)[0]
            yield _faster(f"{kind} on {name}, against TF-IDF", ours, peer)


def retrain(data: Path, folder: Path) -> Iterator[Row]:
    task = Task(data, "ag_news")
    for title, sources in {"with snippets": [str(task.collection)], "with no source": []}.items():
        first, again = work.retraining_seconds(task, sources)
        name = f"A retrain in the dashboard, {title}, against the first run"
        yield [name, f"{again:.2f} s", f"{first:.2f} s", f"{first / again:.1f} × the speed"]


def growth(data: Path, folder: Path) -> Iterator[Row]:
    news, banking, auto = Task(data, "ag_news"), Task(data, "banking77"), Settings()
    sizes = [(news, auto, k) for k in (400, 40)]
    yield _growth("1,600 examples, against 160", *(_cold(work.run, *size) for size in sizes))
    sizes = [(news, auto.changed(snippets_per_class=n), 5) for n in (2500, 250)]
    yield _growth("10,000 snippets, against 1,000", *(_cold(work.run, *size) for size in sizes))
    yield _growth("77 classes, against 8", *(_cold(work.run, banking, auto, 5, n) for n in (77, 8)))
    names = Task(data, "dbpedia_names")
    costs = (_cold(work.look_up, names, count) for count in (2000, 200))
    yield _growth("Looking up and classifying 2,000 names, against 200", *costs)
    for how, rows, more in (
        ("the encoder", 10_000, ()),
        ("words", 1_000_000, ("--encoder", "none")),
    ):
        command_cost(_training(news, folder, *more))
        files = (
            _saved(folder / "rows.csv", islice(cycle(news.pool), n)) for n in (rows, rows // 10)
        )
        commands = (
            [*WEBST, "predict", folder / "model", f, "--out", folder / "out.csv"] for f in files
        )
        yield _growth(
            f"{rows:,} rows by {how}, against {rows // 10:,}", *map(command_cost, commands)
        )


def planning(data: Path, folder: Path) -> Iterator[Row]:
    examples = Corpus(documents=Task(data, "reuters10").pool, language="en")
    peer = work_cost(work.fit_tfidf, examples)[0]
    for settings in (Settings(), work.PAPER):
        name = f"Planning `{settings[RECIPE]}`, against fitting TF-IDF and an SVM"
        yield _faster(name, work_cost(work.plan, examples, settings)[0], peer)


def clicks(data: Path, folder: Path) -> Iterator[Row]:
    from benchmarks.clicks import click_rows

    return click_rows(data, folder)


def label(data: Path, folder: Path) -> Iterator[Row]:
    from benchmarks.clicks import label_rows

    return label_rows(data, folder)


LINES = {
    line.__name__.replace("_", "-"): line
    for line in (
        first_run,
        second_run,
        paper,
        large_file,
        api,
        words,
        retrain,
        growth,
        planning,
        clicks,
        label,
    )
}


def _rows(data: Path, folder: Path, names: Iterable[str]) -> Iterator[Row]:
    yield ["Work", "Webst", "Peer", "Result"]
    for name in names:
        yield from LINES[name](data, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("lines", nargs="*", metavar="LINE", help=", ".join(LINES))
    arguments = parser.parse_args()
    open_source(str(arguments.data / "web-en"), "en").search(Search(("index",), 10), ignore)
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "cache").mkdir()
        for kept in ("encoders", "indexes", "tables"):
            (folder / "cache" / kept).symlink_to(environment().cache_folder(kept))
        os.environ["WEBST_HOME"] = temporary
        print_table(_rows(arguments.data, folder, arguments.lines or LINES))


if __name__ == "__main__":
    main()
