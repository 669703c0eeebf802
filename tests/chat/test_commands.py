"""A language model as the source, the teacher, a second opinion and a peer, outside the pages."""

import json

import pandas as pd
import pytest

from tests.support.chat import EXAMPLES, OWN, TEST, WORDS, classes_of, error, remarks
from tests.support.helpers import webst, webst_json
from webst_core import InputError, WebSelfTrainingClassifier, classify_and_ask, load_model

TEXTS, LABELS = map(list, zip(*TEST, strict=True))


@pytest.fixture
def files(tmp_path):
    def write(examples=EXAMPLES, own=OWN, test=TEST):
        tables = {"examples": [*examples, *((text, "") for text in own)], "test": test}
        for name, rows in tables.items():
            pd.DataFrame(rows, columns=["text", "label"]).to_csv(
                tmp_path / f"{name}.csv", index=False
            )
        return tmp_path / "examples.csv", "--test", tmp_path / "test.csv", "--language", "en"

    return write


@pytest.fixture
def train(files, tmp_path):
    def run(*flags, **texts):
        return webst_json(
            "train", *files(**texts), "--encoder=none", "--out", tmp_path / "m", *flags
        )

    return run


def fit(rows=EXAMPLES, **options):
    classifier = WebSelfTrainingClassifier(encoder="none", language="en", **options)
    return classifier.fit(*zip(*rows, strict=True))


def test_setting_one_up_sends_nothing(chat, train):
    train()
    assert not chat.requests


def test_a_good_writer_s_texts_are_all_taken_and_marked(chat, train, tmp_path):
    found = train("--source", "chat", "--enriched", tmp_path / "e.csv", own=[])
    assert (found["saved"], found["fetched"]) == ("web_labels", 60)
    assert found["accuracy"] == found["arms"]["web_labels"]["accuracy"]
    assert found["accuracy"] > found["arms"]["baseline"]["accuracy"] + 0.1
    assert found["verdict"]["headline"].startswith("The model-written text helped")
    model = load_model(tmp_path / "m")
    assert model.card.arm == "web_labels" and "model-written" in model.card.source
    assert (model.classify(TEXTS)["predicted"] == LABELS).mean() == found["accuracy"]
    assert set(pd.read_csv(tmp_path / "e.csv")["origin"]) == {"example", "model-written"}

    chat.always = error(500)
    again = train("--source", "chat", own=[])
    assert (again["requests"], again["arms"]) == (0, found["arms"])


def test_the_exam_is_on_examples_of_which_the_writer_saw_no_word(chat, train):
    found = train("--source", "chat", own=[])
    seen = [text for text, _ in EXAMPLES if text in chat.everything]
    assert len(seen) == found["exam"]["examples"] == 9
    sent = {word for data in chat.data for word in data["words"]}
    assert sent <= {*WORDS, *" ".join(seen).split()} and not set(TEXTS) & set(seen)


def test_a_writer_that_mixes_the_classes_up_does_no_harm(chat, train):
    chat.noise = 1
    found = train("--source", "chat", own=[], examples=remarks(36, 1))
    assert found["saved"] != "web_labels"
    assert found["accuracy"] >= found["arms"]["baseline"]["accuracy"] - 0.02


def test_a_writer_and_a_search_share_a_run(chat, train, fake_wiki, waits):
    found = train("--source", "chat", "--source", f"mediawiki:{fake_wiki.url}", own=[])
    assert len(found["sources"]) == 2 and not any(t in str(fake_wiki.queries) for t, _ in EXAMPLES)


def test_a_private_word_that_the_writer_repeats_stays_out_of_the_model(chat):
    answer = chat.answer
    chat.answer = lambda *given: {"texts": [f"{t} qzxwvk" for t in answer(*given)["texts"]]}
    model = fit([*EXAMPLES, ("Here is dog qzxwvk", "animals")], source="chat").model_
    assert model.card.snippets and not any("qzx" in word for word in model.vocabulary)


def test_a_good_teacher_passes_and_is_shown_no_answer(chat, train, tmp_path):
    found = train("--teacher", "chat", "--teacher-texts", 60, "--no-abstain")
    teacher = found["teacher"]
    assert (teacher["examined"], teacher["score"], teacher["labelled"]) == (9, 1, 60)
    assert found["accuracy"] > train("--no-abstain")["accuracy"] + 0.05 and teacher["weight"] > 0.5
    shown = {example["text"] for data in chat.data for example in data["examples"]}
    assert shown.isdisjoint(chat.asked) and len(set(chat.asked) & set(OWN)) == 60
    assert not any(text in chat.everything for text in TEXTS)


def test_a_useless_teacher_changes_nothing_and_gets_no_own_text(chat, train):
    chat.noise = 1
    found = train("--teacher", "chat")
    assert found["teacher"]["weight"] == 0 and not set(chat.asked) & set(OWN)
    assert found["arms"] == train()["arms"]


