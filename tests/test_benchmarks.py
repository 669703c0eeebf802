import gzip
import json
import random
from dataclasses import replace

import pandas as pd
import pytest

from benchmarks import peers
from benchmarks.tasks import Task
from benchmarks.trials import Setup, trial
from tests.helpers import EXAMPLE, webst_json

ROWS = pd.read_csv(EXAMPLE.test).to_dict("records")


@pytest.fixture
def task(tmp_path):
    (tmp_path / "tasks.json").write_text(json.dumps({"toy": {"language": "en"}}))
    (tmp_path / "toy").mkdir()
    for part, rows in {"pool": ROWS[:40], "test": ROWS[40:]}.items():
        lines = "\n".join(map(json.dumps, rows))
        (tmp_path / "toy" / f"{part}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    return Task(tmp_path, "toy")


def test_a_trial_equals_train_on_the_standard_draw(task, tmp_path):
    chance, labels = random.Random(1), sorted({row["label"] for row in ROWS})
    drawn = [r for c in labels for r in chance.sample([r for r in ROWS[:40] if r["label"] == c], 2)]
    pd.DataFrame(drawn).to_csv(tmp_path / "draw.csv", index=False)
    report = webst_json(
        *("train", tmp_path / "draw.csv", "--test", tmp_path / "toy" / "test.jsonl.gz"),
        *("--source", EXAMPLE.collection, "--encoder", "none", "--out", tmp_path / "model"),
    )
    figures = trial(task, Setup(2, encoder="none", collection=EXAMPLE.collection), 1)
    assert [document._asdict() for document in task.draw(2, 1).examples] == drawn
    assert all(figures[name] == arm["accuracy"] for name, arm in report["arms"].items())


def test_tuning_reads_no_test_row(task):
    (task.data / "toy" / "test.jsonl.gz").unlink()
    assert Task(task.data, "toy", tuning=True).draw(2, 0).seed == 10


@pytest.mark.parametrize("name", peers.PEERS)
def test_each_peer_learns_its_examples(task, encoders, name):
    draw = task.draw(5, 0)
    assert peers.accuracy(peers.PEERS[name], replace(draw, scored=draw.examples)) > 0.9
