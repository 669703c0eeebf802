"""What someone would use instead of Webst. Each returns its predictions for the scored rows."""

import json
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.semi_supervised import SelfTrainingClassifier
from sklearn.svm import LinearSVC

from benchmarks.costs import Cost, command_cost
from benchmarks.tasks import Draw
from webst_core.corpus.corpus import Corpus
from webst_core.events import ignore
from webst_core.text.batch import RunBatch
from webst_core.text.encoders.catalogue import AUTO
from webst_core.text.encoders.opening import choose_encoder, open_encoder

Peer = Callable[[list[str], list[int], list[str], Draw], Sequence[int]]


def accuracy(peer: Peer, draw: Draw) -> float:
    classes = sorted({document.label for document in draw.examples})
    texts, scored = ([document.text for document in part] for part in (draw.examples, draw.scored))
    labels = [classes.index(document.label) for document in draw.examples]
    predicted = [classes[int(number)] for number in peer(texts, labels, scored, draw)]
    return float(np.mean(np.equal(predicted, [document.label for document in draw.scored])))


def tfidf() -> Any:
    return TfidfVectorizer(sublinear_tf=True, stop_words="english")


def tfidf_svm(texts: list[str], labels: list[int], scored: list[str], draw: Draw) -> Any:
    return (
        make_pipeline(tfidf(), LinearSVC(random_state=draw.seed)).fit(texts, labels).predict(scored)
    )


def letters_svm(texts: list[str], labels: list[int], scored: list[str], draw: Draw) -> Any:
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True)
    return (
        make_pipeline(letters, LinearSVC(random_state=draw.seed)).fit(texts, labels).predict(scored)
    )


def self_training(texts: list[str], labels: list[int], scored: list[str], draw: Draw) -> Any:
    loop = SelfTrainingClassifier(LogisticRegression(C=10, class_weight="balanced", max_iter=1000))
    unknown = [-1] * len(draw.own_texts)
    return (
        make_pipeline(tfidf(), loop).fit(texts + draw.own_texts, labels + unknown).predict(scored)
    )


def minilm_logistic(texts: list[str], labels: list[int], scored: list[str], draw: Draw) -> Any:
    encoder = open_encoder("Xenova/all-MiniLM-L6-v2")
    known, unknown = (RunBatch(part, "", ignore).embeddings(encoder) for part in (texts, scored))
    return LogisticRegression(C=10, max_iter=1000).fit(known, labels).predict(unknown)


def same_embeddings(draw: Draw) -> tuple[Any, Any]:
    """The very ones that Webst gets, centred and scaled to a total variance of one."""
    encoder, reader = (
        choose_encoder(AUTO, True),
        Corpus(documents=draw.examples, language="en").reader,
    )
    assert encoder is not None
    known, unknown = (
        RunBatch((each.text for each in part), "", ignore).read_by(reader).embeddings(encoder)
        for part in (draw.examples, draw.scored)
    )
    centre, spread = known.mean(axis=0), np.sqrt(known.var(axis=0).sum())
    return (known - centre) / spread, (unknown - centre) / spread


def same_encoder_logistic(
    texts: list[str], labels: list[int], scored: list[str], draw: Draw
) -> Any:
    known, unknown = same_embeddings(draw)
    return LogisticRegression(C=10, max_iter=1000).fit(known, labels).predict(unknown)


def with_torch(job: dict[str, Any]) -> tuple[Any, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "exchange.json"
        exchange.write_text(json.dumps(job))
        script = Path(__file__).with_name("torch_peers.py")
        cost = command_cost([os.environ["SETFIT_PYTHON"], "-P", script, exchange])
        result = json.loads(exchange.read_bytes())
        return result["output"], cost._replace(seconds=result["seconds"])


def setfit(texts: list[str], labels: list[int], scored: list[str], draw: Draw) -> Any:
    return with_torch({"texts": texts, "labels": labels, "scored": scored, "seed": draw.seed})[0]


PEERS: dict[str, Peer] = {
    "TF-IDF and a linear SVM": tfidf_svm,
    "`SelfTrainingClassifier`, own texts": self_training,
    "MiniLM and logistic regression": minilm_logistic,
}
