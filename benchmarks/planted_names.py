"""How many planted names reach a remote query: `python -m benchmarks.planted_names DATA`.

The names and the sentences around them are model-written. The rules were tuned on other names.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from benchmarks.printing import Row, print_table
from benchmarks.tasks import Task
from webst_core.corpus.corpus import Corpus, Document
from webst_core.pipeline.planning import plan_queries
from webst_core.queries.people import names_in, people_named
from webst_core.recipes.common_options import RECIPE
from webst_core.recipes.settings import Settings
from webst_core.sources.registry import WIKIPEDIA, open_sources
from webst_core.tables.reading import read_table
from webst_core.text.tokens import words_of

GIVEN = {
    "en": "Beatrix Callum Aoife Desmond Anjali Chidi Ling Yusuf Faith Rob Heather Pat Latoya "
    "Bartosz Emily Thomas Saoirse Fergus Zainab Kenji Violet Megan Sergei Itzel Montague Joy",
    "de": "Roswitha Günther Emine Carsten Frauke Eckhard Amelie Murat Irmgard Niklas Liselotte "
    "Frank Ludmila Korbinian Silke Jens Edeltraud Finn Katarzyna Udo Johanna Reinhold Svea Mark",
}
FAMILY = {
    "en": "Blenkinsop Satterthwaite Adeyemi Venkataraman Carter Brown Wisniewski Tran Honeycutt "
    "Fisher Singh Macallister White Pennington Shufflebottom Khoury O'Donoghue King Bergstrom "
    "Villanueva Knight Watanabe Arkwright Illingworth Ionescu Lovelace Kelly Wood Vandermolen",
    "de": "Schneider Overbeck Demir Richter Krause Sommer Wojcik Niedermeier Hahn Goldschmidt "
    "Aydin Bergmann Köhler Sonnenschein Jovanovic Brandstetter Wolff Aschenbrenner Grosskopf "
    "Kaminski Fischer Engelhardt Lang Holzapfel Rothenberger Wagner Tiedemann Himmelreich Gerber",
}
PLACES = {
    "en": {
        "Both names, inside a sentence": "This came from {given} {family} today. {text}",
        "Both names, starting it": "{given} {family} wrote this. {text}",
        "Given name alone, starting it": "{given} wrote this. {text}",
        "Surname alone, starting it": "{family} wrote this. {text}",
        "Surname after a title": "{text} Please tell Dr. {family} about it.",
        "Both names, with no capitals": "this came from {given} {family} today. {text}",
    },
    "de": {
        "Both names, inside a sentence": "Das kam heute von {given} {family}. {text}",
        "Both names, starting it": "{given} {family} schrieb dies. {text}",
        "Given name alone, starting it": "{given} schrieb dies. {text}",
        "Surname alone, starting it": "{family} schrieb dies. {text}",
        "Surname after a title": "{text} Bitte an Frau {family} weitergeben.",
        "Both names, with no capitals": "das kam heute von {given} {family}. {text}",
    },
}
TASKS = {"en": ("hwu64", "airline_reasons", "ag_news"), "de": ("sib_de",)}
_DRAWS, _PER_CLASS, _MOST_CLASSES = 10, 2, 7


def _examples(task: Task, number: int) -> list[Document]:
    return task.draw(_PER_CLASS, number).examples[: _PER_CLASS * _MOST_CLASSES]


def _asked(examples: Corpus, released: bool) -> set[str]:
    """The words of both recipes' queries for Wikipedia. Planning sends nothing."""
    sources, words = open_sources((WIKIPEDIA,), examples.language), set[str]()
    names = people_named(examples) if released else ()
    for recipe in RECIPE.titles:
        settings = Settings(recipe=recipe, queries_per_class=10)
        for queries in plan_queries(examples, settings, sources, released=names).queries.values():
            words.update(word for query in queries for word in query.words)
    return words


def _planted(task: Task, number: int, place: str) -> tuple[Corpus, set[str]]:
    """The examples, each with a name, and the words that only those names bring."""
    chance, language = random.Random(number), task.language
    examples, documents, names = _examples(task, number), [], set()
    for text, label in examples:
        given, family = (chance.choice(each[language].split()) for each in (GIVEN, FAMILY))
        whole = PLACES[language][place].format(given=given, family=family, text=text)
        documents.append(Document(whole.lower() if "no capitals" in place else whole, label))
        names |= set(words_of(f"{given} {family}")) & set(words_of(whole))
    there_before = words_of(" ".join(part for document in examples for part in document))
    return Corpus(documents=documents, language=language), names.difference(there_before)


def _sent(tasks: list[Task], place: str, released: bool) -> float:
    planted = [_planted(task, number, place) for task in tasks for number in range(_DRAWS)]
    sent = sum(len(names & _asked(corpus, released)) for corpus, names in planted)
    return sent / sum(len(names) for _, names in planted)


def _others_held(task: Task, number: int) -> float:
    corpus = Corpus(documents=_examples(task, number), language=task.language)
    asked = _asked(corpus, released=True)
    return len(asked & people_named(corpus)) / len(asked)


def _real_people_held(data: Path) -> float:
    table = read_table(data / "wnut_entities" / "test.jsonl.gz")
    held = [
        word in names_in((text,), "en")
        for text, label, target in zip(*map(table.column, ("text", "label", "target")), strict=True)
        for word in words_of(target)
        if label == "person" and len(word) > 1
    ]
    return fmean(held)


def rows(data: Path) -> Iterator[Row]:
    groups = [[Task(data, name) for name in names] for names in TASKS.values()]
    yield ["", "English, if released", "English", "German, if released", "German"]
    for place in PLACES["en"]:
        yield [place, *(_sent(g, place, released) for g in groups for released in (True, False))]
    held = [fmean(_others_held(t, n) for t in group for n in range(_DRAWS)) for group in groups]
    yield ["Query words held back, with nothing planted", "", held[0], "", held[1]]
    yield ["Words of real people's names held back", "", _real_people_held(data), "", ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with tasks.json and the tasks")
    print_table(rows(parser.parse_args().data))


if __name__ == "__main__":
    main()
