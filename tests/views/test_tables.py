"""An answer as tables: in the terminal, in CSV, in a workbook and in a DataFrame. Each reads back."""

import csv
import datetime
import io
import random

import openpyxl
import pytest

import srch
from srch.problem.values import written
from srch.views.terminal import Terminal
from srch.views.text.results import answer_text

ROSTER = """
const Person = ["Anna B", "=Bo"]
const Day = 1..3
var shift[Person, Day]: {"E", "-"}
var boss: Person
constraint (shift[p, d] == "E") == ((p == "Anna B") == (d != 2)) for p in Person for d in Day
constraint wish: boss == p for p in Person cost 1.5 if p == "=Bo" else 1
"""
SHOWN = """
const first = date("2027-03-01")
show "Duties"
show [{"day": f"{first + d:date}", "from": f"{60 * 13 * d:time}", "kg": 0.5 * d} for d in 1..2]
show shift
"""


def test_an_array_and_a_list_of_rows_have_headers(command, write):
    assert command("run", write(ROSTER + SHOWN)).out.splitlines()[:8] == [
        "Duties",
        "day         from    kg",
        "2027-03-02  13:00  0.5",
        "2027-03-03  26:00    1",
        "",
        "       1 2 3",
        "Anna B E - E",
        "=Bo    - E -",
    ]


def test_a_wide_table_is_cut_into_parts_for_a_terminal():
    solution = srch.loads('var x[{"a", "b"}, 100..139]: 0..0').solve().solution
    lines = answer_text(solution, Terminal()._replace(columns=60))
    assert max(map(len, lines)) <= 60
    assert [word for line in lines for word in line.split() if len(word) == 3] == [*map(str, range(100, 140))]


def test_csv_has_a_column_for_each_index(command, write):
    rows = list(csv.reader(io.StringIO(command("run", write(ROSTER), "--csv", "-").out)))
    assert rows[:2] == [["variable", "Person", "Day", "value"], ["shift", "Anna B", "1", "E"]]
    assert rows[-1] == ["boss", "", "", "'=Bo"]


def test_a_workbook_has_a_sheet_for_each_table_and_a_change_reads_back(command, write, tmp_path, one_child):
    model, path = write(ROSTER + SHOWN), tmp_path / "plan.xlsx"
    assert command("run", model, "--xlsx", path).code == 0
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["Duties", "shift", "boss", "Broken", "Summary"]
    assert list(book["Duties"].values)[2] == (datetime.datetime(2027, 3, 3), datetime.timedelta(hours=26), 1)
    assert list(book["shift"].values)[::2] == [("Person / Day", 1, 2, 3), ("=Bo", "-", "E", "-")]
    assert {cell.data_type for sheet in book for row in sheet for cell in row}.isdisjoint("f")
    assert list(book["Broken"].values)[1] == ("wish", 'p = "Anna B"', 1)
    assert "this is optimal" in command("validate", model, path).out
    assert command("run", model, "--hint", path, "--json").json.get("note") is None

    for cell in book["shift"]["A3"], book["boss"]["A2"]:
        cell.data_type = "s"  # or else openpyxl saves the name as a formula
    book["shift"]["C2"] = "E"
    book["shift"]["F2"] = "a colleague's note"
    book.save(path)
    ran = command("validate", model, path)
    assert ran.code == 1 and 'p = "Anna B", d = 2' in ran.out


def test_a_plan_reads_back_from_its_workbook(command, gallery, tmp_path):
    command("run", gallery / "hanoi.srch", "--xlsx", tmp_path / "plan.xlsx")
    assert "cost 7" in command("validate", gallery / "hanoi.srch", tmp_path / "plan.xlsx").out
    assert "standard output" in command("run", gallery / "hanoi.srch", "--xlsx", "-").err


def test_a_data_frame():
    result = srch.loads(ROSTER + SHOWN).solve()
    assert result.to_frame()["kg"].tolist() == [0.5, 1]
    assert result.to_frame("shift").loc["=Bo", 2] == "E"
    with pytest.raises(srch.UsageError, match="shift"):
        result.to_frame("shifts")
    cube = srch.loads("const A = 1..2\nvar x[A, b: A, A]: 7..7").solve().to_frame()
    assert (cube.index.names, cube["x"][1, 2, 1]) == (["A", "b", "index 3"], 7)


AWKWARD = ["a", "A b", "007", "1", "=1+1", "'=x", " pad ", "08:30", "2027-03-01", "true", "x,y", "-", "é"]


@pytest.mark.parametrize("seed", range(5, 12))
def test_every_form_reads_back_the_same_values(command, write, tmp_path, one_child, seed):
    rng = random.Random(seed)
    kinds = [lambda: rng.sample(AWKWARD, 3), lambda: [-1, 5, 10**17], lambda: [(0, 1), (1, 1)]]
    sets = {name: rng.choice(kinds)() for name in ("Value", "value2", "Row", "Col")}
    lines = [f"const {name} = {written(members)}" for name, members in sets.items()]
    arrays = {"grid": ["Row", "Col"], "Summary": ["Col"], "cube": ["Row", "Row", "Value"], "one": []}
    for name, indexes in arrays.items():
        lines.append(f"var {name}{indexes or ''!s}: value2".replace("'", ""))
    model = write("\n".join(lines))
    loaded = srch.load(model)
    codes = {var.name: rng.choice(list(var.domain)) for var in loaded.problem.variables}
    decode = loaded.problem.declarations[0].decode
    model = write(
        "\n".join(lines + [f"constraint {name} == {written(decode(code))}" for name, code in codes.items()])
    )
    files = [tmp_path / "a.csv", tmp_path / "a.xlsx"]
    files.append(write(command("run", model, "--csv", files[0], "--xlsx", files[1]).out, "a.txt"))
    for file in files:
        ran = command("validate", model, file)
        assert ran.code == 0, (file.name, ran.out, ran.err)


def test_the_rows_of_a_table_show_their_times_and_dates(command, write):
    text = """
    param visits: table(who: text, on: date, at: time) = "who,on,at\\nAnn,1 March 2027,8:30"
    var x: 0..0
    constraint late: x > v.at for v in visits cost 1
    show visits
    """
    out = command("run", write(text)).out
    assert "Ann  2027-03-01  08:30" in out and '"on": "2027-03-01", "at": "08:30"' in out
