"""The meaning of constant expressions, and of the same expressions over variables."""

from decimal import Decimal

import pytest

import srch
from srch.errors import Source
from srch.ground import Typed, ground
from srch.problem.values import written
from srch.syntax import parse
from srch.system.budget import Budget

PRELUDE = "enum Size = {Small, Medium, Large} enum Pet = {Cat, Dog}\n"


def shown(text, params=None):
    problem = ground(parse(Source("model", PRELUDE + text)), params or {}, Budget())
    return written(problem.show([var.lo for var in problem.variables])[0])


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("(-7 // 2, -7 % 2, 7 % -2, -2 ** 2, 2 ** 3 ** 2)", "(-4, 1, -1, -4, 512)"),
        ("-9223372036854775808", "-9223372036854775808"),
        ("(0 ** 0, (-1) ** 1000001, isqrt(24), abs(-1.5))", "(1, -1, 4, 1.5)"),
        ("(0.1 + 0.2 == 0.3, 1.5 * 1.5, round(2.5), round(-2.5), round(-2.51))", "(true, 2.25, 3, -2, -3)"),
        ("true + true", "2"),
        ("({} | {1: 2}, {1: 2} | {}, values({}), {} | {1})", "({1: 2}, {1: 2}, [], {1})"),
        ("sample([[1], [1]], 1, 0)", "[[1]]"),
        ("sample([[1], [true], [2], [true], [1.0], [3]], 3, 5)", "[[2], [1], [3]]"),
        ("len(sample([[{1, 2}], [{2, 1}]], 2, 0))", "2"),
        ("any(i == j for i in 1..10**5 for j in 1..10**5)", "true"),
        ("[(9  // n, 9\n// n, 9\n//\nn) for n in [2]]", "[(4, 4, 4)]"),
        ("1 < 2 <= 2 != 3", "true"),
        ("(false and 1 // 0 == 0, true or [][0], false implies [][0])", "(false, true, true)"),
        ("any(6 // x == 3 for x in [2, 0])", "true"),
        ("(1, 2) + 2 * (3, 4) - (1, 1)", "(6, 9)"),
        ("-(1, 2)", "(-1, -2)"),
        ("sum([(1, 2), (3, 4)])", "(4, 6)"),
        ("[1] + [2, 3]", "[1, 2, 3]"),
        ("{3, 1} | {2, 1}", "{3, 1, 2}"),
        ("(1..5) - {3} & {5, 1, 9}", "{1, 5}"),
        ("len((1..10**12) - {3})", "999999999999"),
        ("{1: 2} | {3: 4, 1: 2}", "{1: 2, 3: 4}"),
        ("({1, 2} == {2, 1}, 1..2 == {2, 1}, [1, 2] == [2, 1])", "(true, true, false)"),
        ('("b" in "abc", "B" < "a", "ab" + "c")', '(true, true, "abc")'),
        ('f"{Small} {(1, 2)} {true} {1.50}"', '"Small (1, 2) true 1.5"'),
        ("(Small < Large, max(Size), sorted({Large, Small}))", "(true, Large, [Small, Large])"),
        ("sorted([(2, Small), (1, Large), (1, Small)])", "[(1, Small), (1, Large), (2, Small)]"),
        ("(min([], default = 7), max(1, 2.5), count(x > 1 for x in 1..4))", "(7, 2.5, 3)"),
        ("[[1, 2], [3, 4]][1, 0]", "3"),
        ('{"weight": 3}.weight', "3"),
        ("{a: b for (a, (b, _)) in [(1, (2, 3))]}", "{1: 2}"),
        ('(enumerate("ab"), zip([1], [2]), indices([7, 7]))', '([(0, "a"), (1, "b")], [(1, 2)], {0, 1})'),
        ("product(Pet, 1..1)", "{(Cat, 1), (Dog, 1)}"),
        ("[a + b for (a, b) in subsets(1..3, 2)]", "[3, 4, 5]"),
        ("(keys({1: 2}), values({1: 2}), items({1: 2}), the({5}))", "({1}, [2], [(1, 2)], 5)"),
        ("sample(1..100, 3, 1)", "[66, 54, 67]"),
        ("visits({1: 3, 2: 1, 3: 2}, 2)", "[2, 1, 3]"),
        ('grid("\\n  ab\\n   c\\n ")', '{(0, 0): "a", (0, 1): "b", (1, 0): " ", (1, 1): "c"}'),
        ('[[int(w) for w in words(l)] for l in lines("1 -2\\n\\n 3")]', "[[1, -2], [3]]"),
        ('(number("565.0"), number(" -3"), number("1.25e+01"))', "(565, -3, 12.5)"),
        ('(symbol("Cat"), str(Cat))', '(Cat, "Cat")'),
        ('csv("a, b\\n x ,1.5\\ny,2")', '[{"a": "x", "b": 1.5}, {"a": "y", "b": 2}]'),
        ('csv("a,b\\nx,1", "a")["x"].b', "1"),
        ("(alldifferent([1, 2, 1]), increasing([1, 1, 2]))", "(false, true)"),
        ("(circuit([1, 0]), circuit([0, 1]), path([1, 1], 0))", "(true, false, true)"),
        ("(no_overlap([(0, 3), (1, 0), (3, 1)]), cumulative([(0, 2, 2), (1, 2, 2)], 3))", "(true, false)"),
        ("(regular([1], {(0, 1): 5}, 0, {5}), regular([2], {(0, 1): 5}, 0, {5}))", "(true, false)"),
    ],
)
def test_constant(expression, value):
    assert shown(f"var x: 0..0 const c = {expression} show c") == value


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("var x, y: 0..3 constraint x in y..y + 1", 7),
        ("var x, y: 0..3 constraint x in {y, 2} - {0}", 6),
        (
            "var p, q: product(0..2, 0..2) def near(a) = {a + d for d in [(0, 1), (1, 0)]} "
            "constraint q in near(p)",
            12,
        ),
        ("const next = {Cat: {1, 2}, Dog: {3}} var p: Pet var n: 0..5 constraint n in next[p]", 3),
        ("const next = {Cat: {1, 2}, Dog: {3}} var p: Pet constraint len(next[p]) == 2", 1),
        ("const m = [[1, 2], [3]] var i, j: 0..2 constraint m[i][j] > 1 constraint i + j < 2", 2),
        ("const m = [[1, 2], [3]] var i: 0..2 constraint m[i, 1] > 0 constraint i == 0", 1),
        ("const m = [[1, 2], [3, 9]] var i: 0..1 constraint sum(m[i]) == 12", 1),
        ('const r = csv("n,w\\na,1.5\\nb,2") var i: 0..1 constraint r[i].w * 2 == 3 and r[i].n == "a"', 1),
        ("var a, b: Size constraint max(a, b) == Medium", 3),
        ('var w: ["b", "a", "ccc"] constraint w > "a" and len(w) == 1 and w[0] != "c"', 1),
        ("var a, b: 0..1 constraint [a, b] == [b, 1]", 1),
        ("var a, b: 0..2 constraint alldifferent([(a, b), (b, a), (0, 1)])", 4),
        ("var s: Size | Pet var i: 0..1 constraint s == [Cat, Large][i]", 2),
        ("var x: (-2**40..2**40) - {0} constraint abs(x) <= 2", 4),
        ("var x: -2..2 var n: -1..3 constraint x ** n == 1 constraint n >= 0", 9),
        ('var x: 1..2 constraint ["none", Cat, Dog][x] == Dog', 1),
        ("var p, q: Pet constraint {Cat: {Dog: 1}, Dog: {}}[p][q] == 1 constraint p < q", 1),
        ("var p: Pet constraint sum({Cat: [1, 2], Dog: [4]}[p]) == max({Cat: [3], Dog: [1, 5]}[p])", 1),
        ("var p: Pet constraint sum(values({Cat: {1: 2}, Dog: {1: 3}}[p])) == 3", 1),
        ("var x[1..3]: 0..1 constraint x[1] == 1 and i < 3 implies x[i + 1] == 1 for i in 1..3", 5),
        ("var x[1..3]: 0..1 constraint x[i + 1] == 1 for i in 1..3 if not (x[1] == 0 or i == 3)", 5),
        ("var x: 0..2 constraint 1 // x > 0 and false or true constraint x > 0", 2),
        ("var box[{}]: bool var i: 0..1 constraint i == 0 or box[i] constraint i < 1", 1),
        ("const d = {k: Cat for k in {}} var i: 0..1 constraint i in d implies d[i] == Cat", 2),
        ("var x: 0..1 constraint x == 0 or 2 ** -1 == 0 constraint x < 1", 1),
        ("var x: 0..9 constraint round(x * 0.25) == 1", 4),
        ("var x[1..3]: 0..2 constraint len([v for v in x if v > 0]) == 1", 6),
        ("var x[1..3]: 0..2 constraint increasing(v for v in x if v > 0)", 20),
        ("var x[Pet, 1..2]: bool var p: Pet constraint x[p, 1] and count(x) == 1", 2),
        ("var x[i: 1..2]: 1..i - 1 constraint x[1] == Cat", 0),
        ("var x: 0..9 constraint " + " + ".join(["x"] * 5000) + " == 10000", 1),
    ],
    ids=lambda value: str(value)[:60],
)
def test_over_variables(text, count):
    assert srch.loads(PRELUDE + text).solve(find="count").count == count


