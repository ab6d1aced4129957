"""The constants of one model, end to end in the one array that generated code calls `table`."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import compress, product, repeat

from srch.native import Array, wrap
from srch.problem.domain import INT_MAX, INT_MIN
from srch.problem.expr import Block, Column, Lookup


class Tables:
    def __init__(self, check: Callable[[], None]) -> None:
        self.check = check  # the budget's, for the writers that fill them
        self._values = array("q", [0, 0])  # the root, and a word that keeps any test from starting at HOLDS
        self._starts: dict[Hashable, int] = {}
        self._sorted: dict[Hashable, tuple[int, int]] = {}
        self._blocks: dict[Block, str] = {}
        self.arrays: dict[str, Array] = {}  # any others that the code names

    def add(self, values: Iterable[int]) -> int:
        """Append values; return where they start."""
        self.check()
        start, listed = len(self._values), values if isinstance(values, list | array) else list(values)
        try:
            self._values += array("q", listed)
        except OverflowError:  # terms of a sum may pass 64 bits
            self._values.extend(map(wrap, listed))
        return start

    def __len__(self) -> int:
        return len(self._values)

    def set_root(self, values: Iterable[int]) -> None:
        """Append values, and put their start in `table[0]`, for code that is to hold no number of its own."""
        self._values[0] = self.add(values)

    def shared(self, key: Hashable, values: Callable[[], Iterable[int]]) -> int:
        if key not in self._starts:
            self._starts[key] = self.add(values())
        return self._starts[key]

    def dense(self, node: Lookup, ranges: Sequence[range]) -> int:
        """A lookup's value for every key in the ranges, with the last changing fastest."""
        rows, default = node.table.rows, node.table.default
        if isinstance(rows, Column) and rows.covers(node.args[0]):
            return self.shared((node.table, *ranges), lambda: rows.at(ranges[0]))
        keys = ranges[0] if len(ranges) == 1 else product(*ranges)
        return self.shared((node.table, *ranges), lambda: map(rows.get, keys, repeat(default)))

    def columns(self, node: Lookup) -> tuple[int, int]:
        """A lookup's sorted rows, as a column for each key and one of values: their start and length."""
        if node.table not in self._sorted:
            rows, width = node.table.rows, len(node.args)
            keys = sorted(rows)
            columns = [keys] if width == 1 else [[key[at] for key in keys] for at in range(width)]
            columns.append([rows[key] for key in keys])
            for at in range(width):
                if min(columns[at], default=0) < INT_MIN or max(columns[at], default=0) > INT_MAX:
                    fits = [INT_MIN <= key <= INT_MAX for key in columns[at]]
                    columns = [list(compress(column, fits)) for column in columns]
            start, *_ = map(self.add, columns)
            self._sorted[node.table] = start, len(columns[0])
        return self._sorted[node.table]

    def block(self, block: Block) -> str:
        """The name of a block, which is too large to copy into the table."""
        return self._blocks.setdefault(block, f"block{len(self._blocks)}")

    def finished(self) -> dict[str, Array]:
        """The arrays that the code reads, by name. Nothing can be added afterwards."""
        blocks = {name: of.cells for of, name in self._blocks.items()}
        return {"table": memoryview(self._values), **blocks, **self.arrays}
