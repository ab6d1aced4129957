"""What `--csv` writes is read back the same, and no report is written under another format's name."""

import csv
import io
import random
import re

import pytest

import srch
from random_models import constraint_model, planning_model
from srch.problem.values import written
from srch.views.exports.answers import csv_lines

PIECES = [*"-=+@'\",;:|#()[]{}\\ \t\naAé1", "", "..", "//", "“", "’", "true", "Old Town", "0.5", ", "]
UNPRINTABLE = ["\x1b", "\r", "\u202e"]


def awkward(rng, count, pieces=PIECES):
    texts = {}
    while len(texts) < count:
        texts["".join(rng.choices(pieces, k=rng.randint(1, 3)))] = None
    return list(texts)


def table_of(model, list_all=True):
    result = model.solve(find="all" if list_all else "one")
    return result, "\n".join(csv_lines(model.problem, result, list_all)) + "\n"


def saved_again(text, delimiter):
    """As Excel saves it: its own delimiter and line ends, booleans in capitals, and empty cells around."""
    out = io.StringIO()
    rows = [[{"true": "TRUE", "false": "FALSE"}.get(cell, cell) for cell in row] for row in rows_in(text)]
    csv.writer(out, delimiter=delimiter).writerows([*row, ""] for row in [*rows, [""]])
    return "\ufeff" + out.getvalue()


def rows_in(text):
    return list(csv.reader(io.StringIO(text)))


def last_state(answer):
    if isinstance(answer, srch.Plan):
        return answer[-1].state if answer else answer.initial
    return answer


def assert_read_back(model, list_all=True):
    result, text = table_of(model, list_all)
    answers = (
        (result.plans or result.solutions)
        if list_all
        else [result.solution if result.plan is None else result.plan]
    )
    ends = list(map(last_state, answers))
    for form in text, *(saved_again(text, delimiter) for delimiter in ",;\t"):
        validation = model.validate(form)
        assert validation.valid, text
        assert [each.state for each in validation.answers] == ends, text
    for cell in (cell for row in rows_in(text) for cell in row):
        assert re.fullmatch(r"-[0-9.]+", cell) or not re.search(r'(^|[;\t\n])[\s"]*[-=+@]', cell)


@pytest.mark.parametrize("seed", range(40))
def test_solutions_with_awkward_strings_are_read_back(seed):
    texts = awkward(random.Random(seed), 4, PIECES + UNPRINTABLE)
    model = srch.loads(
        """param S = ["a"]
        var one: S  var next[S]: S  var pair[{(S[0], 1)}]: {(S[1], -1)}  var on: bool
        constraint circuit(next) and next[S[0]] == one and on""",
        {"S": texts},
    )
    assert_read_back(model, seed % 2)


@pytest.mark.parametrize("seed", range(40))
def test_plans_with_awkward_strings_are_read_back(seed):
    texts = awkward(random.Random(seed), 4, PIECES + UNPRINTABLE)
    model = srch.loads(
        """param S = ["a"]
        state at: S  state held[{S[0]}]: {S[1], S[2]}  state n: 0..4 = 0
        operator go(to: S)            pre n == 0 and at == to effect n += 1
        operator swap(a: S, b: S)     pre n == 1 and a == at and b == held[S[0]] effect n += 1, at := b
        operator hop(p: {(S[3],)}, k: {-1}) pre n == 2 effect n += 1
        operator use(row: [{"name": S[0], "tags": {S[1]}}], xs: [[S[2]]]) pre n == 3 effect n += 1
        goal n == 4""",
        {"S": texts},
    )
    assert_read_back(model, seed % 2)


@pytest.mark.parametrize("make", [constraint_model, planning_model])
def test_the_answers_of_random_models_are_read_back(make):
    checked = 0
    for seed in range(25):
        try:
            model = srch.loads(make(seed).text)
            count = model.solve(find="count").count
        except srch.ModelError:
            continue
        if count:
            assert_read_back(model, list_all=count < 50)
            checked += 1
    assert checked >= 8


@pytest.mark.parametrize(
    "reading",
    [
        'param t = "" const rows = csv(t, text = ["index"])',
        "param t: table(index: text, value: text) const rows = t",
    ],
)
@pytest.mark.parametrize("seed", range(15))
def test_a_model_reads_the_same_values(reading, seed):
    texts = ["name", *(text for text in awkward(random.Random(seed), 6) if text not in ("", "true"))]
    model = srch.loads('param S = ["a"] var same[s: S]: {s}', {"S": texts})
    _, text = table_of(model, list_all=False)
    for form in text, saved_again(text, ";"):
        reader = srch.loads(f"{reading} var x: 0..0", {"t": form})
        pairs = reader.evaluate("[(row.index, row.value) for row in rows]", reader.solve().solution)
        assert pairs == [(each, each) for each in texts]


def test_through_the_command(command, write, tmp_path):
    model = write('var sign[1..3]: {"-", "=1+1", "Köln"} constraint alldifferent(sign)')
    assert command("run", model, "--all", "--csv", tmp_path / "out.csv").code == 0
    text = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert ",'-\n" in text
    again = write(saved_again(text, ";")[1:].encode("cp1252"), "again.csv")
    for file in tmp_path / "out.csv", again:
        assert len(command("validate", model, file, "--json").json["answers"]) == 6


