"""Weka's ARFF. SciPy's reader lacks strings, and liac-arff refuses a comment after a line."""

import re
from collections.abc import Iterator

from webst_core.errors import InputError
from webst_core.tables.formats.content import Content
from webst_core.tables.table import Stream, column_names

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)", re.IGNORECASE)
_CELL = re.compile(rf" *+((?:{_QUOTED})(?=\s*(?:[,%]|$))|[^,%]*+)\s*(,|%.*|$)")
_ESCAPE, _ESCAPED = re.compile(r"\\(.)"), {"n": "\n", "t": "\t", "r": "\r"}


def read_arff(content: Content) -> Stream:
    name, names = content.name, []
    stripped = enumerate(map(str.strip, content.lines()), start=1)
    lines = ((number, line) for number, line in stripped if line and line[0] != "%")
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            names.append(_value(attribute[1]).strip("@"))  # Weka's own label is @@class@@
    if not names:
        raise InputError(f"{name} has no @attribute lines, so it is not ARFF.")

    def rows() -> Iterator[list[str]]:
        for number, line in lines:
            if line[0] == "{":
                raise InputError(f"{name} holds sparse word counts. Webst needs the texts.")
            cells = list(_cells(line))
            if len(cells) != len(names) + cells[-1].startswith("{"):  # a last {…} is a weight
                raise InputError(
                    f"Line {number} of {name} has {len(cells)} values for {len(names)} "
                    "attributes. Put quotes around each text, and write \\' for a quote inside it."
                )
            yield cells[: len(names)]

    return Stream(name, column_names(names, name), rows())


def _cells(line: str) -> Iterator[str]:
    for cell in _CELL.finditer(line):
        yield _value(cell[1].strip())
        if cell[2] != ",":
            return


def _value(written: str) -> str:
    if len(written) > 1 and written[0] == written[-1] and written[0] in "'\"":
        return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), written[1:-1])
    return "" if written == "?" else written
