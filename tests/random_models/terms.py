"""A term is an expression's text together with its meaning: a function of the names' values."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

LEVELS = ["if", "implies", "or", "and", "not", "compare", "range", "sum", "product", "unary", "power", "atom"]


class Fault(Exception):
    """Evaluation met an index out of range, a division by zero or the like."""


class NegativeCost(Fault):
    """A step that applies costs less than nothing."""


@dataclass(frozen=True, order=True)
class Symbol:
    rank: int
    name: str = field(compare=False)


@dataclass(frozen=True)
class Term:
    text: str
    level: str
    run: Callable
    # It reads a variable whatever the constants are. Only such a term may be an unguarded index or
    # divisor, since a constant fault would be an error before solving.
    live: bool = False
    rounds: Callable | None = None  # of a statement with a trailing `for`: a function for each instance

    def __format__(self, level):
        """`f"{term:sum}"` brackets the term if it binds more loosely than a sum."""
        return f"({self.text})" if level and LEVELS.index(self.level) < LEVELS.index(level) else self.text


def written(value):
    match value:
        case bool():
            return str(value).lower()
        case str():
            return f'"{value}"'
        case Symbol():
            return value.name
        case tuple():
            return f"({', '.join(map(written, value))})"
        case list():
            return f"[{', '.join(map(written, value))}]"
        case range():
            return f"{value.start}..{value.stop - 1}"
        case dict():
            return "{" + ", ".join(f"{written(key)}: {written(item)}" for key, item in value.items()) + "}"
    return str(value)


def written_set(values):
    return written(values) if isinstance(values, range) else "{" + ", ".join(map(written, values)) + "}"


def literal(value):
    text = written(value)
    return Term(text, "unary" if text[0] == "-" else "atom", lambda env: value)


def constant_set(values):
    return Term(written_set(values), "range" if isinstance(values, range) else "atom", lambda env: values)


def named(name, live=False):
    return Term(name, "atom", operator.itemgetter(name), live)


def strict(level, template, function, *operands):
    """A term that evaluates all its operands, left to right, and then applies `function`."""
    runs = [operand.run for operand in operands]
    live = any(operand.live for operand in operands)
    return Term(template.format(*operands), level, lambda env: function(*[run(env) for run in runs]), live)


def call(name, function, *arguments):
    return strict("atom", f"{name}({_slots(arguments)})", function, *arguments)


def display(brackets, items):
    """A tuple, list or set written out. A set's value is a list too."""
    pack = tuple if brackets == "()" else list
    template = brackets[0] + _slots(items) + brackets[1] if brackets != "{}" else "{{" + _slots(items) + "}}"
    return strict("atom", template, lambda *values: pack(values), *items)


def _slots(items):
    return ", ".join("{}" for _ in items)


def require(condition):
    if not condition:
        raise Fault


def _divide(a, b):
    require(b != 0)
    return a // b


def _power(a, b):
    require(b >= 0)
    return a**b


def add(a, b):
    return tuple(map(operator.add, a, b)) if isinstance(a, tuple) else a + b


def _multiply(a, b):
    return tuple(a * element for element in b) if isinstance(b, tuple) else a * b


_ARITHMETIC = {
    "+": ("sum", "{:sum} + {:product}", add),
    "-": ("sum", "{:sum} - {:product}", lambda a, b: add(a, _multiply(-1, b))),
    "*": ("product", "{:product} * {:unary}", _multiply),
    "//": ("product", "{:product} // {:unary}", _divide),
    "%": ("product", "{:product} % {:unary}", lambda a, b: a - b * _divide(a, b)),
    "**": ("power", "{:atom} ** {:unary}", _power),
}
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda a, b: a in b,
    "not in": lambda a, b: a not in b,
}


def arithmetic(a, sign, b):
    return strict(*_ARITHMETIC[sign], a, b)


def compare(first, *rest):
    """`compare(a, "<", b, "<=", c)`, which stops at the first link that fails."""
    links = list(zip(rest[::2], rest[1::2], strict=True))

    def run(env):
        left = first.run(env)
        for sign, operand in links:
            right = operand.run(env)
            if not _COMPARISONS[sign](left, right):
                return False
            left = right
        return True

    text = f"{first:range}" + "".join(f" {sign} {operand:range}" for sign, operand in links)
    return Term(text, "compare", run, first.live or rest[1].live)


