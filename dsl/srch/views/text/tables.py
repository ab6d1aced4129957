"""A table as aligned lines of text."""

from decimal import Decimal

from srch.problem.values import Value, as_text
from srch.results.tables import Table
from srch.views.terminal import left, printable, right, width


def cell_text(item: Value) -> str:
    return "" if item is None else ("#" if item else ".") if isinstance(item, bool) else as_text(item)


def table_lines(table: Table, columns: int | None = None) -> list[str]:
    """If it is wider than `columns`, it is cut into parts that each repeat the rows' names."""
    titles, rows, labels = table
    padded = []
    for at, cells in enumerate(zip(*rows, strict=True)):
        texts = [printable(as_text(titles[at]))] if titles else []
        texts += [printable(cell_text(cell)) for cell in cells]
        is_numeric = all(isinstance(cell, int | Decimal | None) for cell in cells)
        size = max(map(width, texts))
        padded.append([(right if is_numeric and at >= labels else left)(text, size) for text in texts])
    gap = " " if all(width(column[0]) <= 2 for column in padded[labels:]) else "  "
    parts: list[list[list[str]]] = [[]]
    for column in padded[labels:]:
        needed = width(gap.join(each[0] for each in (*padded[:labels], *parts[-1], column)))
        if columns and labels and parts[-1] and needed > columns:
            parts.append([])
        parts[-1].append(column)
    lines = []
    for part in parts:
        lines += ["", *(gap.join(row).rstrip() for row in zip(*padded[:labels], *part, strict=True))]
    return lines[1:]
