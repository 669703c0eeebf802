import json
import random
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from sklearn.metrics import f1_score

from benchmarks.false_alarms import DESIGNS, simulate
from tests.support.helpers import EXAMPLE, ROOT, corpus_of, pool_of, wait_until, webst, webst_json
from tests.support.servers import free_port, serving
from webst_core.corpus.from_table import read_corpus
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.design import Design
from webst_core.evaluation.result import ArmResult
from webst_core.evaluation.setup import Setup
from webst_core.evaluation.verdict import verdict_of
from webst_core.evaluation.worth import worth_of_snippets
from webst_core.lab import tables
from webst_core.lab.estimate import estimate
from webst_core.lab.experiment import Experiment
from webst_core.lab.presets import PRESETS
from webst_core.lab.running import run_experiment
from webst_core.lab.trials import TrialFolder
from webst_core.pipeline.comparing import compare_arms
from webst_core.pipeline.splitting import make_split
from webst_core.projects.experiments import Experiments
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import past_runs, repeated_exactly, run_again
from webst_core.projects.side_by_side import side_by_side
from webst_core.recipes.common_options import RECIPE
from webst_core.recipes.settings import Settings
from webst_core.reporting.report import csv_files, report_html
from webst_core.reporting.summary import summary
from webst_core.tables.columns import Columns

POOL, TEST = (read_corpus(file, Columns()) for file in (EXAMPLE.test, EXAMPLE.examples))
PAPER = Settings(recipe="paper")
BASE = Setup(settings=PAPER, sources=["example:en"])
COMPARE = ("compare", EXAMPLE.test, "--test", EXAMPLE.examples)


def experiment_of(corpus=POOL, base=BASE, **design):
    return Experiment(
        design=Design(base=base, **design), corpus=corpus, test=TEST.documents
    ).ready()


def run(experiment, folder, **options):
    results = TrialFolder(folder, experiment.trial_keys())
    run_experiment(experiment, results, **{"workers": 1} | options)
    return Comparison(experiment.design, results.finished())


def test_a_draw_of_compare_equals_train_on_that_draw(tmp_path):
    options = ("--source", "example:en", "--encoder", "none")
    grid = ("--recipe", "auto,paper", "--learner", "nb,svm", "--per-class", "1,2", "--draws", "2")
    cells = pd.DataFrame(webst_json(*COMPARE, *options, *grid, "--jobs", "2")["cells"])
    assert len(cells) == 3 * 2 * 2 * 3
    chance, rows = random.Random(1), pd.read_csv(EXAMPLE.test).to_dict("records")
    drawn = [
        r for c in POOL.classes for r in chance.sample([r for r in rows if r["label"] == c], 2)
    ]
    pd.DataFrame(drawn).to_csv(tmp_path / "draw.csv", index=False)
    for learner, chosen in {
        "ridge": (),
        "svm": ("--recipe", "paper", "--learner", "svm"),
    }.items():
        train = ("train", tmp_path / "draw.csv", "--test", EXAMPLE.examples, "--seed", 1)
        arms = webst_json(*train, *options, *chosen, "--out", tmp_path / "model")["arms"]
        own = cells[cells["learner"] == learner].query("per_class == 2 and draw == 1")
        assert own[["arm", "accuracy", "snippets"]].to_numpy().tolist() == [
            [arm, each["accuracy"], each["snippets"]] for arm, each in arms.items()
        ]


def test_compare_resumes_from_its_folder_and_writes_a_report(tmp_path):
    command = (*COMPARE, "--source", "example:en", "--recipe", "paper", "--per-class", "1")
    first = webst_json(*command, "--draws", 2, "--out", tmp_path / "out", "--jobs", 1)
    more = webst_json(*command, "--draws", 3, "--out", tmp_path / "out")
    assert (first["trials_run"], more["trials_run"]) == (2, 1)
    assert more["cells"][:6] == first["cells"]
    assert len(pd.read_csv(tmp_path / "out" / "cells.csv")) == 9
    assert "Can&#39;t tell yet" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(
    "options, words",
    [
        (("--per-class", "99"), "has only 15"),
        (("--per-class", "few"), "per_class"),
        (("--per-class", ","), "at least one value"),
        (("--folds", "3"), "Give one of"),
        (("--per-class", ",".join(map(str, range(1, 99))), "--draws", "99"), "at most 5,000"),
    ],
)
def test_a_bad_design_is_refused_before_any_work(options, words):
    finished = webst(*COMPARE, *options)
    assert finished.returncode == 2 and words in finished.stderr


