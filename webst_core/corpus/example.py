"""The bundled example. Its texts are model-written, so its accuracy is evidence of nothing."""

from dataclasses import dataclass
from pathlib import Path

from webst_core.errors import InputError

TITLES = {"en": "Disasters (example)", "es": "Desastres (ejemplo)"}


@dataclass(frozen=True)
class Example:
    title: str
    examples: Path
    test: Path
    collection: Path

    @classmethod
    def named(cls, language: str) -> "Example":
        if language not in TITLES:
            raise InputError(f"The example comes in: {', '.join(TITLES)}.")
        folder = Path(__file__).parent / "examples" / language
        files = (folder / name for name in ("examples.csv", "test.csv", "collection.jsonl"))
        return cls(TITLES[language], *files)