@pytest.mark.parametrize(
    ("default", "given", "value"),
    [
        ("(0, 0)", [1, 2], "(1, 2)"),
        ("{}", [[1, 2]], "{(1, 2)}"),
        ("[[(0, 3)]]", [[[1, 2], [3, 4]]], "[[(1, 2), (3, 4)]]"),
        ("{Cat: 1.5}", {"Dog": 0.1}, "{Dog: 0.1}"),
        ("{(0, 0): Small}", {"(1, 2)": "Large"}, "{(1, 2): Large}"),
        ("1..3", range(2, 4), "{2, 3}"),
        ("{1}", {10, 9}, "{9, 10}"),
        ("3", 4.0, "4"),
        ("[3]", ["4", "4.5"], "[4, 4.5]"),
        ("true", "No", "false"),
        ("3", Typed("2 * 4"), "8"),
        ("Cat", Typed("Dog"), "Dog"),
        ('"Arad"', Typed("Old Town"), '"Old Town"'),
        ('"Arad"', Typed('"Old Town"'), '"Old Town"'),
        ('"4.1"', Typed("0030"), '"0030"'),
        ("1 // 0", 5, "5"),
    ],
)
def test_parameters_take_the_shape_of_the_default(default, given, value):
    assert shown(f"param p = {default} var x: 0..0 show p", {"p": given}) == value


