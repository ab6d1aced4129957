"""What is fuzzed. A target has examples, each a context and a text, and reads a text in a context."""

import io
import json
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import openpyxl

import srch
from differential.allowance import Allowance
from fuzz.mutation import datum, expression, mutated, pddl_form
from pddl.random_tasks import RandomTask
from random_models import constraint_model, planning_model
from search.support import GENERAL, running
from srch.data.documents import read_data
from srch.errors import LimitReached, ModelError, UsageError
from srch.ground import Typed
from srch.problem.outcome import Status
from srch.results.plain_data import dumps
from srch.views.documents import error_document
from srch.views.terminal import Terminal
from srch.views.text.errors import error_lines
from srch.views.text.results import result_lines
from srch.views.text.validation import validation_lines

GALLERY = {
    path.stem: path.read_text("utf-8") for path in sorted(Path(__file__).parents[2].glob("models/*.srch"))
}
_IN_PROCESS = [name for name in GENERAL if name not in ("auto", "cpsat", "python-constraint")]
_PROVED = (Status.OPTIMAL, Status.UNSOLVABLE)


class Target(NamedTuple):
    examples: Callable[[], list[tuple[object, str]]]
    read: Callable[[object, str], None]
    vocabulary: Callable[..., str]
    has_places: bool = True  # whether every ModelError must point into a text


def mutants(target, examples, seed):
    """Without end: the number of an example, and its text mutated."""
    rng, texts = Random(seed), [text for _, text in examples]
    while True:
        example = rng.randrange(len(texts))
        yield example, mutated(rng, texts[example], texts, target.vocabulary)


def outcome_of(target, context, text):
    """Whether a text gets an answer, an error or a limit. Any exception is a fault."""
    try:
        with running("python"):
            target.read(context, text)
    except LimitReached:
        return "limit"
    except (ModelError, UsageError) as error:
        span = error.span
        assert span or isinstance(error, UsageError) or not target.has_places, f"no place: {error}"
        assert not span or 0 <= span.start <= len(span.source.text), f"a place outside the text: {error}"
        _shown(error_lines(error, Terminal()), error_document(error))
        return "error"
    return "answer"


def _shown(lines, document):
    assert not any(re.search("[\x00-\x08\x1b]", line) for line in lines), "a control character is printed"
    json.loads(dumps(document), parse_int=str)


def _allowance(cpu_seconds=0.03):
    return Allowance(checks=2000, cpu_seconds=cpu_seconds)


def _loaded(text, params=None):
    return srch.loads(text, params, budget=_allowance(0.1))


def _solved(model, solver):
    result = model.solve(solver, horizon=4, explain=True, budget=(budget := _allowance()))
    budget.extend_for_output()
    _shown(result_lines(result, Terminal(columns=80)), result.as_dict())
    return result


# Models


def _models():
    texts = [
        *GALLERY.values(),
        _STAFF,
        *(make(n).text for n in range(15) for make in (planning_model, constraint_model)),
    ]
    return [(None, re.sub(r"(?m)(^|  +)# .*", "", text).strip()) for text in texts]


def _tasks():
    return [(None, RandomTask(seed).text) for seed in range(20)]


def _read_model(_, text):
    """Two solvers, which must not prove different things."""
    model = _loaded(text)
    first = _solved(model, "ucs" if model.kind == "planning" else "ac3")
    second = _solved(model, _IN_PROCESS[zlib.crc32(text.encode(errors="replace")) % len(_IN_PROCESS)])
    for proof, other in (first, second), (second, first):
        if proof.status in _PROVED and other.status is not Status.UNKNOWN:
            assert (proof.final is None) == (other.final is None), f"{proof} against {other}"
            assert other.status is not Status.OPTIMAL or proof.cost == other.cost, f"{proof} against {other}"


# Expressions of any kind, in each place of a small model

_NAMES = ["x", "x", "a", "a[x]", "p", "s", "on", "t", "A", "P", "km"]
_DECLARED = """enum P = {A, B} const km = {(0, 1): 2.5, (1, 1): 1}
    KIND x: 0..2 KIND a[0..2]: 0..2 KIND p: {(0, 1), (1, 1)} KIND s: P KIND on: bool KIND t: {"a", "1"} """
