"""Typed values, such as `column[1] = 4` or the rows of a board, fitted to a model's variables."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal

from srch.errors import UsageError, did_you_mean
from srch.ground.inspection import Reason, domain_text
from srch.ground.symbolic import brief
from srch.problem.domain import Domain
from srch.problem.expr import Var
from srch.problem.problem import Declaration, Problem
from srch.problem.values import Value, as_text
from srch.stepping import notation
from srch.stepping.notation import NAME, NUMBER, Braces, Matcher, Pairs, Unquoted, read_value

_TARGET = re.compile(rf"({NAME})\s*(\[.*\])?\s*", re.DOTALL)


class VariableFinder:
    """Finds a model's variables, their cells and their values by what was typed."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.owners = {cell: each for each in problem.declarations for cell in each.cells}
        self._names = Matcher((Unquoted(each.name), each) for each in problem.declarations)
        self._keys: dict[str, Matcher[Var]] = {}
        self._values: dict[tuple[str, Domain], Matcher[int]] = {}

    def knows(self, name: str) -> bool:
        return len(self._names.find(Unquoted(name))) == 1

    def named(self, name: str) -> Declaration:
        if not self.knows(name):
            names = [each.name for each in self.problem.declarations]
            advice = did_you_mean(name, names) or f"The variables are: {', '.join(names[:20])}."
            raise UsageError(f"The model has no variable `{name[:60]}`.", advice)
        return self._names.find(Unquoted(name))[0]

    def target(self, text: str) -> tuple[Declaration, Var | None]:
        """What `x` or `x[i, j]` names: the cell, unless it is a whole array."""
        match = _TARGET.fullmatch(text.strip())
        if not match:
            raise UsageError(f"`{text.strip()[:60]}` is not a variable.", f"Write as in `{self.example}`.")
        declaration = self.named(match[1])
        if not match[2]:
            return declaration, declaration.cells[0] if declaration.keys is None else None
        indexes = read_value(re.sub(rf"({notation.STRING})|\]\s*\[", lambda m: m[1] or ",", match[2]))
        return declaration, self.cell(declaration, indexes[0] if len(indexes) == 1 else tuple(indexes))

    def cell(self, declaration: Declaration, key: Value) -> Var:
        name, keys = declaration.name, declaration.keys
        if keys is None:
            raise UsageError(f"`{name}` is not an array.", f"Write `{name} = ...`.")
        found = self.cells_at(declaration, key)
        if len(found) != 1:
            raise UsageError(
                f"`{name}` has no index {brief(key)}.", f"Its indexes are {brief(list(keys[:50]))}."
            )
        return found[0]

    def cells_at(self, declaration: Declaration, key: Value) -> list[Var]:
        """The cells of an array that an index may mean."""
        name = declaration.name
        if name not in self._keys:
            self._keys[name] = Matcher(zip(declaration.keys or (), declaration.cells, strict=False))
        found = self._keys[name].find(key)
        if not found and isinstance(key, str):  # JSON and CSV have only strings for keys
            with suppress(UsageError):
                found = self._keys[name].find(read_value(key))
        return found

    def code(self, cell: Var, typed: Value) -> int | None:
        """None if the value is outside the cell's domain."""
        declaration = self.owners[cell]
        if isinstance(declaration.decode(cell.lo), int):
            text = as_text(typed).casefold()
            text = {"true": "1", "false": "0"}.get(text, text)
            number = Decimal(text) if NUMBER.fullmatch(text) else None
            fits = number is not None and number == int(number) and int(number) in cell.domain
            return int(number or 0) if fits else None
        key = declaration.name, cell.domain
        if key not in self._values:
            self._values[key] = Matcher((declaration.decode(code), code) for code in cell.domain)
        found = self._values[key].find(typed)
        return found[0] if len(found) == 1 else None

    @property
    def example(self) -> str:
        return next((f"{cell.name} = ..." for cell in self.owners), "x = 3")


