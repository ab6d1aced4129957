"""The editor knows a table's columns and kinds. In these texts `$` marks the cursor."""

import pytest
from pygments import token
from pygments.lexers import get_lexer_for_filename

from srch.editor.checking import findings
from srch.editor.completion import candidates
from srch.editor.hover import note_on
from srch.editor.index import Index

TABLES = "enum E = {A} param t: table(state: list(E), cost: number = 1) param u: table(cost: time, n: int) "


def at_cursor(text):
    return Index(text.replace("$", "")), text.index("$")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("param p: $", ["table"]),
        ("param p: table(a: int, $", []),
        ("param p: table(a: nu$", ["text", "int", "number"]),
        ("param p: table(a: list($", ["text", "int", "number"]),
        (TABLES + "show [r.$ for r in t]", ["state", "cost"]),
        (TABLES + "show u[t[0].cost].c$", ["cost", "n"]),
        (TABLES + "expect cost 1 with $", ["u", "t"]),
    ],
)
def test_completion(text, first):
    assert [each.word for each in candidates(*at_cursor(text))][:3] == first


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("param p: ta$ble(a: int)", "a list of rows"),
        ("param p: table(a: list(ti$me))", "as minutes"),
        ("param p: table(co$st: 0..3 = 1, b: int)", "column\n\ncost: 0..3 = 1"),
        (TABLES + "show [r.co$st for r in u]", "cost: time"),
        (TABLES + "show t[0].co$st", "cost: number = 1"),
        (TABLES + "param v: table(a: E$)", "enum E"),
    ],
)
def test_hover(text, words):
    index, offset = at_cursor(text)
    assert words in note_on(index.mention_at(offset), index, {}).plain()


def test_a_table_that_must_be_given_is_no_error():
    text = "param t: table(a: int) var x: indices(t) minimize t[x].a"
    assert [(each.is_error, "not given" in each.message) for each in findings(text, print)] == [(False, True)]
    assert [each.is_error for each in findings(text.replace("int", "nit"), print)] == [True]


def test_highlighting():
    found = [
        (piece, kind) for kind, piece in get_lexer_for_filename("a.srch").get_tokens(TABLES + "show table")
    ]
    assert {
        ("table", token.Keyword),
        ("table", token.Name),
        ("state", token.Name.Attribute),
        ("number", token.Keyword.Type),
        ("E", token.Name),
    } <= set(found)
