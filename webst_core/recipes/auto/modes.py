"""Which ways of working go together. It is settled here, before anything is sent or trained."""

from typing import TYPE_CHECKING

from webst_core.errors import InputError
from webst_core.recipes.auto.options import COMPACT, EVERYTHING_ELSE, THOROUGH
from webst_core.wording import quoted

if TYPE_CHECKING:
    from webst_core.corpus.corpus import Corpus
    from webst_core.recipes.settings import Settings


def check_modes(corpus: Corpus, settings: Settings) -> None:
    """Every combination that it lets pass works."""
    marked = settings[EVERYTHING_ELSE]
    if marked not in (None, *corpus.classes):
        raise InputError(
            f"There is no class “{marked}” to stand for everything else. The classes are "
            f"{quoted(corpus.classes, 12)}."
        )
    if corpus.task.several and marked is not None:
        raise InputError("With several labels a text, no class can stand for everything else.")
    if corpus.task.several and settings[THOROUGH]:
        raise InputError(
            "The thorough setting chooses one class for a text, and these may have several. "
            "Turn it off."
        )
    for option, name in ((COMPACT, "A compact model"), (THOROUGH, "The thorough setting")):
        if settings[option] and settings.reads_names:
            raise InputError(
                f"{name} reads only plain texts, and not names with their evidence or targets in "
                "their sentences. Turn one of the two off."
            )
