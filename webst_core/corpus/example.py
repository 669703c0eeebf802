"""The bundled examples' files."""

from dataclasses import dataclass
from pathlib import Path

from webst_core.errors import InputError

TITLES = {
    "news": "Disaster news (example)",
    "suppliers": "Suppliers (example)",
    "support": "Support messages (example)",
    "safety": "Safety complaints (example)",
    "en": "Disasters (example)",
    "es": "Desastres (ejemplo)",
}
MODEL_WRITTEN = "The example's texts are model-written. Its figures say nothing about real tasks."


@dataclass(frozen=True)
class Example:
    """Each has its `examples`, and those of the other files that it needs."""

    title: str
    examples: Path
    test: Path
    collection: Path
    classes: Path

    @classmethod
    def named(cls, name: str) -> Example:
        if name not in TITLES:
            raise InputError(f"The examples are: {', '.join(TITLES)}.")
        folder = Path(__file__).parent / "examples" / name
        files = ("examples.csv", "test.csv", "collection.jsonl", "classes.json")
        return cls(TITLES[name], *(folder / file for file in files))


def has_collection(name: str | None) -> bool:
    return name in TITLES and Example.named(str(name)).collection.exists()
