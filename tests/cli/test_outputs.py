"""A command's output costs the user nothing that was there before."""

import os
import resource
import shutil
import signal
import subprocess
import sys

import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE, wait_until, webst, webst_json
from webst_core import WebSelfTrainingClassifier, load_model

WORDS_ALONE = ("--encoder", "none")
ENDINGS = [".csv", ".jsonl", ".xlsx", ".jsonl.gz"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """It holds a model, and is also where temporary files go."""
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("TMPDIR", str(folder))
    examples = pd.read_csv(EXAMPLE.examples)
    WebSelfTrainingClassifier(encoder="none").fit(examples["text"], examples["label"]).save("model")
    return folder


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def predict_many(folder, rows, out, **options):
    lines = (f"The river rose {number * 7919} inches" for number in range(rows))
    (folder / "many.csv").write_text("text\n" + "\n".join(lines))
    (folder / out).write_text("An earlier result")
    before = contents(folder)
    command = [sys.executable, "-m", "webst_core", "predict", "model", "many.csv", "--out", out]
    return before, subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize(
    "arguments",
    [
        "train a.csv --source web/cells.csv --out web/cells.csv",
        "train a.csv --source web --out web/cells.csv",
        "train a.csv --source named --out web/cells.csv",
        "train a.csv --source web --out m --enriched web/cells.csv",
        "train a.csv --out hard-link.csv",
        "train a.csv --out m.csv --enriched m.csv",
        "train texts --out texts/flood/1.txt",
        "predict model texts --out texts/flood/1.txt",
        "compare web/cells.csv --out web",
        "compare a.csv --source web --out web",
    ],
)
def test_no_input_is_overwritten(folder, monkeypatch, arguments):
    monkeypatch.setenv("WEBST_SOURCES", '{"named": "web"}')
    for label in ("flood", "fire"):
        (folder / "texts" / label).mkdir(parents=True)
        (folder / "texts" / label / "1.txt").write_text(f"A {label}")
    (folder / "web").mkdir()
    shutil.copy(EXAMPLE.test, "web/cells.csv")
    os.link(shutil.copy(EXAMPLE.examples, "a.csv"), "hard-link.csv")
    before, finished = contents(folder), webst(*arguments.split())
    assert finished.returncode == 2 and "overwritten" in finished.stderr
    assert contents(folder) == before


def test_an_output_may_be_replaced_beside_a_collection(folder):
    shutil.copy(EXAMPLE.collection, folder)
    (folder / "model").rename("model.webst")
    assert load_model("model.webst").card.snippets == 0
    webst_json("train", EXAMPLE.examples, *WORDS_ALONE, "--source", ".", "--out", "model.webst")
    assert load_model("model.webst").card.snippets > 0
    assert (folder / EXAMPLE.collection.name).read_bytes() == EXAMPLE.collection.read_bytes()


@pytest.mark.parametrize("mode", [0o600, 0o660])
def test_a_replaced_output_keeps_its_permissions_and_its_link(folder, mode):
    (folder / "real.csv").touch()
    (folder / "real.csv").chmod(mode)
    (folder / "link.csv").symlink_to("real.csv")
    webst_json("predict", "model", EXAMPLE.test, "--out", "link.csv")
    assert (folder / "link.csv").is_symlink() and len(pd.read_csv("real.csv")) == 60
    assert (folder / "real.csv").stat().st_mode & 0o777 == mode


@pytest.mark.parametrize(
    "ending, stop",
    [(".jsonl", signal.SIGTERM), (".xlsx", signal.SIGTERM), (".csv", signal.SIGHUP)],
)
def test_a_stopped_command_leaves_no_rows_behind(folder, ending, stop):
    before, process = predict_many(
        folder, 400_000, f"out{ending}", preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL)
    )
    wait_until(lambda: list(folder.glob("tmp*/*" if ending == ".xlsx" else ".*.part")))
    process.send_signal(stop)
    assert "Traceback" not in process.communicate()[1] and process.returncode == 128 + stop
    assert contents(folder) == before


@pytest.mark.parametrize("ending, rows", [(".xlsx", 3), *((ending, 5000) for ending in ENDINGS)])
def test_a_full_disk_gives_a_message_and_keeps_the_earlier_output(folder, ending, rows):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    before, process = predict_many(folder, rows, f"out{ending}", preexec_fn=fill_the_disk)
    said = process.communicate()[1]
    assert process.returncode == 1 and "The disk is full" in said and "Traceback" not in said
    assert contents(folder) == before


@pytest.mark.parametrize(
    "out, said", [("out.xlsx", "Row 6,001 does not fit"), (f"{'x' * 300}.csv", "Cannot write")]
)
def test_an_output_that_cannot_be_written_is_refused_before_any_work(folder, out, said):
    (folder / "a.csv").write_text("text\n" + "The river rose\n" * 6000 + "rain " * 7000)
    refused = webst("predict", "model", "a.csv", "--out", out)
    assert refused.returncode == 2 and said in refused.stderr
    assert "Classifying" not in refused.stderr
