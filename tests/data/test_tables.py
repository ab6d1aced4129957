"""`param x: table(...)`: each kind of column, each way to give a table, and the errors."""

import json
import pickle
import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import srch

PRELUDE = "enum Skill = {Senior, ICU, NightLead} var x: 0..0 "


def rows(columns, table):
    model = srch.loads(f"{PRELUDE} param t: table({columns})", {"t": table})
    return model.evaluate("t", model.solve("backtrack").solution)


def column(kind, *cells, delimiter=","):
    text = f"n{delimiter}c\n" + "".join(f'{at}{delimiter}"{cell}"\n' for at, cell in enumerate(cells))
    return [row["c"] for row in rows(f"c: {kind}", text)]


def day(*parts):
    return (date(*parts) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("kind", "cells", "values"),
    [
        ("text", ["007", "7", "1.1", "1.10", "TRUE", "n/a"], ["007", "7", "1.1", "1.10", "TRUE", "n/a"]),
        ("text", [" Old\N{NO-BREAK SPACE}Town ", "'-"], ["Old Town", "-"]),
        ('text = "none"', ["", "a"], ["none", "a"]),
        ("int", ["1,250", "007", "-3", "12.0", "1 000", "1e3", "$5"], [1250, 7, -3, 12, 1000, 1000, 5]),
        ("int", ["1234567890123456789", "1'250", "1,25,000"], [1234567890123456789, 1250, 125000]),
        ("number", ["$1,250.50", "-$3", "$-4", "$1,250"], [Decimal("1250.5"), -3, -4, 1250]),
        ("number", ["$1,250", "$980"], [1250, 980]),
        ("number", ["4,5 €", "1.250 €"], [Decimal("4.5"), 1250]),
        ("number", ["0.300000000000000005", "1.125"], [Decimal("0.300000000000000005"), Decimal("1.125")]),
        ("bool", ["Yes", "y", "TRUE", "1", "1.0"], [True] * 5),
        ("bool = false", ["No", "N", "false", "0", ""], [False] * 5),
        ("time", ["8:30", "08:30:00", "8:30 pm", "25:30"], [510, 510, 1230, 1530]),
        ('time = time("9:00")', [""], [540]),
        ('time = "9:00"', [""], [540]),
        ("date", ["2027-03-01", "6 March 2027"], [day(2027, 3, 1), day(2027, 3, 6)]),
        ("date", ["3/4/2027", "13/4/2027"], [day(2027, 4, 3), day(2027, 4, 13)]),
        ("date", ["3/4/2027", "4/13/2027"], [day(2027, 3, 4), day(2027, 4, 13)]),
        ("Skill", ["icu", "Night lead"], ["ICU", "NightLead"]),
        ('["a", "A", "1.10"]', ["a", "A", "1.10"], ["a", "A", "1.10"]),
        ("0..10**12 = 28", ["", "4.0", "1,000.0"], [28, 4, 1000]),
        ("{0.5, 1}", ["0.50", "1"], [Decimal("0.5"), 1]),
        ("product(0..1, 0..1)", ["(0,1)"], [(0, 1)]),
        ("list(Skill) = []", ["senior; ICU", "icu|senior,", ""], [["Senior", "ICU"], ["ICU", "Senior"], []]),
        ("list(int)", ["1;2,3|4", "5,6", "1,250;7"], [[1, 2, 3, 4], [5, 6], [1250, 7]]),
        ("list(number)", ["1,5; 2,25"], [[Decimal("1.5"), Decimal("2.25")]]),
        ("list(date)", ["March 6, 2027, 2027-03-01"], [[day(2027, 3, 6), day(2027, 3, 1)]]),
    ],
)
def test_a_kind_reads_its_cells(kind, cells, values):
    found = column(kind, *cells)
    assert (found, list(map(type, found))) == (values, list(map(type, values)))


