"""A grammar as plain LALR tables.

Lark builds them, which takes many times as long as solving a small model. They are therefore cached
as JSON, and a run that finds them does not even import Lark.
"""

import functools
import json
import pkgutil
import re
from typing import NamedTuple

from srch.system import cache


def grammar_text(file: str) -> str:
    return (pkgutil.get_data("srch.grammar", file) or b"").decode()


GRAMMAR = grammar_text("srch.lark")
KEYWORDS = frozenset(re.findall(r'"([a-z]{2,})"', GRAMMAR))
STARTS = ["module", "expr"]
END = "$END"

_LAYOUT = "2"  # part of the cache key: change it whenever `_build` changes


class Rule(NamedTuple):
    name: str
    length: int
    kept: list[int]  # the positions that are not mere punctuation
    builder: str  # "" if the children are spliced into the parent's
    transparent: bool  # a single child stands for the whole


class Tables(NamedTuple):
    """A keyword or a sign is named by its text; any other token as in the grammar, a rule as <rule>."""

    token_pattern: str
    rules: list[Rule]
    actions: list[dict[str, int]]  # by state and symbol: the next state, or ~n to reduce by rule n
    first: dict[str, int]
    last: dict[str, int]


@functools.cache
def tables(grammar: str = GRAMMAR, starts: tuple[str, ...] = tuple(STARTS)) -> Tables:
    key = (_LAYOUT + grammar).encode()
    data = cache.load("grammar", key)
    if data is None:
        data = json.dumps(_build(grammar, starts), separators=(",", ":")).encode()
        cache.store("grammar", key, data)
    token_pattern, rules, *rest = json.loads(data)
    return Tables(token_pattern, [Rule(*rule) for rule in rules], *rest)


def _build(grammar: str, starts: tuple[str, ...]) -> Tables:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark = Lark(grammar, parser="lalr", lexer="basic", start=list(starts))
    table = lark.parse_interactive("", start=starts[0]).parser_state.parse_conf.parse_table

    terminals = sorted(
        lark.terminals, key=lambda terminal: (-terminal.priority, -len(terminal.pattern.value))
    )
    texts = {each.name: each.pattern.value for each in terminals if each.pattern.type == "str"}
    patterns = [
        f"(?P<{each.name}>{each.pattern.to_regexp()})" for each in terminals if each.name not in texts
    ]
    patterns += [re.escape(text) for text in texts.values() if text not in KEYWORDS]

    labels = texts | {rule.origin.name: f"<{rule.origin.name}>" for rule in lark.rules}
    rules = [
        Rule(
            labels[rule.origin.name],
            len(rule.expansion),
            [at for at, symbol in enumerate(rule.expansion) if not getattr(symbol, "filter_out", False)],
            rule.alias or ("" if rule.origin.name.startswith("_") else rule.origin.name),
            rule.options.expand1 and not rule.alias,
        )
        for rule in lark.rules
    ]
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    actions = [
        {
            labels.get(symbol, symbol): target if action is Shift else ~numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    return Tables("|".join(patterns), rules, actions, table.start_states, table.end_states)
