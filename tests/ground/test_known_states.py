"""An expression over variables means, in each state, what it means once the variables are constants."""

import itertools
import random
import re

import pytest

from srch.errors import ModelError, Source
from srch.ground import ground
from srch.problem.evaluator import Evaluator, Program
from srch.syntax import parse
from srch.system.budget import Budget

DECLARATIONS = """enum E = {A, B, C}  const Cell = {(0, 0), (0, 1), (1, 1)}
var x: -1..2  var e: E  var p: Cell  var a[0..1]: 0..1  var s: {"u", "vw"}
"""
# A capital in angle brackets stands for any form of that kind. The first three forms of each are leaves.
FORMS = {
    "N": """x; a[0]; 1; <N> + <N>; <N> - <N> + 2; <N> * <N>; <N> // (x + <N>); <N> % (x - <N>); abs(<N>);
        a[x + <N>]; <P>[a[1]]; [3, 0, 2][x - <N>]; {A: 1, C: 2}[max(e, <E>)]; {(0, 1): 2, (1, 1): 0}[p + <P>];
        (<N> if <B> else <N>); sum(<L>); len(<L>); max(<L>, default = <N>); min(<N>, <N>); round(<N> * 0.75);
        isqrt(x + <N>); 2 ** (x - a[1]); count(<B> for i in 1..2 if <B>); len(<S>); [[1, 2], [0]][x, x + <N>];
        {"u": 1, "name": "n", "vw": 2}[<S>]; {A: {0: 1, 1: 5}, B: {}, C: {1: 0}}[e][x];
        sum(values([{A: 1, B: x}, {A: 2, B: 0}][a[1]]))""",
    "B": """a[1] == 1; x > 0; e != B; <N> < <N>; <N> == <N>; <N> <= <N> < <N>; <N> * 0.5 >= <N>; (not <B>);
        (<B> and <B>); (<B> or <B>); (<B> implies <B>); <E> < <E>; <E> == <E>; <P> == <P>; <P> in Cell;
        <S> <= <S>; <N> in <L>; <N> in <N>..<N>; <N> not in {<N>, 2}; <E> in {A: {B}, B: {}, C: E}[e];
        all(<B> for i in 1..2 if <B>); any(<N> == v for v in a); any([<B>, <B>]); alldifferent(<L>);
        increasing(<L>); alldifferent([<P>, <P>, <P>]); circuit([<N>, <N>]); path(a, <N>);
        no_overlap([(<N>, x + <N>), (<N>, 1)]); cumulative([(v, 2, 1) for v in [<N>, <N>] if <B>], <N>);
        regular(<L>, {(0, 0): 0, (0, 1): 1, (1, 2): 0}, 0, {1}); (<B> if <B> else <B>)""",
    "E": """e; e; B; (<E> if <B> else <E>); [C, A][x + <N>]; max(<E>, <E>); [0, <E>, A][a[1] + 1];
        min((k for k in E if k > e), default = <E>)""",
    "P": "p; p; (0, 1); (<N>, <N>); (<P> + <P>); (<P> * <N>); (<P> if <B> else <P>); [<P>, <P>][x]",
    "S": 's; s; "u"; (<S> if <B> else "vw"); ["vw", "u"][x]',
    "L": """values(a); [x, 1]; [2]; [<N>, <N>, <N>]; [v for v in [<N>, <N>] if <B>]; (<L> + <L>);
        [[1, 2], [0], []][x]; ([<N>, <N>] if <B> else [<N>])""",
}


def expand(rng, text, depth):
    def form(match):
        forms = [each.strip() for each in FORMS[match[1]].split(";")]
        chosen = expand(rng, rng.choice(forms if depth else forms[:3]), depth - 1)
        return f"({chosen})"

    return re.sub(r"<([A-Z])>", form, text)


def grounded(text):
    return ground(parse(Source("model", text)), {}, Budget())


def states_of(problem, rng):
    return rng.sample(list(itertools.product(*(var.domain for var in problem.variables))), 40)


def shown(problem, state):
    """None at a fault."""
    try:
        return problem.show(state)
    except ModelError:
        return None


@pytest.mark.parametrize("seed", range(100))
def test_a_constraint_holds_where_it_is_shown_true(seed):
    rng = random.Random(seed)
    condition = expand(rng, "<B>", 3)
    problem = grounded(f"{DECLARATIONS} constraint {condition} show {condition}")
    program = Program([each.expr for each in problem.constraints])
    for state in states_of(problem, rng):
        assert all(program(state)) == (shown(problem, state) == [True]), (condition, problem.decode(state))


@pytest.mark.parametrize("seed", range(40))
def test_effects_on_one_array_add_up_agree_or_conflict(seed):
    rng = random.Random(seed)
    places = rng.choice([["0", "1"], ["0", "x % 3", "(x + 1) % 3", "x * x % 3"], ["1", "a[0]", "x % 3"]])
    kind, domain, first = rng.choice([("<N>", "-99..99", "1"), ("<E>", "E", "A"), ("<P>", "Cell", "(0, 0)")])
    signs = [":=", "+="] if kind == "<N>" else [":="]
    writes = [
        (rng.choice(places), rng.choice(signs), expand(rng, kind, 1), expand(rng, "<B>", 0))
        for _ in range(rng.randint(2, 5))
    ]
    effects = " ".join(f"effect t[{at}] {sign} {value} when {when}" for at, sign, value, when in writes)
    shows = " ".join(f"show [({at}, {value})] if {when} else []" for at, _, value, when in writes)
    declarations = DECLARATIONS.replace("var", "state") + f"state t[0..2]: {domain} = {first}"
    problem = grounded(f"{declarations} goal true operator f {effects} {shows} show {domain}")
    for _ in range(40):
        state = tuple(rng.choice(list(var.domain)[:4]) for var in problem.variables)
        expected = after_writes(problem.decode(state)["t"], writes, shown(problem, state))
        try:
            step = next(Evaluator(problem).successors(state), None)
            found = step and problem.decode(step[1])["t"]
        except ModelError:
            found = "fault"
        assert found == expected, (effects, problem.decode(state))


def after_writes(before, writes, results):
    if results is None:
        return "fault"
    *made, domain = results
    given, added = {}, {}
    for (_, sign, _, _), each in zip(writes, made, strict=True):
        for at, value in each:
            if sign == "+=":
                added[at] = added.get(at, before[at]) + value
            elif given.setdefault(at, value) != value:
                return "fault"
    if any(given.setdefault(at, value) != value for at, value in added.items()):
        return "fault"
    return before | given if all(value in domain for value in given.values()) else None
