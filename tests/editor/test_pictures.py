"""The words after a `show`'s `with`: in the editor, and when they are wrong. `$` marks the cursor."""

import pytest

import srch
from srch.editor.checking import findings
from srch.editor.completion import candidates
from srch.editor.hover import note_on
from srch.editor.index import Index

MODEL = "param rows = 2 var x: 1..rows "


def at_cursor(text):
    return Index(MODEL + text.replace("$", "")), len(MODEL) + text.index("$")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("show x with $", "walls"),
        ("show x with walls = (1, 2), go$", "walls"),
        ("show x with walls = (1, $", "x"),
    ],
)
def test_completion(text, first):
    assert candidates(*at_cursor(text))[0].word == first


def test_a_word_is_not_the_parameter_of_that_name():
    for text, kind in (
        ("show x with ro$ws = rows", "part of a picture"),
        ("show x with rows = ro$ws", "parameter"),
    ):
        index, offset = at_cursor(text)
        assert note_on(index.mention_at(offset), index, {}).kind == kind


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("show x with colors = {}", "`colours`"),
        ("show x with goal = 1", "`goals`"),
        ("show x with zebra = 1", "It has walls, blanks"),
        ("show x with walls = 1, walls = 2", "twice"),
        ("show x with walls = 1 goals = 2", "Commas"),
        ("show x with walls = 1 and goals = 2", "Commas"),
        ("show x with walls: 1", "After `with`"),
        ("show with walls = 1", "needs a value"),
        ("show x with walls = Wall", "Wall"),
    ],
)
def test_slips(line, words):
    with pytest.raises(srch.ModelError) as caught:
        srch.loads(MODEL + line)
    assert words in str(caught.value)
    assert [each.is_error for each in findings(MODEL + line, print)] == [True]
