"""Mutations of whole tokens, groups and lines, which get past a parser far more often than those of bytes."""

import re
from itertools import pairwise
from pathlib import Path

from srch.ground.functions import FUNCTIONS

_TOKEN = re.compile(
    r'"""[\s\S]*?"""|"[^"\n]*"|\d+(?:\.\d+)?|[?:]?\w+(?:-[a-z]+)*|[-+:=!<>]=|\*\*|//|\.\.|\s+|.'
)
_NUMBERS = ["0", "1", "2", "3", "-1", "7", "64", "0.5", "0.0", "1.25", "1e3", "007", "1,5", "1_000", "٣", "²"]
_EXTREMES = [*map(str, (2**31, 2**62, 2**63 - 1, 2**63, -(2**63), 10**30)), "9" * 5000, "0." + "0" * 17 + "1"]
_OPERATORS = ["+", "-", "*", "//", "%", "**", "..", "|", "&", "==", "!=", "<", ">=", "in", "and", "implies"]
_VALUES = ["true", '""', '"a"', '"1"', '"a,b\\n1,2"', "()", "(0,)", "(0, 1)", "[]", "[0, 1]", "{}", "{0: 1}"]
_VALUES += ["[[1, 2], [3]]", "(1..3)", "(1..0)", "{1, 3}", "[(0, 1), (1, 1)]", "{(0, 0): 0}", "(0..10**12)"]
_KEYWORDS = set(re.findall(r'"([a-z]+)"', (Path(__file__).parents[2] / "grammar/srch.lark").read_text()))
_BEFORE_A_VALUE = {*_OPERATORS, *"=(,[:>", ":=", "+=", "<=", "or", "not", "if", "else", "when", "pre", "cost"}
_BEFORE_A_VALUE |= {"goal", "constraint", "show", "minimize", "maximize"}
_ODDITIES = [
    *"()[]{},;:=.\"'\\@#-|&*!?\t\n\r\0\x1b\ufeff\u2028\u0301é猴",
    "null",
    "NaN",
    "true",
    "---",
    '"""',
]


def mutated(rng, text, others, vocabulary):
    """`others` are texts to borrow from; `vocabulary` gives a phrase of the language, from names in use."""
    for _ in range(rng.choice([1] * 7 + [2, 2, 4])):
        tokens = _TOKEN.findall(text) or [" "]
        donor = _TOKEN.findall(rng.choice(others)) if rng.random() < 0.25 else tokens
        text = "".join(rng.choice(_MUTATIONS)(rng, tokens, donor or tokens, vocabulary))
    return text


def _place(rng, tokens, fits=str.strip):
    for _ in range(30):
        if fits(tokens[at := rng.randrange(len(tokens))]):
            break
    return at


def _is_name(token):
    return (token[0].isalpha() or token[0] == "?") and token not in _KEYWORDS and token not in FUNCTIONS


def _operand(rng, tokens):
    """A name, literal or bracket where a value is expected, with the brackets that follow it at once."""
    solid = [at for at, token in enumerate(tokens) if token.strip()]
    places = [
        at
        for before, at in pairwise(solid)
        if tokens[before] in _BEFORE_A_VALUE and tokens[at] not in _KEYWORDS and tokens[at] not in ")]}-"
    ]
    at = (
        rng.choice(places)
        if places and rng.random() < 0.8 and tokens[0] != "("
        else _place(rng, tokens, _opens)
    )
    end = _group(tokens, at).stop
    while end < len(tokens) and tokens[end] in "([":
        end = _group(tokens, end).stop
    return slice(at, end)


def _opens(token):
    return _is_name(token) or token[0].isdigit() or token[0] in '"([{'


def _group(tokens, at):
    """The token at a place, with all that it opens."""
    depth = 0
    for end in range(at, len(tokens)):
        depth += (tokens[end] in "([{") - (tokens[end] in ")]}")
        if depth <= 0:
            break
    return slice(at, end + 1)


def _like_for_like(rng, tokens, donor, _):
    token = tokens[at := _place(rng, tokens, lambda each: each[0].isalnum() or each in _OPERATORS)]
    if token[0].isdigit():
        tokens[at] = rng.choice(_EXTREMES if rng.random() < 0.3 else _NUMBERS)
    elif token in _OPERATORS:
        tokens[at] = rng.choice(_OPERATORS)
    elif token in FUNCTIONS:
        tokens[at] = rng.choice(list(FUNCTIONS))
    else:
        tokens[at] = donor[_place(rng, donor, _is_name if _is_name(token) else _KEYWORDS.__contains__)]
    return tokens


