"""Refuses a string literal that is compared with a variable which can never hold it.

Grounding notes each constant that meets a variable. The notes are judged at the end, since one comparison, in
a loop or a `def`, may meet several variables, and a string that any of them can hold is no slip.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest

from srch.errors import ModelError, Span
from srch.ground.context import Meeting
from srch.ground.symbolic import Codebook, brief, holds_strings
from srch.problem.values import Value, ValueSet, written
from srch.syntax import tree
from srch.syntax.tree import Op

_SHORTEST_WORD = 4  # letters; shorter words, like `Ward A` and `Ward B`, differ by one on purpose
_SHORTEST_IN_A_TABLE = 3  # a map's `a` and `A` differ on purpose
_LIKENESS = 0.8
_WORD = re.compile(r"[^\W\d_]+|\d+")

Place = tuple[int, ...]  # where a string stands in nested tuples
Strings = frozenset[str]


class Spelling:
    def __init__(self, module: tree.Module, domains: Sequence[tuple[tree.Expr, Codebook]]) -> None:
        """`domains` has the expression and the values of each variable that holds strings."""
        self.statements = module.statements
        self.domains = domains
        self.constants = {
            each.name.name: each.value for each in self.statements if isinstance(each, tree.Const)
        }
        self.functions = {each.name.name for each in self.statements if isinstance(each, tree.Def)}

    def refuse_misspelt(self, meetings: Collection[Meeting]) -> None:
        matched: dict[str, set[Span]] = {}
        missed: dict[tuple[Span, str], Strings] = {}
        for span, book, constant in meetings:
            for place, texts in _strings(
                constant if isinstance(constant, Codebook) else Codebook([constant])
            ).items():
                held = _strings(book).get(place, frozenset())
                for text in self._literals.keys() & texts if held else ():
                    if text in held:
                        matched.setdefault(text, set()).add(span)
                    else:
                        missed.setdefault((span, text), held)
        for (span, text), held in sorted(missed.items(), key=lambda each: (each[0][0].start, each[0][1])):
            if span not in matched.get(text, ()):
                self._judge(span, text, held, is_matched_elsewhere=text in matched)

    def _judge(self, span: Span, text: str, held: Strings, is_matched_elsewhere: bool) -> None:
        """A literal that reaches the comparison through a name is refused only if no variable can hold it."""
        literals = self._literals[text]
        own = [each for each in literals if span.start <= each[0].span.start < span.end]
        if not own and (is_matched_elsewhere or any(text in values for values in self._is_written)):
            return
        is_table = held not in self._is_written  # a constant that a variable picks from
        near = None if is_table and len(text) < _SHORTEST_IN_A_TABLE else nearest(text, held)
        for literal, parent in own or literals:
            is_meant_alone = bool(own) or self._is_passed_alone(parent)
            if (near is not None and near not in _listed_in(parent)) or (
                self._is_written.get(held) and is_meant_alone
            ):
                advice = f"Its values are {brief(ValueSet.of(sorted(held)))}."
                cause = f"`{span.excerpt}` uses {written(text)}, which the variable can never hold."
                if is_table:
                    cause = f"`{span.excerpt}` uses {written(text)}, which is none of the values there."
                raise ModelError(
                    cause, advice if near is None else f"Did you mean {written(near)}?", literal.span
                )

    def _is_passed_alone(self, parent: object) -> bool:
        """Whether a literal is a whole constant or argument. In a collection it may have other uses."""
        if isinstance(parent, tree.Call):
            return parent.function.name in self.functions
        return isinstance(parent, tree.Const | tree.Let)

    @cached_property
    def _literals(self) -> dict[str, list[tuple[tree.Literal, object]]]:
        found: dict[str, list[tuple[tree.Literal, object]]] = {}
        for literal, parent in string_literals(self.statements):
            found.setdefault(str(literal.value), []).append((literal, parent))
        return found

    @cached_property
    def _is_written(self) -> dict[Strings, bool]:
        """For the strings of each variable, whether the model spells them out."""
        found: dict[Strings, bool] = {}
        for domain, book in self.domains:
            for held in _strings(book).values():
                found[held] = found.get(held, True) and self._spells_out(domain)
        return found

    def _spells_out(self, domain: tree.Expr) -> bool:
        """Whether no parameter or computation decides which strings a domain has."""
        pending, seen = [domain], set()
        while pending:
            match node := pending.pop():
                case (
                    tree.Literal() | tree.Arithmetic(links=(tree.Link(op=Op.RANGE),)) | tree.Name(name="bool")
                ):
                    pass
                case tree.Name() if node.name in self.constants:
                    pending += [] if node.name in seen else [self.constants[node.name]]
                    seen.add(node.name)
                case tree.SetOf() | tree.ListOf() | tree.TupleOf():
                    pending += node.items
                case tree.DictOf():
                    pending += [key for key, _ in node.pairs]
                case tree.Arithmetic():
                    pending += [node.first, *(link.operand for link in node.links)]
                case tree.Call(function=tree.Name(name="keys" | "set" | "sorted" | "product" | "words")):
                    pending += node.arguments
                case tree.Call(function=tree.Name(name="lists" | "subsets")):
                    pending += node.arguments[:1]
                case tree.Name() if any(_declares_symbol(each, node.name) for each in self.statements):
                    pass
                case _:
                    return False
        return True


def string_literals(roots: Sequence[object]) -> Iterator[tuple[tree.Literal, object]]:
    """Each with its parent, but for those that are data, indexes, or text that is only shown."""
    pending = [*reversed(roots)]
    while pending:
        parent = pending.pop()
        for node in (
            ()
            if isinstance(parent, tree.Param | tree.Table | tree.Assert | tree.Setting)
            else tree.children(parent)
        ):
            if not isinstance(node, tree.Literal):
                pending.append(node)
            elif isinstance(node.value, str) and not isinstance(parent, tree.Subscript | tree.FString):
                yield node, parent


def _listed_in(parent: object) -> list[Value]:
    """A collection that lists two near spellings means both. A dict's values may well repeat one badly."""
    items: Sequence[tree.Expr] = parent.items if isinstance(parent, tree.SetOf | tree.ListOf) else ()
    if isinstance(parent, tree.DictOf):
        items = [key for key, _ in parent.pairs]
    return [each.value for each in items if isinstance(each, tree.Literal)]