def test_an_interrupted_experiment_goes_on_where_it_stopped(tmp_path):
    experiment = experiment_of(vary={"per_class": (1, 2)}, draws=3)

    def interrupt(event):
        if event.kind == "trials" and event.done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(experiment, tmp_path / "a", emit=interrupt)
    partial = Comparison(
        experiment.design, TrialFolder(tmp_path / "a", experiment.trial_keys()).finished()
    )
    assert "Only 2 of 6" in verdict_of(partial).explanation
    events = []
    resumed = run(experiment, tmp_path / "a", emit=events.append)
    assert [event.done for event in events] == [3, 4, 5, 6]
    assert resumed.results == run(experiment, tmp_path / "b").results


@pytest.mark.real
def test_a_dask_cluster_gives_the_same_results_and_fetches_nothing(tmp_path, fake_wiki):
    base = Setup(
        settings=PAPER.changed(queries_per_class=1), sources=[f"mediawiki:{fake_wiki.url}"]
    )
    experiment = experiment_of(
        base=base, vary={"per_class": (1,), "learner": ("nb", "svm")}, draws=3
    )
    port = free_port()
    cluster = (
        "from distributed import LocalCluster; import time\n"
        f"with LocalCluster(n_workers=2, processes=False, protocol='tcp://', host='127.0.0.1', "
        f"scheduler_port={port}, dashboard_address=None) as cluster:\n"
        "    while not cluster.scheduler.n_tasks: time.sleep(0.05)\n"
        "    print('tasks arrived', flush=True); time.sleep(600)"
    )
    with serving([sys.executable, "-c", cluster], port, tmp_path / "dask.log"):
        remote = run(experiment, tmp_path / "remote", scheduler=f"tcp://127.0.0.1:{port}")
    assert "tasks arrived" in (tmp_path / "dask.log").read_text()
    assert (
        len(fake_wiki.queries)
        <= estimate(experiment, experiment.design.trials()).requests[base.shown("source")]
    )
    assert min(b - a for a, b in zip(fake_wiki.times, fake_wiki.times[1:], strict=False)) > 0.2
    assert remote.results == run(experiment, tmp_path / "local").results


@pytest.mark.parametrize("testing", ["hold_out", "k_fold"])
@pytest.mark.parametrize("recipe", ["auto", "paper"])
def test_a_held_out_example_shapes_no_query(testing, recipe):
    words = "apple river stone cloud tiger lemon piano chair maple otter onion wheat"
    corpus = corpus_of([(f"{word} {word}", "xy"[n % 2]) for n, word in enumerate(words.split())])
    experiment = experiment_of(
        corpus, vary={"recipe": (recipe,)}, testing=testing, folds=3, draws=2
    )
    for trial in experiment.design.trials():
        split = experiment.sample(trial).split
        queries = experiment.plan(trial, split).queries.values()
        sent = {word for ranked in queries for query in ranked for word in query.words}
        assert sent and split.test and not sent & {d.text.split()[0] for d in split.test}


def test_a_struck_word_is_in_no_draw_s_queries():
    project = Projects().create_example("en")
    word = project.queries.plan().queries["flood"][1].words[-1]
    project.queries.strike([word])
    experiment = Experiments(project).build(Experiments(project).draft())
    for trial in experiment.design.trials():
        plan = experiment.plan(trial, experiment.sample(trial).split)
        assert all(word not in query.words for ranked in plan.queries.values() for query in ranked)


STORY = "The river burst its banks on Monday and flooded forty homes in the old town centre"


