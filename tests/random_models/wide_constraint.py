"""Random constraint models with numbers of any size, some with far too many assignments to list.

A model is made of parts that share no variable, and its objective is the sum of theirs. Trying every
assignment of each part therefore gives the whole truth. No expression here can meet a fault.
"""

import math
from dataclasses import dataclass
from itertools import product
from operator import mul
from random import Random

from random_models import terms
from random_models.magnitudes import Magnitude, spelt
from random_models.terms import Term, arithmetic, call, compare, display, literal, logic, named

_MOST_ASSIGNMENTS = 600  # of one part
_MIDDLE_BITS = 70  # of choice in a model of middle size, which is more than `auto` gives to backtracking


@dataclass(frozen=True)
class _Feasible:
    """Maps each solution of the whole model to its objective, without listing them."""

    parts: list

    def _split(self, values):
        cells = iter(values)
        return [
            (part.feasible, tuple(int(next(cells)) for _ in (*part.domains, *part.totals)))
            for part in self.parts
        ]

    def __contains__(self, values):
        return all(state in feasible for feasible, state in self._split(values))

    def __getitem__(self, values):
        costs = [feasible[state] for feasible, state in self._split(values)]
        return None if None in costs else sum(costs)


@dataclass(frozen=True)
class WideModel:
    """The judge reads it as it does a ConstraintModel."""

    text: str
    cost: object
    count: int
    feasible: _Feasible
    fault = False

    @property
    def solvable(self):
        return self.count > 0


def wide_constraint_model(seed):
    """srch may refuse the model for passing 64 bits."""
    rng = Random(f"wide constraint {seed}")
    magnitude, is_middle = Magnitude.drawn(rng), rng.random() < 0.25
    word, best = rng.choice([("minimize", min), ("maximize", max), ("minimize", min), (None, None)])
    prices = rng.choice([Magnitude(rng, 4), magnitude.less(4 * is_middle)]) if word else None
    parts = []
    while not parts or (is_middle and sum(part.bits for part in parts) < _MIDDLE_BITS):
        shape = rng.choice([_Sums, _Sums, _Sums, _Arithmetic, _Arithmetic, _Schedule, _Tour])
        parts.append(shape(f"p{len(parts)}", magnitude, prices, careless=not parts and rng.random() < 0.1))
    lines = [line for part in parts for line in part.lines]
    if word:
        lines.append(f"{word} " + " + ".join(f"({part.objective})" for part in parts))
    costs = [list(part.feasible.values()) for part in parts]
    optima = [best(each, default=None) if word else None for each in costs]
    count = math.prod(map(list.count, costs, optima))
    return WideModel(
        "\n".join([*lines, ""]), None if None in optima else sum(optima), count, _Feasible(parts)
    )


def _number(value):
    return Term(spelt(value), "unary" if value < 0 else "atom", lambda env: value)


def _weighted(weights, items):
    text = " + ".join(f"{spelt(weight)} * {item:unary}" for weight, item in zip(weights, items, strict=True))
    runs = [item.run for item in items]
    return Term(text, "sum", lambda env: sum(map(mul, weights, [run(env) for run in runs])))


def _entry(values, index):
    """`values[index]`, for an index that is always in range."""
    return terms.subscript(display("[]", values), index)


