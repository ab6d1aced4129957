"""Variables that hold lists and sets, and random terms and effects on them."""

import math
import operator
from dataclasses import dataclass, replace
from itertools import combinations, pairwise, product

from random_models.operators import Effect
from random_models.scope import Scope
from random_models.terms import (
    Loop,
    Term,
    alldifferent,
    call,
    compare,
    comprehension,
    conditional,
    display,
    generator,
    increasing,
    literal,
    logic,
    named,
    require,
    strict,
    subscript,
    written,
    written_set,
)
from random_models.variables import Variable, random_values

_ORDERED = ("int", "symbol", "string")


class Row(list):
    """A list in a state."""

    def __hash__(self):
        return hash(tuple(self))


class Bag:
    """A set. It keeps first-seen order, which `==` ignores."""

    def __init__(self, members):
        self.members = dict.fromkeys(members)

    def __iter__(self):
        return iter(self.members)

    def __len__(self):
        return len(self.members)

    def __eq__(self, other):
        return isinstance(other, Bag) and set(self) == set(other)

    def __hash__(self):
        return hash(frozenset(self))

    def __le__(self, other):
        return set(self) <= set(other)

    def __lt__(self, other):
        return set(self) < set(other)

    def __or__(self, other):
        return Bag([*self, *other])

    def __and__(self, other):
        return Bag(each for each in self if each in other.members)

    def __sub__(self, other):
        return Bag(each for each in self if each not in other.members)

    def __str__(self):
        return written_set(list(self))


@dataclass
class Container(Variable):
    """Its `kind` is "list" or "set", and its `domain` lists every value."""

    element: str = "int"
    pool: list | range = ()
    text: str = ""

    def declaration(self, keyword, first=None):
        axis, value = f"[r: {written_set(self.axes[0])}]" if self.axes else "", ""
        if first:
            value = (
                f" = {written(dict(zip(self.keys, first, strict=True)))}[r]"
                if axis
                else f" = {written(first[0])}"
            )
        # As data, so that looking for a string that it lacks is no slip.
        lead = f"param {self.name}_pool = {written_set(self.pool)}"
        return f"{lead}\n{keyword} {self.name}{axis}: {self.text}{value}"

    def stored(self, value):
        """A set variable gives its members in the order of its domain."""
        if self.kind == "list":
            return Row(value)
        return Bag([each for each in self.pool if each in value.members]) | value


def _container(rng, name, element):
    pool, axes = random_values(rng, element, rng.choice([2, 2, 3, 4])), ()
    if rng.random() < 0.35:
        pool, axes = pool[:2], (range(2),)
    if rng.random() < 0.6:
        kind, most = "list", rng.choice([0, 1, 2, 2, 3, 3, 3, 4, 5])
        text = f"lists({name}_pool, {most})"
        domain = [Row(each) for size in range(most + 1) for each in product(pool, repeat=size)]
    else:
        kind, sizes = "set", range(len(pool) + 1) if rng.random() < 0.75 else [rng.randint(1, len(pool))]
        text = f"subsets({name}_pool{f', {sizes[0]}' if len(sizes) == 1 else ''})"
        domain = [Bag(each) for size in sizes for each in combinations(pool, size)]
    if kind == "list" and len(domain) > 3 and rng.random() < 0.1:
        domain = rng.sample(domain, 4)
        text = f"[each for each in {written(domain)}]"
    return Container(name, kind, domain, axes, "int", element, pool, text)


def with_containers(scope, most_states):
    """A scope that also has one or two such variables, and all its variables."""
    rng, containers, states = scope.rng, [], 1
    element = rng.choice(["int", "int", "int", "symbol", "string", "point", "bool"])
    for attempt in range(100):
        each = _container(rng, "pq"[len(containers)], element)
        if states * (size := len(each.domain) ** len(each.keys)) <= most_states:
            containers.append(each)
            states *= size
        if len(containers) == 2 or (containers and attempt >= 3):
            break
    return ContainerScope(
        rng, scope.variables, scope.risk, containers=containers
    ), scope.variables + containers


def _at(xs, index):
    require(0 <= index < len(xs))
    return xs[index]