def _graft(rng, tokens, donor, _):
    tokens[_operand(rng, tokens)] = donor[_operand(rng, donor)]
    return tokens


def _phrase(rng, tokens, _, vocabulary):
    group = _operand(rng, tokens)
    names = list(filter(_is_name, tokens[max(0, group.start - 40) : group.stop + 20])) or ["x"]
    tokens[group] = [vocabulary(rng, ["".join(tokens[group])] * 2 + rng.choices(names, k=3))]
    return tokens


def _drop_or_repeat(rng, tokens, _, __):
    group = _group(tokens, _place(rng, tokens))
    tokens[group] = [*tokens[group], " "] * rng.choice([0, 0, 0, 2, 2, 300])
    return tokens


def _oddity(rng, tokens, _, __):
    text = "".join(tokens)
    at = rng.randrange(len(text))
    return [text[:at], rng.choice(_ODDITIES), text[at + rng.choice([0, 0, 1, 3, len(text)]) :]]


def _line(rng, tokens, donor, _):
    lines = "".join(tokens).splitlines(keepends=True)
    at = rng.randrange(len(lines))
    borrowed = ["\n", rng.choice("".join(donor).splitlines()), "\n"]
    lines[at : at + rng.randrange(2)] = borrowed if rng.random() < 0.7 else []
    return lines


_MUTATIONS = [*[_like_for_like] * 4, _graft, _graft, *[_phrase] * 4, _drop_or_repeat, _oddity, _line, _line]


def expression(rng, names, depth=2):
    """An expression that parses, whatever the kinds of its parts."""

    def part():
        return expression(rng, names, rng.randrange(depth))

    if not depth:
        return rng.choice(rng.choices([names, _VALUES, _NUMBERS[:10], _EXTREMES], [10, 6, 4, 1])[0])
    function, operator = rng.choice(list(FUNCTIONS)), rng.choice(_OPERATORS)
    forms = [
        *["{f}({})", "{f}({})", "{f}({}, {})", "{f}({}, {}, {})", "{f}({}, {}, {}, {})", "{f}([{}, {}])"],
        *["({} {o} {})"] * 5,
        *["(-{})", "(not {})", "({} if {} else {})", "({})[{}]", "({})[{}, {}]", "({}).km", "({}, {})"],
        *["[{}, {}]", "{{{}, {}}}", "{{{}: {}}}", 'f"{{ {} }}"', "{f}({}, default = {})"],
        *["{f}(i {o} {} for i in {})", "[{} for (i, j) in {} if {}]", "{{i: {} for i in {}}}"],
    ]
    return rng.choice(forms).format(part(), part(), part(), part(), f=function, o=operator)


def pddl_form(rng, names):
    forms = ["(and {} {})", "(or {} {})", "(not {})", "(imply {} {})", "(when {} {})", "(= {} {})", "({} {})"]
    forms += ["(forall (?x - {1}) {0})", "(exists (?x) {})", "(either {} {})", "(increase (total-cost) {})"]
    forms += ["()", "({})", "{} - {}", "{} (:derived {} {})", "{} (:constants {})", "{} (:types {} - {})"]
    return rng.choice(forms).format(*rng.choices([*names, rng.choice(_NUMBERS + _EXTREMES)], k=3))


def datum(rng, names):
    """A value as JSON, TOML, YAML or a table might write it."""
    forms = ["[{}]", "[{}, {}]", '{{"{}": {}}}', "({}, {})", '"{}"', "{} = {}", "{}: {}", "{}", "{}", "{}"]
    forms += ["&a [{}, *a]", "!!set {{{}}}", "!!binary {}", "!!int {}", "!!timestamp {}", "{{[{}]: {}}}"]
    others = ["null", "true", "inf", ".nan", "1e999", "1e-999999", "2024-02-30", "2024-01-01", "12:30:00"]
    pools = [names, names, _NUMBERS, _EXTREMES, _VALUES, others]
    return rng.choice(forms).format(*(rng.choice(rng.choice(pools)) for _ in range(2)))