class _Part:
    """A few variables, constraints on them, and their share of the objective."""

    def __init__(self, name, magnitude, prices, careless):
        """Unless it is `careless`, the part has a solution."""
        self.name, self.magnitude, self.rng, self.careless = name, magnitude, magnitude.rng, careless
        self.lines, self.domains, self.totals = [], {}, []
        self.declare()
        self.variables = [named(name) for name in self.domains]
        self.left = [dict(zip(self.domains, state, strict=True)) for state in product(*self.domains.values())]
        self.bits = math.log2(len(self.left))
        self.constrain()
        self.objective = self.price(prices) if prices else None
        self.feasible = {tuple(env.values()): prices and self.objective.run(env) for env in self.left}

    def add_variables(self, draw_domain):
        while math.prod(map(len, [domain := draw_domain(), *self.domains.values()])) <= _MOST_ASSIGNMENTS:
            name = f"{self.name}x{len(self.domains)}"
            self.domains[name] = domain
            self.lines.append(f"var {name}: {terms.written_set(domain)}")

    def require(self, draw_condition):
        """Look for a condition that rules out some assignments but not all."""
        for _ in range(4):
            condition = draw_condition()
            kept = list(filter(condition.run, self.left))
            if self.careless or 0 < len(kept) < len(self.left):
                self.lines.append(f"constraint {condition}")
                self.left = kept
                return

    def some(self, fewest=2):
        count = len(self.variables)
        return self.rng.sample(self.variables, self.rng.randint(min(fewest, count), min(6, count)))

    def limited(self, term, signs=("<=", "<=", "<=", ">=", ">=", "<", "==", "!=")):
        """A comparison with a value that the term takes, or one between two such, so each digit counts."""
        a, b = (term.run(self.rng.choice(self.left)) if self.left else 0 for _ in range(2))
        if isinstance(a, int) and self.rng.random() < 0.3:
            a = (a + b) // 2
        if self.left and isinstance(a, int) and self.rng.random() < 0.2:
            term = self.total(term)
        return compare(term, self.rng.choice(signs), _number(a))

    def total(self, term):
        """A variable that equals the term. Its range is far too wide to list, but its value follows."""
        self.totals.append(name := f"{self.name}t{len(self.totals)}")
        for env in self.left:
            env[name] = term.run(env)
        values = [0, *(env[name] for env in self.left)]
        self.lines += [f"var {name}: {min(values)}..{max(values)}", f"constraint {name} == ({term})"]
        return named(name)

    def test(self):
        name = self.rng.choice(list(self.domains))
        value = literal(self.rng.choice(self.domains[name]))
        return compare(named(name), self.rng.choice(["==", "==", "!=", "<="]), value)

    def connected(self, draw_condition):
        """A condition that is required outright, guarded, reified or one of two alternatives."""
        condition = draw_condition()
        match self.rng.randrange(7):
            case 0 | 1:
                return logic(self.test(), "implies", condition)
            case 2:
                return compare(condition, "==", self.test())
            case 3:
                return logic(condition, "or", draw_condition())
        return condition


class _Sums(_Part):
    """Knapsacks: long sums of switches and small counts, with large weights."""

    def declare(self):
        self.add_variables(lambda: self.rng.choice([range(2)] * 5 + [range(3), range(5), range(-2, 4)]))

    def constrain(self):
        for _ in range(self.rng.randint(1, 4)):
            self.require(lambda: self.connected(lambda: self.limited(self.sum(self.magnitude.less(1)))))
        if self.rng.random() < 0.3:
            self.require(lambda: compare(call("count", sum, self.tests()), "<=", literal(1)))

    def tests(self):
        return display("[]", [self.test() for _ in range(3)])

    def sum(self, magnitude, fewest=3):
        items = self.some(fewest)
        return _weighted([magnitude.signed() for _ in items], items)

    def price(self, prices):
        return self.sum(prices.less(1), 6)


