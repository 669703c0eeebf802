"""Nothing leaves this machine without the user's say."""

import pandas as pd
import pytest

from tests.helpers import EXAMPLE, webst_json
from webst_core import WebSelfTrainingClassifier

EXAMPLES = pd.read_csv(EXAMPLE.examples)


@pytest.fixture
def wikipedia(fake_wiki, monkeypatch):
    monkeypatch.setenv("WEBST_WIKIPEDIA_URL", fake_wiki.url)
    monkeypatch.setenv("WEBST_CONTACT", "ops@example.org")
    return fake_wiki


@pytest.mark.parametrize("command", [("train",), ("compare", "--draws", 1, "--folds", 2)])
def test_a_command_searches_only_a_source_that_was_named(wikipedia, tmp_path, command):
    options = (EXAMPLE.examples, "--encoder", "none", "--queries-per-class", 1)
    report = webst_json(*command, *options, "--out", tmp_path / "alone")
    assert wikipedia.queries == [] and "add --source wikipedia" in " ".join(report["notes"])
    report = webst_json(*command, *options, "--out", tmp_path / "named", "--source", "wikipedia")
    assert len(wikipedia.queries) == report["requests"] > 0


def test_the_estimator_searches_only_a_source_that_was_named(wikipedia):
    classifier = WebSelfTrainingClassifier(encoder="none", queries_per_class=1)
    classifier.fit(EXAMPLES["text"], EXAMPLES["label"])
    assert wikipedia.queries == []
    classifier.set_params(source="wikipedia").fit(EXAMPLES["text"], EXAMPLES["label"])
    assert len(wikipedia.queries) == 4
