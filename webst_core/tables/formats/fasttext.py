"""fastText's lines: `__label__name` and a text."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from webst_core.tables.formats.content import Content
from webst_core.tables.table import Stream

_LABEL = re.compile(r"(?<!\S)__label__(\S+?),?(?:\s+,(?=\s))?(?:\s+|$)")


def is_fasttext(content: Content) -> bool:
    lines = list(islice(filter(str.strip, content.lines()), 20))
    return 2 * sum(bool(_LABEL.search(line)) for line in lines) > len(lines)


def read_fasttext(content: Content) -> Stream:
    def rows() -> Iterator[list[Any]]:
        for line in filter(str.strip, content.lines()):
            labels = _LABEL.findall(line)
            yield [_LABEL.sub("", line).strip(), labels if len(labels) > 1 else "".join(labels)]

    return Stream(content.name, ["text", "label"], rows())