def logic(a, word, b):
    text, run = {
        "and": (f"{a:and} and {b:not}", lambda env: a.run(env) and b.run(env)),
        "or": (f"{a:or} or {b:and}", lambda env: a.run(env) or b.run(env)),
        "implies": (f"{a:or} implies {b:implies}", lambda env: not a.run(env) or b.run(env)),
    }[word]
    return Term(text, word, run, a.live)


def negation(a):
    return strict("not", "not {:not}", operator.not_, a)


def conditional(then, condition, otherwise):
    return Term(
        f"{then:implies} if {condition:implies} else {otherwise}",
        "if",
        lambda env: (then if condition.run(env) else otherwise).run(env),
        condition.live,
    )


def subscript(target, *key):
    """One key, or a row and a column."""

    def look_up(table, *at):
        if isinstance(table, dict):
            at = at if len(at) > 1 else at[0]
            require(at in table)
            return table[at]
        for position in at:
            require(0 <= position < len(table))
            table = table[position]
        return table

    return strict("atom", "{:atom}[" + _slots(key) + "]", look_up, target, *key)


@dataclass(frozen=True)
class Loop:
    name: str
    source: Term
    filter: Term | None = None

    def __str__(self):
        return f" for {self.name} in {self.source}" + (f" if {self.filter:implies}" if self.filter else "")

    def each(self, env):
        values = self.source.run(env)
        for value in values.values() if isinstance(values, dict) else values:
            inner = {**env, self.name: value}
            if self.filter is None or self.filter.run(inner):
                yield inner


def generator(element, loop):
    """Lazy, so `all` and `any` stop early. Every other consumer must use it up."""
    return Term(f"({element}{loop})", "atom", lambda env: map(element.run, loop.each(env)))


def comprehension(element, loop):
    return Term(f"[{element}{loop}]", "atom", lambda env: list(map(element.run, loop.each(env))))


def for_all(element, loop):
    """The body of a statement with a trailing `for`."""

    def instance(env):
        return (loop.filter is not None and not loop.filter.run(env)) or element.run(env)

    def rounds(env):
        return [partial(instance, inner) for inner in replace(loop, filter=None).each(env)]

    return Term(f"{element}{loop}", "if", lambda env: all(map(element.run, loop.each(env))), rounds=rounds)


def listed(values):
    return list(values.values() if isinstance(values, dict) else values)


# The global conditions, by their definitions


def alldifferent(xs):
    xs = listed(xs)
    return len(set(xs)) == len(xs)


def increasing(xs):
    return all(a <= b for a, b in pairwise(listed(xs)))


def _tour(successor, at):
    """The nodes met in as many visits as there are nodes, or None if the walk leaves them."""
    visited = []
    for _ in successor:
        if at not in successor:
            return None
        visited.append(at)
        at = successor[at]
    return visited if alldifferent(visited) else None


def circuit(successor):
    tour = _tour(successor, next(iter(successor)))
    return tour is not None and successor[tour[-1]] == tour[0]


def subcircuit(successor):
    moving = {node: after for node, after in successor.items() if after != node}
    return not moving or circuit(moving)


def connected(nodes, edges):
    parts = [{node} for node in nodes]
    for edge in edges:
        if set(edge) <= set(nodes):
            joined = set().union(*(part for part in parts if part & set(edge)))
            parts = [joined, *(part for part in parts if not part & joined)]
    return len(parts) <= 1


def path(successor, first):
    tour = _tour(successor, first)
    return tour is not None and successor[tour[-1]] == tour[-1]


def routes(successor, depot):
    def ends_at_depot(at):
        for _ in successor:
            at = successor.get(at, at)
        return at == depot

    return alldifferent(to for to in successor.values() if to != depot) and all(map(ends_at_depot, successor))


def cumulative(tasks, capacity):
    tasks = listed(tasks)
    require(all(length >= 0 and demand >= 0 for _, length, demand in tasks))
    loads = (sum(d for s, n, d in tasks if s <= moment < s + n) for moment, _, _ in tasks)
    return max(loads, default=0) <= capacity


def no_overlap(tasks):
    return cumulative([(start, length, 1) for start, length in tasks], 1)


def regular(xs, moves, state, last):
    for x in listed(xs):
        state = moves.get((state, x))
    return state in last