@pytest.mark.parametrize("noise", [0, 1])
def test_with_no_labels_a_teacher_is_untested(chat, noise):
    chat.noise, describe = noise, {label: " ".join(words[:8]) for label, words in WORDS.items()}
    classifier = WebSelfTrainingClassifier(encoder="none", describe=describe, language="en")
    alone = classifier.fit(OWN).score(TEXTS, LABELS)
    with pytest.warns(UserWarning, match="untested"):
        taught = classifier.set_params(teacher="chat").fit(OWN).score(TEXTS, LABELS)
    assert taught == alone if noise else taught > alone


def test_with_no_labels_a_writer_is_shown_own_texts_for_their_manner(chat):
    classifier = WebSelfTrainingClassifier(encoder="none", class_names=list(WORDS), source="chat")
    assert classifier.set_params(language="en").fit(OWN).model_.card.arm == "filter"
    assert all(set(data["samples"]) < set(OWN) for data in chat.data)


@pytest.mark.parametrize("flags", [("--teacher", "chat"), ("--source", "chat")])
def test_with_several_labels_both_help(chat, train, flags):
    texts = {
        "examples": remarks(24, 1, several=True),
        "own": [text for text, _ in remarks(120, 2, several=True)],
        "test": remarks(90, 3, several=True),
    }
    assert train(*flags, **texts)["micro_f1"] > train(**texts)["micro_f1"] + 0.03


def test_what_cannot_work_is_refused_before_anything_is_sent(chat, files, tmp_path):
    for flags, said in [
        (("--teacher", "chat", "--source", "chat"), "none is in use"),
        (("--teacher", "gpt"), "no language model"),
        (("--look-up", "--source", "chat"), "cannot look names up"),
    ]:
        refused = webst("train", *files(own=[]), "--out", tmp_path / "m", *flags)
        assert refused.returncode == 2 and said in refused.stderr
    assert not chat.requests


def test_a_second_opinion_answers_the_least_sure_share_and_says_so(chat, tmp_path):
    (classifier := fit()).save(tmp_path / "m")
    pd.DataFrame({"text": TEXTS}).to_csv(tmp_path / "a.csv", index=False)
    command = ("predict", tmp_path / "m", tmp_path / "a.csv", "--out", tmp_path / "o.csv")
    report = webst_json(*command, "--ask", "chat", "--ask-share", 0.3)
    answers, plain = pd.read_csv(tmp_path / "o.csv"), classifier.model_.classify(TEXTS)
    asked = answers["answered_by"] == "large"
    assert asked.sum() == report["asked"]["texts"] == len(chat.asked) == 27
    assert set(answers["answered_by"]) == {"large", "Webst"}
    assert plain["confidence"][asked].max() <= plain["confidence"][~asked].min()
    assert answers["predicted"][asked].tolist() == [
        classes_of(t)[0] for t in answers["text"][asked]
    ]
    assert answers["predicted"][~asked].equals(plain["predicted"][~asked])
    assert answers["confidence"].isna().equals(asked)

    in_python = classify_and_ask(classifier.model_, TEXTS, share=0.3)
    assert in_python["predicted"].tolist() == answers["predicted"].tolist()
    assert classifier.set_params(ask="chat", ask_share=1).score(TEXTS, LABELS) == 1
    with pytest.raises(InputError, match="20,000 rows"):
        classify_and_ask(classifier.model_, ["dog"] * 20_001, share=1)


def test_a_failed_second_opinion_leaves_no_output(chat, tmp_path):
    fit().save(tmp_path / "m")
    (tmp_path / "a.txt").write_text("\n".join(TEXTS))
    chat.always = error(402)
    failed = webst(
        "predict", tmp_path / "m", tmp_path / "a.txt", "--out", tmp_path / "o.csv", "--ask=chat"
    )
    assert failed.returncode == 1 and "is spent" in failed.stderr
    assert not (tmp_path / "o.csv").exists()


def test_a_peer_is_scored_on_the_same_texts_with_what_each_way_cost(chat, train):
    found = train("--peer", "chat", "--teacher", "chat")
    alone, saved, peer = found["ways"]
    assert (saved["accuracy"], peer["accuracy"]) == (found["accuracy"], 1)
    assert alone["accuracy"] == train()["accuracy"] and not alone["preparing"]["tokens"]
    assert saved["preparing"]["tokens"] and not saved["classifying"]["tokens"]
    assert peer["classifying"]["tokens"] and set(TEXTS) < set(chat.asked)


def test_an_experiment_varies_the_source_and_the_teacher(chat, files, tmp_path):
    command = ("compare", *files(), "--encoder=none", "--per-class=5", "--draws=2")
    command += ("--teacher", "none,chat", "--source", "none", "--source", "chat")
    assert webst_json(*command, "--dry-run")["tokens"] and not chat.requests
    found = webst_json(*command, "--out", tmp_path / "out")
    saved = [cell for cell in found["cells"] if cell["saved"]]
    assert len({(c["teacher"], c["source"], c["draw"]) for c in saved}) == len(saved) == 8
    effects = [each for each in found["effects"] if each["measure"] == "accuracy"]
    assert len(effects) == 2 and all(each["change"] > 0 for each in effects)
    assert "model-written" in (tmp_path / "out" / "report.html").read_text()
    assert "teacher chat" in json.dumps(effects)
