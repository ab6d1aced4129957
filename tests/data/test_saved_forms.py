"""Tables and data give the same answer however they were saved, or an error that names the row."""

from decimal import Decimal

import openpyxl
import pytest

import srch

PLAIN = "from,to,km,one_way\nStation,Café,4.5,no\nCafé,Old Town,2,yes\nOld Town,Harbour,3.25,yes\n"
ROWS = [line.split(",") for line in PLAIN.splitlines()]
SEMICOLONS = PLAIN.replace(",", ";").replace(".", ",")

FORMS = {
    "plain": PLAIN,
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "UTF-16": PLAIN.encode("utf-16"),
    "Windows-1252": PLAIN.encode("cp1252"),
    "decomposed accents": PLAIN.replace("é", "e\N{COMBINING ACUTE ACCENT}", 1),
    "trailing blank lines": PLAIN + "\n \n\n",
    "semicolons and decimal commas": SEMICOLONS,
    "semicolons and decimal points": PLAIN.replace(",", ";"),
    "a separator line": "sep=;\n" + SEMICOLONS,
    "tabs": PLAIN.replace(",", "\t"),
    "quoted": "\n".join(",".join(f'"{cell.replace(".", ",")}"' for cell in row) for row in ROWS),
    "spaces": PLAIN.replace(",", " , "),
    "letter case": PLAIN.replace("from,to,km,one_way", "From,TO,Km,One way"),
    "empty rows": PLAIN.replace("\n", "\n,,,\n\n"),
    "title": "Roads of the town\n\n" + PLAIN,
    "title with a comma": "Roads, 2024\n" + SEMICOLONS,
    "padded title": "Roads,,,\nkm,,,\n" + PLAIN,
    "trailing delimiters": PLAIN.replace("\n", ",\n"),
    "an unread column with gaps": PLAIN.replace("way\n", "way,toll\n")
    .replace("no\n", "no,\n")
    .replace("s\n", "s,1\n"),
}


@pytest.fixture
def route(command, gallery):
    return lambda file: command("run", gallery / "route.srch", "-p", f"roads=@{file}", "--json")


@pytest.mark.parametrize("form", FORMS)
def test_a_table_reads_the_same(form, route, write):
    answer = route(write(FORMS[form], "roads.csv")).json
    assert (answer["cost"], answer["plan"][0]) == (Decimal("9.75"), 'drive(("Station", "Café"))')


