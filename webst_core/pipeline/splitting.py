"""Which texts a recipe learns from, and which test it."""

from collections.abc import Sequence

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.splits import Sampling, Split, split_corpus
from webst_core.errors import InputError
from webst_core.recipes.auto.options import EVERYTHING_ELSE
from webst_core.recipes.common_options import SEED, UNDERSAMPLE
from webst_core.recipes.settings import Settings, recipe_for


def make_split(
    corpus: Corpus, settings: Settings, test: Sequence[Document] = (), hold_out: bool = False
) -> Split:
    recipe = recipe_for(settings)
    recipe.check(corpus, settings)
    usable, notes = recipe.usable(corpus, settings)
    if corpus.descriptions and not (usable.documents or usable.descriptions):
        raise InputError(
            "With no labelled texts, only the automatic recipe can learn, from the classes' names."
        )
    marked = settings[EVERYTHING_ELSE] if settings.uses(EVERYTHING_ELSE) else None
    sampling = Sampling(
        settings[SEED], hold_out, settings[UNDERSAMPLE], recipe.most_examples, marked
    )
    split = split_corpus(usable, test, sampling)
    return split.changed(notes=(*notes, *split.notes))