def test_declarations_come_in_any_order():
    assert shown("show f(b) def f(i) = i + a const b = a * 2 var x: 0..a param a = 3") == "9"


def test_effects_that_add_to_one_cell_add_up_whatever_the_index():
    model = srch.loads(
        """state i: 0..1  state n[0..1]: 0..5 = 0
        operator add effect n[i] += 1, n[0] += 2
        goal n[0] == 3"""
    )
    assert model.solve(find="count").count == 1


@pytest.mark.parametrize(
    "clauses",
    [
        "pre on[i] and i < 3  effect on[i + 1] := true",
        "pre 0 < on[i] <= 1 <= 3 - i  effect on[i + 1] := true",
        "effect on[i + 1] := true when on[i] and i < 3",
    ],
)
def test_a_constant_condition_guards_even_after_one_on_variables(clauses):
    model = srch.loads(f"state on[i: 1..3]: bool = i == 1  operator spread(i: 1..3) {clauses}  goal on[3]")
    assert model.solve().cost == 2


@pytest.mark.parametrize(("given", "words"), [("1e400", "64 bits"), ("1e-999999999", "18 decimals")])
def test_a_given_decimal_must_fit(given, words):
    with pytest.raises(srch.ModelError, match=words):
        shown("param p = 0.5 var x: 0..0 show p", {"p": Decimal(given)})


def test_variables_may_pick_the_row_and_column_of_a_table():
    model = srch.loads(
        """const wage = csv("cook, name, wash\\n 3, Ann, 5\\n 4, Bo, 9", "name")
        var who: wage  var job: {"cook", "wash"}
        maximize wage[who][job] - wage["Ann"][job]"""
    )
    assert model.solve().solution == {"who": "Bo", "job": "wash"}