class _Arithmetic(_Part):
    """Functions of variables whose own values are large, or far apart."""

    def declare(self):
        self.add_variables(self.domain)

    def domain(self):
        rng, size = self.rng, self.rng.randint(2, 5)
        match rng.randrange(4):
            case 0:
                return range(low := self.integer(), low + size)
            case 1:
                return sorted({0, *(self.integer() for _ in range(size - 1))})
        return range(low := rng.choice([0, 0, 1, -2]), low + size)

    def integer(self):
        return self.magnitude.less(1).integer() * self.rng.choice([1, 1, -1])

    def leaf(self):
        name = self.rng.choice(list(self.domains))
        room = max(map(abs, self.domains[name])).bit_length()
        if room > 3 or self.rng.random() < 0.3:
            return named(name)
        return _weighted([self.magnitude.less(room).integer()], [named(name)])

    def term(self, depth=2):
        if not depth:
            return self.leaf()
        rng, a, b = self.rng, self.term(depth - 1), self.term(self.rng.randrange(depth))
        small = [named(name) for name, domain in self.domains.items() if max(map(abs, domain)) < 8]
        match rng.randrange(10):
            case 0:
                return call("abs", abs, arithmetic(a, "-", b))
            case 1:
                return call(*rng.choice([("min", min), ("max", max)]), a, b)
            case 2:
                divisor = rng.choice([3, -7, self.integer(), self.magnitude.less(8).integer()])
                return arithmetic(a, rng.choice(["//", "%"]), literal(divisor))
            case 3:
                return arithmetic(
                    a, rng.choice(["//", "%"]), arithmetic(call("abs", abs, b), "+", literal(1))
                )
            case 4 if small or self.magnitude.bits < 30:
                return arithmetic(a, "*", rng.choice(small) if small else self.leaf())
            case 5:
                return terms.conditional(a, self.test(), b)
            case 6:
                index = arithmetic(rng.choice(self.variables), "%", literal(3))
                return _entry([a, literal(self.integer()), rng.choice([b, literal(self.integer())])], index)
            case 7 if rng.random() < 0.4:
                return call("isqrt", math.isqrt, call("abs", abs, a))
        return arithmetic(a, rng.choice("+-"), b)

    def condition(self):
        match self.rng.randrange(6):
            case 0:
                return call(
                    "alldifferent", terms.alldifferent, display("[]", [self.leaf() for _ in range(3)])
                )
            case 1:
                return compare(self.term(1), self.rng.choice(["<=", "!=", "<"]), self.term(1))
        return self.limited(self.term(self.rng.randint(1, 2)))

    def constrain(self):
        for _ in range(self.rng.randint(1, 3)):
            self.require(lambda: self.connected(self.condition))

    def price(self, prices):
        if prices.bits > 4:
            return self.term(self.rng.randint(1, 2))
        return _weighted([prices.signed() for _ in range(4)], [self.test() for _ in range(4)])


class _Schedule(_Part):
    """Tasks with long lengths and large demands, some of them optional."""

    def declare(self):
        rng, times = self.rng, self.magnitude.less(self.rng.choice([2, 2, 62]))
        self.lengths = [times.integer() for _ in range(4)]
        origin = rng.choice([0, 0, self.magnitude.less(1).integer()])
        # A task starts at the origin, or about when some others would end.
        ends = [sum(rng.sample(self.lengths, rng.randint(1, 3))) + rng.choice([0, 0, -1]) for _ in range(6)]
        self.add_variables(lambda: sorted({origin + at for at in [0, *rng.sample(ends, rng.randint(2, 4))]}))

    def tasks(self):
        for start, length in zip(self.variables, map(literal, self.lengths), strict=False):
            is_optional = self.rng.random() < 0.25
            yield [start, terms.conditional(length, self.test(), literal(0)) if is_optional else length]

    def condition(self):
        if self.rng.random() < 0.4:
            return call(
                "no_overlap", terms.no_overlap, display("[]", [display("()", t) for t in self.tasks()])
            )
        demands = [self.magnitude.less(2).integer() for _ in self.lengths]
        tasks = [display("()", [*task, literal(d)]) for task, d in zip(self.tasks(), demands, strict=False)]
        capacity = max(*demands, sum(self.rng.sample(demands, 2)) - self.rng.randrange(2))
        return call("cumulative", terms.cumulative, display("[]", tasks), literal(capacity))

    def constrain(self):
        self.require(lambda: self.connected(self.condition))
        if self.rng.random() < 0.5:
            self.require(lambda: self.limited(_weighted([1, -1], self.some()[:2])))

    def price(self, prices):
        ends = [arithmetic(x, "+", literal(n)) for x, n in zip(self.variables, self.lengths, strict=False)]
        return call("max", max, *ends) if self.rng.random() < 0.6 else _weighted([1, 1], self.some()[:2])


class _Tour(_Part):
    """A circuit or an assignment, over tables of large distances."""

    def declare(self):
        self.nodes = range(4)
        self.domains = {f"{self.name}[{node}]": self.nodes for node in self.nodes}
        self.lines.append(f"var {self.name}[0..3]: 0..3")

    def constrain(self):
        name, holds = self.rng.choice([("circuit", terms.circuit), ("alldifferent", terms.alldifferent)])
        self.require(
            lambda: Term(f"{name}({self.name})", "atom", lambda env: holds(dict(enumerate(env.values()))))
        )
        for _ in range(self.rng.randrange(3)):
            self.require(lambda: self.connected(lambda: self.limited(self.price(self.magnitude))))

    def price(self, prices):
        legs = [_entry([_number(prices.less(1).amount()) for _ in self.nodes], x) for x in self.variables]
        return _weighted([1] * len(legs), legs)