def test_each_part_of_auto_can_be_switched_off():
    corpus = TEST.with_extras({"flood": "walrus"}, ["Floodwater swamped the zeppelin hangar"])
    misleading = pool_of([(text, "wildfire") for text, label in POOL.documents if label == "flood"])

    def train(**switches):
        settings = Settings(encoder="none", **switches)
        return compare_arms(make_split(corpus, settings), misleading, settings)

    def knows(run, stem):
        return stem in run.models["baseline"].vocabulary

    whole = train()
    assert knows(whole, "walrus") and not knows(train(names=False), "walrus")
    assert knows(whole, "zeppelin") and not knows(train(own_texts=False), "zeppelin")
    assert (
        whole.result.arms["no_filter"].snippets
        == 0
        < train(guard=False).result.arms["no_filter"].snippets
    )


def test_settings_that_a_recipe_passes_over_make_no_extra_setups():
    vary = {"recipe": ("auto", "paper"), "learner": ("nb", "svm"), "guard": (True, False)}
    assert len(Design(base=BASE, vary=vary).setups()) == 4
    assert len(PRESETS["disasters"].on(BASE).trials()) == 4 * 2 * 2 * 10


def test_the_worth_of_snippets_is_read_off_the_baseline_s_curve():
    comparison = simulate(DESIGNS["4 setups, 10 draws"], 0, handicap=False)

    def with_accuracy(result, baseline, enriched):
        def arm(share):
            said = [
                t if n < share * len(result.truth) else (t + 1) % 3
                for n, t in enumerate(result.truth)
            ]
            return ArmResult(predictions=said, snippets=1, course=())

        return result.changed(
            arms={"baseline": arm(baseline), "filter": arm(enriched), "no_filter": arm(enriched)}
        )

    heights = {2: (0.4, 0.7), 5: (0.6, 0.96), 10: (0.7, 0.7), 20: (0.8, 0.8)}
    results = {
        t: with_accuracy(r, *heights[t.setup.per_class]) for t, r in comparison.results.items()
    }
    worths = worth_of_snippets(Comparison(comparison.design, results))
    assert [(w.phrase, w.is_clear) for w in worths[:2]] == [
        ("about 8 more examples a class", True),
        ("at least 15 more examples a class", True),
    ]
    assert not worths[2].is_clear
    assert (
        verdict_of(Comparison(comparison.design, results)).headline
        == "The web helped in 2 of 4 setups."
    )


def test_the_report_needs_no_network_and_keeps_text_as_text(tmp_path):
    hostile = "=<script>alert(1)</script><img src=x>"
    corpus = corpus_of([(text, hostile if c == "flood" else c) for text, c in POOL.documents])
    vary = {"per_class": (1, 3), "per_iteration": (1, 2)}
    comparison = run(
        experiment_of(corpus, vary=vary, testing="hold_out", draws=2, control=True), tmp_path
    )
    page = report_html(comparison, hostile).decode()
    assert not re.search(r"<(script|img|link|iframe)|url\(\s*[\"']?http|href=", page)
    assert page.count("<svg") >= 10 and "&lt;script&gt;" in page
    assert all(words in page for words in ("Limits", "Settings", "Corrected resampled t-test"))
    assert set(tables.accuracy_by_pace(comparison, comparison.setups[0])["snippets"]) == {"1", "2"}
    assert set(csv_files(comparison)) >= {"cells.csv", "scores.csv", "differences.csv"}


def finish(project):
    wait_until(lambda: project.jobs.active() is None)
    assert project.jobs.all()[0].error is None


def test_runs_differ_side_by_side_and_repeat_without_their_source(tmp_path):
    project, collection = Projects().create_example("en"), tmp_path / "web.jsonl"
    collection.write_bytes(EXAMPLE.collection.read_bytes())
    project.update(sources=[str(collection)], settings=PAPER)
    for learner in ("nb", "svm"):
        project.update_settings(learner=learner)
        project.runs.start_all()
        finish(project)
    runs = past_runs(project)
    assert [line[:2] for line in side_by_side(runs) if line.differs] == [
        ("Learner", ["SVM", "Naive Bayes"])
    ]
    collection.unlink()
    project.rename(runs[1].job.id, "First try")
    project.files.remove(project.files.all("examples")[0])
    run_again(project, runs[1])
    finish(project)
    again, *others = past_runs(project)
    original, same = repeated_exactly(again, others)
    assert original.name == "First try" and same
    assert len({r.folder.model_path("filter").read_bytes() for r in (again, original)}) == 1


