"""Phrases and forms of text that several messages share."""

import re
from collections.abc import Sequence


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def agreeing(count: int, sentence: str) -> str:
    """The count, followed by a sentence whose words may have two forms, as in "row|rows"."""
    return f"{count:,} " + re.sub(r"(\w+)\|(\w+)", r"\1" if count == 1 else r"\2", sentence)


def quoted(names: Sequence[str], most: int = 4) -> str:
    parts = [f"“{name}”" for name in names[:most]]
    if len(names) > most:
        parts.append(f"{len(names) - most:,} more")
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} and {parts[-1]}"


def percent(share: float | None) -> str:
    return "unknown" if share is None else f"{share:.1%}"


def accuracy_with(accuracy: float | None, answered: float | None) -> str:
    """For a cell of a table. The share answered is given unless that is all."""
    if answered is None or answered == 1:
        return percent(accuracy)
    return f"{percent(accuracy)} ({min(answered, 0.99):.0%} answered)"


def shortened(text: str, most: int = 60) -> str:
    return f"{text[:most]}…" if len(text) > most else text


def web_link(link: str) -> str:
    """Empty unless it leads to a web page. An imported project can hold any link."""
    return link if link.startswith(("http://", "https://")) else ""
