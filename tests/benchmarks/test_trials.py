import gzip
import json
import random
from dataclasses import replace

import pandas as pd
import pytest

from benchmarks import peers
from benchmarks.tasks import Draw, Task
from benchmarks.trials import Setup, trial
from tests.support.helpers import EXAMPLE, webst_json
from webst_core.corpus.corpus import Document
from webst_core.recipes.auto.tuning import Tuning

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
    figures = trial(task, Setup(2, encoder="none", collections=(EXAMPLE.collection,)), 1)
    assert [document._asdict() for document in task.draw(2, 1).examples] == drawn
    assert all(figures[name] == arm["accuracy"] for name, arm in report["arms"].items())


def test_tuning_reads_no_test_row(task):
    (task.data / "toy" / "test.jsonl.gz").unlink()
    assert Task(task.data, "toy", tuning=True).draw(2, 0).seed == 10


@pytest.mark.parametrize("name", peers.PEERS)
def test_each_peer_classifies_rows_that_it_has_not_seen(encoders, name):
    topics = {"fire": "smoke flame ash ember blaze", "flood": "river rain levee mud torrent"}

    def written(place, count):
        chance = random.Random(place)
        return [
            Document(f"{' '.join(chance.sample(words.split(), 3))} in the {place}", label)
            for label, words in topics.items()
            for _ in range(count)
        ]

    own_texts = [text for text, _ in written("valley", 10)]
    draw = Draw(0, written("town", 5), own_texts, scored=written("forest", 20))
    assert peers.accuracy(peers.PEERS[name], draw) > 0.9


def test_another_tuning_gives_another_model(task):
    setup = Setup(2, encoder="none", collections=(EXAMPLE.collection,))
    usual, same, other = (
        trial(task, replace(setup, tuning=tuning), 0)
        for tuning in (None, Tuning(), Tuning(name_words=3))
    )
    assert usual == same != other
