"""The work that `speed` times. Each function prepares it, and returns it undone."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.costs import Work
from benchmarks.tasks import Task
from webst_core import WebSelfTrainingClassifier, load_model
from webst_core.corpus.corpus import Corpus
from webst_core.corpus.draws import standard_draw
from webst_core.corpus.splits import Split
from webst_core.jobs.launching import keep_a_worker_ready
from webst_core.pipeline.comparing import compare_arms, run_all
from webst_core.pipeline.planning import plan_queries
from webst_core.pipeline.splitting import make_split
from webst_core.projects.listing import Projects
from webst_core.recipes.settings import Settings
from webst_core.sources.pool import Pool
from webst_core.sources.registry import open_sources
from webst_core.store.data.rows import holding
from webst_core.tables.table import Table

PAPER = Settings(recipe="paper", per_iteration=10, iterations=10)


def split_of(task: Task, settings: Settings, per_class: int, classes: int | None = None) -> Split:
    kept = sorted({document.label for document in task.pool})[:classes]
    examples = standard_draw([each for each in task.pool if each.label in kept], per_class, 0)
    described = {label: words for label, words in task.descriptions.items() if label in kept}
    corpus = Corpus(documents=examples, language=task.language, descriptions=described)
    return make_split(corpus, settings, [each for each in task.test if each.label in kept][:800])


def run(task: Task, settings: Settings, per_class: int, classes: int | None = None) -> Work:
    split = split_of(task, settings, per_class, classes)
    sources = open_sources((str(task.collection),), task.language)
    return lambda: run_all(split, settings, sources).result.fetched


def run_again(task: Task) -> Work:
    run(task, Settings(), 5)()
    return run(task, Settings(per_iteration=20), 5)


def paper_arms(split: Split, pool: Pool) -> Work:
    def predictions() -> dict[str, list[str]]:
        result = compare_arms(split, pool, PAPER).result
        return {arm: result.predicted(arm) for arm in result.arms}

    return predictions


def plain_paper_arms(split: Split, pool: Pool) -> Work:
    from benchmarks.plain_loop import plain_arms

    return partial(plain_arms, split, pool.usable, 10, 10)


def predict(model: Path, texts: list[str]) -> Work:
    loaded = load_model(model)
    loaded.predict(["This loads the encoder and the word lists."])
    return partial(loaded.predict, texts)


def look_up(task: Task, count: int) -> Work:
    source, examples = str(task.data / "encyclopedia-en"), standard_draw(task.pool, 5, 0)
    classifier = WebSelfTrainingClassifier(look_up=True, source=source, language="en")
    classifier.fit(*map(list, zip(*examples, strict=True)))
    return partial(classifier.predict, [each.text for each in (task.test + task.pool)[:count]])


def retraining_seconds(task: Task, sources: list[str]) -> tuple[float, float]:
    """From the press to the job's end, with 3,000 own texts: at first, and after ten more labels.

    The second is the median of three.
    """
    examples, own = standard_draw(task.pool, 5, 0), task.test[:3000]
    rows = [*map(list, examples), *([each.text, ""] for each in own)]
    project = Projects().create_from(Table(name="news", columns=["text", "label"], rows=rows))
    project.update(sources=sources)
    keep_a_worker_ready()

    def seconds(start: Callable[[], None]) -> float:
        time.sleep(4)  # as someone reads
        started = time.perf_counter()
        start()
        while project.jobs.active():
            time.sleep(0.02)
        assert project.jobs.all()[0].status == "done"
        return time.perf_counter() - started

    first, again = seconds(project.runs.start_all), []
    for start in (0, 10, 20):
        labels = dict(own[start : start + 10])
        found = holding(project.folder, labels)
        project.labels.give({row.id: [project.classes.get(labels[row.text]).id] for row in found})
        again.append(seconds(project.runs.retrain))
    return first, median(again)


def _tfidf_svm() -> Any:
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    from benchmarks.peers import tfidf

    return make_pipeline(tfidf(), LinearSVC())


def predict_by_tfidf(examples: Corpus, texts: list[str]) -> Work:
    return partial(_tfidf_svm().fit(examples.texts, examples.labels).predict, texts)


def plan(examples: Corpus, settings: Settings) -> Work:
    return lambda: plan_queries(examples, settings, None).query_count


def fit_tfidf(examples: Corpus) -> Work:
    pipeline = _tfidf_svm()
    return lambda: bool(pipeline.fit(examples.texts, examples.labels))
