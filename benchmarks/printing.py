"""Markdown tables, a row at a time."""

from collections.abc import Iterable, Sequence

Row = Sequence[str | float]


def print_table(rows: Iterable[Row]) -> None:
    """The first row is the header. Numbers are fractions, and are printed as per cent."""
    for number, row in enumerate(rows):
        cells = [cell if isinstance(cell, str) else f"{100 * cell:.1f}" for cell in row]
        escaped = (cell.replace("|", r"\|") for cell in cells)
        print(f"| {' | '.join(escaped)} |", flush=True)
        if number == 0:
            print("|---" * len(row) + "|")
