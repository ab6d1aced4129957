"""Random operators, and what their steps do."""

from dataclasses import dataclass, field
from itertools import product

from random_models.terms import (
    Loop,
    NegativeCost,
    Term,
    add,
    arithmetic,
    compare,
    conditional,
    literal,
    logic,
    named,
    negation,
    require,
    subscript,
    written,
    written_set,
)
from random_models.variables import UNIVERSE, Variable, random_values


@dataclass
class Assignment:
    variable: Variable
    key: list[Term]
    sign: str
    value: Term

    def __str__(self):
        key = f"[{', '.join(map(format, self.key))}]" if self.key else ""
        return f"{self.variable.name}{key} {self.sign} {self.value}"

    def cell(self, env):
        key = tuple(part.run(env) for part in self.key)
        key = key if len(key) > 1 else key[0] if key else None
        require(key in self.variable.keys)
        return self.variable.name, key


@dataclass
class Effect:
    assignments: list[Assignment]
    loop: Loop | None = None
    when: Term | None = None

    def __str__(self):
        when = f" when {self.when}" if self.when else ""
        text = ", ".join(map(str, self.assignments))
        if len(self.assignments) == 2 and all(each.sign == ":=" for each in self.assignments):
            places, values = zip(*(str(each).split(" := ") for each in self.assignments), strict=True)
            text = f"{', '.join(places)} := {', '.join(values)}"
        return f"effect {text}{self.loop or ''}{when}"

    def writes(self, env):
        for inner in self.loop.each(env) if self.loop else [env]:
            if self.when is None or self.when.run(inner):
                for each in self.assignments:
                    yield each.cell(inner), each.sign, each.value.run(inner)


@dataclass
class Operator:
    name: str
    parameters: dict = field(default_factory=dict)
    lets: list[str] = field(default_factory=list)
    pres: list[Term] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    cost: Term | None = None
    sources: dict = field(default_factory=dict)  # for some parameters, a domain that reads variables
    edits: list = field(default_factory=list)  # the effects on each variable that holds lists or sets

    def __str__(self):
        parameters = ", ".join(
            f"{name}: {self.sources.get(name) or written_set(values)}"
            for name, values in self.parameters.items()
        )
        clauses = [*self.lets, *(f"pre {pre}" for pre in self.pres), *map(str, self.effects + self.edits)]
        clauses += [f"cost {self.cost}"] if self.cost else []
        return "\n    ".join([f"operator {self.name}{f'({parameters})' if parameters else ''}", *clauses])

    def instances(self):
        for values in product(*self.parameters.values()):
            label = f"{self.name}({', '.join(map(written, values))})" if values else self.name
            yield label, dict(zip(self.parameters, values, strict=True))

    def changes(self, env):
        """The new value of each cell written, or None if a precondition fails."""
        if not all(env[name] in list(source.run(env)) for name, source in self.sources.items()):
            return None
        if not all(pre.run(env) for pre in self.pres):
            return None
        assigned, summed = [], {}
        for cell, sign, value in (write for effect in self.effects for write in effect.writes(env)):
            if sign == ":=":
                assigned.append((cell, value))
                continue
            name, key = cell
            if sign == "*=":
                assigned.append((cell, value * (env[name] if key is None else env[name][key])))
            else:
                old = summed.get(cell, env[name] if key is None else env[name][key])
                summed[cell] = add(old, value if sign == "+=" else _opposite(value))
        for cell, value in assigned:
            require(summed.setdefault(cell, value) == value)
        for edits in self.edits:
            summed |= edits.changes(env)
        return summed

    def price(self, env):
        cost = self.cost.run(env) if self.cost else 1
        if cost < 0:
            raise NegativeCost
        return cost


def _opposite(value):
    return tuple(-element for element in value) if isinstance(value, tuple) else -value


def random_operator(scope, name, costs, indexed=False):
    """`costs` is "unit", "positive", "free" (some cost nothing) or "decimal".

    If it is `indexed`, its first parameter must equal `x`, as a road's first town must be where one is.
    """
    rng, operator = scope.rng, Operator(name)
    if indexed:
        parameter, values = scope.fresh_name(), scope.variables[0].domain
        operator.parameters[parameter] = values
        operator.pres.append(compare(named("x", live=True), "==", named(parameter)))
        scope = scope.bind("int", named(parameter), values)
    for _ in range(rng.choice([0, 1, 1, 1, 2]) - indexed):
        kind, values = _parameter_domain(scope)
        parameter = scope.fresh_name()
        operator.parameters[parameter] = values
        scope = scope.bind(kind, named(parameter), values)
    if scope.chance(0.3):
        kind, let = scope.kind(), scope.fresh_name()
        value = scope.term(kind, 1)
        operator.lets.append(f"let {let} = {value}" if kind != "int" else f"let (_, {let}) = (0, {value})")
        scope = scope.bind(kind, Term(let, "atom", value.run, value.live))
    operator.pres += [
        scope.statement_condition(rng.randint(1, 2)) for _ in range(rng.choice([0, 0, 1, 1, 2]))
    ]
    targets = rng.sample(scope.variables, rng.randint(1, min(3, len(scope.variables))))
    for variable in targets:
        _add_effect(scope, operator, variable)
    if scope.chance(scope.risk):  # a second write may conflict with the first
        _add_effect(scope, operator, targets[0])
    scope.finish(operator)
    if costs != "unit" and scope.chance(0.8):
        operator.cost = random_cost(scope, costs)
    return operator


