"""Expressions as source code. It holds numbers and names of our own, and never a word of the model's.

The code reads the state at `states[at]`. Every node gets a statement of its own, so nothing nests deeply.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from srch.native import wrap
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import INT_MAX, INT_MIN, Domain
from srch.problem.expr import Expr, Var, as_fact, conjuncts, postorder
from srch.problem.picking import evenly_spaced
from srch.problem.problem import Effect
from srch.search.compiled.layout import Field, Layout
from srch.search.compiled.tables import Tables
from srch.system.paths import threshold

T = TypeVar("T")

_MOST_UNROLLED = 80  # terms or effects; more are grouped by shape into loops over the table
_TERMS_PER_LINE = 16
_SHARING = 4  # no loop is used if it would compute each node more often than this, on average
_SAMPLED = 16  # items of a loop, to judge that
_LARGE_ITEM = 32  # nodes
_WORDS_IN_LOCALS = 4
_DENSE = 4096  # a table may be this long, or a few times its rows, before it is searched instead


class Writer:
    def __init__(self, layout: Layout, tables: Tables, prefix: str = "t") -> None:
        self.layout = layout
        self.tables = tables
        self.lines: list[str] = []
        self._depth = 1
        self._known: dict[Expr, str] = {}  # the nodes computed on every path to here
        self._given: dict[Expr, str] = {}  # those that no state holds, although they look like variables
        self._prefix = prefix  # of its local names
        self._names = 0
        self._in_locals = False
        self._has_state = True

    # Statements

    def line(self, text: str) -> None:
        self.lines.append("    " * self._depth + text)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.line(head)
        self._depth += 1
        known = len(self._known)
        yield
        self._depth -= 1
        while len(self._known) > known:
            self._known.popitem()

    def let(self, text: str) -> str:
        self._names += 1
        name = f"{self._prefix}{self._names}"
        self.line(f"{name} = {text}")
        return name

    def given(self, node: Expr, name: str) -> None:
        """Say that a name of the function already holds a node's value."""
        self._known[node] = self._given[node] = name

    def parameters(self, variables: Sequence[Var]) -> str:
        """Take some variables' values as the function's parameters. Return the list of them."""
        self._has_state = False
        self._known.update({variable: f"v{at}" for at, variable in enumerate(variables)})
        return ", ".join(self._known[variable] for variable in variables)

    def load_words(self) -> None:
        """Read a narrow state once, since LLVM cannot know that writing a successor leaves it alone."""
        self._in_locals = self.layout.width <= _WORDS_IN_LOCALS
        for word in range(self.layout.width if self._in_locals else 0):
            self.line(f"w{word} = states[at + {word}]")

    def copy_state(self) -> None:
        """Start the successor at `out[end]` as a copy of the state."""
        if not self._in_locals:
            self.line(f"copy(states, at, out, end, {self.layout.width})")
        for word in range(self.layout.width if self._in_locals else 0):
            self.line(f"out[end + {word}] = w{word}")

    def require_values(self, condition: Expr, leave: str) -> Expr:
        """Test a word at a time for the values that a condition fixes. Return the rest of the condition."""
        words: dict[int, tuple[int, int]] = {}
        rest = []
        for test in conjuncts([condition]):
            fact = as_fact(test)
            if fact and fact[1].size == 1:
                word, shift, mask, base = self.layout.fields[fact[0].index]
                masks, bits = words.get(word, (0, 0))
                if not masks & mask << shift and (word in words or len(words) < _most_unrolled()):
                    words[word] = masks | mask << shift, bits | (fact[1].lo - base) << shift
                    continue
            rest.append(test)
        for word, (masks, bits) in words.items():
            self.line(f"if {self._word(word)} & {self.number(masks)} != {self.number(bits)}: {leave}")
        return build.all_of(rest)

    def effects(self, effects: Sequence[Effect]) -> None:
        if len(effects) > _most_unrolled():
            parts = [part for effect in effects for part in (effect.when, effect.position, effect.value)]
            self._loop(effects, parts, Writer._effect)
            return
        words: dict[int, list[tuple[Field, Expr]]] = {}
        for effect in effects:
            if self._in_locals and effect.when.lo and effect.position.lo == effect.position.hi:
                field = self._field(effect.cells[effect.position.lo])
                words.setdefault(field.word, []).append((field, effect.value))
            else:
                self._effect(effect)
        for word, writes in words.items():
            self._write_word(word, writes)

    def _write_word(self, word: int, writes: Sequence[tuple[Field, Expr]]) -> None:
        """Set several fields with one store. Effects on the same field agree."""
        kept = ~sum({field.mask << field.shift for field, _ in writes})
        parts = [f"({self.value(value)} - {field.base}) << {field.shift}" for field, value in writes]
        bits = self._joined(" | ", [f"out[end + {word}] & {self.number(kept)}", *parts])
        self.line(f"out[end + {word}] = wrap({bits})")

    def _loop(self, items: Sequence[T], roots: Sequence[Expr], write: Callable[["Writer", T], None]) -> None:
        """Write items in any order, with one loop for each shape. Nodes that many read are computed first."""
        if not self._has_state:  # the values are parameters, which a loop cannot index
            for item in items:
                write(self, item)
            return
        common = {node: self.value(node) for node in _common(roots, len(items))}
        shapes: dict[str, list[list[int]]] = {}
        for item in items:
            self.tables.check()
            shape = TemplateWriter(self.layout, self.tables, self._prefix + "t")
            shape._given, shape._known = self._given, self._given | common
            write(shape, item)
            shapes.setdefault("\n".join(shape.lines), []).append(shape.numbers)
        row = self._prefix + "row"
        for template, rows in shapes.items():
            body, start, length = self.fill(template, rows, row)
            self.line(f"for {row}s in range({self.number(len(rows))}):")
            self.line(f"    {row} = {self.number(start)} + {length} * {row}s")
            for line in body.splitlines():
                self.line(line)

    def fill(self, template: str, rows: Sequence[Sequence[int]], row: str) -> tuple[str, int, int]:
        """A template that reads the numbers that vary from `table[row:]`; the first row, and its length."""
        varying: dict[tuple[int, ...], int] = {}
        texts = [
            self.number(column[0])
            if min(column) == max(column)
            else f"table[{row} + {varying.setdefault(column, len(varying))}]"
            for column in zip(*rows, strict=True)
        ]
        start = self.tables.add(value for values in zip(*varying, strict=True) for value in values)
        return template.format(*texts), start, len(varying)

    def _effect(self, effect: Effect) -> None:
        if effect.when.lo:
            self._assign(effect)
        elif effect.when.hi:
            with self.block(f"if {self.value(effect.when)}:"):
                self._assign(effect)

    def _assign(self, effect: Effect) -> None:
        place, mask, base = self._locate(effect.position, effect.cells)
        self.line(f"write(out, end, {place}, {mask}, {self.value(effect.value)} - {base})")

    # Expressions

    def number(self, value: int) -> str:
        return str(wrap(value))

    def value(self, root: Expr) -> str:
        """Write what computes an expression; return the name or number that holds it."""
        if type(root) is ir.Const:
            return self.number(root.value)
        if root not in self._known:
            shallow = not root.args or (len(root.args) == 1 and not root.args[0].args)
            for node in [root] if shallow else postorder([root], self._is_leaf):
                if node not in self._known and type(node) is not ir.Const:
                    self._known[node] = self.let(self._formula(node))
        return self._known[root]

    def _is_leaf(self, node: Expr) -> bool:
        return node in self._known or self._reads_array(node) or _is_long(node) or isinstance(node, ir.Global)

    def _reads_array(self, node: Expr) -> bool:
        return self._has_state and _is_array_read(node) and self._given.keys().isdisjoint(node.args[1:])

    def _formula(self, node: Expr) -> str:
        if _is_long(node):
            return self._reduction(node)
        match node:
            case Var():
                return self._variable(self.layout.fields[node.index])
            case ir.In():
                return self._member(node.args[0], node.domain)
            case ir.Sum():
                return self._sum(node)
            case ir.Lookup():
                return self._lookup(node)
            case ir.Element():
                return self._element(node)
            case ir.Read():
                return f"{self.tables.block(node.block)}[{self.value(node.args[0])}]"
            case ir.Global():
                return self.value(node.decomposed())
        args = [self.value(arg) for arg in node.args]
        if isinstance(node, ir.And | ir.Or):
            return self._joined(" & " if isinstance(node, ir.And) else " | ", args)
        if isinstance(node, ir.Min | ir.Max):
            best = args[0]
            for arg in args[1:]:
                best = self.let(f"{'min' if isinstance(node, ir.Min) else 'max'}({best}, {arg})")
            return best
        return _FORMULAS[type(node)].format(*args)

    def _reduction(self, node: Expr) -> str:
        first, weights = node.hi if isinstance(node, ir.And | ir.Min) else node.lo, (1,) * len(node.args)
        if isinstance(node, ir.Sum):
            first, weights = node.offset, node.weights
        result = self.let(self.number(first))

        def include(code: Writer, term: tuple[int, Expr]) -> None:
            value = (
                f"{code.number(term[0])} * {code.value(term[1])}"
                if type(node) is ir.Sum
                else code.value(term[1])
            )
            code.line(f"{result} = {_REDUCTIONS[type(node)].format(result, value)}")

        terms = list(zip(weights, node.args, strict=True))
        if _share_much(node.args) or _overlap(node.args):
            for term in terms:
                include(self, term)
        else:
            self._loop(terms, node.args, include)
        return f"wrap({result})"

    def _joined(self, sign: str, terms: Sequence[str]) -> str:
        most = threshold(_TERMS_PER_LINE, large=2)
        text = sign.join(terms[:most])
        for at in range(most, len(terms), most):
            text = sign.join([self.let(text), *terms[at : at + most]])
        return text

    def _word(self, word: int) -> str:
        return f"w{word}" if self._in_locals else f"states[at + {self.number(word)}]"

    def _variable(self, field: Field) -> str:
        bits = f"{self._word(field.word)} >> {self.number(field.shift)} & {self.number(field.mask)}"
        return f"({bits}) + {self.number(field.base)}" if field.base else bits

    def _sum(self, node: ir.Sum) -> str:
        terms = [
            self.value(arg) if weight == 1 else f"{self.number(weight)} * {self.value(arg)}"
            for weight, arg in zip(node.weights, node.args, strict=True)
        ]
        text = self._joined(" + ", [*terms, self.number(node.offset)] if node.offset else terms)
        numbers = [node.offset, *node.weights, *(end for arg in node.args for end in (arg.lo, arg.hi))]
        return text if min(numbers) >= INT_MIN and max(numbers) <= INT_MAX else f"wrap({text})"

    def _member(self, subject: Expr, domain: Domain) -> str:
        value, lo, hi, number = self.value(subject), subject.lo, subject.hi, self.number
        if domain.size == 1:
            return f"{value} == {number(domain.lo)}"
        if domain.size == hi - lo:
            return f"{value} != {number(domain.complement(lo, hi).lo)}"
        if len(domain.intervals) == 1:
            return f"({value} >= {number(domain.lo)}) & ({value} <= {number(domain.hi)})"
        if hi - lo < 63:
            return f"{number(sum(1 << (at - lo) for at in domain))} >> ({value} - {number(lo)}) & 1"
        count = len(domain.intervals)
        if hi - lo < max(threshold(_DENSE, large=0), 256 * count):
            start = self.tables.shared((domain, lo, hi), lambda: _bitmap(domain, lo, hi))
            return f"read(table, {number(start)}, {value} - {number(lo)}, 1)"
        start = self.tables.shared(domain, lambda: [pair[end] for end in (1, 0) for pair in domain.intervals])
        found = self.let(f"first_from(table, {number(start)}, {number(start + count)}, {value})")
        return f"{found} < {number(start + count)} and table[{found} + {number(count)}] <= {value}"

    def _lookup(self, node: ir.Lookup) -> str:
        keys, number = [self.value(arg) for arg in node.args], self.number
        if math.prod(arg.hi - arg.lo + 1 for arg in node.args) <= max(
            threshold(_DENSE, large=0), 8 * len(node.table.rows)
        ):
            ranges = [range(arg.lo, arg.hi + 1) for arg in node.args]
            terms, stride = [number(self.tables.dense(node, ranges))], 1
            for key, span in zip(reversed(keys), reversed(ranges), strict=True):
                offset = f"({key} - {number(span.start)})" if span.start else key
                terms.append(offset if stride == 1 else f"{offset} * {number(stride)}")
                stride *= len(span)
            return f"table[{self._joined(' + ', terms)}]"
        start, count = self.tables.columns(node)
        lo, hi = number(start), number(start + count)
        for key in keys:  # narrow the rows by one column, and move to the next
            lo, hi = (
                self.let(f"{search}(table, {lo}, {hi}, {key}) + {number(count)}")
                for search in ("first_from", "first_above")
            )
        return f"table[{lo}] if {lo} < {hi} else {number(node.table.default)}"

    def _element(self, node: ir.Element) -> str:
        index, items = node.args[0], node.args[1:]
        if self._reads_array(node):
            place, mask, base = self._locate(index, items)
            words = {self._field(item).word for item in items}
            if len(words) == 1:
                return f"({self._word(words.pop())} >> ({place} & 63) & {mask}) + {base}"
            return f"read(states, at, {place}, {mask}) + {base}"
        chosen, result = self.value(index), self.let(self.value(items[index.lo]))
        for at in range(index.lo + 1, index.hi + 1):
            self.line(f"{result} = {self.value(items[at])} if {chosen} == {at} else {result}")
        return result

    def _field(self, item: Expr) -> Field:
        return self.layout.fields[item.index] if isinstance(item, Var) else Field(0, 0, 0, item.lo)

    def _locate(self, index: Expr, items: Sequence[Expr]) -> list[str]:
        """The first bit, the mask and the base of the item that an index picks."""
        if index.lo == index.hi:
            word, shift, mask, base = self._field(items[index.lo])
            return [self.number(64 * word + shift), self.number(mask), self.number(base)]
        fields = [self._field(item) for item in items[index.lo : index.hi + 1]]
        columns = zip(*((64 * word + shift, mask, base) for word, shift, mask, base in fields), strict=True)
        return [self._pick(index, column) for column in columns]

    def _pick(self, index: Expr, column: tuple[int, ...]) -> str:
        slope = column[1] - column[0]
        if abs(slope) > 64 or any(value != column[0] + slope * at for at, value in enumerate(column)):
            start = self.tables.shared(column, lambda: column)
            return self.let(f"table[{self.number(start - index.lo)} + {self.value(index)}]")
        if not slope:
            return self.number(column[0])
        offset = f"({self.value(index)} - {self.number(index.lo)})" if index.lo else self.value(index)
        return self.let(f"{self.number(column[0])} + {self.number(slope)} * {offset}")