@pytest.mark.parametrize(
    ("kind", "cells", "words"),
    [
        ("text", ["a", ""], "empty cell"),
        ("int", ["1", "2.5"], "not a whole number"),
        ("int", ["1", "1.000"], "decimal or thousands"),
        ("int", ["1", "9" * 19], "64 bits"),
        ("number", ["1", "1,250"], "decimal or thousands"),
        ("number", ["1.5", "2.5", "2,5"], "decimal mark"),
        ("number", ["$1", "€1"], "one currency"),
        ("number", ["1", "10%"], "not a number"),
        ("number", ["1", "0." + "3" * 19], "Round it"),
        ("bool", ["yes", "maybe"], "neither yes nor no"),
        ("time", ["8:30", "830"], "plain number"),
        ("date", ["2027-03-01", "3/4/2027"], "3 April or March 4"),
        ("Skill", ["ICU", "Senoir"], "Did you mean `Senior`"),
        ('["ab", "AB"]', ["ab", "Ab"], 'could be "ab" or "AB"'),
        ("0..28", ["4", "29"], "not in `0..28`"),
        ("list(Skill)", ["ICU", "ICU;cook"], 'in which "cook"'),
        ("list(int)", ["1", "1,000"], "one number or several"),
        ("list(number)", ["1;2", "1,5"], "one number or several"),
    ],
)
def test_a_bad_cell_is_named(kind, cells, words):
    with pytest.raises(srch.ModelError) as raised:
        column(kind, *cells)
    message = raised.value.message
    assert message.startswith(f"Row {len(cells) + 1} of the table `t`")
    assert all(part in message for part in (words, cells[-1], 'under "c"'))


@pytest.mark.parametrize(
    "text",
    [
        "max_nights,cost\n4,2",
        "Max-Nights\tCOST\tNotes\n4\t2\tx;y;z",
        "# cost, by ward; 2027\nPrinted,today\n\nCost;Max nights\n2;4\n;\n",
        ",,\n,Max nights,Cost\n,4,2",
    ],
)
def test_columns_are_found_by_name(text):
    assert rows("max_nights: int, cost: int, in: bool = true", text) == [
        {"max_nights": 4, "cost": 2, "in": True}
    ]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("name,hour\na,1", 'no column `hours`. Rename "hour"'),
        ("name,hours,max_nigths\na,1,2", "nearly that name"),
        ("name,hours,Hours\na,1,2", "two columns"),
        ("name,hours\na,1\nb,2\nTotal,3", 'Row 4 .* labelled "Total"'),
        ("name,hours\na,x\n,1", 'Row 2 .* "x"'),
        ('name,hours\na,1\n"b,2', "Row 3 .* never closed"),
        ("name,hours\na,1\nname,hours", "Row 3 .* repeats the header"),
        ("name,hours\n,h\na,1", "row of units"),
        ("name,hours\na,1\nTotal,", "row of totals"),
        ("staff.csv", "-p t=@staff.csv"),
        ("", "no rows"),
        ([{"name": "a", "hours": 1}, {"name": "b"}], r'Row 2 of `t` \("b"\) has an empty cell under "hours"'),
        ([{"name": "a", "hours": True}], "not a whole number"),
        ([["a", 1]], "names no columns"),
        (3, "no list of rows"),
    ],
)
def test_a_bad_table_is_refused(table, words):
    with pytest.raises(srch.ModelError, match=words):
        rows("name: text, hours: int, max_nights: int = 0", table)


def test_semicolons_do_not_split_a_table_of_one_column():
    assert rows("a: list(int)", "a\n1;2\n3;4") == [{"a": [1, 2]}, {"a": [3, 4]}]


@pytest.mark.parametrize("table", ["a,b", []])
def test_a_table_may_have_no_rows(table):
    assert rows("a: int", table) == []


@pytest.mark.parametrize(
    ("declaration", "words"),
    [
        ("param t: table(a: int)", "not given"),
        ("param t: table(a: string)", "Write `text`"),
        ("param t: table(a: nubmer)", "Did you mean `number`"),
        ("param t: table(a: 3)", "no kind of column"),
        ("param t: table(a: list(list(int)))", "list of lists"),
        ("param t: table(a: list[int])", "round brackets"),
        ("param t: table(a: 0..3 = 4)", "default of `a` is 4"),
        ("param t: table(a: 0..x)", "must be constant"),
        ("param t: table(a: int, a: text)", "twice"),
        ("param t: table(a, b)", "needs a colon and a kind"),
        ("param t: table(max nights: int)", "one word"),
        ("param t: table()", "name and kind"),
        ("param t: table = 3", "round brackets"),
        ("param t: tabel(a: int)", "Did you mean `table`"),
        ("param t = table(a: int)", "with a colon"),
        ("param n: int = 3", "no type"),
        ("param t: table(a: int\nshow 1", "never closed"),
    ],
)
def test_a_bad_declaration_gets_advice(declaration, words):
    with pytest.raises(srch.ModelError, match=words):
        srch.loads(PRELUDE + declaration)


