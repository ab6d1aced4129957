"""`time`, `date`, `weekday`, and the formats of f-strings."""

import decimal
import random
from datetime import date, timedelta

import pytest
from pygments import token
from pygments.lexers import get_lexer_for_filename

import srch
from random_models.scope import Scope
from random_models.terms import named
from random_models.times import timed
from srch.errors import Source
from srch.ground import ground
from srch.syntax import parse
from srch.system.budget import Budget


def shown(expression, prelude="enum Pet = {Cat, Dog} var x: 7..7"):
    problem = ground(parse(Source("model", f"{prelude}\nshow {expression}")), {}, Budget())
    return problem.show([var.lo for var in problem.variables])[0]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ('(time("8:30"), time("8:30 pm"), time("25:30"))', (510, 1230, 1530)),
        ('(date("1970-01-01"), date("1 March 2027"), date("25/3/2027"))', (0, 20878, 20902)),
        ('(weekday(date("2027-03-01")), weekday(-1), weekday(9223372036854775807))', (0, 2, 3)),
        (
            'f"{510:time} {1530:time} {-45:time} {1.5 * 60:time} {x:>6time}"',
            "08:30 25:30 -00:45 01:30  00:07",
        ),
        ('f"{20878:date} {-1:date}"', "2027-03-01 1969-12-31"),
        (
            'f"{x:03} {x:#x} {x:=+4} {x:=3} {x:} {65:c} {1234567:,} {2.0:d}"',
            "007 0x7 +  7   7 7 A 1,234,567 2",
        ),
        ('f"{2.675:.2f} {0.125:.2f} {0.256:.1%} {1.50:>5} {1234.5:_}"', "2.68 0.12 25.6%   1.5 1_234.5"),
        ('f"{9007199254740993:.1f} {0.1:.20f}"', "9007199254740993.0 0.10000000000000000000"),
        ('f"{Cat:>4}|{true:5}|{true:d}|{(1, 2):^8}|{"abc":.2}|{x:s}"', " Cat|true |1| (1, 2) |ab|7"),
        ('f"{{{"ab":.<{x - 2}}}}{1.5:{x}.{2}f}"', "{ab...}   1.50"),
        ('f"{ {1: 2}[1]:#<3}{x::>2}"', "2##:7"),
        ('f"""{x:\\>2}"""', "\\7"),
    ],
)
def test_values(expression, value):
    assert shown(expression) == value


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ('time("8.30")', '"8.30" is a plain number'),
        ("time(830)", "in quotes"),
        ("date(2027 - 3 - 1)", "in quotes"),
        ('date("3/4/2027")', "could be 3 April or March 4"),
        ('weekday("2027-03-01")', 'weekday(date("2027-03-01"))'),
        ("weekday(1.5)", "must be an integer"),
        ('f"{"8:30":time}"', "Read it first"),
        ('f"{1.5:time}"', "needs an integer"),
        ('f"{10**9:date}"', "years 1 to 9999"),
        ('f"{Cat:.2f}"', "needs a number"),
        ('f"{Cat:+}"', "is for numbers"),
        ('f"{x:.2d}"', "no precision"),
        ('f"{x:,x}"', "not a format"),
        ('f"{55296:c}"', "No character"),
        ('f"{x:{10**12}}"', "at most 1000"),
    ],
)
def test_refusals(expression, message):
    with pytest.raises(srch.ModelError) as refusal:
        shown(expression)
    assert message in f"{refusal.value.cause} {refusal.value.advice}"


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("{x:tiem}", "tiem", "`time`"),
        ("{x:%H:%M}", "%H:%M", "{minutes:time}"),
        ("{x:n}", "n", "thousands"),
        ("{x:.99999f}", ".99999f", "at most 1000"),
        ("{x!r}", "!", "takes no `!`"),
        ("{x:{x:2}}", ":", "cannot hold another"),
        ("{x:>3", "{", "never closed"),
        ("{:3}", "{", "no expression"),
    ],
)
def test_a_bad_format_is_a_syntax_error(text, place, message):
    with pytest.raises(srch.ModelError) as refusal:
        parse(Source("model", f'show f"{text}"'))
    assert refusal.value.span.excerpt == place
    assert message in f"{refusal.value.cause} {refusal.value.advice}"


def test_a_model_keeps_its_own_names():
    own = "const time = 3 var date: 4..4 def weekday(d) = d + 1"
    assert shown('(time, date, weekday(1), time("0:05"), f"{time:time}")', own) == (3, 4, 2, 5, "00:03")


def test_formats_ignore_the_programs_decimal_context():
    with decimal.localcontext(prec=2, rounding=decimal.ROUND_UP):
        assert shown('f"{1234.561:.2f} {0.12341:.2%}"') == "1234.56 12.34%"


def test_numbers_look_as_in_python_where_a_float_is_exact():
    rng = random.Random(0)
    parts = [
        ["", "", "<", "*>", "^", "=", "0="],
        ["", "", "+", " ", "-"],
        ["", "z"],
        ["", "", "#"],
        ["", "0"],
        ["", "1", "9", "14"],
        ["", ",", "_"],
        ["", ".0", ".1", ".3", ".12"],
        "eEfFgG%",
    ]
    numbers = [
        rng.choice([0, 1, -1, rng.randint(-(10**7), 10**7)]) / 2 ** rng.randrange(17) for _ in range(1500)
    ]
    cases = [(number, "".join(map(rng.choice, parts))) for number in numbers]
    texts = ", ".join(f'f"{{{decimal.Decimal(number):f}:{form}}}"' for number, form in cases)
    assert shown(f"[{texts}]") == [format(number, form) for number, form in cases]


@pytest.mark.parametrize("solver", ["auto", "backtrack", "cpsat"])
def test_the_weekday_of_a_variable_agrees_with_the_calendar(solver):
    rng = random.Random(solver)
    for _ in range(8):
        first, wanted = date(1970, 1, 1) + timedelta(rng.choice([-20, -9000, 20000])), rng.randrange(7)
        days = [first + timedelta(n) for n in range(rng.randint(7, 40))]
        domain = f'date("{days[0]}")..date("{days[-1]:%d %B %Y}")'
        model = srch.loads(f"var d: {domain} constraint weekday(d) == {wanted} maximize d")
        last = max(day for day in days if day.weekday() == wanted)
        assert model.solve(solver=solver).cost == (last - date(1970, 1, 1)).days


def test_random_terms_agree_with_their_oracle():
    for seed in range(60):
        scope = Scope(random.Random(seed), [], risk=0)
        term = timed(scope, timed(scope, named("x")))
        model = srch.loads(f"var x: -9..9 minimize 100 * ({term}) + x")
        assert model.solve().cost == min(100 * term.run({"x": x}) + x for x in range(-9, 10))


def test_a_format_is_highlighted_as_text():
    found = [
        (piece, kind) for kind, piece in get_lexer_for_filename("a.srch").get_tokens('show f"{x:#>{w}}"')
    ]
    assert {("x", token.Name), ("#>", token.String), ("w", token.Name)} <= set(found)
