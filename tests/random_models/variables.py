"""Random variables and arrays, and the small universe of values that they draw on."""

from dataclasses import dataclass
from itertools import product

from random_models.terms import Symbol, written, written_set

# Neither list is in alphabetical order, so a solver must tell declared order from code-point order.
SYMBOLS = [Symbol(rank, name) for rank, name in enumerate(["Red", "Green", "Blue", "Amber"])]
UNIVERSE = {
    "int": range(-2, 5),
    "bool": [False, True],
    "symbol": SYMBOLS,
    "string": ["b", "a", "Z", "ab", "", "é"],
    "point": list(product(range(-1, 2), range(3))),
}
ENUM = "enum Colour = " + written_set(SYMBOLS)


@dataclass
class Variable:
    name: str
    kind: str
    domain: list | range
    axes: tuple = ()  # an array's index sets
    key_kind: str = "int"

    @property
    def keys(self):
        return list(product(*self.axes) if len(self.axes) > 1 else self.axes[0]) if self.axes else [None]

    def declaration(self, keyword, first=None):
        """`first` lists the cells' first values, if there are any."""
        axes = [written_set(axis) for axis in self.axes]
        value = ""
        if first and len(set(first)) > 1:
            axes = [f"{index}: {axis}" for index, axis in zip("rc", axes, strict=False)]
            value = f" = {written(dict(zip(self.keys, first, strict=True)))}[{', '.join('rc'[: len(axes)])}]"
        elif first:
            value = f" = {written(first[0])}"
        domain = "bool" if self.kind == "bool" else written_set(self.domain)
        lead = ""
        if self.kind == "string":  # as data, so that comparing it with a string that it lacks is no slip
            lead, domain = f"param {self.name}_values = {domain}\n", f"{self.name}_values"
        return f"{lead}{keyword} {self.name}{'[' + ', '.join(axes) + ']' if axes else ''}: {domain}{value}"


def random_values(rng, kind, size):
    """Distinct values: for integers mostly a range, otherwise with holes and in no order."""
    if kind == "bool":
        return UNIVERSE[kind]
    if kind == "int" and rng.random() < 0.7:
        low = rng.choice([0, 0, 0, 1, 1, -1, -2, -3])
        return range(low, low + size)
    pool = range(-5, 9) if kind == "int" else UNIVERSE[kind]
    return rng.sample(pool, min(size, len(pool)))


def _random_array(rng, name):
    kind = rng.choice(["int", "int", "int", "bool", "bool", "symbol", "point"])
    shape = rng.random()
    if shape < 0.25:
        axes = (random_values(rng, "int", 2), range(2))
        return Variable(name, kind, random_values(rng, kind, 2), axes, "point")
    key_kind = rng.choice(["int", "int", "int", "symbol", "string", "point"])
    keys = random_values(rng, key_kind, rng.choice([1, 2, 3, 3, 3, 4]))
    if shape < 0.55:  # its values are its indexes, as `circuit` and `path` need, and perhaps one more
        stray = [value for value in UNIVERSE[key_kind] if value not in keys][: rng.random() < 0.3]
        return Variable(name, key_kind, [*keys, *stray] if stray else keys, (keys,), key_kind)
    return Variable(name, kind, random_values(rng, kind, rng.randint(2, 3)), (keys,), key_kind)


def random_variables(rng, most_states, large=False):
    """The first is always a plain integer. If `large`, some integers are far from 0, or far apart."""
    variables = [Variable("x", "int", random_values(rng, "int", rng.randint(3, 6)))]
    states = len(variables[0].domain)
    for name in ["a", "y", "b", "z", "w"]:
        if name in "ab":
            variable = _random_array(rng, name)
        else:
            kind = rng.choice(["int", "int", *UNIVERSE])
            variable = Variable(name, kind, random_values(rng, kind, rng.choice([1, 2, 3, 3, 4, 4, 5])))
        size = len(variable.domain) ** len(variable.keys)
        if states * size <= most_states and rng.random() < 0.75:
            variables.append(variable)
            states *= size
    if large:
        for variable in [each for each in variables if each.kind == "int"][
            rng.randrange(2) :: 2
        ] or variables[:1]:
            variable.domain = _large_values(rng, len(variable.domain))
    return variables


def _large_values(rng, size):
    """Near the powers of two where fields, tables, floats and solvers' own integers give out."""
    edges = [
        sign * 2**bits for bits in rng.sample([8, 12, 16, 20, 31, 32, 40, 53, 58, 61], 2) for sign in (1, -1)
    ]
    if rng.random() < 0.4:
        return range(low := edges[rng.randrange(2)] - rng.randrange(size), low + size)
    return rng.sample([edge + offset for edge in [0, *edges] for offset in (-1, 0, 1)], size)


def environment(variables, state):
    """The names' values in a state, which lists every cell in the order declared."""
    cells = iter(state)
    return {
        variable.name: dict(zip(variable.keys, cells, strict=False)) if variable.axes else next(cells)
        for variable in variables
    }
