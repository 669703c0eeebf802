"""Adding and removing the rows of a table of examples."""

from collections import Counter
from collections.abc import Collection

from webst_core.corpus.corpus import Document
from webst_core.tables.columns import Columns
from webst_core.tables.table import Table, unique_name


def appended(table: Table, ours: Columns, more: Table, theirs: Columns) -> tuple[Table, Columns]:
    """In the first table's columns. It gets one for labels, if only the second has any."""
    columns, rows = table.columns, list(table.rows)
    if theirs.label and not ours.label:
        ours = ours.changed(label=unique_name("label", columns))
        columns, rows = [*columns, str(ours.label)], [[*row, ""] for row in rows]
    for row, text in zip(more.rows, more.texts(theirs.texts), strict=True):
        cells = dict(zip(more.columns, row, strict=True))
        label = cells[theirs.label] if theirs.label else ""
        if theirs.texts != ours.texts:
            cells |= dict.fromkeys(ours.texts, "") | {ours.texts[0]: text}
        if ours.label:
            cells[ours.label] = label
        rows.append([cells.get(column, "") for column in columns])
    # The first table's workbook has no place for the new rows, which only examples can do without.
    all_labelled = theirs.label and all(more.column(theirs.label))
    result = table.changed(
        columns=columns,
        rows=rows,
        notes=table.notes + more.notes,
        workbook=table.workbook if all_labelled else None,
    )
    return result.stream().collect(), ours


def rows_to_remove(
    seen: Table, ticked: Collection[int], table: Table, columns: Columns
) -> tuple[list[int], dict[int, Document]]:
    """Where the rows that were ticked in `seen` lie in `table`, which is a later version of it.

    Those that have been given another label since are returned apart.
    """
    if table == seen:
        return sorted(ticked), {}
    before, now = _documents(seen, columns), _documents(table, columns)
    had, has = Counter(before), Counter(now)
    # Of several equal rows, those that have gone already count as the ticked ones.
    unwanted = Counter(before[at] for at in ticked) - (had - has)
    gone = {before[at].text for at in ticked if has[before[at]] < had[before[at]]}
    places, changed = [], {}
    for at, document in enumerate(now):
        if unwanted[document] > 0:
            unwanted[document] -= 1
            places.append(at)
        elif document.text in gone and has[document] > had[document]:
            changed[at] = document
    return places, changed


def _documents(table: Table, columns: Columns) -> list[Document]:
    labelled = columns.label in table.columns
    labels = table.column(str(columns.label)) if labelled else [""] * len(table.rows)
    return list(map(Document, table.texts(columns.texts), labels))