def _last(xs, back):
    require(back <= len(xs))
    return xs[-back]


def _the(xs):
    require(len(xs) == 1)
    return xs[0]


def _best(function):
    def run(xs):
        require(len(xs) > 0)
        return function(xs)

    return run


def _same_length(xs, ys):
    require(len(xs) == len(ys))
    return sum(x == y for x, y in zip(xs, ys, strict=True))


@dataclass(frozen=True)
class ContainerScope(Scope):
    containers: list = ()

    @property
    def held(self):
        """The kind of the elements of every list and set."""
        return self.containers[0].element

    def term(self, kind, depth):
        makers = [self.condition] * (kind == "bool") + [self.measure] * (kind == "int")
        makers += [self.member] * (kind == self.held)
        if depth > 0 and makers and self.chance(0.6):
            return replace(self.rng.choice(makers)(depth), live=False)
        return super().term(kind, depth)

    def statement_condition(self, depth):
        return self.condition(depth) if self.chance(0.6) else super().statement_condition(depth)

    def one(self):
        if self.chance(0.5):
            return literal(self.rng.choice(self.rng.choice(self.containers).pool))
        return self.member(0) if self.chance(0.4) else self.leaf(self.held)

    def index(self):
        if self.chance(0.5):
            return literal(self.rng.randint(-3, 3))
        return self.measure(0) if self.chance(0.3) else self.leaf("int")

    def key_of(self, variable):
        if not variable.axes:
            return []
        if self.chance(0.6):
            return self.valid_key(variable.axes)
        return [strict("product", "{:product} % 2", lambda x: x % 2, self.live("int", 0))]

    def read(self, variable, key):
        name = named(variable.name, live=True)
        return subscript(name, *key) if key else name

    def whole(self, kind, depth):
        """A list or a set that reads a variable which holds one."""
        if depth <= 0:
            variable = self.rng.choice(self.containers)
            term = self.read(variable, self.key_of(variable))
            return term if variable.kind == kind else call(kind, list if kind == "list" else Bag, term)
        if self.chance(0.12):
            return conditional(self.whole(kind, depth - 1), self.live("bool", 0), self.other(kind, depth - 1))
        return self.changed(kind, self.whole(kind, self.rng.randrange(depth)), depth - 1)

    def other(self, kind, depth):
        """As `whole`, or one that is written out."""
        if self.chance(0.4):
            return self.whole(kind, depth)
        items = [self.one() for _ in range(self.rng.choice([0, 1, 1, 1, 2]))]
        if kind == "list":
            return display("[]", items)
        return strict("atom", "{}", Bag, display("{}", items))

    def changed(self, kind, old, depth):
        shape = self.rng.randrange(10)
        if shape == 0:
            loop, inner = self.over(old)
            made = comprehension(inner.one() if self.chance(0.3) else named(loop.name), loop)
            if kind == "list":
                return made
            return Term("{" + made.text[1:-1] + "}", "atom", lambda env: Bag(made.run(env)))
        if kind == "set":
            sign, function = self.rng.choice(
                [("|", operator.or_), ("-", operator.sub)] * 2 + [("&", operator.and_)]
            )
            sides = [old, self.other(kind, depth)]
            if self.held == "int" and self.chance(0.15):
                sides[1] = strict(
                    "atom", "({:sum}..{:sum})", lambda a, b: Bag(range(a, b + 1)), self.index(), self.index()
                )
            return strict(
                "atom", f"({{:atom}} {sign} {{:atom}})", function, *sides[:: -1 if self.chance(0.2) else 1]
            )
        if shape < 5:
            sides = [old, self.other(kind, depth)]
            return strict(
                "sum", "{:sum} + {:product}", operator.add, *sides[:: -1 if self.chance(0.3) else 1]
            )
        if shape > 5 or self.chance(0.2):
            return self.sliced(old)
        if self.held != "bool" and self.chance(0.4):
            return call("sorted", sorted, old)
        if self.chance(0.2):
            return strict(
                "product",
                "{:product} * {:unary}",
                operator.mul,
                old,
                call("min", min, self.index(), literal(2)),
            )
        return call("reversed", lambda xs: xs[::-1], old)

    def sliced(self, xs):
        absent = Term("", "atom", lambda env: None)
        start, stop = self.rng.choice(
            [
                (absent, literal(-1)),
                (literal(1), absent),
                (absent, absent),
                (absent, self.index()),
                (self.index(), absent),
                (self.index(), self.index()),
            ]
        )
        step = self.rng.choice([1] * 8 + [-1, -1, 2, -2])
        template = "{:atom}[{}:{}" + ("]" if step == 1 else f":{step}]")
        return strict("atom", template, lambda xs, a, b: xs[a:b:step], xs, start, stop)

    def over(self, source):
        name = self.fresh_name()
        inner = self.bind(self.held, named(name))
        test = compare(named(name), self.rng.choice(["==", "!="]), inner.one())
        return Loop(
            name, replace(source, text=f"{source:implies}"), test if self.chance(0.6) else None
        ), inner

    def either(self, depth):
        return self.whole(self.rng.choice(self.containers).kind, depth)

    def unless_risky(self, term, guard, otherwise):
        """A comprehension or a set may be empty whatever the variables are, and so fail before solving."""
        is_live = " for " not in term.text and "list(" not in term.text
        return term if is_live and self.chance(self.risk) else conditional(term, guard, otherwise)

    def member(self, depth):
        xs, shape = self.whole("list", self.rng.randint(0, depth)), self.rng.randrange(4)
        otherwise = literal(self.containers[0].pool[0])
        if not any(len(each) for variable in self.containers for each in variable.domain):
            return otherwise
        size = call("len", len, xs)
        if shape == 0 and self.held == "int":
            best = self.rng.choice([min, max])
            return self.unless_risky(
                call(best.__name__, _best(best), xs), compare(size, ">", literal(0)), otherwise
            )
        if shape == 0:
            return self.unless_risky(call("the", _the, xs), compare(size, "==", literal(1)), otherwise)
        if shape < 3:
            back = self.rng.choice([1, 1, 2])
            term = strict("atom", f"{{:atom}}[-{back}]", lambda xs: _last(xs, back), xs)
            return self.unless_risky(term, compare(size, ">=", literal(back)), otherwise)
        index = literal(self.rng.randrange(3)) if self.chance(0.5) else named("x", live=True)
        guard = compare(index, "in", call("indices", lambda xs: range(len(xs)), xs))
        return self.unless_risky(strict("atom", "{:atom}[{}]", _at, xs, index), guard, otherwise)

    def measure(self, depth):
        shape, xs = self.rng.randrange(8) if depth else 0, self.either(depth)
        if shape < 3:
            return call("len", len, xs)
        if shape == 3 and self.held == "int":
            return call("sum", sum, xs)
        if shape == 3:
            return strict("atom", "len(subsets({}, 2))", lambda xs: math.comb(len(set(xs)), 2), xs)
        if shape == 4:
            run = lambda xs, x: sum(i for i, each in enumerate(xs, 1) if each == x)  # noqa: E731
            return strict(
                "atom",
                "sum(k for (k, e) in enumerate({}, 1) if e == {:range})",
                run,
                xs,
                self.leaf(self.held),
            )
        if shape == 5:
            return strict(
                "atom",
                "count(e != f for (e, f) in pairs({}))",
                lambda xs: sum(a != b for a, b in pairwise(xs)),
                xs,
            )
        if shape == 6:
            ys = self.either(0)
            term = strict("atom", "count(e == f for (e, f) in zip({}, {}))", _same_length, xs, ys)
            return self.unless_risky(
                term, compare(call("len", len, xs), "==", call("len", len, ys)), literal(0)
            )
        loop, inner = self.over(xs)
        return call("count", sum, generator(inner.live("bool", 0), loop))

    def condition(self, depth):
        rng, kind, shape = self.rng, self.rng.choice(self.containers).kind, self.rng.randrange(9)
        xs = self.whole(kind, rng.randint(0, depth))
        if shape < 3:
            sign = rng.choice(["==", "!="] + ["<", "<=", ">", ">="] * (kind == "set"))
            return compare(xs, sign, self.other(kind, depth - 1))
        if shape < 5:
            return strict("compare", "{:range} in {:range}", lambda x, xs: x in list(xs), self.one(), xs)
        if shape == 5:
            function = increasing if self.held in _ORDERED and self.chance(0.5) else alldifferent
            return call(function.__name__, function, xs)
        if shape == 6:
            loop, inner = self.over(xs)
            return call(*rng.choice([("all", all), ("any", any)]), generator(inner.live("bool", 0), loop))
        test = compare(self.measure(depth), rng.choice(["<", "==", ">="]), self.index())
        return test if shape == 7 else logic(test, "or", compare(self.member(depth), "==", self.one()))

    def finish(self, step):
        del step.effects[1:]
        source = self.rng.choice(self.containers)
        if self.chance(0.3) and not source.text.startswith("["):
            is_ascending = source.kind == "list" and self.held in ("int", "bool")
            step.parameters["k"] = sorted(source.pool) if is_ascending else source.pool
            step.sources["k"] = self.read(source, self.valid_key(source.axes))
            self = self.bind(self.held, named("k"))
        if self.chance(0.6):
            step.effects.clear()
        for variable in self.rng.sample(self.containers, self.rng.randint(1, len(self.containers))):
            signs = self.rng.choice([[":="]] * 5 + [["+="], ["+=", "+="], ["[]"], ["[]", "[]"]])
            signs = signs + [self.rng.choice([":=", "[]"])] * self.chance(self.risk)
            step.edits.append(Edits(variable, [self.effect(variable, sign) for sign in signs]))

    def effect(self, variable, sign):
        key, kind = self.key_of(variable), variable.kind
        old, when = self.read(variable, key), self.live("bool", 0) if self.chance(0.2) else None
        if sign == "[]" and variable.text.startswith("lists"):
            index = self.rng.choice([literal(0), literal(1), literal(-1), named("x", live=True)])
            if not self.chance(self.risk):
                indexes = call("indices", lambda xs: range(len(xs)), old)
                when = compare(literal(0) if index.text == "-1" else index, "in", indexes)
            return Effect([Edit(variable, key, index, ":=", self.one())], None, when)
        if sign == ":=":
            value = self.changed(kind, old, 1) if self.chance(0.6) else self.whole(kind, 2)
            return Effect([Edit(variable, key, None, sign, value)], None, when)
        sign = "+=" if kind == "list" else self.rng.choice(["+=", "|=", "-="])
        return Effect([Edit(variable, key, None, sign, self.other(kind, 0))], None, when)