class TemplateWriter(Writer):
    """Writes `{0}`, `{1}`, ... for its numbers, so that operators of one shape get the same text."""

    def __init__(self, layout: Layout, tables: Tables, prefix: str = "t") -> None:
        super().__init__(layout, tables, prefix)
        self.numbers: list[int] = []

    def number(self, value: int) -> str:
        self.numbers.append(value if INT_MIN <= value <= INT_MAX else wrap(value))
        return f"{{{len(self.numbers) - 1}}}"


_FORMULAS: dict[type[Expr], str] = {
    ir.Product: "{0} * {1}",
    ir.Quotient: "{0} // {1} if {1} else 0",
    ir.Remainder: "{0} % {1} if {1} else 0",
    ir.Isqrt: "isqrt({0})",
    ir.Abs: "abs({0})",
    ir.Equal: "{0} == {1}",
    ir.AtMost: "{0} <= {1}",
    ir.Not: "{0} ^ 1",
    ir.If: "{1} if {0} else {2}",
}


_REDUCTIONS: dict[type[Expr], str] = {
    ir.Sum: "{} + {}",
    ir.And: "{} & {}",
    ir.Or: "{} | {}",
    ir.Min: "min({}, {})",
    ir.Max: "max({}, {})",
}


def _is_long(node: Expr) -> bool:
    return len(node.args) > _most_unrolled() and type(node) in _REDUCTIONS