def _declares_symbol(statement: tree.Statement, name: str) -> bool:
    return isinstance(statement, tree.EnumDef) and any(
        each.name == name for each in (statement.name, *statement.symbols)
    )


def _strings(book: Codebook) -> dict[Place, Strings]:
    if Spelling not in book.derived:
        found: dict[Place, Strings] = {}
        pending: list[tuple[Place, Sequence[Value]]] = [((), book.values)] * holds_strings(*book.kinds)
        for place, values in pending:  # which grows meanwhile
            if texts := [value for value in values if isinstance(value, str)]:
                found[place] = frozenset(texts)
            if len(texts) < len(values):
                columns = zip_longest(*(value for value in values if isinstance(value, tuple)))
                pending += [((*place, at), column) for at, column in enumerate(columns)]
        book.derived[Spelling] = found
    strings: dict[Place, Strings] = book.derived[Spelling]
    return strings


def nearest(text: str, known: Collection[str]) -> str | None:
    """One that differs only in case, accents and punctuation, or else by a slip in one word."""
    words, close = _words(text), None
    for candidate in sorted(known) if words else ():
        others = _words(candidate)
        if "".join(words) == "".join(others) and _digits(text) == _digits(candidate):
            return candidate
        if close is None and len(words) == len(others):
            changed = [pair for pair in zip(words, others, strict=True) if pair[0] != pair[1]]
            close = candidate if len(changed) == 1 and _is_slip(*changed[0]) else None
    return close


def _words(text: str) -> list[str]:
    plain = (each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return _WORD.findall("".join(plain).casefold())


def _digits(text: str) -> list[str]:
    """With their signs and points: "1.5", "15" and "-15" are no spellings of one another."""
    return re.findall(r"^[-+]?\d+|\d+", text)


def _is_slip(a: str, b: str) -> bool:
    """One letter added, lost or changed, two swapped, or a long word that is nearly the same."""
    from difflib import SequenceMatcher

    if max(len(a), len(b)) < _SHORTEST_WORD or not (a + b).isalpha():
        return False
    here, there = a, b
    while here and there and here[0] == there[0]:
        here, there = here[1:], there[1:]
    while here and there and here[-1] == there[-1]:
        here, there = here[:-1], there[:-1]
    if max(len(here), len(there)) == 1 or (len(here) == 2 and here == there[::-1]):
        return True
    return len(a) >= 2 * _SHORTEST_WORD and SequenceMatcher(None, a, b).ratio() >= _LIKENESS
