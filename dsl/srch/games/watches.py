"""Testing a goal by what the last step changed.

Many goals are a choice among terms such as "these four cells are red". Play stops at the first goal, so
before a step no term held, and after it only one that names a new value can. A value *watches* its terms.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Final

from srch.native import I32, I64, Array, inline, trailing_zeros, wrap
from srch.native.arrays import filled
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Or, Var, as_fact, conjuncts, postorder
from srch.problem.rewrite import rebuild
from srch.search.compiled.layout import Layout

_MOST_FLAGS = 62
_WIDEST_WATCHED = 255  # the greatest value, less the least, of a variable in a term
_MOST_WORDS = 1 << 22  # of the patterns of all terms


def _facts(term: Expr) -> dict[Var, int]:
    """The values that a condition fixes, if it says no more than that and fixes several."""
    facts = [as_fact(part) for part in conjuncts([term])]
    fixed = {fact[0]: fact[1].lo for fact in facts if fact and fact[1].size == 1}
    is_narrow = all(variable.hi - variable.lo <= _WIDEST_WATCHED for variable in fixed)
    return fixed if len(fixed) == len(facts) > 1 and is_narrow else {}


class Watches:
    """`fired` gives a flag for each set of terms that an expression asks about: whether any holds."""

    width: Final[int]

    def __init__(self, goal: Expr, roots: Sequence[Expr], layout: Layout) -> None:
        """`self.roots` are the `roots`, reading `self.flags` in place of the terms."""
        self.width = layout.width
        self.promise = 0  # how many terms the step that `fired` last looked at has helped along
        choices = postorder([goal], lambda node: type(node) is not Or)
        terms = {term: facts for term in choices if (facts := _facts(term))}
        if sum(map(len, terms.values())) * 2 * self.width > _MOST_WORDS:
            terms = {}
        flags: dict[frozenset[Expr], Var] = {}
        new: dict[Expr, Expr] = {}
        for node in postorder(roots):
            asked = frozenset(arg for arg in node.args if arg in terms) if type(node) is Or else frozenset()
            if asked and (asked in flags or len(flags) < _MOST_FLAGS):
                flag = flags.setdefault(asked, Var(-1, "flag", Domain.between(0, 1)))
                new[node] = build.any_of([flag, *(new[arg] for arg in node.args if arg not in asked)])
            else:
                new[node] = rebuild(node, [new[arg] for arg in node.args])
        self.roots, self.flags = [new[root] for root in roots], list(flags.values())
        raised = {term: sum(1 << at for at, asked in enumerate(flags) if term in asked) for term in terms}
        self._file([(raised[term], facts) for term, facts in terms.items() if raised[term]], layout)

    def _file(self, terms: Sequence[tuple[int, dict[Var, int]]], layout: Layout) -> None:
        """A term's row has its flags, then each word's mask and pattern. It is filed under each fact."""
        watched = [0] * self.width
        fields = [0] * (
            4 * 64 * self.width
        )  # for each bit of a state: its field's shift, mask and first list
        lists: list[list[int]] = []
        for flags, facts in terms:
            row = [flags, *[0] * (2 * self.width)]
            for variable, value in facts.items():
                word, shift, mask, base = layout.fields[variable.index]
                row[1 + 2 * word] |= mask << shift
                row[2 + 2 * word] |= (value - base) << shift
            for variable, value in facts.items():
                word, shift, mask, base = field = layout.fields[variable.index]
                if not watched[word] & mask << shift:
                    watched[word] |= mask << shift
                    for bit in range(field.place, field.place + mask.bit_length()):
                        fields[4 * bit : 4 * bit + 3] = shift, mask, len(lists)
                    lists += [[] for _ in range(mask + 1)]
                lists[fields[4 * field.place + 2] + value - base] += row
        self.watched = filled(I64, map(wrap, watched))
        self.fields = filled(I32, fields)
        self.starts = filled(I32, accumulate(map(len, lists), initial=0))
        self.rows = filled(I64, (wrap(word) for rows in lists for word in rows))

    @inline
    def fired(self, states: Array, before: int, at: int) -> int:
        """The flags of the state at `at`, which one step made of the state at `before`."""
        flags = self.promise = 0
        for word in range(self.width):
            changed = (states[before + word] ^ states[at + word]) & self.watched[word]
            while changed:
                field = 4 * (64 * word + trailing_zeros(changed))
                shift = self.fields[field]
                mask = self.fields[field + 1]
                changed = wrap(changed & ~(mask << shift))
                own = self.fields[field + 2] + (states[at + word] >> shift & mask)
                row = self.starts[own]
                while row < self.starts[own + 1]:
                    misses = 0
                    for part in range(self.width):
                        misses |= (
                            states[at + part] & self.rows[row + 1 + 2 * part] ^ self.rows[row + 2 + 2 * part]
                        )
                    flags |= 0 if misses else self.rows[row]
                    self.promise += 1
                    row += 1 + 2 * self.width
        return flags
