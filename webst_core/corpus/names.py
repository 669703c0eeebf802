"""What each class is about, as far as its description or its name says."""

from collections import Counter

import regex

from webst_core.corpus.corpus import Corpus

_CAMEL_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_NUMBERED = regex.compile(r"(?i)(cat|category|class|cls|cluster|group|label|topic|type)[\W_]*\d+")


def class_phrases(corpus: Corpus) -> dict[str, str]:
    """Empty for names that say nothing, such as `0`, `A` and `cat_3`."""
    if not corpus.use_names:
        return dict.fromkeys(corpus.classes, "")
    names = {label: _readable(label) for label in corpus.classes}
    uses = Counter(map(str.casefold, names.values()))
    return {
        label: corpus.descriptions.get(label) or (name if uses[name.casefold()] == 1 else "")
        for label, name in names.items()
    }


def _readable(label: str) -> str:
    words = [] if _NUMBERED.fullmatch(label) else _WORD.findall(_CAMEL_HUMP.sub(" ", label))
    return " ".join(word for word in words if len(word) > 1 or not word.isascii())