def test_the_words_of_a_table_stay_usable_as_names():
    model = srch.loads(
        """const text = 2  param table: table(table: int, "Weight (kg)": int, state: text) = [
            {"table": 1, "weight (KG)": 3, "state": "ok"}]
        def list(time) = time  var x: 0..9
        constraint x == table[0].table + table[0]["Weight (kg)"] + list(text) and table[0].state == "ok" """
    )
    assert model.solve().solution == {"x": 6}


SHIFTS = """param shifts: table(from: time, pay: number = 1)
    var pick: indices(shifts)  minimize shifts[pick].from * shifts[pick].pay
    expect cost 60 with shifts = @"a.csv"
    expect cost 4 with shifts = [{"from": time("0:02"), "pay": 2}]
    expect cost 5 with shifts = "from\\n0:05" """


def test_every_command_takes_a_table(command, write):
    model, table, book = write(SHIFTS), write("From\n1:00\n", "a.csv"), write("", "b.xlsx")
    workbook = openpyxl.Workbook()
    for row in ["From"], [time(2)]:
        workbook.active.append(row)
    workbook.save(book)
    assert "3 passed" in command("test", model).out
    for given, cost in [
        (("-p", f"shifts=@{table}"), 60),
        (("-p", 'shifts=[{"from": "0:07"}]'), 7),
        (("-p", 'shifts="from","pay"\n0:03,3'), 9),
        (("-p", f"shifts=@{write('- from: 0:08', 'c.yaml')}"), 8),
        (("--data", write('{"shifts": [{"from": "0:06"}]}', "d.json")), 6),
    ]:
        assert command("run", model, *given, "--json").json["cost"] == cost
    swept = command("compare", model, "-s", "ac3", "--sweep", f"shifts=@{table},@{book}", "--json").json
    assert [run["cost"] for run in swept["runs"]] == [60, 120]


def test_a_comparison_takes_frames_and_files(write):
    points = [pd.DataFrame({"from": [time(0, 3)], "pay": [None]}), write("from\n0:04", "a.csv")]
    comparison = srch.compare(write(SHIFTS), "ac3", sweep={"shifts": points})
    assert [run.cost for run in comparison.runs] == [3, 4]
    assert comparison.runs[0].parameters == {"shifts": [{"from": "00:03:00", "pay": None}]}


def test_what_is_read_from_files_can_be_sent_to_another_process(write):
    data = pickle.loads(pickle.dumps(srch.read_data(write("t:\n- a: +44\n- a: []", "d.yaml"))))
    assert rows("a: list(text)", data["t"]) == [{"a": ["+44"]}, {"a": []}]
    data["t"][0]["a"] = 45
    assert rows("a: text", data["t"][:1]) == [{"a": "45"}]


def test_a_frame_may_have_gaps_and_times():
    frame = pd.DataFrame(
        {
            "id": [7, None],
            "n": pd.array([pd.NA, 3], dtype="Int64"),
            "on": pd.to_datetime(["2027-03-01", None]),
            "for": pd.to_timedelta([None, "25:30:00"]),
            "at": [time(8, 30), datetime(1900, 1, 1, 1, 30)],
            "ok": [1.0, float("nan")],
            "w": [0.1 + 0.2, 2.0],
        }
    )
    columns = 'id: text = "", n: int = 0, on: date = 0, for: time = 0, at: time, ok: bool = false, w: number'
    assert [list(row.values()) for row in rows(columns, frame)] == [
        ["7", 0, day(2027, 3, 1), 0, 510, True, Decimal("0.3")],
        ["", 3, 0, 1530, 1530, False, 2],
    ]


@pytest.mark.parametrize(
    ("kind", "value", "words"),
    [
        ("number", 100 / 3, "33.33.*Round it"),
        ("text", 2.0**60, "last digits"),
        ("int", 2.0**60, "last digits"),
    ],
)
def test_an_inexact_float_is_refused(kind, value, words):
    with pytest.raises(srch.ModelError, match=words):
        rows(f"c: {kind}", pd.DataFrame({"c": [value]}))