def test_a_workbook_reads_the_same(route, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Roads"])
    for row in [[], ROWS[0], *([a, b, float(km), one_way] for a, b, km, one_way in ROWS[1:])]:
        book.active.append(row)
    book.save(file := tmp_path / "roads.xlsx")
    assert route(file).json["cost"] == Decimal("9.75")

    book.create_sheet("Notes").append(["nothing"])
    book.save(file)
    assert "roads.xlsx#Sheet" in route(file).json["error"]["message"]
    assert route(f"{file}#Sheet").json["cost"] == Decimal("9.75")


@pytest.mark.parametrize(
    ("cell", "value", "cause"),
    [
        ("L999999", 1, "reaches row 999,999 and column 12"),
        ("XFD1048576", 1, "Cannot read the workbook"),
        ("A2", -(2.0**62), "impossible date"),
    ],
)
def test_a_workbook_that_defeats_its_reader_is_refused(cell, value, cause, route, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[cell] = "from", value
    book.active[cell].number_format = "yyyy-mm-dd"
    book.save(file := tmp_path / "roads.xlsx")
    ran = route(file)
    assert ran.code == 2
    assert cause in ran.json["error"]["message"]


@pytest.mark.parametrize(
    ("text", "row", "cause"),
    [
        (PLAIN.replace(",2,", ",,"), 3, "empty cell"),
        ("Roads\n\n" + PLAIN.replace(",2,", ",n/a,"), 5, '"n/a" under "km"'),
        (PLAIN.replace(",2,", ",2,5,"), 3, "5 fields"),
        (PLAIN.replace(",2,", ',"2,5",'), 3, '"2,5"'),
        (PLAIN.replace(",2,yes", ',2,"yes'), 3, "never closed"),
        ('from,to,km,one_way\nStation,Harbour,"1,250",no', 2, "decimal or thousands"),
        ("from;to;km;one_way\nStation;Harbour;1.250;no", 2, "decimal or thousands"),
        (PLAIN.replace("one_way", "km"), 1, "two columns"),
    ],
)
def test_a_flawed_table_is_refused_by_file_and_row(text, row, cause, route, write):
    ran = route(file := write(text, "roads.csv"))
    assert ran.code == 2
    assert f"Row {row} of `{file}`" in ran.json["error"]["message"]
    assert cause in ran.json["error"]["message"]


@pytest.mark.parametrize(
    ("table", "call", "rows"),
    [
        ('n\n"1,250.5"\n"2,000"', "csv(t)", '[{"n": 1250.5}, {"n": 2000}]'),
        ("a;n\n1,5;1.250", "csv(t)", '[{"a": 1.5, "n": 1250}]'),
        (
            "room\n007\n12\nLab",
            'csv(t, text = ["room"])',
            '[{"room": "007"}, {"room": "12"}, {"room": "Lab"}]',
        ),
        (",A,B\nA,0,1", 'csv(t, "")', '{"A": {"": "A", "A": 0, "B": 1}}'),
        ('Roads\n\na;n\n"x\0;";1,5\ny;2', "csv(t)[1]", '{"a": "y", "n": 2}'),
        ("name,tags\nx,a;b;c\ny,d;e;f", "csv(t)[1]", '{"name": "y", "tags": "d;e;f"}'),
    ],
)
def test_cells(table, call, rows):
    from srch.problem.values import written

    problem = srch.loads(f'param t = "" var x: 0..0 show {call}', {"t": table}).problem
    assert written(problem.show([0])[0]) == rows


MODEL = """enum Town = {Arad, OldTown} param start = Arad param at = (0, 0) param open = {Arad}
    param rate = 0.5 param answer = "yes" var x: 0..0
    assert (start, at, rate, answer) == (OldTown, (1, 2), 0.1, "no") and open == {Arad, OldTown}"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "d.json",
            '{"start": "OldTown", "at": [1, 2], "open": ["Arad", "OldTown"], "rate": 0.1, "answer": "no"}',
        ),
        ("d.toml", 'start = "Old Town"\nat = [1, 2]\nopen = ["Arad", "OldTown"]\nrate = 0.1\nanswer = "no"'),
        ("d.yaml", "start: OldTown\nat: [1, 2]\nopen:\n  - Arad\n  - OldTown\nrate: 0.1\nanswer: no"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_data_fits_the_defaults(name, text, encoding, command, write):
    data = write((text + "\n\n").replace("\n", "\r\n").encode(encoding), name)
    assert command("run", write(MODEL), "--data", data).code == 0


def test_typed_values_fit_the_defaults(command, write):
    typed = ["start=Old Town", "at=[1, 2]", "open={Arad, OldTown}", "rate=0.1", "answer=no"]
    assert command("run", write(MODEL), *(word for each in typed for word in ("-p", each))).code == 0


@pytest.mark.parametrize(("name", "text"), [("d.toml", "a = 1\nb = = 2"), ("d.yaml", "a: 1\na: 2")])
def test_bad_data_is_refused_at_its_line(name, text, command, write):
    assert command("run", write(MODEL), "--data", write(text, name), "--json").json["error"]["line"] == 2


def test_a_written_key_that_cannot_be_one_is_refused():
    with pytest.raises(srch.ModelError, match="A dict's key"):
        srch.loads("param km = {(0, 1): 2} var x: 0..len(km)", {"km": {"([0], 1)": 2}})


@pytest.mark.filterwarnings("error")
def test_yaml_may_reuse_an_anchor_in_silence(write):
    assert srch.read_data(write("a: &x 1\nb: &x 2\nc: *x", "d.yaml")) == {"a": 1, "b": 2, "c": 2}


def test_a_path_stands_for_its_text(gallery, write):
    assert srch.load(gallery / "route.srch", {"roads": write(SEMICOLONS, "r.csv")}).solve().cost == Decimal(
        "9.75"
    )


@pytest.mark.parametrize(
    ("roads", "cost"),
    [
        *((f"Station,Harbour,9,yes\nHarbour,Station,2,{word}", 2) for word in ("No", "FALSE", "", "0")),
        ("Station,Harbour,9,no\nHarbour,Station,2,Yes", 9),
        ("Station,Harbour,9,yes\nStation,Harbour,4,yes\nHarbour,Station,5,no", 4),
        ("Station,1.1,1,yes\n1.10,Harbour,1,yes\nStation,Harbour,50,yes", 50),
    ],
)
def test_the_gallery_reads_roads_as_people_mean_them(roads, cost, route, write):
    assert route(write("from,to,km,one_way\n" + roads, "roads.csv")).json["cost"] == cost


def test_a_negative_road_is_named(gallery):
    with pytest.raises(srch.ModelError, match=r"negative km.*Park.*-2"):
        srch.load(gallery / "route.srch", {"roads": "from,to,km\nStation,Harbour,2\nPark,Harbour,-2"})


def test_towns_may_be_numbers(gallery):
    params = {"roads": "from,to,km\n1,2,3", "start": 2, "finish": 1}
    assert srch.load(gallery / "route.srch", params).solve().cost == 3