class Cells:
    """The values given so far."""

    def __init__(self, variables: VariableFinder) -> None:
        self.variables = variables
        self.codes: dict[Var, int] = {}
        self.outside: dict[Var, Reason] = {}  # values that are not in their domains

    def read(self, text: str) -> None:
        """Take `x = 3, y[1] = A`."""
        pieces: list[list[str]] = []
        for piece in notation.split(text, ",;"):
            sign = next((m for m in notation.outside_brackets(piece) if m[0] in "=:"), None)
            if sign:
                pieces.append([piece[: sign.start()], piece[sign.end() :].removeprefix("=")])
            elif pieces:  # `column = 2, 4, 1, 3`
                pieces[-1].append(piece)
            else:
                raise UsageError(
                    "This gives no variable a value.", f"Write as in `{self.variables.example}`."
                )
        for target, *texts in pieces:
            declaration, cell = self.variables.target(target)
            if cell is None and len(texts) == 1:
                texts = notation.split(texts[0]) or texts
            values = list(map(read_value, texts))
            value = values[0] if len(values) == 1 else values
            if cell is None:
                self.set_whole(declaration, value)
            else:
                self.set(cell, value)

    def set_whole(self, declaration: Declaration, value: Value) -> None:
        cells = declaration.cells
        if declaration.keys is None:
            self.set(cells[0], value)
        elif isinstance(value, Pairs):
            for key, item in value:
                self.set(self.variables.cell(declaration, key), item)
        else:
            items = list(value) if isinstance(value, list | tuple) else [value]
            rows = rows_of(declaration)
            widths = [len(row) if isinstance(row, list | tuple) else 0 for row in items]
            if rows and widths == list(map(len, rows)):
                items = [item for row in items for item in row]
                cells = tuple(cell for row in rows for cell in row)
            if len(items) != len(cells) or (items and isinstance(value, Braces)):
                cause = f"`{declaration.name}` needs a list of {len(cells):,} values, not {brief(value)}."
                raise UsageError(cause, "List them in the order of its indexes, or write `{index: value}`.")
            for cell, item in zip(cells, items, strict=True):
                self.set(cell, item)

    def set_row(self, cells: Sequence[Var], line: str) -> None:
        """Take one row of a board, drawn as `srch run` draws it."""
        declaration = self.variables.owners[cells[0]]
        like = declaration.decode(cells[0].lo)
        marks = notation.split(line) if isinstance(like, tuple) else line.split()
        if len(marks) != len(cells) and len("".join(marks)) == len(cells):
            marks = list("".join(marks))
        if len(marks) != len(cells):
            cause = f"This row of `{declaration.name}` needs {len(cells)} values, but has {len(marks)}."
            raise UsageError(cause, "Put a space between them.")
        for cell, mark in zip(cells, marks, strict=True):
            if isinstance(like, bool):
                self.set(cell, {"#": True, ".": False}.get(mark, Unquoted(mark)))
            elif isinstance(like, tuple):
                self.set(cell, read_value(mark))
            else:
                self.set(cell, mark if isinstance(like, str) else Unquoted(mark))

    def set(self, cell: Var, typed: Value) -> None:
        code, declaration = self.variables.code(cell, typed), self.variables.owners[cell]
        if code is None:
            domain = domain_text(cell, declaration.decode)
            cause = f"`{cell.name}` cannot be {brief(typed)}: its domain is {domain}."
            self.outside[cell] = Reason("domain", cause, declaration.span)
        elif self.codes.setdefault(cell, code) != code:
            raise UsageError(f"`{cell.name}` is given two different values.", "Keep one of them.")

    def missing(self, cells: Sequence[Var]) -> Iterator[Reason]:
        """For each variable, those of some cells that were given no value."""
        names: dict[str, list[Var]] = {}
        for cell in cells:
            if cell not in self.codes and cell not in self.outside:
                names.setdefault(self.variables.owners[cell].name, []).append(cell)
        for first, *others in names.values():
            more = f", nor to {len(others):,} more of its array" if others else ""
            yield Reason(
                "missing", f"No value is given to `{first.name}`{more}.", self.variables.owners[first].span
            )


def rows_of(declaration: Declaration) -> list[list[Var]]:
    """The cells of an array with two indexes, row by row: as drawn if they are integers, else as declared."""
    keys = declaration.keys or ()
    if not all(type(key) is tuple and len(key) == 2 for key in keys):
        return []
    pairs = list(zip(keys, declaration.cells, strict=False))
    if all(type(part) is int for key in keys for part in key):
        pairs.sort(key=lambda pair: pair[0])
    rows: dict[Value, list[Var]] = {}
    for (row, _), cell in pairs:
        rows.setdefault(row, []).append(cell)
    return list(rows.values())
