"""A model can be passed on without the secrets in the texts that it learned from."""

import io
import zipfile

import pytest

from tests.support.helpers import corpus_of, pool_of, settled
from webst_core.learning.redaction import Redactor
from webst_core.model.file import model_bytes
from webst_core.pipeline.comparing import compare_arms
from webst_core.pipeline.splitting import make_split
from webst_core.projects import using
from webst_core.projects.listing import Projects
from webst_core.recipes.paper.options import FEATURES
from webst_core.recipes.settings import Settings

SECRETS = "my password is walrusgrove, write to vexilla.mangofeather@cactus-mail.org, pin 73915"
PIECES = ["walr", "lru", "grov", "vex", "mango", "feath", "cact", "739", "@"]
BILLING, DELIVERY = "I was charged twice for my plan", "The parcel never arrived"
SETTINGS = [
    Settings(encoder="none", guard=False),
    Settings(kind="authorship", guard=False),
    Settings(recipe="paper", learner="svm"),
    Settings(recipe="paper", learner="smo"),
    *(Settings(recipe="paper", features=name) for name in FEATURES.titles),
]


def pieces_in(file):
    saved = zipfile.ZipFile(io.BytesIO(file))
    held = (saved.read("model.json") + saved.read("README.md")).decode().lower()
    return [piece for piece in PIECES if piece in held]


@pytest.mark.parametrize("settings", SETTINGS, ids=range(len(SETTINGS)))
@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("place", ["example", "own text", "snippet"])
def test_no_model_holds_a_piece_of_an_address_or_a_private_word(settings, language, place):
    secret = f"{BILLING}: {SECRETS}. Again, {SECRETS}"
    rows = [(f"{BILLING}. " * 2, "billing"), (f"{DELIVERY}. " * 2, "delivery")]
    snippets = [(f"{DELIVERY} here", "delivery"), (f"{BILLING} there", "billing")]
    if place == "example":
        rows += [(secret, "billing"), (secret.upper(), "billing")]
    if place == "snippet":
        snippets.append((secret, "billing"))
    corpus = corpus_of(rows, language).with_extras({}, [secret] if place == "own text" else [])
    run = compare_arms(make_split(corpus, settings), pool_of(snippets), settings)
    for model in run.models.values():
        assert pieces_in(model_bytes(model)) == []
    if settings.features != "function_words":
        assert list(run.models["filter"].predict([BILLING, DELIVERY])) == ["billing", "delivery"]


def vocabulary(texts, language="en"):
    settings = Settings(encoder="none")
    corpus = corpus_of([*((text, "1") for text in texts), (DELIVERY, "2")], language)
    run = compare_arms(make_split(corpus, settings), pool_of([]), settings)
    return set(run.models["filter"].vocabulary), run.result.warnings


def test_jargon_that_five_texts_share_is_learned():
    texts = [f"zorblatt {does}" for does in ("crashed", "is slow", "froze", "stops", "restarts")]
    assert "zorblatt" in vocabulary(texts)[0]
    assert "zorblatt" not in vocabulary(texts[:4])[0]


def test_a_password_that_a_ticket_and_its_follow_up_share_is_not():
    texts = ["My password walrusgrove is refused", "As I wrote, walrusgrove still fails"]
    assert not [word for word in vocabulary(texts)[0] if "walr" in word or "grov" in word]


def test_an_address_s_name_goes_everywhere_and_its_ordinary_words_stay_elsewhere():
    texts = ["From pemberton.refund@shop.test", "Pemberton wants a refund", "Ask Pemberton"]
    assert vocabulary(texts)[0] & {"pemberton", "refund", "shop"} == {"refund"}


def test_a_language_without_a_word_list_keeps_no_word_of_one_or_two_texts_and_says_so():
    known, warnings = vocabulary(
        ["amanzi walrusgrove", "amanzi umfula walrusgrove", "amanzi"], "zu"
    )
    assert "amanzi" in known and "walrusgrove" not in known and "Zulu" in warnings[0]


def test_a_run_that_was_stored_with_private_words_is_downloaded_without(monkeypatch):
    project = Projects().create("Tickets")
    project.update(sources=())
    project.files.add_typed("billing", f"{BILLING}: {SECRETS}")
    project.files.add_typed("delivery", DELIVERY)
    project.runs.start_all()
    run = project.jobs.folder(settled(project).runs.latest())
    with monkeypatch.context() as patch:
        patch.setattr(Redactor, "redact", lambda self, model, took_snippets: model)
        old = compare_arms(run.request().split, run.pool(), Settings(encoder="none"))
    run.model_path("filter").write_bytes(model_bytes(old.models["filter"]))
    assert pieces_in(run.model_path("filter").read_bytes())
    assert pieces_in(using.model_file(run, "filter", 0, with_examples=False)) == []