_VAR = _DECLARED.replace("KIND", "var") + "constraint a[0] == 1 and a[1] == 2 "
_STATE = _DECLARED.replace("KIND", "state").replace("]: 0..2", "]: 0..2 = 1")
_STATE += 'initially x == 0 and on and t == "a" goal x == 2 operator go effect x += 1 '
_PLACES = [_VAR + line for line in ("constraint §", "minimize §", "show §", "const c = § show c", "var y: §")]
_PLACES += [_VAR + line for line in ("constraint (§) == (§)", "constraint x in (§)", "var y[§]: bool")]
_PLACES += [
    _STATE + line for line in ("pre §", "cost §", "effect p := §", "effect a[§] += 1", "heuristic h = §")
]
_PLACES += [
    _STATE + line for line in ("effect a[0] += 1 for i in §", "operator o(i: §)", "state y: 0..1 = §")
]


def _expressions():
    texts = ["(x + 1)", "[a[x], x]", "(p + (0, 1))", "(x < 2)", "sum(i * x for i in a)", "(0..1)", "km[p]"]
    return [(place, text) for place in _PLACES for text in texts]


def _read_expression(place, text):
    _read_model(None, place.replace("§", text))


# Plans and assignments


def _answers():
    names = ["hanoi", "monkey", "missionaries", "romania", "maze", "send_more", "salesman", "box"]
    texts = [*map(GALLERY.get, names), *(RandomTask(seed).text for seed in range(8))]
    texts += [make(seed).text for seed in range(12) for make in (planning_model, constraint_model)]
    examples = []
    for model in [*map(srch.loads, texts), srch.loads(GALLERY["queens"], {"n": 4})]:
        with suppress(ModelError):
            for result in model.solve(), model.solve(find="all", budget=_allowance()):
                if result.final is not None and (result.count or 0) < 5:
                    forms = ["\n".join(result_lines(result, Terminal())), dumps(result.as_dict())]
                    forms += ["\n".join(result.plan.labels)] if result.plan else []
                    examples += [(model, text) for text in forms]
    return examples


def _read_answer(model, text):
    validation = model.validate(text, budget=(budget := _allowance()))
    budget.extend_for_output()
    _shown(validation_lines(validation, "plan", Terminal()), validation.as_dict())


# Parameters: tables, data files and `-p`

_TABLES = [
    "from,to,km,one_way\nStation,Market,4,no\nMarket,Harbour,2.5,yes\n",
    'Roads\n\nFrom;To;Km;One way\nStation;Market;4,5;no\n"Old; Town";Harbour;1.250,75;yes\n',
    'from\tto\tkm\tone_way\nStation\tHarbour\t"1,250.5"\tno\nPark\tHarbour\t3\tno\n',
]
_SHAPES = """
enum Peg = {A, B}
param n = 2 param price = 1.5 param on = true param peg = A param name = "x" param at = (0, 1)
param row = [1, 2] param some = {(0, 1)} param km = {(A, B): 2} param none = {}
var x: 0..n constraint x >= min(row) or on minimize price * x + km[A, B]
show f"{peg} {name} {at} {some} {none}"
"""
_DATA = {
    ".json": '{"n": 3, "price": 0.25, "peg": "B", "at": [1, 2], "some": [[1, 1]], "km": {"(A, B)": 4}}',
    ".toml": 'n = 3\non = false\nname = "é"\nrow = [4, 5]\nnone = [1]\n[km]\n"(A, B)" = 1.5\n',
    ".yaml": "n: 3\nprice: 2.5\npeg: B\nat: [1, 2]\nnone: {a: 1}\nrow:\n  - 4\n  - 5\nkm:\n  (A, B): 7\n",
}
_TYPED = {"n": "2 + 1", "price": "0.5", "peg": "b", "name": "Old Town", "at": "(1, 2)", "km": "{(A, B): 1}"}


_QUICK = """param roads = "from,to,km\\na,b,1" const Road = csv(roads) var x: indices(Road)
minimize Road[x].km show Road show csv(roads, "from", text = ["to"])"""


