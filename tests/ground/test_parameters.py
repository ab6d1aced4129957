"""Values for parameters that are not declared as tables."""

from datetime import date, time
from decimal import Decimal

import pandas as pd
import pytest

import srch
from srch.ground import Typed
from srch.problem.values import written

PRELUDE = "enum Pet = {Cat, Dog} var x: 0..0 "


def shown(default, given, expression="p"):
    text = f"{PRELUDE} param p = {default} show {expression}"
    return written(srch.loads(text, {"p": given}).problem.show([0])[0])


@pytest.mark.parametrize(
    ("default", "given", "value"),
    [
        ("sum(i for i in 1..10**12)", Typed("5"), "5"),
        ("[(i, Cat) for i in 1..10**12]", [[1, "dog"]], "[(1, Dog)]"),
        ("[(i, Cat) for i in 1..10**12 if i > 50]", [[1, "dog"]], "[(1, Dog)]"),
        ("product(1..10**6, 1..10**6)", [[1, 2]], "{(1, 2)}"),
        (
            "far() def far() = {(i, j): Cat for i in N for j in N} const N = 1..10**6",
            {"(1, 2)": "Dog"},
            "{(1, 2): Dog}",
        ),
        ("[Cat for i in 1..500 if i == 500]", ["Dog"], "[Dog]"),
    ],
)
def test_a_default_that_is_too_large_to_compute_still_gives_its_shape(default, given, value):
    assert shown(default, given) == value


def test_a_constant_that_a_replaced_default_uses_is_whole():
    assert shown("[n] const n = sum(1..10)", [1], "n") == "55"


@pytest.mark.parametrize(
    ("default", "given", "value"),
    [
        ('date("2027-03-01")', Typed("1970-11-12"), "315"),
        ('date("2027-03-01")', date(1970, 1, 3), "2"),
        ('[time("8:30")]', ["1:00", time(2)], "[60, 120]"),
        ('time("8:30")', Typed("1:30 pm"), "810"),
        ('"2027-03-01"', pd.Timestamp("2027-03-02"), '"2027-03-02"'),
        ("3", Typed("10-2-1"), "7"),
    ],
)
def test_times_and_dates_take_the_shape_of_the_default(default, given, value):
    assert shown(default, given) == value


def test_a_frame_may_have_gaps_in_what_is_not_read():
    frame = pd.DataFrame({"n": [1, None], "at": [time(8), None], "on": pd.to_datetime(["2027-03-01", None])})
    frame["name"] = ["a", "b"]
    assert (
        shown("[]", frame, "([5, 6][p[0].n], p[0].at, p[0].on, p[1].name)")
        == '(6, "08:00:00", "2027-03-01", "b")'
    )
    with pytest.raises(srch.ModelError, match=r'Item 2 of `p` \("b"\) has no value under "n"'):
        shown("[]", frame, "p[1].n")


@pytest.mark.parametrize("value", [100 / 3, 1 / 3000])
def test_a_computed_float_gets_the_advice_to_round_it(value):
    with pytest.raises(srch.ModelError, match=r"`w` has .*33333.* Round it"):
        srch.loads("param w = 1.5 var x: 0..1000 maximize w * x", {"w": value})


def test_yaml_loses_nothing(write):
    text = "a: 0.300000000000000005\nb: 1_2\nc: 01230\nd: 2027-02-30\ne: [0x1F, 1e3, -4, true, no, =]"
    assert srch.read_data(write(text, "d.yaml")) == {
        "a": Decimal("0.300000000000000005"),
        "b": "1_2",
        "c": "01230",
        "d": "2027-02-30",
        "e": [31, 1000, -4, True, "no", "="],
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("p: !!bool x", "d.yaml:1:4.*not a boolean"),
        ("p: !!int [1]", "not YAML"),
        ("p:\n\t- 1", "not with tabs"),
        ("```\np: 1\n```", "backticks"),
        ("p:\n- a:\N{NO-BREAK SPACE}1\n  b: 2", "no-break space"),
        ("p:", "d.yaml` has a null under `p`"),
        ("p:\n- name: Tent\n  kg: 3\n- name: Stove\n  kg:", r'Item 2 .*d.yaml` \("Stove", line 5\) .* "kg"'),
    ],
)
def test_bad_yaml_is_named(text, words, write):
    with pytest.raises(srch.ModelError, match=words):
        shown('[{"name": "a", "kg": 1}]', srch.read_data(write(text, "d.yaml"))["p"])


def test_values_are_grouped_by_key():
    assert shown("[(1, 2)]", [[2, 5], [1, 6], [2, 5]], "grouped(p)") == "{2: [5, 5], 1: [6]}"
    with pytest.raises(srch.ModelError, match="pairs"):
        shown("[1]", [1], "grouped(p)")


def test_grouped_values_may_read_variables():
    text = "var x[1..3]: 0..1 constraint sum(g) == 1 for g in values(grouped((i % 2, x[i]) for i in 1..3))"
    assert srch.loads(text).solve(find="count").count == 2
