"""An answer's file as text. A workbook that `--xlsx` wrote becomes the table that `--csv` writes."""

import csv
import io
from collections.abc import Iterator

from srch.data.files import FilePath, read_source, read_text, sheets_in
from srch.errors import Source, UsageError
from srch.problem.declarations import Named
from srch.problem.problem import Problem
from srch.results.tables import ANSWERS, STEPS, cell_titles, index_columns, table_names
from srch.stepping.sheets import delimiter_of
from srch.system.child import keeping_children


def read_answer(path: FilePath, problem: Problem) -> Source:
    with keeping_children():
        sheets = sheets_in(path)
        for name in set(sheets) & {STEPS, ANSWERS}:
            return read_source(f"{path}#{name}")
        variables = {name: each for name, each in table_names(problem).items() if name in sheets}
        if not variables or (len(sheets) == 1 and delimiter_of(read_text(path))):  # CSV, saved as a workbook
            return read_source(path)
        text = io.StringIO()
        writer = csv.DictWriter(text, cell_titles(problem), lineterminator="\n")
        writer.writeheader()
        for name, variable in variables.items():
            sheet = f"{path}#{name}"
            filled = filter(any, zip(*csv.reader(io.StringIO(read_text(sheet))), strict=True))
            rows = [[*row] for row in zip(*filled, strict=True) if any(row)]  # without empty rows or columns
            columns = index_columns(problem)[variable.name]
            for *indexes, value in _entries(sheet, rows, variable, problem):
                writer.writerow(
                    {"variable": variable.name, **dict(zip(columns, indexes, strict=True)), "value": value}
                )
    return Source(str(path), text.getvalue())


def _entries(sheet: str, rows: list[list[str]], variable: Named, problem: Problem) -> Iterator[list[str]]:
    """Each cell's indexes and value. Notes above the table, or beside it under no title, are ignored."""
    indexes = problem.indexes[variable.name]
    titles = [*indexes, variable.name]
    for at, header in enumerate(rows):
        if header[: len(titles)] == titles:
            yield from (row[: len(titles)] for row in rows[at + 1 :])
            return
        if len(indexes) == 2 and header[0] == " / ".join(indexes):
            for label, *cells in rows[at + 1 :]:
                yield from ([label, *pair] for pair in zip(header[1:], cells, strict=True) if all(pair))
            return
    raise UsageError(f"`{sheet}` has lost its header.", "Keep the first row as `--xlsx` wrote it.")