def test_a_pddl_plan_is_read_back():
    model = srch.loads(
        """(define (domain d) (:predicates (at ?a) (ready) (done))
            (:action wake :effect (ready))
            (:action go :parameters (?a ?b) :precondition (and (ready) (at ?a)) :effect (at ?b))
            (:action end :parameters (?a) :precondition (at ?a) :effect (done)))
        (define (problem p) (:objects a,b c[1]) (:init (at a,b)) (:goal (and (done) (at c[1]))))"""
    )
    assert_read_back(model)


@pytest.mark.parametrize(
    ("own", "saved"),
    [
        ("007", "7"),
        ("08:30", "8:30"),
        ("8:30 pm", "8:30:00 PM"),
        ("2027-03-01", "3/1/2027"),
        ("2027-03-01", "01.03.2027"),
    ],
)
def test_a_spreadsheet_may_respell_a_cell(own, saved):
    values = written([own, "other"])
    model = srch.loads(f'var x[{values}]: {values} constraint x["{own}"] == "{own}"')
    assert model.validate(f"variable,index,value\nx,{saved},{saved}\nx,other,other").valid
    model = srch.loads(f'state x: bool = false operator pick(v: {values}) effect x := v == "{own}" goal x')
    assert model.validate(f"step,operator,arguments\n1,pick,{saved}").valid


def test_a_title_a_total_and_other_columns_do_no_harm(gallery):
    text = "My plan;;\n\nOperator;Step;Arguments;Note\nmove;1;1, C;easy\n;Total;;\n"
    assert srch.load(gallery / "hanoi.srch", params={"n": 1}).validate(text).answer.cost == 1


def test_a_comment_is_no_header(gallery):
    text = "# step, operator, arguments\nmove(1, C)"
    assert srch.load(gallery / "hanoi.srch", params={"n": 1}).validate(text).valid


def test_a_wrong_table_is_judged_wrong(gallery):
    hanoi = srch.load(gallery / "hanoi.srch", params={"n": 2})
    answer = hanoi.validate('step,operator,arguments\n1,move,"1, B"\n2,move,"2, B"').answer
    assert (answer.valid, answer.step, answer.line, answer.label) == (False, 2, 3, "move(2, B)")
    model = srch.loads("var x[1..2]: 1..3 constraint x[1] < x[2]")
    for last, kind in ("1", "constraint"), ("9", "domain"), ("", "missing"):
        assert model.validate(f"variable,index,value\nx,1,2\nx,2,{last}").answer.reasons[0].kind == kind


@pytest.mark.parametrize(
    ("text", "words", "line"),
    [
        ("step,operator,arguments\n2,pick,a\n1,pick,a", "comes after step 2", 3),
        ("step,operator,arguments\n1,pick,3/1/2027", "could be 2027-01-03 or 2027-03-01", 2),
        ("step,operator,arguments\n1,pick,a,b", "has 4 cells", 2),
        ('step,operator,arguments\n1,pick,"a\n2,pick,a', "quotes", 2),
        ("step,operator,arguments\n1,,a", "no operator", 2),
        ("step,operator,arguments,cost,total\n", "holds no answer", None),
        ("variable,index,value\nx,,true", "holds no answer", None),
        ("start,initial,status,cost\n1,x = false,optimal,1", "holds no answer", None),
    ],
)
def test_a_table_that_cannot_be_read_says_why(text, words, line):
    days = '["a", "2027-03-01", "2027-01-03"]'
    model = srch.loads(f"state x: bool = false operator pick(v: {days}) effect x := true goal x")
    with pytest.raises(srch.UsageError) as caught:
        model.validate(text)
    assert words in caught.value.message and (caught.value.span and caught.value.span.line) == line


@pytest.mark.parametrize(
    ("words", "name", "better"),
    [
        ("run --csv", "out.XLSX", "out.csv"),
        ("run --csv", "out.csv.gz", "out.csv"),
        ("run --html", "out.pdf", "out.html"),
        ("explore --dot", "out.png", "out.dot"),
        ("explore --mermaid", "out.svg", "out.mmd"),
        ("compare --markdown", "out.csv", "out.md"),
        ("compare --out", "out.csv", "out.jsonl"),
        ("convert -o", "out.json", "out.pddl"),
    ],
)
def test_a_name_that_promises_another_format_is_refused_first(words, name, better, command, write, tmp_path):
    verb, option = words.split()
    ran = command(verb, write("this does not even parse"), option, tmp_path / name)
    assert ran.code == 2 and f"{better}`" in ran.err and not (tmp_path / name).exists()


def test_a_name_that_promises_nothing_is_taken(command, write, tmp_path):
    assert command("run", write("var x: 1..1"), "--csv", tmp_path / "out.txt").code == 0
    assert (tmp_path / "out.txt").read_text() == "variable,index,value\nx,,1\n"
