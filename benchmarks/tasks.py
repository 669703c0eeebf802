"""The tasks in a data folder, and the standard ways to draw from them."""

import json
import random
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from webst_core.corpus.corpus import Document
from webst_core.corpus.draws import standard_draw
from webst_core.corpus.from_table import read_corpus
from webst_core.tables.columns import Columns

TOPICS = ("ag_news", "bbc", "reuters10", "disaster_tweets", "dbpedia", "stackoverflow")
_OWN_TEXTS = _SCORED_ROWS = 600
_MORE_SCORED_ROWS = {"ag_news": 800}
_FIRST_TUNING_SEED = 10


@dataclass(frozen=True)
class Draw:
    seed: int
    examples: list[Document]
    own_texts: list[str]
    scored: list[Document]


@dataclass(frozen=True)
class Task:
    """For `tuning`, draws start at seed 10 and are scored on the rest of the pool."""

    data: Path
    name: str
    tuning: bool = False

    @cached_property
    def _facts(self) -> dict[str, Any]:
        return dict(json.loads((self.data / "tasks.json").read_bytes())[self.name])

    @property
    def language(self) -> str:
        return str(self._facts["language"])

    @property
    def descriptions(self) -> dict[str, str]:
        return dict(self._facts.get("descriptions", {}))

    @property
    def has_target(self) -> bool:
        return self._facts.get("kind") in ("entity type", "word sense")

    @property
    def multi_label(self) -> bool:
        return bool(self._facts.get("multi_label"))

    @property
    def collection(self) -> Path:
        return self.data / f"web-{self.language}"

    @cached_property
    def pool(self) -> list[Document]:
        return self._read("pool")

    @cached_property
    def test(self) -> list[Document]:
        return self._read("test")

    def _read(self, part: str) -> list[Document]:
        path = self.data / self.name / f"{part}.jsonl.gz"
        columns = Columns.of(["target", "text"], "label") if self.has_target else Columns()
        return list(read_corpus(path, columns, self.language).documents)

    def draw(self, per_class: int, number: int, first_rows: int = 0) -> Draw:
        """With `first_rows`, the examples are that many of the pool's, as they come."""
        seed = number + _FIRST_TUNING_SEED * self.tuning
        examples = self.pool[:first_rows]
        if per_class and not first_rows:
            examples = standard_draw(self.pool, per_class, seed)
        own = random.Random(0).sample(self.pool, min(_OWN_TEXTS, len(self.pool)))
        if not self.tuning:
            scored = self.test[: _MORE_SCORED_ROWS.get(self.name, _SCORED_ROWS)]
        else:  # own texts that copy a scored row are dropped by the product
            shuffled = random.Random(1).sample(self.pool, len(self.pool))
            scored = shuffled[: min(_SCORED_ROWS, len(shuffled) // 2)]
        return Draw(seed, examples, [document.text for document in own], scored)


Tasks = dict[str, Task]
