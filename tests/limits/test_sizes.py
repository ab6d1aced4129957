"""What is too large is refused with its line, and what is merely large is solved."""

import pytest

import srch
from limits.support import DIALS
from search.support import running
from srch import native
from srch.errors import LimitReached, ModelError
from srch.syntax import parser
from srch.system import memory
from srch.system.budget import Budget


def chain(first, link, length=60):
    return "\n".join([first, *(link.format(i=i, p=i - 1) for i in range(1, length))])


WALK = "state x: 0..1 = 0  goal x == 1  operator o"
REFUSED = {
    "power": ("const a = 9**9**9", "64 bits"),
    "operators": (f"{WALK}(i: 1..10**12) effect x := 1", "combinations"),
    "dependent operators": (f"{WALK}(i: 1..10**6, j: 1..i + 10**6) effect x := 1", "combinations"),
    "brackets": (f"const a = {'(' * 10_000}1{')' * 10_000}", "nested"),
    "functions": (chain("def f0(a) = a", "def f{i}(a) = f{p}(a) + f{p}(a)"), "unfolds"),
    "looping functions": (chain("def f0(a) = a", "def f{i}(a) = sum(f{p}(a) for k in 1..2)"), "unfolds"),
    "lets": (chain(f"{WALK} let a0 = x", "let a{i} = a{p} + a{p}") + " effect x := a59", "unfolds"),
    "strings": (chain('const s0 = "ab"', "const s{i} = s{p} + s{p}"), "elements"),
    "tuples": (chain("const s0 = 1", "const s{i} = (s{p}, s{p}) if true else 0"), "levels deep"),
    "lists": (chain("const s0 = 1", "const s{i} = [s{p} for k in 1..2]"), "levels deep"),
    "sets": (chain("const s0 = 1", "const s{i} = {{(s{p}, 1), (s{p}, 2)}}"), "levels deep"),
    "zips": (chain("const s0 = [1]", "const s{i} = zip(s{p}, s{p})"), "levels deep"),
    "calls": (f"def d(a) = (a, a)  const z = {{{'d(' * 60}1{')' * 60}}}", "levels deep"),
    "depth": (chain("const s0 = 1", "const s{i} = (s{p},)", 200), "nested more than"),
    "sums": ("const a = sum(i * sum(j % 7 for j in 1..10**5) for i in 1..10**5)", "steps"),
    "three sums": ("const a = sum(sum(sum(1 for k in 1..999) for j in 1..999) for i in 1..999)", "steps"),
    "variables": ("var y[1..10**6, 1..10**6]: 0..1", "combinations"),
}


@pytest.mark.parametrize(("text", "words"), REFUSED.values(), ids=REFUSED)
def test_refused_with_its_line(text, words):
    with pytest.raises(ModelError, match=words) as refusal:
        srch.loads(f"\n{text}\n{'' if WALK in text else 'var x: 0..1'}", time_limit=60)
    assert 2 <= refusal.value.span.line <= 2 + text.count("\n")


def test_a_long_text_is_refused():
    with pytest.raises(ModelError, match="longer than") as refusal:
        srch.loads("var x: 0..1\nconst a = 1" + " " * parser.LONGEST_TEXT)
    assert refusal.value.span.line == 2


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("sum(sum(1 for j in 1..20_000) if i == 1 else 0 for i in 1..20_000)", 20_000),
        ("sum(sum(1 for j in 1..20_000) for i in 1..20_000 if i == 1)", 20_000),
        ("sum(sum(1 for j in 1..20_000 // (i * i)) for i in 1..20_000) // 1000", 32),
        ("len({p: wide for p in 1..20_000}) if true else 0", 20_000),
    ],
)
def test_loops_that_only_look_huge(expression, value):
    model = srch.loads(f"const wide = [i for i in 1..20_000]  const a = {expression}  var x: a..a")
    assert model.solve().solution["x"] == value


def test_constants_in_reverse_order():
    text = "".join(f"const c{i} = c{i - 1} + 1\n" for i in range(2000, 0, -1)) + "var x: c2000..c2000\n"
    assert srch.loads(text + "const c0 = 5").solve().solution["x"] == 2005
    with pytest.raises(ModelError, match=r"`c2000` depends on itself: c2000 -> c1999 .* c0 -> c2000\."):
        srch.loads(text + "const c0 = c2000")
    with pytest.raises(ModelError, match="zero") as fault:
        srch.loads(text + "const c0 = 1 // 0")
    assert fault.value.span.line == 2002


def test_other_programs_may_take_what_was_free(monkeypatch):
    budget = Budget()
    budget.reserve(100 << 20)
    monkeypatch.setattr(memory, "spare_bytes", lambda: 50 << 20)
    with pytest.raises(LimitReached, match="no more memory free"):
        budget.reserve(100 << 20)


@pytest.fixture
def few_states(monkeypatch):
    """Memory ends where a table of states would grow by half a megabyte."""
    shortage = Budget.shortage
    monkeypatch.setattr(Budget, "shortage", lambda own, size: shortage(own, size << 40 * (size > 1 << 19)))


def test_auto_gives_up_a_star_for_ida_star(few_states):
    text = """
    state x[1..14]: 0..1 = 0
    operator set(i: 1..14) pre x[i] == 0 and y != 10 * i effect x[i] := 1
    state y: 0..9999 = 0
    operator drift(d: 1..9) effect y := (y * 10 + d) % 10000
    goal y == 9999 and x[1] == 1 and sum(x) < 14
    heuristic h = 1 - x[1]
    """
    result = srch.loads(text).solve()
    assert (result.status, result.solver, result.cost) == ("optimal", "idastar", 5)


def test_a_search_that_fills_the_default_memory_gives_advice(few_states):
    result = srch.loads(DIALS).solve(heuristic="none")
    assert result.status == "unknown"
    assert "try another solver" in result.reason


NASTY = ['\\"; raise SystemExit #', "{0.__class__}%n", "'''\\n@entry", "../../x"]


@pytest.mark.parametrize("solver", ["astar", "ac3", "anneal", "python-constraint", "cpsat"])
def test_names_and_strings_never_reach_generated_code(solver, monkeypatch):
    sources = []

    def compiling(source, *rest):
        sources.append(source)
        return compile(source, *rest)

    monkeypatch.setattr(native, "compile", compiling, raising=False)
    words = ", ".join(f'"{each}"' for each in NASTY)
    text = f"""
    const W = [{words}]
    state __import__: W = W[0]
    operator exec(w: W) pre w != __import__ effect __import__ := w
    goal __import__ == W[1]
    heuristic eval = 0
    """
    with running("python"):
        result = srch.loads(text).solve(solver)
    assert result.plan.final["__import__"] == NASTY[1]
    assert sources or solver != "astar"
    assert not any(word in "".join(sources) for word in ("import", "exec", "eval", "raise", "class", "entry"))
