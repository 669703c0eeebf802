"""Markdown tables, a row at a time."""

from collections.abc import Iterable, Sequence

Row = Sequence[str | float]


def print_table(rows: Iterable[Row]) -> None:
    """The first row is the header. Numbers are fractions, and are printed as per cent."""
    for number, row in enumerate(rows):
        cells = [cell if isinstance(cell, str) else f"{100 * cell:.1f}" for cell in row]
        print(f"| {' | '.join(cells)} |", flush=True)
        if number == 0:
            print("|---" * len(row) + "|")
