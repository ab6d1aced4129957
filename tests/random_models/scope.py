"""Random terms of every kind, over the names in scope."""

import math
import operator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from random import Random

from random_models import terms
from random_models.everyday import everyday
from random_models.tables import can_be_a_table, through_a_table
from random_models.terms import (
    Loop,
    Term,
    arithmetic,
    call,
    compare,
    conditional,
    constant_set,
    display,
    listed,
    literal,
    logic,
    named,
    strict,
    subscript,
)
from random_models.times import timed
from random_models.variables import UNIVERSE, random_values

DECIMALS = [Decimal(text) for text in ["0.5", "0.1", "1.25", "2.0", "0.3"]]
ORDERED = ["int", "int", "int", "int", "symbol", "string"]


@dataclass(frozen=True)
class Local:
    kind: str
    term: Term
    values: list | range | None = None  # known only for constants


@dataclass(frozen=True)
class Scope:
    rng: Random
    variables: list
    risk: float  # the chance that a term which can fault is left unguarded
    locals: tuple = ()
    lines: list = field(default_factory=list)  # the `const` and `def` statements that terms rely on
    defs: list = field(default_factory=list)

    def chance(self, probability):
        return self.rng.random() < probability

    def bind(self, kind, term, values=None):
        return replace(self, locals=(*self.locals, Local(kind, term, values)))

    def fresh_name(self):
        return f"i{len(self.locals)}"

    def literal(self, kind):
        domains = [each.domain for each in self.variables if each.kind == kind]
        return literal(self.rng.choice(self.rng.choice([*domains, *domains, UNIVERSE[kind]])))

    def kind(self):
        """A kind of value, usually one that some variable has."""
        return self.rng.choice([*UNIVERSE, *[each.kind for each in self.variables] * 4])

    def finish(self, operator):
        """Add the effects on variables that only a subclass knows of."""

    def define(self):
        """Add a `def` of one integer."""
        name, kind = f"f{len(self.defs)}", self.rng.choice(["int", "bool"])
        body = self.bind("int", named("n")).term(kind, 2)
        self.lines.append(f"def {name}(n) = {body}")
        self.defs.append((kind, name, body))

    def term(self, kind, depth):
        if depth <= 0:
            return self.leaf(kind)
        own = {
            "int": [self.sum, self.sum, self.product, self.quotient, self.function, self.aggregate] * 2,
            "bool": [self.comparison] * 6 + [self.connective] * 3 + [self.membership, self.quantified] * 2,
            "point": [self.point] * 3,
        }.get(kind, [])
        if kind == "bool" and self.chance(0.1):
            return self.global_condition(depth - 1)
        if self.rng.randrange(len(own) + 4) < len(own):
            return self.rng.choice(own)(depth - 1)
        return self.rng.choice([self.choice, self.table, self.element, self.use_def])(kind, depth - 1)

    def live(self, kind, depth):
        for _ in range(4):
            if (term := self.term(kind, depth)).live:
                return term
        x = self.variables[0]
        test = compare(named(x.name, live=True), "<=", literal(self.rng.choice(x.domain)))
        return conditional(self.literal(kind), test, self.literal(kind))

    def leaf(self, kind):
        options = [local.term for local in self.locals if local.kind == kind] * 2
        for each in self.variables:
            if each.kind == kind:
                name = named(each.name, live=True)
                options.append(subscript(name, *self.valid_key(each.axes)) if each.axes else name)
        if options and self.chance(0.8):
            return self.rng.choice(options)
        return self.comparison(0) if kind == "bool" and self.chance(0.9) else self.literal(kind)

    # Faults and their guards

    def valid_key(self, axes):
        key = []
        for axis in axes:
            fitting = [each.term for each in self.locals if each.values and _within(each.values, axis)]
            key.append(self.rng.choice(fitting or [literal(self.rng.choice(axis))]))
        return key

    def key(self, kind, keys, depth):
        """An index, and the condition (or None) that keeps it among `keys`."""
        constants = [local.term for local in self.locals if local.values and local.kind == kind == "int"]
        if constants and self.chance(0.3):  # a constant index that a constant condition protects
            key = arithmetic(self.rng.choice(constants), "+", literal(self.rng.choice([-1, 1])))
            return key, compare(key, "in", constant_set(keys))
        key = self.live(kind, depth)
        if isinstance(keys, range) and self.chance(0.4):
            return arithmetic(arithmetic(key, "%", literal(len(keys))), "+", literal(keys.start)), None
        return key, self.guard(compare(key, "in", constant_set(keys)))

    def array_key(self, array, depth):
        if len(array.axes) == 1 or self.chance(0.3):
            key, guard = self.key(
                array.key_kind, array.axes[0] if len(array.axes) == 1 else array.keys, depth
            )
            return [key], guard
        return self.row_and_column(array.axes, depth)

    def row_and_column(self, axes, depth):
        (row, first), (column, second) = (self.key("int", axis, depth) for axis in axes)
        if first and second:  # a constant guard protects only what it alone rules out, so it goes first
            first, second = sorted([first, second], key=lambda guard: guard.live)
            return [row, column], logic(first, "and", second)
        return [row, column], first or second

    def guard(self, condition):
        return None if self.chance(self.risk) else condition

    def guarded(self, kind, term, guard):
        if guard is None:
            return term
        if kind != "bool":
            return conditional(term, guard, self.leaf(kind))
        word = self.rng.choice(["and", "implies", "or"])
        return logic(terms.negation(guard) if word == "or" else guard, word, term)

    def natural(self, depth):
        """An integer that is a fault if negative."""
        if self.chance(0.4):
            return literal(self.rng.randint(0, 3))
        term = self.live("int", depth)
        return term if self.chance(self.risk) else call("abs", abs, term)

    # Forms that suit any kind

    def choice(self, kind, depth):
        return conditional(self.term(kind, depth), self.term("bool", depth), self.term(kind, depth))

    def table(self, kind, depth):
        def row(size):
            return [self.literal(kind).run({}) for _ in range(size)]

        shape = self.rng.random()
        if shape < 0.15:
            key, guard = self.row_and_column([range(2), range(3)], depth)
            return self.guarded(kind, subscript(self.constant([row(3), row(3)]), *key), guard)
        key_kind, keys = "int", range(self.rng.randint(1, 4))
        if shape < 0.35:
            table = display("[]", [self.term(kind, depth) for _ in keys])
        elif shape < 0.6:
            table = self.constant(row(len(keys)))
        else:
            key_kind = self.rng.choice(["int", self.kind()])
            keys = random_values(self.rng, key_kind, 4)
            table = self.constant(dict(zip(keys, row(len(keys)), strict=True)))
        key, guard = self.key(key_kind, keys, depth)
        return self.guarded(kind, subscript(table, key), guard)

    def constant(self, value):
        if self.chance(0.6):
            return literal(value)
        name = f"t{len(self.lines)}"
        keyword = self.rng.choice(["const", "param"])
        if keyword == "param" and can_be_a_table(value):
            self.lines.append(through_a_table(name, value))
        else:
            self.lines.append(f"{keyword} {name} = {terms.written(value)}")
        return Term(name, "atom", lambda env: value)

    def arrays(self, *kinds):
        return [each for each in self.variables if each.axes and each.kind in kinds]

    def element(self, kind, depth):
        if not self.arrays(kind):
            return self.leaf(kind)
        array = self.rng.choice(self.arrays(kind))
        key, guard = self.array_key(array, depth)
        return self.guarded(kind, subscript(named(array.name, live=True), *key), guard)

    def use_def(self, kind, depth):
        fitting = [each for each in self.defs if each[0] == kind]
        if not fitting:
            return self.element(kind, depth)
        _, name, body = self.rng.choice(fitting)
        n = self.term("int", depth)
        return Term(f"{name}({n})", "atom", lambda env: body.run({**env, "n": n.run(env)}))

    def loop(self, depth, filtered=0.4):
        """A `for`, and the scope inside it."""
        name, arrays = self.fresh_name(), self.arrays(*UNIVERSE)
        array = self.rng.choice(arrays) if arrays and self.chance(0.7) else None
        if array and self.chance(0.3):
            source, inner = named(array.name), self.bind(array.kind, named(name, live=True))
        else:
            kind = array.key_kind if array and len(array.axes) == 1 else "int"
            values = array.axes[0] if array else random_values(self.rng, "int", self.rng.choice([0, 2, 3, 3]))
            source, inner = constant_set(values), self.bind(kind, named(name), values)
        return Loop(name, source, inner.term("bool", depth) if self.chance(filtered) else None), inner

    def collection(self, kind, depth):
        """An array, a list written out, a comprehension or a generator."""
        if self.arrays(kind) and self.chance(0.35):
            return named(self.rng.choice(self.arrays(kind)).name, live=True)
        if self.chance(0.3):
            return display("[]", [self.term(kind, depth) for _ in range(self.rng.randint(1, 3))])
        loop, inner = self.loop(depth)
        form = terms.generator if self.chance(0.8) else terms.comprehension
        return form(inner.term(kind, depth), loop)

    # Numbers and points

    def sum(self, depth):
        kind = "bool" if self.chance(0.1) else "int"
        return arithmetic(self.term("int", depth), self.rng.choice("+-"), self.term(kind, depth))

    def product(self, depth):
        return arithmetic(self.leaf(self.rng.choice(["int", "int", "bool"])), "*", self.term("int", depth))

    def quotient(self, depth):
        dividend, sign = self.term("int", depth), self.rng.choice(["//", "%"])
        if self.chance(0.5):
            return arithmetic(dividend, sign, literal(self.rng.choice([2, 3, -2, -3, 1, -1, 4])))
        divisor = self.live("int", depth)
        guard = self.guard(compare(divisor, "!=", literal(0)))
        return self.guarded("int", arithmetic(dividend, sign, divisor), guard)

    def function(self, depth):
        a = self.term("int", depth)
        if self.chance(0.3):
            return everyday(self, a, depth)
        match self.rng.choice(["abs", "-", "min", "max", "**", "isqrt", "round", "coordinate", "timed"]):
            case "abs":
                return call("abs", abs, a)
            case "-":
                return strict("unary", "-{:unary}", operator.neg, a)
            case "**":
                exponent = self.natural(0)
                return arithmetic(self.leaf("int"), "**", call("min", min, exponent, literal(3)))
            case "isqrt":
                return call("isqrt", lambda n: terms.require(n >= 0) or math.isqrt(n), self.natural(depth))
            case "round":
                return call("round", lambda n: math.floor(n + Decimal("0.5")), self.decimal(a))
            case "timed":
                return timed(self, a)
            case "coordinate":
                return replace(
                    subscript(self.term("point", depth), literal(self.rng.randrange(2))), live=False
                )
            case name:
                others = [self.term("int", depth) for _ in range(self.rng.randint(1, 2))]
                return call(name, {"min": min, "max": max}[name], a, *others)

    def decimal(self, term):
        return arithmetic(literal(self.rng.choice(DECIMALS)), self.rng.choice("**+"), term)

    def aggregate(self, depth):
        name = self.rng.choice(["sum", "count", "min", "max"])
        items = self.collection("bool" if name == "count" else "int", depth)
        if name in ("sum", "count"):
            return call(name, lambda xs: sum(listed(xs)), items)
        best = {"min": min, "max": max}[name]
        template = name + "({}, default = {})"
        term = strict("atom", template, lambda xs, d: best(listed(xs), default=d), items, self.leaf("int"))
        return replace(term, live=items.live)  # the default may go unused

    def point(self, depth):
        if self.chance(0.4):
            return display("()", [self.term("int", depth), self.term("int", depth)])
        if self.chance(0.2):
            return arithmetic(self.leaf("int"), "*", self.term("point", depth))
        return arithmetic(self.term("point", depth), self.rng.choice("+-"), self.leaf("point"))

    # Conditions

    def comparison(self, depth):
        kind = self.kind() if self.chance(0.5) else "int"
        kind = "int" if kind == "bool" and depth == 0 else kind
        signs = ["==", "!=", "!="] + (["<", "<=", ">", ">="] if kind != "point" else [])
        first = self.live(kind, depth) if self.chance(0.9) else self.term(kind, depth)
        chain = [self.decimal(first) if kind == "int" and self.chance(0.05) else first]
        for _ in range(1 + self.chance(0.15)):
            other = self.term(kind, self.rng.randint(0, depth))
            chain += [self.rng.choice(signs), self.literal(kind) if other.text == first.text else other]
        return compare(*chain)

    def connective(self, depth):
        if self.chance(0.2):
            return terms.negation(self.term("bool", depth))
        word = self.rng.choice(["and", "or", "or", "implies"])
        return logic(self.term("bool", depth), word, self.term("bool", depth))

    def membership(self, depth):
        kind, shape = self.kind(), self.rng.random()
        if shape < 0.5:
            within = constant_set(random_values(self.rng, kind, self.rng.randint(1, 4)))
        elif shape < 0.7 and self.arrays(kind):
            array = named(self.rng.choice(self.arrays(kind)).name, live=True)
            within = strict("atom", "{}", listed, array)
        else:
            within = display(self.rng.choice(["{}", "[]"]), [self.term(kind, depth), self.leaf(kind)])
        return compare(self.live(kind, depth), self.rng.choice(["in", "in", "not in"]), within)

    def quantified(self, depth):
        name, test = self.rng.choice([("all", all), ("any", any)])
        items = self.collection("bool", depth)
        return call(name, lambda xs: test(xs.values() if isinstance(xs, dict) else xs), items)

    def global_condition(self, depth):
        tours = [
            each for each in self.arrays(*UNIVERSE) if len(each.axes) == 1 and each.kind == each.key_kind
        ]
        names = ["alldifferent", "increasing", "no_overlap", "cumulative", "regular", "connected"]
        depots = [(each, to) for each in tours for to in each.domain if to not in each.keys]
        names += ["routes"] * 6 * bool(depots)
        name = self.rng.choice(names + ["circuit", "path", "subcircuit"] * 2 * bool(tours))
        match name:
            case "alldifferent":
                arguments = [self.collection(self.kind(), depth)]
            case "increasing":
                arguments = [self.collection(self.rng.choice(ORDERED), depth)]
            case "no_overlap":
                arguments = [self.tasks(depth, 1)]
            case "cumulative":
                arguments = [self.tasks(depth, 2), self.leaf("int")]
            case "regular":
                arguments = self.automaton(depth)
            case "connected":
                arguments = self.graph(depth)
            case "routes":
                array, depot = self.rng.choice(depots)
                arguments = [named(array.name, live=True), literal(depot)]
            case _:
                array = self.rng.choice(tours)
                first = self.live(array.kind, 0) if self.chance(0.5) else self.valid_key(array.axes)[0]
                arguments = [named(array.name, live=True), first][: 1 + (name == "path")]
        return call(name, getattr(terms, name), *arguments)

    def tasks(self, depth, sizes):
        def task(scope):
            return display("()", [scope.term("int", depth), *(scope.natural(0) for _ in range(sizes))])

        if self.chance(0.6):
            return display("[]", [task(self) for _ in range(self.rng.randint(1, 3))])
        loop, inner = self.loop(0)
        return terms.generator(task(inner), loop)

    def graph(self, depth):
        """Nodes and edges, each perhaps with a filter. An edge's end may be no node."""
        name, pairs = self.fresh_name(), [(a, b) for a in range(4) for b in range(5)]
        parts = []
        for kind, values in ("int", range(4)), ("point", self.rng.sample(pairs, self.rng.randint(3, 6))):
            test = self.bind(kind, named(name), values).live("bool", depth) if self.chance(0.7) else None
            parts.append(terms.comprehension(named(name), Loop(name, constant_set(values), test)))
        return parts

    def automaton(self, depth):
        kind = self.rng.choice(["int", self.kind()])
        moves = {
            (state, x): self.rng.randrange(3)
            for state in range(3)
            for at, x in enumerate(UNIVERSE[kind])
            if at == 0 or self.chance(0.85)
        }
        last = constant_set(self.rng.sample(range(3), 2))
        return [self.collection(kind, depth), self.constant(moves), literal(0), last]

    def statement_condition(self, depth):
        """The body of a `pre`, `goal`, `initially` or `constraint`."""
        if self.chance(0.8):
            return self.live("bool", depth)
        loop, inner = self.loop(depth - 1)
        return terms.for_all(inner.live("bool", depth), loop)


def _within(values, keys):
    return type(values[0]) is type(keys[0]) and all(value in keys for value in values)
