import re
from itertools import product

import pytest

from srch.data.guards import guarded, unguarded


@pytest.mark.parametrize(
    ("text", "cell"),
    [("-", "'-"), ("=1+1", "'=1+1"), ("'-", "''-"), ("a;@b", "a;'@b"), (" ", "' '"), ("-5", "-5")],
)
def test_what_is_guarded(text, cell):
    assert guarded(text) == cell


@pytest.mark.parametrize("text", ["'s-Hertogenbosch", "King's Cross", "'quoted'", "5 '", "'", "''"])
def test_ordinary_apostrophes_are_left_alone(text):
    assert guarded(text) == unguarded(text) == text


def test_every_short_text_reads_back_and_starts_no_formula():
    for size in range(6):
        for text in map("".join, product("'\" ;\n=a", repeat=size)):
            cell = guarded(text)
            assert unguarded(cell.strip()) == text
            assert not re.search(r'(^|[;\n])[\s"]*=', cell)