# One random table, in every carrier


def _number(rng):
    return Decimal(rng.randint(-(10**7), 10**7)).scaleb(-rng.choice([0, 1, 2, 4]))


TEXTS = ["007", "1.10", "1.1", "no", "TRUE", "a, b", 'say "hi"', "x;y", "Köln", "1e3", "2027-03-01", "1_2"]
DRAWS = {
    "text": lambda rng: rng.choice(TEXTS),
    "int": lambda rng: rng.randint(-9, 9) * 10 ** rng.randint(0, 14) + 1,
    "number": _number,
    "bool": lambda rng: rng.random() < 0.5,
    "time": lambda rng: time(rng.randrange(24), rng.randrange(60)),
    "date": lambda rng: date(1990, 1, 1) + timedelta(rng.randrange(20_000)),
    "Skill": lambda rng: rng.choice(["Senior", "ICU"]),
    "list(0..99)": lambda rng: rng.sample(range(100), rng.randint(1, 3)),
}
DEFAULTS = dict(zip(DRAWS, ["?", 5, 5, True, 5, 5, "ICU", [5]], strict=True))


def _meaning(value):
    if isinstance(value, time):
        return 60 * value.hour + value.minute
    return day(*value.timetuple()[:3]) if isinstance(value, date) else value


def _typed(value, mark="."):
    if isinstance(value, list):
        return "; ".join(map(str, value))
    return (
        "" if value is None else f"{value:f}".replace(".", mark) if isinstance(value, Decimal) else str(value)
    )


def _literal(value, has_dates):
    if isinstance(value, Decimal) or (has_dates and isinstance(value, date | time)):
        return _typed(value)
    return json.dumps(value, default=str)


def _carriers(names, table, write):
    records = [dict(zip(names, row, strict=True)) for row in table]
    yield records
    stored = [
        [float(v) if isinstance(v, Decimal) else _typed(v) if isinstance(v, list) else v for v in row]
        for row in table
    ]
    yield pd.DataFrame(stored, columns=names)
    book = openpyxl.Workbook()
    for row in ["A title"], [name.upper() for name in names], *stored:
        book.active.append(row)
    book.save(path := write("", "t.xlsx"))
    yield path
    for delimiter, mark in ",.", ";,", "\t.":
        lines = [names, *([_typed(value, mark) for value in row] for row in table)]
        quoted = (delimiter.join('"{}"'.format(cell.replace('"', '""')) for cell in line) for line in lines)
        yield write("\r\n".join(quoted).encode("cp1252"), "t.csv")

    def pairs(record, form, has_dates):
        return [
            form.format(name, _literal(value, has_dates))
            for name, value in record.items()
            if value is not None
        ]

    objects = ", ".join("{" + ", ".join(pairs(each, '"{}": {}', False)) + "}" for each in records)
    yield write(f"[{objects}]", "t.json")
    toml = "".join("[[t]]\n" + "".join(pairs(each, "{} = {}\n", True)) for each in records)
    yield srch.read_data(write(toml, "t.toml"))["t"]
    yaml = "".join("- " + "  ".join(pairs(each, "{}: {}\n", True)) for each in records)
    yield srch.read_data(write("t:\n" + yaml, "t.yaml"))["t"]


@pytest.mark.parametrize("seed", range(4))
def test_a_random_table_gives_the_same_rows_from_every_carrier(seed, write, one_child):
    rng = random.Random(seed)
    for _ in range(6):
        kinds = ["text", *rng.choices(list(DRAWS), k=rng.randint(1, 8))]
        names = [f"c_{at}" for at in range(len(kinds))]
        table = [
            [None if at and rng.random() < 0.2 else DRAWS[kind](rng) for at, kind in enumerate(kinds)]
            for _ in range(rng.randint(1, 6))
        ]
        defaults = [json.dumps(DEFAULTS[kind]).replace('"ICU"', "ICU") for kind in kinds]
        columns = ", ".join(map("{}: {} = {}".format, names, kinds, defaults))
        expected = [
            {n: DEFAULTS[k] if v is None else _meaning(v) for n, k, v in zip(names, kinds, row, strict=True)}
            for row in table
        ]
        for carrier in _carriers(names, table, write):
            assert rows(columns, carrier) == expected, carrier.name if isinstance(carrier, Path) else carrier