def _tables():
    examples = [((model, "roads"), table) for table in _TABLES * 2 for model in ("route", "quick")]
    for name, text in GALLERY.items():
        for parameter, default in re.findall(r'(?s)param (\w+) = """(.*?)"""', text):
            examples.append(((name, parameter), default))
    return examples


def _read_table(context, text):
    name, parameter = context
    _solved(
        _template(GALLERY.get(name, _QUICK)).with_params({parameter: text}, budget=_allowance(0.1)), "greedy"
    )


@cache
def _workbook_parts():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (
        ["from", "to", "km", "one_way"],
        ["Station", "Harbour", 2.5, "no"],
        ["Park", date.min, 3, True, "=C3*2", "#N/A"],
    ):
        book.active.append(row)
    book.active["C3"].number_format = "000"
    book.active.merge_cells("G2:G3")
    book.save(file)
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist() if "theme" not in name}


def _sheets():
    parts = [(name, text) for name, text in _workbook_parts().items() if name.startswith("xl/")]
    return parts + [part for part in parts if "worksheets" in part[0]] * 4


def _read_sheet(part, text):
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(path := Path(folder, "roads.xlsx"), "w") as archive:
            for name, content in (_workbook_parts() | {part: text}).items():
                archive.writestr(name, content.encode(errors="replace"))
        _read_table(("route", "roads"), path)


def _cell_name(rng, names):
    return rng.choice(
        [f'"{rng.choice(["A", "Z", "ZZZZZZZ", ""])}{10 ** rng.choice([0, 1, 2, 11]) - 1}"', datum(rng, names)]
    )


_STAFF = """enum Skill = {Senior, ICU}
param staff: table(name: text, hours: int, cost: number = 0.5, on_call: bool = false, from: time,
                   skills: list(Skill) = [], days: list(date) = [], nights: 0..28 = 28) = []
var pick: 0..len(staff)
minimize sum(staff[i].cost * staff[i].hours for i in indices(staff) if i != pick)
show staff
"""
_ROSTERS = {
    ".csv": "Staff\n\nName;Hours;Cost;On call;From;Skills;Days;Nights\n"
    'Ann;1.250;4,5 €;Yes;8:30;"senior; ICU";13/4/2027|3/4/2027;4\n007;8;;;1:15 pm;;6 March 2027;\n',
    ".json": '[{"name": "Ann", "hours": 8, "cost": 1.10, "from": "8:30", "skills": ["ICU"], "nights": null}]',
    ".toml": "[[staff]]\nname = 7\nhours = 8\nfrom = 08:30:00\ndays = [2027-03-01]\non_call = true\n",
    ".yaml": "staff:\n- &a {name: +44, hours: 010, from: 8:30, days: [2027-03-01]}\n- <<: *a\n  cost: 1e2\n",
}


def _read_roster(ending, text):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"staff{ending}")).write_bytes(text.encode(errors="surrogateescape"))
        model = _template(_STAFF).with_params({"staff": path}, budget=_allowance(0.1))
    _solved(model, "ac3")


def _read_data(name, text):
    if name in _DATA:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, f"data{name}")).write_bytes(text.encode(errors="surrogateescape"))
            params = read_data(path)
    else:
        params = {name: Typed(text)}
    _solved(_template(_SHAPES).with_params(params, budget=_allowance(0.1)), "ac3")


_template = cache(srch.loads)

TARGETS = {
    "srch": Target(_models, _read_model, expression),
    "expressions": Target(
        _expressions, _read_expression, lambda rng, names: expression(rng, names[:1] + _NAMES)
    ),
    "pddl": Target(_tasks, _read_model, pddl_form),
    "plans": Target(_answers, _read_answer, datum),
    "tables": Target(_tables, _read_table, datum),
    "declared": Target(lambda: [*_ROSTERS.items()], _read_roster, datum, has_places=False),
    "workbooks": Target(_sheets, _read_sheet, _cell_name),
    "data": Target(lambda: [*_DATA.items()] * 4 + [*_TYPED.items()], _read_data, datum, has_places=False),
}
