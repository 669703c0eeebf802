"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator
from typing import Any

from webst_core.corpus.formats.content import Content, parsing
from webst_core.corpus.table import Stream, column_names, plain_cell


def read_parquet(content: Content) -> Stream:
    from pyarrow.parquet import ParquetFile

    with parsing(content.name, "Parquet"), content.open() as file:
        stored = ParquetFile(file)
        names, length = stored.schema_arrow.names, stored.metadata.num_rows

    def rows() -> Iterator[list[Any]]:
        with parsing(content.name, "Parquet"), content.open() as file:
            for batch in ParquetFile(file).iter_batches(100):
                columns = (map(plain_cell, column.to_pylist()) for column in batch.columns)
                yield from map(list, zip(*columns, strict=True))

    return Stream(content.name, column_names(names, content.name), rows(), length=length)
