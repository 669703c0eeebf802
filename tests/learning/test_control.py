"""The arm that takes every snippet under the class of its query."""

import pytest

from tests.support.helpers import corpus_of, pool_of
from webst_core.arms import ARMS, CONTROL
from webst_core.evaluation.filtering import Stray, explain_filter
from webst_core.pipeline.comparing import compare_prepared
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.pipeline.splitting import make_split
from webst_core.recipes.settings import Settings

PAPER = Settings(recipe="paper")


@pytest.mark.parametrize("settings", [PAPER, Settings(encoder="none")])
def test_the_control_takes_every_web_label_and_the_filter_is_explained(settings):
    corpus = corpus_of([("river river rain rain", "flood"), ("smoke smoke ash ash", "fire")])
    snippets = [("smoke ember ember", "flood"), ("river dam", "flood"), ("ash soot", "fire")]
    prepared = PreparedSplit(make_split(corpus, settings), pool_of(snippets))
    run = compare_prepared(
        prepared, settings.changed(per_iteration=5, guard=False), (*ARMS, CONTROL)
    )
    said = {arm: model.predict(["ember"])[0] for arm, model in run.models.items()}
    assert (said["web_labels"], said["no_filter"]) == ("flood", "fire")
    assert run.result.arms["web_labels"].snippets == 3
    filtering = explain_filter(run.pool, run.fates)
    assert sorted(filtering.queries) == [("fire", "query", 1, 0), ("flood", "query", 2, 1)]
    assert filtering.strays == (Stray("flood", "fire", "query", "smoke ember ember"),)
