"""Several labels of one text, written as one string. Equal sets give equal strings."""

from collections.abc import Iterable

NO_LABEL = "(none)"  # someone has looked, and no class applies
_JOINER = "; "


def joined(labels: Iterable[str]) -> str:
    return _JOINER.join(sorted(set(labels))) or NO_LABEL


def parted(label: str) -> list[str]:
    return [] if label in ("", NO_LABEL) else label.split(_JOINER)


def joinable(label: str) -> str:
    """A class's name that cannot be taken for two."""
    return label.replace(";", ",")