@dataclass
class Edit:
    """An assignment to a list or a set, or with an `index`, to an element of a list."""

    variable: Container
    key: list[Term]
    index: Term | None
    sign: str
    value: Term

    def __str__(self):
        parts = ", ".join(map(format, self.key + [self.index] * bool(self.index)))
        return f"{self.variable.name}{f'[{parts}]' if parts else ''} {self.sign} {self.value}"

    def cell(self, env):
        key = self.key[0].run(env) if self.key else None
        if self.index is None:
            return key, None
        size = len(env[self.variable.name] if key is None else env[self.variable.name][key])
        index = size - 1 if self.index.text == "-1" else self.index.run(env)
        require(0 <= index < size)
        return key, index


@dataclass
class Edits:
    """All that one operator does to one variable."""

    variable: Container
    effects: list[Effect]

    def __str__(self):
        return "\n    ".join(map(str, self.effects))

    def changes(self, env):
        name, new, assigned = self.variable.name, {}, []

        def old(key):
            return env[name] if key is None else env[name][key]

        for (key, index), sign, value in (write for each in self.effects for write in each.writes(env)):
            if sign == ":=":
                assigned.append(((key, index), value))
                continue
            so_far = new.get((key, None), old(key))
            is_list = self.variable.kind == "list"
            new[key, None] = so_far + value if is_list else so_far - value if sign == "-=" else so_far | value
        for cell, value in assigned:
            require(new.setdefault(cell, value) == value)
        whole = {key: value for (key, index), value in new.items() if index is None}
        for (key, index), value in new.items():
            if index is not None:
                require((key, None) not in new)
                whole.setdefault(key, list(old(key)))[index] = value
        return {(name, key): self.variable.stored(value) for key, value in whole.items()}
