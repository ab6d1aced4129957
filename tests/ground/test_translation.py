"""Translated loops give what the closures do, errors included, on random constants."""

import os
import re
from decimal import Decimal
from random import Random

import srch
from srch.errors import Source
from srch.ground import ground, translation
from srch.problem.values import written
from srch.syntax import parse
from srch.system.budget import Budget
from srch.system.paths import forcing

SEEDS = int(os.environ.get("SRCH_SEEDS", "100"))
PRELUDE = """
    var x: 0..0
    enum Pet = {Cat, Dog}
    const Ints = [3, -2, 0, 7, 2**40]  const Few = {1, 2, 5}  const Holes = (0..9) - {4}  const None = []
    const Points = [(0, 1), (2, -1), (1, 1)]  const Near = {(0, 1), (1, 2)}  const Words = ["ab", "", "b"]
    const Rows = [{"n": 1, "w": "a", "km": 1.5}, {"n": 2, "w": "ab", "km": 2}]  const Grid = [[1, 2], [3, 4]]
    const age = {Cat: 3, Dog: 0}  const height = {(0, 1): 5, (1, 1): -1}  const Mixed = [1, true, (1, 2), "a"]
    def twice(n) = 2 * n
    def far((a, b), q) = abs(a - q[0]) + abs(b - q[1])
    def fact(n) = 1 if n < 1 or n > 9 else n * fact(n - 1)
"""
# For each kind, how to make one of others. A capital letter is a term of that kind, and `L` a loop.
FORMS = {
    "I": "I + I; I - I; I * I; I // I; I % I; -I; I ** 2; 2 ** I; abs(I); isqrt(I); min(I, I);"
    "max(I, B); B + B;"
    "twice(I); far(P, P); fact(I); P[0]; P[I]; Ints[I]; Grid[I, I];"
    "height[P]; age[Cat]; len(S); int(str(I));"
    "sum(I L); count(B L); max(I L); len({P L}); I if B else I; gcd(I, I); Rows[I].n; sum(Few); floor(I / 2);"
    "len(set(P)); get(height, P, I); sum(u * v for (u, v) in zip(P, P)); sum(values(age)); int(S);"
    "sum(u * v for (u, v) in enumerate(P)); count(u == v for (u, v) in pairs(S)); Ints[-1]",
    "B": "I < I; I <= I < I; I == I; P != P; S == S; S < S; B == B; not B; B and B; B or B; B implies B;"
    "I in Few; I not in Holes; I in Ints; I in I..I; I in {I, I}; P in Near; P in height; S in S;"
    "I in None; all(B L); any(B L); Rows[I].km > I; I in [I L]; I in {I L}; I == x; alldifferent([I L])",
    "P": "(I, I); P + P; P - P; I * P; -P; min(P L); Points[I]; P if B else P; sorted([P, P])[0];"
    "max(P, P); items(age)[I]",
    "S": 'Words[I]; S[I]; S + S; str(I); Rows[I].w; f"{P}"; upper(S)',
}
LEAVES = {
    "I": ["0", "1", "2", "-1", "2**62"],
    "B": ["true", "false"],
    "P": ["(0, 1)", "(1, 1)"],
    "S": ['"a"'],
}
SOURCES = {
    "I": ["Ints", "Few", "Holes", "0..2", "-1..1", "None", "Grid[1]", "indices(Words)"],
    "P": ["Points", "Near", "height"],
    "S": ["Words", '"ab"'],
}


def loop(rng, names, depth):
    kind, name = rng.choice("IIIPS"), f"n{len(names)}"
    source = "Mixed" if rng.random() < 0.02 else rng.choice(SOURCES[kind])
    if kind == "P" and rng.random() < 0.5:
        name, names = f"({name}, m{name})", [*names, ("I", name), ("I", f"m{name}")]
    else:
        names = [*names, (kind, name)]
    text = f"for {name} in {source}" + (f" if {term(rng, 'B', names, depth)}" if rng.random() < 0.4 else "")
    return text, names


