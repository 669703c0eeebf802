"""Adding one table's rows to another, whose columns may differ."""

from webst_core.corpus.columns import Columns
from webst_core.corpus.table import Table, unique_name


def joined(table: Table, ours: Columns, more: Table, theirs: Columns) -> tuple[Table, Columns]:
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