def test_trials_are_run_again_once_the_code_has_changed(tmp_path):
    shutil.copytree(ROOT / "webst_core", tmp_path / "webst_core")
    options = ("--encoder", "none", "--per-class", "1", "--draws", "1", "--out", "out", "--json")

    def trials_run():
        command = [sys.executable, "-m", "webst_core", *COMPARE, *options]
        return json.loads(subprocess.check_output(command, cwd=tmp_path))["trials_run"]

    assert [trials_run(), trials_run()] == [1, 0]
    with (tmp_path / "webst_core" / "recipes" / "auto" / "tuning.py").open("a") as recipe:
        recipe.write("# An edit\n")
    assert trials_run() == 1


def test_every_table_pools_a_draw_s_folds(tmp_path):
    corpus = POOL.changed(documents=POOL.documents[::3])
    comparison = run(experiment_of(corpus, testing="k_fold", folds=7, draws=2), tmp_path)
    (setup,), cells = comparison.setups, pd.DataFrame(tables.cells(comparison))
    assert cells["fold"].nunique() == 7 and cells["fold_accuracy"].nunique() > 1
    for arm, measure, mean in tables.scores(comparison)[["arm", "measure", "mean"]].to_numpy():
        assert cells[cells["arm"] == arm][measure].mean() == pytest.approx(mean)
    pooled = [
        f1_score(
            [number for fold in folds for number in fold.truth],
            [number for fold in folds for number in fold.arms["filter"].predictions],
            labels=range(len(corpus.classes)),
            average="macro",
        )
        for folds in comparison.draws_of(setup)
    ]
    assert comparison.mean(setup, "filter", "f1") == pytest.approx(sum(pooled) / 2)
    for table, measure in [
        (tables.accuracy_by_iteration, "accuracy"),
        (tables.recall_by_iteration, "recall"),
    ]:
        last = table(comparison.draws_of(setup)).query("arm == 'filter' and iteration == 3")
        assert last["mean"].mean() == pytest.approx(comparison.mean(setup, "filter", measure))


def test_the_two_recipes_get_a_verdict_on_the_recipes_and_figures_of_their_own(tmp_path):
    design = PRESETS["recipes"].on(BASE.with_values(encoder="none"))
    experiment = Experiment(design=design.changed(testing="hold_out", draws=2), corpus=POOL)
    comparison = run(experiment.ready(), tmp_path)
    assert re.search("“Automatic” beats? “Published method”", verdict_of(comparison).headline)
    rows = summary(comparison)
    assert list(rows) == ["Automatic", "Published method"]
    own = [comparison.mean(s, "filter") for s in comparison.setups if s.settings[RECIPE] == "paper"]
    assert rows["Published method"]["filter"].accuracy == pytest.approx(sum(own) / 2)


def test_six_examples_claim_no_accuracy(tmp_path):
    rows = [(f"{words} {n}", words[0]) for words in ("river rain", "smoke ash") for n in range(3)]
    rows = [(f"{text} {word}", c) for (text, c), word in zip(rows, STORY.split(), strict=False)]
    base = Setup(settings=PAPER, sources=())
    comparison = run(experiment_of(corpus_of(rows), base, testing="k_fold", draws=1), tmp_path)
    assert comparison.mean(base.effective(), "baseline") == 1
    assert re.fullmatch(
        r"Too few tests to tell: .* from [1-5]\d% to 100%.", verdict_of(comparison).headline
    )


def test_the_estimate_for_a_baseline_searches_nothing():
    project = Projects().create_example("en")
    assert Experiments(project).cross_validation().base.sources == ("example:en",)
    project.runs.start_baseline()
    finish(project)
    assert Experiments(project).cross_validation().base.sources == ()
