"""Operators with the structure that invariants, pattern databases and relaxations look for."""

from random_models.operators import Assignment, Effect, Operator, random_cost
from random_models.terms import arithmetic, compare, literal, logic, named, negation, subscript
from random_models.variables import Variable

_HOLE, _CELLS = named("x", live=True), named("a", live=True)


def puzzle_variables(rng, largest):
    """A pointer `x` and an array `a`, of tiles or of switches, and their first values."""
    size = rng.randint(3, largest)
    pointer, keys = Variable("x", "int", range(size)), (range(size),)
    if rng.random() < 0.3:
        first = {"x": [0], "a": [rng.random() < 0.2 for _ in range(size)]}
        return [pointer, Variable("a", "bool", [False, True], keys)], first
    tiles = rng.choice([list(range(size)), list(range(size)), [0, *rng.choices([1, 2], k=size - 1)]])
    rng.shuffle(tiles)
    first = {"x": [tiles.index(0)] if rng.random() < 0.9 else None, "a": tiles}
    return [pointer, Variable("a", "int", range(size), keys)], first


def puzzle_operators(scope, costs):
    rng = scope.rng
    kinds = rng.choice([[_slide], [_slide], [_rotate], [_swap], [_swap, _rotate, _slide, _copy]])
    if scope.variables[1].kind == "bool":
        kinds = [_switch]
    operators = []
    for number in range(rng.randint(3, 7 if kinds == [_switch] else 4)):
        operators.append(operator := Operator(f"op{number}"))
        rng.choice(kinds)(rng, operator, *scope.variables)
        operator.cost = random_cost(scope, costs) if costs != "unit" else None
    return operators


def _places(rng, array, count):
    return [literal(key) for key in rng.sample(array.keys, count)]


def _moved(array, cycle):
    sources = [*cycle[1:], cycle[0]]
    return [
        Assignment(array, [to], ":=", subscript(_CELLS, at)) for to, at in zip(cycle, sources, strict=True)
    ]


def _rotate(rng, operator, _, array):
    operator.effects.append(Effect(_moved(array, _places(rng, array, 3))))


def _swap(rng, operator, _, array):
    here, there, other = _places(rng, array, 3)
    left = rng.choice([subscript(_CELLS, here), _HOLE])
    test = compare(left, rng.choice(["==", "!=", "<"]), rng.choice([other, subscript(_CELLS, there)]))
    use = rng.choice(["pre", "when", "none"])
    operator.pres += [test] if use == "pre" else []
    operator.effects.append(Effect(_moved(array, [here, there]), when=test if use == "when" else None))


def _copy(rng, operator, _, array):
    operator.effects.append(Effect(_moved(array, _places(rng, array, 2))[:1]))


def _slide(rng, operator, hole, array):
    size = len(array.keys)
    to = arithmetic(_HOLE, "+", literal(rng.choice([1, -1, 2, -2])))
    if rng.random() < 0.6:
        to = arithmetic(to, "%", literal(size))
    else:
        operator.pres.append(compare(literal(0), "<=", to, "<", literal(size)))
    fill, clear = _moved(array, [_HOLE, to])
    clear.value = rng.choice([clear.value, literal(0)])
    operator.effects.append(Effect([fill, clear, Assignment(hole, [], ":=", to)]))


def _switch(rng, operator, pointer, array):
    def fact():
        cell = subscript(_CELLS, rng.choice([*_places(rng, array, 3), _HOLE]))
        return negation(cell) if rng.random() < 0.25 else cell

    def test():
        return rng.choice(
            [fact(), logic(fact(), "or", fact()), compare(_HOLE, "!=", *_places(rng, array, 1))]
        )

    operator.pres += [test() for _ in range(rng.choice([0, 0, 1, 2]))]
    for place in _places(rng, array, rng.randint(1, 2)):
        value = rng.choice([literal(True), literal(True), literal(False), fact()])
        when = test() if rng.random() < 0.25 else None
        operator.effects.append(Effect([Assignment(array, [place], ":=", value)], when=when))
    if rng.random() < 0.4:
        operator.effects.append(Effect([Assignment(pointer, [], rng.choice(["+=", "-=", ":="]), literal(1))]))