def _common(roots: Sequence[Expr], items: int) -> list[Expr]:
    """The nodes to compute before a loop: those that many items read, and shared ones with nested loops.

    Each item would write the latter anew, and so would each item of theirs, at every level.
    """
    nodes = postorder(roots)
    uses = Counter([*roots, *(arg for node in nodes for arg in node.args)])
    loops: dict[Expr, int] = {}
    for node in nodes:
        loops[node] = _is_long(node) + max(map(loops.__getitem__, node.args), default=0)
    often = [node for node, n in uses.items() if node.args and 4 * n > items + 4]
    return [node for node in nodes if loops[node] > 1 and uses[node] > 1] + often


def _share_much(roots: Sequence[Expr]) -> bool:
    """Whether each root contains those before it, as guards do. A loop would compute each anew."""
    first, middle, last = (len(postorder([roots[at]])) for at in (0, len(roots) // 2, -1))
    return _SHARING * first < middle < last and middle * len(roots) > _SHARING * len(postorder(roots))


def _overlap(roots: Sequence[Expr]) -> bool:
    """Whether large roots have most of their nodes in common with a few others, as in a circuit."""
    sample = evenly_spaced(roots, _SAMPLED)
    if sum(len(postorder([root])) for root in sample) <= _LARGE_ITEM * len(sample):
        return False
    is_common = set(_common(roots, len(roots))).__contains__
    size = sum(len(postorder([root], is_common)) for root in sample) / len(sample)
    return size > _LARGE_ITEM and size * len(roots) > _SHARING * len(postorder(roots, is_common))


def _is_array_read(node: Expr) -> bool:
    """An Element of plain variables and constants: only the one that is picked need be read."""
    return type(node) is ir.Element and not any(item.args for item in node.args[1:])


def _bitmap(domain: Domain, lo: int, hi: int) -> list[int]:
    words = [0] * ((hi - lo) // 64 + 1)
    for first, last in domain.intervals:
        first, last = first - lo, last - lo
        for word in range(first >> 6, (last >> 6) + 1):
            words[word] |= (2 << min(last - 64 * word, 63)) - (1 << max(first - 64 * word, 0))
    return words


def _most_unrolled() -> int:
    return threshold(_MOST_UNROLLED, large=2)
