"""Typed values, such as `column[1] = 4` or the rows of a board, fitted to a model's variables."""

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from decimal import Decimal
from itertools import islice

from srch.errors import UsageError, did_you_mean
from srch.ground.inspection import Reason, domain_text
from srch.ground.symbolic import brief
from srch.problem.declarations import Declaration, Entry, Named
from srch.problem.domain import Domain
from srch.problem.expr import Var
from srch.problem.problem import Problem
from srch.problem.values import Value, ValueSet, as_text
from srch.stepping import notation
from srch.stepping.notation import NAME, NUMBER, Braces, Matcher, Pairs, Unquoted, read_value

_TARGET = re.compile(rf"({NAME})\s*(\[.*\])?\s*", re.DOTALL)


class VariableFinder:
    """Finds a model's variables, their cells and their values by what was typed."""

    def __init__(self, problem: Problem, skips_misfits: bool = False) -> None:
        self.problem = problem
        # It surrounds the reading of each value, so that in a hint a stale one costs no other.
        self.one_value = suppress(UsageError) if skips_misfits else nullcontext()
        self.owners = {cell: each for each in problem.declarations for cell in each.cells}
        self._names = Matcher((Unquoted(each.name), each) for each in problem.named)
        # What takes one value: a variable or an array's cell, which for a list or a set is an Entry.
        self.entries = {entry: each for each in problem.named for entry in each.entries}
        self._wholes = {
            cell: entry for entry in self.entries if isinstance(entry, Entry) for cell in entry.cells
        }
        self._keys: dict[str, Matcher[Var | Entry]] = {}
        self._values: dict[tuple[str, Domain], Matcher[int]] = {}

    def entry_of(self, cell: Var) -> Var | Entry:
        return self._wholes.get(cell, cell)

    def value(self, entry: Var | Entry, state: Sequence[int]) -> Value:
        return (
            entry.value(state) if isinstance(entry, Entry) else self.owners[entry].decode(state[entry.index])
        )

    def knows(self, name: str) -> bool:
        return len(self._names.find(Unquoted(name))) == 1

    def named(self, name: str) -> Named:
        if not self.knows(name):
            names = [each.name for each in self.problem.named]
            advice = did_you_mean(name, names) or f"The variables are: {', '.join(names[:20])}."
            raise UsageError(f"The model has no variable `{name[:60]}`.", advice)
        return self._names.find(Unquoted(name))[0]

    def target(self, text: str) -> tuple[Named, Var | Entry | None]:
        """What `x` or `x[i, j]` names: the cell, unless it is a whole array."""
        match = _TARGET.fullmatch(text.strip())
        if not match:
            raise UsageError(f"`{text.strip()[:60]}` is not a variable.", f"Write as in `{self.example}`.")
        declaration = self.named(match[1])
        if not match[2]:
            return declaration, declaration.entries[0] if declaration.keys is None else None
        indexes = read_value(re.sub(rf"({notation.STRING})|\]\s*\[", lambda m: m[1] or ",", match[2]))
        return declaration, self.cell(declaration, indexes[0] if len(indexes) == 1 else tuple(indexes))

    def cell(self, declaration: Named, key: Value) -> Var | Entry:
        name, keys = declaration.name, declaration.keys
        if keys is None:
            raise UsageError(f"`{name}` is not an array.", f"Write `{name} = ...`.")
        found = self.cells_at(declaration, key)
        if len(found) != 1:
            raise UsageError(
                f"`{name}` has no index {brief(key)}.", f"Its indexes are {brief(list(keys[:50]))}."
            )
        return found[0]

    def cells_at(self, declaration: Named, key: Value) -> list[Var | Entry]:
        """The cells of an array that an index may mean."""
        name = declaration.name
        if name not in self._keys:
            self._keys[name] = Matcher(zip(declaration.keys or (), declaration.entries, strict=False))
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

    def codes(self, entry: Var | Entry, typed: Value) -> dict[Var, int] | None:
        """The code of each of its cells. None if the value is outside its domain."""
        if not isinstance(entry, Entry):
            code = self.code(entry, typed)
            return None if code is None else {entry: code}
        if not isinstance(typed, list | tuple | frozenset | ValueSet) or isinstance(typed, Pairs):
            return None
        # One more than can fit is enough to refuse, however wide a range was typed.
        items = list(islice(typed, len(entry.places) + 1))
        if entry.length:
            found = [self.code(cell, item) for cell, item in zip(entry.places, items, strict=False)]
            if len(found) < len(items) or (items and isinstance(typed, Braces | frozenset)):
                return None
        else:
            members = Matcher((entry.decode(at), at) for at in range(len(entry.places)))
            found = [each[0] if len(each) == 1 else None for each in map(members.find, items)]
            if len(items) > len(entry.places):
                return None
        values = [entry.decode(code) for code in found if code is not None]
        return (
            entry.codes(values if entry.length else ValueSet.of(values))
            if len(values) == len(found)
            else None
        )

    @property
    def example(self) -> str:
        return next((f"{cell.name} = ..." for cell in self.entries), "x = 3")


