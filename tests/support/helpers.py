import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.in_process import run_command
from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.example import Example
from webst_core.model.file import model_bytes
from webst_core.sources.gate import ApprovalError
from webst_core.sources.pool import Pool, Snippet

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = Example.named("en")
PASSAGES = [json.loads(line)["text"] for line in EXAMPLE.collection.read_text("utf-8").splitlines()]
SAME_AS_READY_ONNX = "sentence-transformers/all-MiniLM-L6-v2"
READY_ONNX = "Xenova/all-MiniLM-L6-v2"
# For the `encoder` fixture, in a test that the tiny BERT could pass only by luck.
WORDS_OR_MEANING = ["words", pytest.param("real", marks=pytest.mark.real)]


def corpus_of(rows, language="en"):
    return Corpus(documents=tuple(Document(*row) for row in rows), language=language)


def pool_of(rows):
    return Pool(
        snippets=tuple(
            Snippet(id=text, text=text, title="", link="", web_label=label, query="query")
            for text, label in rows
        )
    )


def webst(*arguments):
    return run_command(list(map(str, arguments)))


def webst_process(*arguments):
    """For a test whose subject is the process, or what a library reads as it is imported."""
    command = [sys.executable, "-m", "webst_core", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def webst_json(*arguments):
    finished = webst(*arguments, "--json")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def settled(project):
    wait_until(lambda: project.jobs.active() is None)
    return project


def learned(model):
    """Its bytes without the card, which also tells of the arm and the test set."""
    return model_bytes(replace(model, card=None))


def approving(project, start):
    """Start some work as a user does who agrees to all that it would send."""
    try:
        start()
    except ApprovalError as needed:
        project.approvals.grant(needed.outgoing)
        start()


def run_all_steps(project):
    approving(project, project.runs.start_all)
    return project
