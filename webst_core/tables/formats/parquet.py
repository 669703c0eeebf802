"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator
from typing import Any

from webst_core.tables.formats.content import Content, parsing
from webst_core.tables.limits import check_size, check_text
from webst_core.tables.table import Stream, column_names
from webst_core.text.cells import plain_cell

_BATCH_ROWS = 200
_LARGE_GROUPS = 3  # how many times a file's limit a group of rows may be, since it is streamed


def read_parquet(content: Content) -> Stream:
    from pyarrow.parquet import ParquetFile

    with parsing(content.name, "Parquet"), content.open() as file:
        stored = ParquetFile(file)
        names, length = stored.schema_arrow.names, stored.metadata.num_rows
        leaves = [name for name in names if name in stored.schema.names]
        for number in range(stored.num_row_groups):
            check_size(
                stored.metadata.row_group(number).total_byte_size // _LARGE_GROUPS, content.name
            )

    def rows() -> Iterator[list[Any]]:
        with parsing(content.name, "Parquet"), content.open() as file:
            for batch in ParquetFile(file, read_dictionary=leaves).iter_batches(_BATCH_ROWS):
                columns = [_cells(column, content.name) for column in batch.columns]
                yield from map(list, zip(*columns, strict=True))

    return Stream(content.name, column_names(names, content.name), rows(), length=length)


def _cells(column: Any, name: str) -> list[Any]:
    """A text that the file stores once is copied once, however many rows use it."""
    if not hasattr(column, "dictionary"):
        return list(map(plain_cell, column.to_pylist()))
    used = column.indices.unique().drop_null()
    values = list(map(plain_cell, column.dictionary.take(used).to_pylist()))
    check_text(max((len(each) for each in values if isinstance(each, str)), default=0), name)
    return list(
        map(dict(zip(used.to_pylist(), values, strict=True)).get, column.indices.to_pylist())
    )
