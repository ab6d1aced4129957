"""An answer as tables with headers, which the terminal, a workbook and a DataFrame all show."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from srch.errors import LimitReached, ModelError
from srch.problem.declarations import Named
from srch.problem.problem import Problem
from srch.problem.values import Value
from srch.results.answers import Plan, State

SUMMARY, STEPS, BROKEN, ANSWERS = RESERVED_NAMES = "Summary", "Steps", "Broken", "Answers"

_SPARSEST_GRID = 4  # places for each entry; sparser pairs, such as a graph's edges, are better listed
_LONGEST_NAME = 31  # that a workbook allows a sheet


class Table(NamedTuple):
    titles: list[Value]  # empty if the columns have none
    rows: list[list[Value]]  # None is an empty cell
    labels: int = 0  # how many of the first columns name the row


def grid_of(value: Value, corner: str = "") -> Table | None:
    """A dict that is keyed by pairs, with a row for each first index and a column for each second."""
    if not (isinstance(value, dict) and value and all(type(key) is tuple and len(key) == 2 for key in value)):
        return None
    rows, columns = (_in_order(axis) for axis in zip(*value, strict=True))
    if len(rows) * len(columns) > _SPARSEST_GRID * len(value):
        return None
    return Table(
        [corner, *columns], [[row, *(value.get((row, each)) for each in columns)] for row in rows], 1
    )


def _in_order(indexes: Iterable[Value]) -> list[Value]:
    """Numbers ascend, even if the first row lacks some. Names stay as they were declared."""
    distinct = list(dict.fromkeys(indexes))
    return sorted(distinct) if all(type(each) is int for each in distinct) else distinct


def rows_in(value: Value) -> Table | None:
    """A list of rows, or a dict of them by name. A row is a dict with strings for keys, or a tuple."""
    rows = list(value.values()) if isinstance(value, dict) else value
    if not rows or not isinstance(rows, list):
        return None
    if all(isinstance(row, dict) and row and all(isinstance(key, str) for key in row) for row in rows):
        titles = list(dict.fromkeys(key for row in rows for key in row))
        cells = [[row.get(title) for title in titles] for row in rows]
        if isinstance(value, dict):
            return Table(["", *titles], [[name, *row] for name, row in zip(value, cells, strict=True)], 1)
        return Table(titles, cells)
    is_even = all(type(row) is tuple and len(row) == len(rows[0]) > 1 for row in rows)
    # Pairs of integers are squares, and a list of those is a path.
    if (
        isinstance(value, list)
        and is_even
        and any(len(row) > 2 or set(map(type, row)) != {int} for row in rows)
    ):
        return Table([], [*map(list, rows)])
    return None


def variable_table(variable: Named, state: State) -> Table:
    value, indexes = variable.value(state.codes), state.problem.indexes.get(variable.name, ())
    if len(indexes) == 2 and (grid := grid_of(value, " / ".join(indexes))):
        return grid
    if variable.keys is None:
        return Table([variable.name], [[value]])
    rows = [[*(key if len(indexes) > 1 else [key]), item] for key, item in value.items()]
    return Table([*indexes, variable.name], rows, len(indexes))


def index_columns(problem: Problem) -> dict[str, list[str]]:
    """For each variable, the columns that hold its indexes where all the variables are in one table."""
    own = {each.name: problem.indexes.get(each.name, ()) for each in problem.shown}
    if all(len(names) <= 1 for names in own.values()):
        return {variable: ["index"] * len(names) for variable, names in own.items()}
    spellings: dict[str, str] = {}  # a reader ignores their case
    return {
        variable: [spellings.setdefault(name.lower(), name) for name in names]
        for variable, names in own.items()
    }


def cell_titles(problem: Problem) -> list[str]:
    """The header of that table."""
    return ["variable", *(dict.fromkeys(chain(*index_columns(problem).values())) or ["index"]), "value"]


def table_names(problem: Problem) -> dict[str, Named]:
    """The variables, by the names of their tables."""
    names: dict[str, Named] = {}
    for variable in problem.shown:
        names[_new_name(variable.name, names)] = variable
    return names


def _new_name(wanted: str, taken: Iterable[str]) -> str:
    """One that a workbook takes for a sheet, and that differs from the others by more than case."""
    used = {name.casefold() for name in (*taken, *RESERVED_NAMES, "History")}
    stem = re.sub(r"[\[\]:*?/\\#'\s\x00-\x1f]+", " ", wanted).strip() or "Table"
    endings = (f" {number}" * (number > 1) for number in range(1, len(used) + 2))
    names = (stem[: _LONGEST_NAME - len(ending)].rstrip() + ending for ending in endings)
    return next(name for name in names if name.casefold() not in used)


def tables_of(answer: Plan | State) -> dict[str, Table]:
    """A plan's steps; or the tables that a solution shows, and then one for each variable."""
    if isinstance(answer, Plan):
        steps = [[number, step.label, step.cost] for number, step in enumerate(answer, 1)]
        return {STEPS: Table(["step", "label", "cost"], steps, 1)}
    variables = table_names(answer.problem)
    own = [variable.value(answer.codes) for variable in variables.values()]
    shown: Sequence[Value] = ()
    with suppress(LimitReached, ModelError):  # the variables are still worth having
        shown = answer.problem.show(answer.codes)
    tables: dict[str, Table] = {}
    for before, value in zip(["", *shown], shown, strict=False):
        if value not in own and (table := grid_of(value) or rows_in(value)):
            is_heading = isinstance(before, str) and len(before) <= _LONGEST_NAME
            tables[_new_name(before if is_heading else "", [*variables, *tables])] = table
    return tables | {name: variable_table(variable, answer) for name, variable in variables.items()}
