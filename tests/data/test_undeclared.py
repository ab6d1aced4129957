"""`csv(t)` judges a table by its cells alone."""

import pandas as pd
import pytest

import srch
from srch.problem.values import written


def shown(table, expression):
    return written(
        srch.loads(f'param t = "" var x: 0..0 show {expression}', {"t": table}).problem.show([0])[0]
    )


@pytest.mark.parametrize(
    ("table", "expression", "value"),
    [
        ("One way\nno", "(csv(t)[0].one_way, csv(t))", '("no", [{"One way": "no"}])'),
        ("One way\nno", '["one_way" in csv(t)[0], "toll" in csv(t)[0]]', "[true, false]"),
        ("A,B\n1,2", '(keys(csv(t)[0]), {"a": 1}.a)', '({"A", "B"}, 1)'),
        ("a,A\n1,2", "(csv(t)[0].a, csv(t)[0].A)", "(1, 2)"),
        ("1-2,12\n1,2", 'csv(t)[0]["12"]', "2"),
        ("Name,Max nights\na,4\nb,", 'csv(t, "Name", text = ["Max nights"])["a"].max_nights', '"4"'),
        ("Name,Max nights\na,4\nb,", 'csv(t, "name", text = ["max_nights"])["a"]["Max nights"]', '"4"'),
        ("zip\n01230\n7", "[r.zip for r in csv(t)]", '["01230", "7"]'),
        ("n\n4\n4.0\n0.50\n0", "[r.n for r in csv(t)]", "[4, 4, 0.5, 0]"),
        ("kg,price\n1.5,1.50\n2.25,2.25", "[r.kg - r.price for r in csv(t)]", "[0, 0]"),
        ("One way\nno", '(csv(t)[0] | {"km": 1}).one_way', '"no"'),
        ("part\n12E3\n1E5", "csv(t)[0].part", '"12E3"'),
        ("a,b\n1,1.1\n2,1.10\n3,", "[r.a for r in csv(t) if r != csv(t)[0]]", "[2, 3]"),
        (
            pd.DataFrame({"One way": ["no"], "Km": [2.5]}),
            "[(r.one_way, r.km) for r in csv(t)]",
            '[("no", 2.5)]',
        ),
    ],
)
def test_reading(table, expression, value):
    assert shown(table, expression) == value


@pytest.mark.parametrize(
    "title",
    [
        "Stock\n",
        "Stock,,\n,,\n",
        "Stock, by shop\n\n",
        "Printed,2027-03-01,\nBy,Ann,\n\n",
        "Item,,Amounts\n",
        "Stock,of,2027\n",
        "North,South,East\n\n",
    ],
)
def test_a_title_is_told_from_the_header(title):
    assert (
        shown(title + "name,shop,kg\nnut,a,1\nbolt,b,2", "csv(t)[0]")
        == '{"name": "nut", "shop": "a", "kg": 1}'
    )


@pytest.mark.parametrize(
    ("table", "first"),
    [
        (",1,2\n1,0,5\n2,5,0", '{"": 1, "1": 0, "2": 5}'),
        (",A\nA,x\nB,y", '{"": "A", "A": "x"}'),
        ("a,b\n\nx,y\nz,y", '{"a": "x", "b": "y"}'),
        ("a,b\nx,y\n\nz,w\nu,v", '{"a": "x", "b": "y"}'),
        ("Printed by,Ann\n\na,b\nx,y", '{"a": "x", "b": "y"}'),
        ("Towns\n\nname\nArad", '{"name": "Arad"}'),
        ("a,,c\nx,y,z\nu,v,w", '{"a": "x", "": "y", "c": "z"}'),
        ("a,b\nx,\ny,\nz,w", '{"a": "x", "b": ""}'),
        ("a,b\nx,n/a\ny,1\nz,2\nw,3", '{"a": "x", "b": "n/a"}'),
        ("Weights\n\nkg\n1\n2", '{"kg": 1}'),
    ],
)
def test_a_header_is_not_taken_for_a_title(table, first):
    assert shown(table, "csv(t)[0]") == first


@pytest.mark.parametrize(
    ("table", "expression", "words"),
    [
        ("a\n1.1\n2\n1.10", "csv(t)[1].a", 'Row 4 .* "1.10" .* "1.1" in row 2.*`table`'),
        ("a,b\n1.1,2.1\n2.1,1.10", "csv(t)[0].b", 'Row 3 .* "1.10" .* "1.1" in row 2'),
        ("a\n1.1\n1.10", 'csv(t, "a")', "1.10"),
        ("a,b\n1,1\n2,2\n3,x", '[r[k] for r in csv(t) for k in ["b"]]', 'Row 4 .* "x" under "b"'),
        ("a,b\n1,1\n2,2\n3,", "values(csv(t)[0])", "Row 4 .* empty cell"),
        ("a,b\nx,1,5\ny,2,5", "csv(t)[0].b", "Row 1 has that name"),
        ("One way,one-way\n1,2", "csv(t)[0].one_way", "rename one"),
        ("a,b\nx,1\nx,2", 'csv(t, "a")', "Row 3 .* repeats the key"),
        ("a,b\nx,1\ny,2\nTotal,3", "csv(t)", "sum of the rows"),
    ],
)
def test_a_flaw_is_an_error_where_it_is_read(table, expression, words):
    with pytest.raises(srch.ModelError, match=words):
        shown(table, expression)


def test_a_variable_cannot_pick_a_flawed_column():
    text = 'const T = csv("a,b\\n1,1\\n2,2\\n3,x") var i: 0..2 var k: {"a", "b"} maximize T[i][k]'
    with pytest.raises(srch.ModelError, match='"x" under "b"'):
        srch.loads(text)
