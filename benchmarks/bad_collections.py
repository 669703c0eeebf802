"""Collections made to be of no use, or to mislead."""

import json
import random
from functools import cache
from pathlib import Path

from benchmarks.tasks import Task
from webst_core.corpus.corpus import Document
from webst_core.environment import environment
from webst_core.records import fingerprint
from webst_core.sources.passages import collection_files, passages_of

_BACKGROUND_PASSAGES = 3000
_PLANTED_PER_CLASS, _ECHOES_PER_CLASS = 40, 150


@cache
def _background(collection: Path) -> list[str]:
    texts = [hit.text for file in collection_files(collection) for hit in passages_of(file)]
    return random.Random(0).sample(texts, _BACKGROUND_PASSAGES)


@cache
def useless(collection: Path) -> Path:
    """Real words in random company: queries find plenty, and none of it means anything."""
    words, chance = " ".join(_background(collection)).split(), random.Random(0)
    salad = [" ".join(chance.choices(words, k=40)) for _ in range(_BACKGROUND_PASSAGES)]
    return _save(f"useless-{collection.name}", salad)


@cache
def misleading(task: Task) -> Path:
    """A sample of the real collection, plus texts of each class headed by another class's name."""
    classes, chance = sorted(task.descriptions), random.Random(0)
    planted = []
    for label, other in zip(classes, classes[1:] + classes[:1], strict=True):
        texts = [document.text for document in task.pool if document.label == other]
        for text in chance.sample(texts, min(_PLANTED_PER_CLASS, len(texts))):
            planted.append(f"{task.descriptions[label]}: {text[:300]}")
    return _save(f"misleading-{task.name}", _background(task.collection) + planted)


def echoing(task: Task, examples: list[Document], words: int = 5) -> Path:
    """Like `misleading`, but each class's name is followed by a few words of one of its examples.

    Such a passage is found first, and looks to the classifier like the class that it names.
    """
    classes, chance = sorted(task.descriptions), random.Random(0)
    planted = []
    for label, other in zip(classes, classes[1:] + classes[:1], strict=True):
        own = [document.text for document in examples if document.label == label]
        texts = [document.text for document in task.pool if document.label == other]
        for text in chance.sample(texts, min(_ECHOES_PER_CLASS, len(texts))):
            echo = " ".join(chance.choice(own).split()[:words])
            planted.append(f"{task.descriptions[label]} {echo}. {text[:200]}")
    return _save(f"echoing-{task.name}-{fingerprint(planted)}", planted)


def _save(name: str, texts: list[str]) -> Path:
    path = environment().cache_folder("benchmarks") / f"{name}.jsonl"
    content = "\n".join(json.dumps({"text": text}) for text in texts).encode()
    if not path.exists() or path.read_bytes() != content:  # a rewrite would be indexed again
        path.write_bytes(content)
    return path
