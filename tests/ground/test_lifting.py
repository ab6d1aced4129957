"""An operator grounded once, as a family, means what its instances do."""

import random
from itertools import product

import pytest

import srch
from srch.problem.evaluator import Evaluator
from srch.problem.families import Operators

OPERATORS = {
    "pairs": "operator go((a, b): km) pre at == a effect at := b cost km[a, b]",
    "filtered": "operator go(a: Town, b: Town) pre (a, b) in km pre a == at effect at := b cost km[a, b]",
    "relation": "operator go(b: Town) pre (at, b) in km effect at := b cost km[at, b]",
    "reversed": "operator go(b: Town) pre (b, at) in km effect at := b",
    "dependent": "operator go(a: Town, b: {y for (x, y) in km if x == a}) pre at == a effect at := b",
    "rows": """operator go(r: [{"a": a, "b": b, "km": [km[a, b]]} for (a, b) in km for twice in 1..2])
               pre at == r.a effect at := r.b cost r.km[0]""",
    "strangers": """operator go((a, b): {(x, y) for (x, y) in km if x in Odd} | {(Nowhere, y) for y in Town})
                    pre at == a effect at := b""",
    "fuel": """operator go((a, b): km) pre at == a effect at := b, fuel -= round(km[a, b])
               operator fill pre fuel < 3 effect fuel := 6 cost 0.25""",
}


def model(operator, seed):
    draw = random.Random(seed)
    towns = [str(n) for n in range(8)] if seed % 2 else [f'"T{n}"' for n in range(8)]
    legs = {tuple(draw.sample(towns, 2)): draw.randint(1, 50) / 10 for _ in range(24)}
    km = ", ".join(f"({a}, {b}): {length}" for (a, b), length in legs.items())
    return f"""const km = {{{km}}} const Town = {{{", ".join(towns)}}}
        const Odd = {{{", ".join(towns[1::2])}}} const Nowhere = {9 if seed % 2 else "str(9)"}
        state at: Town = {towns[0]} state fuel: 0..6 = 6 {operator} goal at == {towns[7]}"""


def behaviour(text):
    loaded = srch.loads(text)
    problem = loaded.problem
    evaluator = Evaluator(problem)
    states = list(product(*(var.domain for var in problem.variables)))
    steps = [[(problem.operators[k].label, *rest) for k, *rest in evaluator.successors(s)] for s in states]
    result = loaded.solve("ucs")
    return isinstance(problem.operators, Operators), steps, result.cost, result.stats["generated"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", OPERATORS)
def test_a_family_behaves_as_its_instances(name, seed, force):
    text = model(OPERATORS[name], seed)
    was_lifted, *plain = behaviour(text)
    force("large")
    assert not was_lifted
    assert behaviour(text) == (True, *plain)


def test_a_value_that_no_row_has_causes_no_fault(force):
    operator = """const toll = {town: 2 for town in Odd} state stop: Odd = "T1"
        operator go((a, b): {(x, y) for (x, y) in km if y in Odd}) pre at == a effect at := b
        cost toll[b if fuel > 2 else stop]"""
    _, *plain = behaviour(text := model(operator, 0))
    force("large")
    assert behaviour(text) == (True, *plain)


def test_a_symbol_that_no_row_has_causes_no_error(force):
    text = """enum Size = {S, M, L} enum Off = {Out} state at: Size | Off = S state most: Size = L
        operator go(a: Size, b: Size) pre at == a and b < most effect at := b goal at == M"""
    _, *plain = behaviour(text)
    force("large")
    assert behaviour(text) == (True, *plain)


@pytest.mark.parametrize(
    ("held", "given", "text"),
    [("(1, 0)", "(true, false)", "true"), ("(true, false)", "(1, 0)", "1")],
)
def test_a_parameter_keeps_its_types_though_a_variable_holds_an_equal_tuple(held, given, text, force):
    force("large")
    model = srch.loads(
        f"""state at: 0..3 = 0 state i: 0..1 = 0 state unused: {{{held}}} = {held}
        operator go(a: 0..2, v: {{{given}}}) pre at == a effect at += 1 cost 1 + (str(v[i]) == "{text}")
        goal at == 3"""
    )
    assert model.solve("ucs").cost == 6


def test_an_error_in_one_instance_is_still_reported():
    with pytest.raises(srch.ModelError, match=r"no key 5000.*go\(4999\)"):
        srch.loads(
            """const w = {i: 1 for i in 0..4999} state at: 0..5000 = 0
            operator go(a: w) pre at == a effect at += 1 cost w[a + 1] goal at == 3"""
        )


@pytest.mark.parametrize(
    ("clauses", "goal"),
    [
        ("effect seen[i] := a for i in 0..89", "seen[0] == 4000 and seen[89] == 4000"),
        ("effect total := sum(min(seen[i], a) for i in 0..89)", "total == 90 * 7"),
        ("effect total := [a, seen[0]][total % 2]", "total == 4000"),
    ],
    ids=["many effects", "a long sum", "a list"],
)
def test_a_parameter_is_read_wherever_it_stands(clauses, goal):
    loaded = srch.loads(
        f"""state at: 0..4999 = 4000 state total: 0..4999 = 0 state seen[0..89]: 0..4999 = 7
        state last: 0..1 = 0
        operator go(a: 0..4999) pre at == a effect at := 0 {clauses} goal {goal}"""
    )
    assert isinstance(loaded.problem.operators, Operators)
    result = loaded.solve("bfs")
    assert (result.status, result.cost) == ("optimal", 1)
