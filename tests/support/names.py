"""Invented names, and a model-written encyclopedia that says what each is."""

import json
import random

from webst_core.corpus.corpus import Document

_KINDS = {
    "bird": "{} is a small songbird with brown feathers that nests in reeds.",
    "river": "{} is a river that rises in the hills and flows into the sea.",
    "band": "{} is a rock band whose singer and guitarist recorded three albums.",
}


def _invented(count):
    chance, names = random.Random(0), {}
    while len(names) < count:
        syllables = chance.choices([a + b for a in "bdklmnrstvz" for b in "aeiou"], k=4)
        names["".join(syllables).capitalize()] = None
    return list(names)


NAMES = [Document(name, list(_KINDS)[at % 3]) for at, name in enumerate(_invented(45))]
EXAMPLES, TEST = NAMES[:9], NAMES[9:]
ARTICLES = {name: _KINDS[kind].format(name) for name, kind in NAMES}


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def write_names(path, documents):
    return write_rows(path, [each._asdict() for each in documents])


def write_encyclopedia(path):
    rows = [
        {"title": name, "text": text, "url": f"https://example.org/{name}"}
        for name, text in ARTICLES.items()
    ]
    return write_rows(path, rows)