def term(rng, kind, names, depth):
    kind = rng.choice("IBPS") if rng.random() < 0.01 else kind
    if depth <= 0:
        return rng.choice([name for each, name in names if each == kind] * 4 + LEAVES[kind])
    form, text = rng.choice(FORMS[kind].split(";")).strip(), ""
    if " L" in form:
        text, names = loop(rng, names, depth - 1)

    def part(match):
        return text if match[0] == "L" else term(rng, match[0], names, rng.randrange(depth))

    return "(" + re.sub(r"\b[IBPSL]\b", part, form) + ")"


def outcome(text):
    try:
        return written(ground(parse(Source("model", PRELUDE + text)), {}, Budget()).show([0])[0])
    except srch.ModelError as error:
        return f"error: {error}"


def has_shape(value, shape):
    if shape.type is Decimal:
        return type(value) in (int, Decimal)
    if shape.type is object or type(value) is not shape.type:
        return shape.type is object
    if shape.is_integer:
        return shape.lo <= value <= shape.hi
    if shape.type is tuple:
        return len(value) == len(shape.parts) and all(map(has_shape, value, shape.parts))
    if shape.type is dict:
        key, item = shape.parts
        return all(
            has_shape(k, key) and has_shape(v, dict(shape.fields).get(k, item)) for k, v in value.items()
        )
    return not shape.parts or all(has_shape(each, shape.element) for each in value)


def test_a_constant_has_the_shape_that_is_inferred_from_its_expression(monkeypatch):
    infer, found = translation.Translation._inferred, []

    def noting(self, value):
        if shape := infer(self, value):
            found.append((value, shape))
        return shape

    monkeypatch.setattr(translation.Translation, "_inferred", noting)
    inferred = 0
    forms = [
        "[V L]",
        "{V L}",
        "{K: V L}",
        "grouped((K, V) L)",
        "[V L] + [V L]",
        "keys({K: V L})",
        "[[V] + [K] L]",
    ]
    for seed in range(SEEDS):
        rng = Random(seed)
        clause, names = loop(rng, [], 1)
        parts = {"L": clause, "K": names[0][1], "V": term(rng, rng.choice("IIBPS"), names, 2)}
        expr = re.sub("[KVL]", lambda match, parts=parts: parts[match[0]], rng.choice(forms))
        text = f"const C = {expr} show [(c, {{k: C for k in 0..1}}) for c in C]"
        plain = outcome(text)
        found.clear()
        with forcing("large"):
            assert outcome(text) == plain, text
        assert all(has_shape(*each) for each in found), text
        inferred += any(written(value) in plain for value, _ in found)
    assert inferred > SEEDS // 4


def test_random_loops(monkeypatch):
    run, translated = translation.Translation.run, []

    def noting(*arguments):
        translated.append(results := run(*arguments))
        return results

    monkeypatch.setattr(translation.Translation, "run", noting)
    for seed in range(SEEDS):
        rng = Random(seed)
        outer, names = loop(rng, [], 1)
        inner, names = loop(rng, names, 1)
        text = f"show [{term(rng, rng.choice('IIBBPS'), names, 3)} {outer} {inner}]"
        plain = outcome(text)
        with forcing("large"):
            assert outcome(text) == plain, text
    assert sum(map(bool, translated)) > SEEDS // 2


def test_lists_within_tuples_do_not_add_however_late_they_are_met():
    text = "show len([(1, [i]) + (1, [2]) for i in 0..2999 if i > 2500])"
    assert "`+` does not apply to the tuple (1, [2501])" in outcome(text)


def test_a_long_loop_reads_the_dict_that_it_runs_over():
    d = {(i, 2999 - i): i * i % 97 for i in range(3000)}
    constants = "const d = {(i, 2999 - i): i * i % 97 for i in 0..2999} const e = {k: -d[k] for k in d}"
    loops = {
        "[d[a, b] - 2 * d[b, a] + e[a, b] for (a, b) in d]": [-2 * d[b, a] for a, b in d],
        "[d[k] for k in keys(d) if d[k] > 50]": [value for value in d.values() if value > 50],
        "[d[k] for k in d for k in [(0, 2999)]]": [0] * len(d),
        "[d[k] for k in {k for k in d if k[0] > 5}]": list(d.values())[6:],
    }
    for text, expected in loops.items():
        assert outcome(f"{constants} show {text}") == written(expected)
