"""What a workbook stores is not always what it shows."""

import zipfile
from datetime import timedelta
from decimal import Decimal

import openpyxl
import pytest

import srch

pytestmark = pytest.mark.usefixtures("one_child")


@pytest.fixture
def book(tmp_path):
    def save(*rows, change=lambda sheet: None, xml=("", "")):
        made = openpyxl.Workbook()
        made.active.title = "Staff"
        for row in rows:
            made.active.append(row)
        change(made.active)
        made.save(draft := tmp_path / "draft.xlsx")
        with zipfile.ZipFile(draft) as old, zipfile.ZipFile(path := tmp_path / "t.xlsx", "w") as new:
            for name in old.namelist():
                new.writestr(name, old.read(name).decode().replace(*xml))
        return path

    return save


def test_reading_is_held_to_the_limits_of_the_load(book):
    seen = []
    budget = srch.Budget()
    with budget.also_checking(lambda: seen.extend(budget.children)):
        srch.loads("param t: table(c: number) var x: 0..0", {"t": book(["c"], [1])}, budget=budget)
    assert seen  # the reader's process was counted, and the budget was checked while it worked


def values(path, kind):
    """Column `c`, through a declaration or else through `csv`."""
    table = f"param t: table(c: {kind}) const T = t" if kind else 'param t = "" const T = csv(t)'
    return srch.loads(f"{table} const c = [r.c for r in T] var x: 0..0 show c", {"t": path}).problem.show(
        [0]
    )[0]


@pytest.mark.parametrize("kind", ['text = ""', "number = 0", None])
@pytest.mark.parametrize(
    ("cell", "words"),
    [("#N/A", "#N/A"), ("=1+1", "=1+1 under"), (12345678901234567, "last digits")],
)
def test_a_cell_with_no_sound_value_is_named(kind, cell, words, book):
    with pytest.raises(srch.ModelError) as raised:
        values(book(["n", "c"], ["a", 1], ["b", cell]), kind)
    assert all(part in raised.value.message for part in (words, "Row 3", "t.xlsx`, sheet `Staff`", "cell B3"))


@pytest.mark.parametrize("kind", ["int", None])
def test_such_a_cell_does_no_harm_in_a_column_that_is_not_read(kind, book):
    assert values(book(["c", "d", "e"], [1, "#REF!", "=A2"]), kind) == [1]


def test_a_formula_gives_its_stored_value_unless_that_is_a_placeholder(book):
    assert values(book(["c"], ["=1+1"], xml=("<v />", "<v>2</v>")), "int") == [2]
    with pytest.raises(srch.ModelError, match="no stored value"):
        values(book(["c"], ["=1+1"], xml=("<v />", "<v>0</v>")), "int")


def test_long_ids_stay_apart(book):
    ids = [1234567890123456, 1234567890123457]
    path = book(["c"], *zip(ids))
    assert (values(path, None), values(path, "text")) == (ids, list(map(str, ids)))


def test_leading_zeros_are_kept_whether_typed_or_shown(book):
    path = book(["c"], ["001"], [1230], change=lambda sheet: setattr(sheet["A3"], "number_format", "00000"))
    assert values(path, "text") == values(path, None) == ["001", "01230"]
    assert values(path, "int") == [1, 1230]


def test_a_stored_number_is_not_read_in_the_style_of_a_typed_one(book):
    assert values(book(["c"], [1.125], ["2,5"], [0.1 + 0.2]), "number") == list(
        map(Decimal, ["1.125", "2.5", "0.3"])
    )


def test_a_duration_may_pass_a_day(book):
    path = book(
        ["c"], [timedelta(minutes=1530)], [1.0625], change=lambda s: setattr(s["A3"], "number_format", "h:mm")
    )
    assert values(path, "time") == [1530, 1530]


def test_a_cell_that_is_merged_downwards_fills_its_rows(book):
    path = book(["n", "c"], [1, "yes"], [2], [3], change=lambda sheet: sheet.merge_cells("B2:B3"))
    assert values(path, "bool = false") == [True, True, False]
