"""Job shops."""

import pytest

from data.formats.support import SHOP, TAILLARD, read, solve

TAILLARD += "Times\n3 2\n4 1\nMachines\n1 2\n2 1\n"


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (SHOP, 0),
        (" +++++\n\n instance w1\n\n +++++\n 2x2 instance from a workshop (W1)\n" + SHOP + " +++++\nEOF", 0),
        ("2 x 2\n" + SHOP, 0),
        ("2 2  # jobs, machines\n# job 1\n0 3 1 2\n# job 2\n1 4 0 1 # last", 0),
        ("2;2;;\n0;3;1;2\n;;;\n1;4;0;1", 0),
        ("2,2,,\n0, 3, 1, 2\n1,4,0,1", 0),
        ("2\t2\n1\t3\t2\t2\n2\t4\t1\t1", 1),
        (TAILLARD, 1),
        (TAILLARD.replace("Machines\n1 2\n2 1", "Machines:\n0 1\n1 0"), 0),
        ("2 2\n3 2\n4 1\n1 2\n2 1", 1),
    ],
)
def test_a_job_shop_may_vary(text, first):
    assert read("job_shop(t)", text) == [[(first, 3), (first + 1, 2)], [(first + 1, 4), (first, 1)]]


@pytest.mark.parametrize("shop", ["instance\n" + SHOP, TAILLARD])
def test_a_shop_is_picked_from_a_collection(shop):
    text = shop + shop.replace("4", "9") + shop
    assert [solve("job_shop", shop=text, number=number).cost for number in (1, 2, 3)] == [6, 11, 6]


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("jobs", "`F` has no line of numbers"),
        (SHOP + "0 5", "Line 1 of `F` counts 2 jobs, but the lines of numbers below it give 3"),
        (SHOP + "# one more\n0 5 1 1", "give 3"),
        (SHOP + "0 5 1 x", "Line 4 of `F` has `x` as a duration"),
        (SHOP.replace("1 4 0 1", ""), "give 1"),
        (SHOP.replace("0 1\n", "0\n"), "Line 3 of `F` has 3 numbers"),
        (SHOP.replace("3", "3.5"), "`3.5` as a duration"),
        (SHOP.replace("3", "3,5"), "Line 2 of `F`"),
        (SHOP.replace("3", "-3"), "`-3` as a duration"),
        (SHOP.replace("1 4", "4 1"), "Line 3 of `F` names machine 4"),
        ("1 2 1\n1 1 1 5", "flexible job shop"),
        (TAILLARD.replace("Times", "processing times :"), "flow shops and open shops"),
        (TAILLARD.replace("4 1\n", ""), "1 have times and 2 have machines"),
        (TAILLARD.replace("4 1\n", "4\n"), "Line 5 of `F` has 1 number"),
        (TAILLARD.partition("Machines\n")[0], "2 have times and 0 have machines"),
    ],
)
def test_a_faulty_job_shop_is_refused(text, phrase, refusal):
    assert phrase in refusal("job_shop", "shop", text)
