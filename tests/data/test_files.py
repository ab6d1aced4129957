import random
from decimal import Decimal

import pytest

import srch


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_text_reads_the_same_however_it_was_saved(write, encoding, line_end):
    choices = random.Random(1).choices
    alphabets = ["ab éñ€,\n", "#·°§\n", "río\n"] + ([] if encoding == "cp1252" else ["#.█░\n", "猴子🙂 \n"])
    for alphabet in alphabets:
        for length in 0, 1, 2, 3, 10, 200:
            text = "".join(choices(alphabet, k=length))
            assert srch.read_text(write(text.replace("\n", line_end).encode(encoding))) == text


@pytest.mark.parametrize("content", [b"\x89PNG\0\0", "goal".encode("utf-16-le"), b"\xff\xfeg"])
def test_bytes_that_are_no_text_are_refused(write, content):
    with pytest.raises(srch.UsageError, match="UTF-8"):
        srch.read_text(write(content))


def test_a_missing_file_names_its_nearest_neighbour(write):
    with pytest.raises(srch.UsageError, match=r"Did you mean `hanoi\.srch`"):
        srch.load(write("", "hanoi.srch").with_name("hanio.srch"))


def test_data_keeps_decimals_exact(write):
    assert srch.read_data(write('{"x": [0.10000000000000000001]}')) == {
        "x": [Decimal("0.10000000000000000001")]
    }


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ('{"n": 1,\n}', ":2:1"),
        ("[1]", "object"),
        ('{"n": NaN}', "NaN"),
        ('{"n": 1, "n": 2}', "twice"),
        pytest.param("[" * 100_000, "deeply", id="deep"),
    ],
)
def test_bad_data_is_refused(write, text, word):
    with pytest.raises(srch.ModelError, match=word):
        srch.read_data(write(text, "data.json"))
