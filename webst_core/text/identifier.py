"""py3langid, whose model takes half a second to unpack. That can go on while other work does."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any

from webst_core.text.language_codes import LANGUAGES


def language_scores(text: str) -> dict[str, float]:
    return dict(load_identifier().result().rank(text))


@cache
def load_identifier() -> Future[Any]:
    """Call it early, where a language will have to be told."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    def load() -> Any:
        identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
        identifier.set_languages([code for code in LANGUAGES if code in identifier.labels])
        return identifier

    return ThreadPoolExecutor(1).submit(load)
