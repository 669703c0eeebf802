"""Tables as programs and people write them get the right reading, or a question."""

import csv
import io
import json
import random

import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE, webst, webst_json
from webst_core.corpus.from_table import corpus_from_table, read_corpus
from webst_core.errors import AmbiguousError
from webst_core.tables.columns import Columns
from webst_core.tables.formats.layout import Header
from webst_core.tables.reading import parse_table

TEXTS = read_corpus(EXAMPLE.test, Columns()).texts
TEXT_NAMES = ["text", "Comment", "Body", "What went wrong for you today?", "msg", "Details"]
LABEL_NAMES = ["label", "Category", "Team", "Which team should see this report?", "kind"]
CLASSES = [["billing", "delivery", "bug"], ["Yes please", "Not now"], ["0", "1", "2"]]
OTHERS = {
    "id": lambda row, chance: str(row + 1),
    "Ticket number": lambda row, chance: str(40_000 + row // 2),
    "ref": lambda row, chance: f"AB-{chance.randrange(10**5)}",
    "Created": lambda row, chance: f"2026-03-{chance.randint(1, 3):02}",
    "When did you first notice it?": lambda row, chance: f"{chance.randint(1, 4)}/5/2026 9:00",
    "at": lambda row, chance: f"{chance.randint(9, 10)}:30",
    "Contact": lambda row, chance: f"user{chance.randrange(4)}@example.org",
    "checked": lambda row, chance: "seen" * (row == 2),
    "Follow up": lambda row, chance: "",
}


def read(content, name="a.csv", header_rows=None, **columns):
    return corpus_from_table(
        parse_table(name, content.encode(), Header(header_rows)), Columns(**columns), "en"
    )


def generated(seed):
    """A file, and the text and the label of each of its rows."""
    chance = random.Random(seed)
    texts, classes = chance.sample(TEXTS, chance.randint(8, 40)), chance.choice(CLASSES)
    labels = [classes[row % len(classes)] for row in range(len(texts))]
    columns = [(chance.choice(TEXT_NAMES), texts)]
    if labelled := chance.random() < 0.8:
        columns.append((chance.choice(LABEL_NAMES), labels))
    for name in chance.sample(sorted(OTHERS), chance.randint(0, 4)):
        columns.append((name, [OTHERS[name](row, chance) for row in range(len(texts))]))
    chance.shuffle(columns)
    names = [name for name, _ in columns]
    headers = [[names], [names], [names, [json.dumps({"ImportId": name}) for name in names]]]
    if "Ticket number" not in names:
        headers.append([])
    above = chance.choice(headers) if names[1:] else [names]
    title = [["Weekly export"], []] if above and names[1:] and chance.random() < 0.2 else []
    csv.writer(
        file := io.StringIO(),
        delimiter=chance.choice(",;\t|"),
        quotechar=chance.choice('"""\''),
        quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=chance.choice(["\n", "\r\n"]),
    ).writerows([*title, *above, *zip(*(cells for _, cells in columns), strict=True)])
    return file.getvalue(), list(zip(texts, labels if labelled else [""] * len(texts), strict=True))


def test_a_generated_table_gets_the_right_reading_or_a_question():
    seeds, questions = range(300), 0
    for seed in seeds:
        content, rows = generated(seed)
        try:
            corpus = read(content)
        except AmbiguousError:
            questions += 1
            continue
        assert [*corpus.documents, *((text, "") for text in corpus.unlabelled)] == rows, seed
    assert questions < len(seeds) / 20


READINGS = {
    "one-hot": ("text,rain,fire\nIt rained all day,1,0\nThe barn burned down,0,1\n", "rain fire"),
    "floats": ("text,label\nIt rained all day,1\nThe barn burned down,1.0\n", "1 1"),
    "R": ('"text","label"\n"It rained all day","NA"\n"The barn burned down",NA\n', "NA"),
    "single quotes": ("text,label\n'Rain, rain, rain',a\n'Fire, fire',b\n", "a b"),
    "spilled": (
        "a,b,,\n" + "x,It rained all day,,\ny,The barn burned down, twice,ok\nx,It is wet again,,\n"
        "y,The roof caught fire,,\ny,The shed is ash, all of it,ok\n",
        "x y x y y",
    ),
}


@pytest.mark.parametrize("case", READINGS)
def test_labels_are_read_as_they_were_meant(case):
    content, labels = READINGS[case]
    assert read(content).labels == labels.split()


def test_a_lone_column_loses_its_header_and_no_text():
    assert read("Comment\n" + "\n".join(TEXTS)).unlabelled == tuple(TEXTS)
    assert read("\n".join(TEXTS), "a.txt").unlabelled == tuple(TEXTS)


def test_close_readings_are_a_question_whose_choices_settle_it():
    rows = (f"{text},{'ab'[at % 2]},{'xyz'[at % 3]}" for at, text in enumerate(["It is so"] * 9))
    content = "text,topic,sentiment\n" + "\n".join(rows)
    with pytest.raises(AmbiguousError, match=r"--label-column topic .* --label-column sentiment"):
        read(content)
    assert read(content, label="sentiment").classes == ["x", "y", "z"]


def test_the_number_of_header_rows_can_be_given():
    content = "text,label\nA note about this file,n\nIt rained all day,a\nThe barn burned,b\n"
    assert [read(content, header_rows=rows).labels for rows in (1, 2)] == [
        ["n", "a", "b"],
        ["a", "b"],
    ]


def test_each_label_studio_question_is_a_column():
    def task(text, topic, mood):
        answers = {"topic": topic, "mood": mood}
        result = [
            {"from_name": name, "type": "choices", "value": {"choices": [choice]}}
            for name, choice in answers.items()
        ]
        return {"data": {"text": text}, "annotations": [{"result": result}]}

    content = json.dumps(
        [task("It rained all day", "rain", "sad"), task("It burned", "fire", "ok")]
    )
    assert read(content, "a.json", label="topic").classes == ["fire", "rain"]
    assert read(content, "a.json", label="mood").classes == ["ok", "sad"]


def test_a_table_copied_from_a_chat_loses_its_fence():
    assert read("```csv\ntext,label\nIt rained all day,a\nThe barn burned,b\n```\n").labels == [
        "a",
        "b",
    ]


def test_predict_stops_between_two_columns_of_prose_and_names_them(tmp_path):
    file, model, out = (tmp_path / name for name in ("in.csv", "m.webst", "out.csv"))
    webst("train", EXAMPLE.examples, "--out", model, "--encoder", "none")
    rows = (f'"{one}","{other}"' for one, other in zip(TEXTS, reversed(TEXTS), strict=True))
    file.write_text("before,after\n" + "\n".join(rows))
    stopped = webst("predict", model, file, "--out", out)
    assert stopped.returncode == 2 and not out.exists()
    assert "--text-column before" in stopped.stderr and "--text-column after" in stopped.stderr
    options = ["--text-column", "after", "--header-rows", 1]
    said = webst_json("predict", model, file, "--out", out, *options)
    assert (said["text_columns"], said["rows"]) == (["after"], len(TEXTS))


def survey(**columns):
    table = pd.DataFrame({"Comment": TEXTS[:12]})
    for name, values in columns.items():
        table[name] = values * (12 // len(values))
    return table.to_csv(index=False)


@pytest.mark.parametrize(
    "columns, label",
    [
        ({"Bereich": ["a", "b"]}, "Bereich"),
        ({"Team": ["a", "b"], "Region": ["x", "y", "z"]}, "Team"),
        ({"Theme": ["a", "b"], "Team": ["x", "y", "z"]}, "Theme"),
        ({"Theme": [""], "Region": ["x", "y"]}, "Theme"),
        ({"Year": [2025, 2026], "Amount": [1.5, 2.5]}, None),
    ],
)
def test_the_rules_settle_the_label_column(columns, label):
    assert Columns().resolve(parse_table("a.csv", survey(**columns).encode())).label == label


@pytest.mark.parametrize(
    "columns",
    [{"Trust": ["North", "South"], "Question": ["Good", "Bad", "Else"]}, {"channel": ["a", "b"]}],
)
def test_a_question_about_the_labels_always_offers_none(columns):
    with pytest.raises(AmbiguousError, match="--label-column '' \\(no labels\\)") as asked:
        read(survey(**columns))
    assert list(asked.value.choices) == [*columns, ""]
    assert len(read(survey(**columns), label="").unlabelled) == 12


@pytest.mark.parametrize(
    "options", [["theme,subtheme"], ["theme", "--label-column", "subtheme"]], ids=["list", "twice"]
)
def test_two_columns_of_labels_are_refused(tmp_path, options):
    (tmp_path / "a.csv").write_text(survey(theme=["a", "b"], subtheme=["x", "y", "z"]))
    refused = webst("inspect", tmp_path / "a.csv", "--label-column", *options)
    assert refused.returncode == 2 and "one column" in refused.stderr


@pytest.mark.parametrize(
    "top",
    [
        "Respondent ID,What should we improve?,Theme\n,Open-Ended Response,\n",
        "ResponseId,Comment,Q2\nResponse ID,What should we improve?,Theme\n"
        + ",".join(['"{""ImportId"":""a""}"'] * 3)
        + "\n",
        "About the customer,,Coding\nRef,Comment,Theme\n",
    ],
)
def test_a_header_may_have_several_rows(top):
    rows = [f'{100 + at},"{text}",{"ab"[at % 2]}' for at, text in enumerate(TEXTS[:6])]
    assert read(top + "\n".join(rows)).texts == TEXTS[:6]