class Cells:
    """The values given so far."""

    def __init__(self, variables: VariableFinder) -> None:
        self.variables = variables
        self.codes: dict[Var, int] = {}
        self.outside: dict[Var | Entry, Reason] = {}  # values that are not in their domains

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
            with self.variables.one_value:
                declaration, cell = self.variables.target(target)
                if cell is None and len(texts) == 1:
                    texts = notation.split(texts[0]) or texts
                values = list(map(read_value, texts))
                value = values[0] if len(values) == 1 else values
                if cell is None:
                    self.set_whole(declaration, value)
                else:
                    self.set(cell, value)

    def set_whole(self, declaration: Named, value: Value) -> None:
        cells: Sequence[Var | Entry] = declaration.entries
        if declaration.keys is None:
            self.set(cells[0], value)
        elif isinstance(value, Pairs):
            for key, item in value:
                with self.variables.one_value:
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

    def set(self, entry: Var | Entry, typed: Value) -> None:
        variables = self.variables
        codes = variables.codes(entry, typed)
        if codes is None:
            domain = (
                brief(entry.domain)
                if isinstance(entry, Entry)
                else domain_text(entry, variables.owners[entry].decode)
            )
            if isinstance(typed, Braces | frozenset):
                typed = Unquoted("{" + ", ".join(map(brief, typed)) + "}")
            cause = f"`{entry.name}` cannot be {brief(typed)}: its domain is {domain}."
            self.outside[entry] = Reason("domain", cause, variables.entries[entry].span)
        elif any(self.codes.setdefault(cell, code) != code for cell, code in codes.items()):
            raise UsageError(f"`{entry.name}` is given two different values.", "Keep one of them.")

    def missing(self, cells: Sequence[Var]) -> Iterator[Reason]:
        """For each variable, those of some cells that were given no value."""
        owners = self.variables.entries
        names: dict[str, list[Var | Entry]] = {}
        for entry in dict.fromkeys(self.variables.entry_of(cell) for cell in cells if cell not in self.codes):
            if entry not in self.outside:
                names.setdefault(owners[entry].name, []).append(entry)
        for first, *others in names.values():
            more = f", nor to {len(others):,} more of its array" if others else ""
            yield Reason("missing", f"No value is given to `{first.name}`{more}.", owners[first].span)


def rows_of(declaration: Named) -> list[list[Var]]:
    """The cells of an array with two indexes, row by row: as drawn if they are integers, else as declared."""
    keys = (isinstance(declaration, Declaration) and declaration.keys) or ()
    if not all(type(key) is tuple and len(key) == 2 for key in keys):
        return []
    pairs = list(zip(keys, declaration.cells, strict=False))
    if all(type(part) is int for key in keys for part in key):
        pairs.sort(key=lambda pair: pair[0])
    rows: dict[Value, list[Var]] = {}
    for (row, _), cell in pairs:
        rows.setdefault(row, []).append(cell)
    return list(rows.values())