def test_an_operator_may_run_over_rows():
    model = srch.loads(
        """state at: 0..2 = 0
        operator drive(road: csv("a, b, km\\n 0, 1, 2\\n 1, 2, 3\\n 0, 2, 9"))
            pre at == road.a  effect at := road.b  cost road.km
        operator fly((a, b): [[0, 1], [0, 1]])  pre at == a  effect at := b
        goal at == 2"""
    )
    assert model.solve().plan.labels == ["fly([0, 1])", 'drive({"a": 1, "b": 2, "km": 3})']
    assert model.solve(find="count").count == 1


def test_an_array_is_no_element_of_a_set():
    with pytest.raises(srch.ModelError, match="an array"):
        shown("var a[1..2]: bool show {a}")


def test_a_step_that_a_constraint_forbids_has_no_cost_to_fault():
    model = srch.loads(
        """state x: -1..2 = 0
        operator down effect x -= 1 cost x - 1
        operator up effect x += 1
        constraint x >= 0
        goal x == 2"""
    )
    assert model.solve().cost == 2


@pytest.mark.parametrize(
    "comprehension",
    [
        "[(i, i * 3 - 1 + i // 7 % 5) for i in N if i % 2 == 0 and 12 // (i + 1) > 0 or not i < 290]",
        '{p: "x" if cell[p] != "#" else p for p in cell if p not in Some if cell[p] in {"#", "."}}',
        "{t for (a, (b, c)) in Nested if a in Few for t in (a, b, c) if t != 3}",
        "[s for i in N for s in Pets if s == Cat]",
        "[i + x for i in N][299] == 299 + x",
        "[1 // (i - 299) for i in N]",
        "[i * 2**55 for i in N]",
        "[i * Huge for i in N]",
        "[Pets[i - 1] for i in N]",
        "[i for i in N if i]",
        "[i for i in N if i == Cat]",
        "[p for p in cell if p in Few]",
        "[a for (a, b, c) in Nested]",
        "[(i, j) for i in Few if i > x for j in [k for k in 1..3 if k != x + 1] if 1 < j <= i]",
        "[all(i < j or i == x for j in Few) and not any(p == (i, 0) for p in Some) for i in 0..6]",
        "[1 if i < 2 else 2 if i == x + 3 else i % (i - 4) for i in 0..3]",
    ],
)
def test_translated_loops_give_what_plain_ones_do(comprehension, force):
    text = f"""var x: 0..0 const N = 0..299 const Few = {{1, 5}} const Pets = [Cat, Dog] const Huge = 2**55
        const cell = grid([".#" for i in N]) const Some = {{(0, 0), (5, 1)}}
        const Nested = [(i, (i + 1, 3)) for i in N] show {comprehension}"""

    def outcome():
        try:
            return shown(text)
        except srch.ModelError as error:
            return str(error)

    plain = outcome()
    force("large")
    assert plain == outcome()


@pytest.mark.parametrize("path", ["python", "large"])
def test_more_loops_and_brackets_than_python_allows(path, force):
    force(path)
    loops = " ".join(f"for i{at} in {{{at}, {at if at % 9 else -1}}} if i{at} < x + 99" for at in range(25))
    model = srch.loads(f"var x: 0..1 constraint sum(i0 + i24 {loops}) == 188 + x")
    assert model.solve().solution == {"x": 0}
    deep = "(1 + " * 45 + "i" + ")" * 45
    assert srch.loads(f"const a = sum({deep} for i in 1..3) var x: a..a").solve().solution == {"x": 141}


def test_a_models_words_never_reach_the_source_of_a_loop(force, monkeypatch):
    sources = []

    def compiling(source, *rest):
        sources.append(source)
        return compile(source, *rest)

    monkeypatch.setattr("srch.ground.templates.compile", compiling, raising=False)
    monkeypatch.setattr("srch.ground.translation.writer.compile", compiling, raising=False)
    force("large")
    model = srch.loads(
        """const wombat = {"quokka')": 7777}
        const a = sum(wombat[numbat] // 1 % 9999 for _ in 0..1 for numbat in wombat if numbat != "quokka")
        var x: a..a"""
    )
    assert model.solve().solution == {"x": 2 * 7777}
    assert any(" in values" in source for source in sources)
    assert not any(word in "".join(sources) for word in ("wombat", "quokka", "numbat", "9999"))