def _parameter_domain(scope):
    variable = scope.rng.choice(scope.variables)
    if variable.axes and scope.chance(0.7):
        return variable.key_kind if len(variable.axes) == 1 else "int", variable.axes[0]
    if scope.chance(0.5):
        return variable.kind, variable.domain[:3]
    return "int", scope.rng.choice([[-1, 1], range(1, 3), random_values(scope.rng, "int", 3)])


def _add_effect(scope, operator, variable):
    loop, when = None, None
    if scope.chance(0.2 if variable.kind == "int" and not variable.axes else 0):
        loop, scope = scope.loop(1)
        operator.effects.append(Effect([Assignment(variable, [], "+=", scope.leaf("int"))], loop))
        return
    key = scope.valid_key(variable.axes)
    if len(variable.axes) == 1 and scope.chance(0.25):
        name, keys = scope.fresh_name(), variable.axes[0]
        scope = scope.bind(variable.key_kind, named(name), keys)
        source = Term(written_set(keys), "range", lambda env: keys)
        key, loop = [named(name)], Loop(name, source, scope.term("bool", 1) if scope.chance(0.6) else None)
    elif variable.axes and scope.chance(0.5):
        key, when = scope.array_key(variable, 0)
        if when and scope.chance(0.4):
            operator.pres.append(when)
            when = None
    effect = Effect([Assignment(variable, key, *_new_value(scope, variable, key))], loop, when)
    if scope.chance(0.25):
        condition = scope.term("bool", 1)
        effect.when = logic(when, "and", condition) if when else condition
    elif variable.axes and not loop and scope.chance(0.25):
        effect.assignments = _swap(variable, key, scope.valid_key(variable.axes))
    last = operator.effects[-1] if operator.effects else None
    if last and not (last.loop or last.when or effect.loop or effect.when):
        last.assignments += effect.assignments
    else:
        operator.effects.append(effect)


def _swap(array, here, there):
    name = named(array.name, live=True)
    pairs = [(here, there), (there, here)]
    return [Assignment(array, to, ":=", subscript(name, *source)) for to, source in pairs]


def _new_value(scope, variable, key):
    """A sign and a right side that stand a fair chance of staying in the domain."""
    rng, kind, domain = scope.rng, variable.kind, variable.domain
    old = named(variable.name, live=True)
    old = subscript(old, *key) if key else old
    shape = rng.random()
    if shape < 0.04 and kind == "int":
        return "*=", scope.leaf(kind)
    if shape < 0.35 and kind == "int":
        return rng.choice(["+=", "-="]), literal(1) if scope.chance(0.6) else scope.leaf(kind)
    if shape < 0.2 and kind == "point":
        return rng.choice(["+=", "-="]), literal(rng.choice([(0, 1), (1, 0), (1, -1)]))
    if shape < 0.5 and kind == "bool":
        return ":=", negation(old)
    if shape < 0.6:
        cycle = dict(zip(domain, [*domain[1:], domain[0]], strict=True))
        return ":=", subscript(scope.constant(cycle), old)
    value = scope.term(kind, rng.randint(0, 2))
    if isinstance(domain, range) and scope.chance(0.6):
        return ":=", arithmetic(arithmetic(value, "%", literal(len(domain))), "+", literal(domain.start))
    return ":=", value


def random_cost(scope, costs):
    rng, least = scope.rng, 0 if costs == "free" else 1
    if scope.chance(0.5):
        cost = literal(rng.choice([least, least, 2, 3, 7]))
    elif scope.chance(0.5):
        test = compare(scope.live("int", 1), "<", literal(rng.choice(UNIVERSE["int"])))
        cost = conditional(literal(least), test, literal(rng.randint(2, 5)))
    else:
        cost = arithmetic(scope.natural(1), "+", literal(least))
    return scope.decimal(cost) if costs == "decimal" else cost
