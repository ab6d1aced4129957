"""A planning problem as a PDDL domain and problem. `on[1] = A` is the fact `(on n1 a)`."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from srch.pddl.converted import Converted
from srch.pddl.naming import Namer, filled
from srch.pddl.splitting import STARTED, UNSTARTED, Fact, Strips, StripsAction
from srch.problem.expr import Expr
from srch.problem.problem import PlanningProblem
from srch.problem.values import Value, as_text, written

# What one PDDL reader or another takes for its own.
_RESERVED = """all always and assign at-most-once decrease define domain either end exists forall imply
    increase maximize minimize not number object or over preference problem sometime start total-cost
    total-time undefined when within"""


def from_srch(problem: PlanningProblem, title: str, check: Callable[[], None]) -> Converted:
    return _PddlWriter(problem, Strips(problem, check), check).texts(title)


def _wish(value: Value) -> str:
    return re.sub(r"(?<!\w)-(?=\d)", "minus", as_text(value).lower())


class _PddlWriter:
    def __init__(self, problem: PlanningProblem, strips: Strips, check: Callable[[], None]) -> None:
        self.problem = problem
        self.strips = strips
        self.check = check
        self.names = Namer("-", _RESERVED.split())
        # Planners such as Fast Downward take only whole costs. A Problem counts them in its smallest unit.
        costs, unit = {action.cost for action in strips.actions}, 10**problem.digits
        scales = (10**digits for digits in range(problem.digits + 1))
        self.scale = next(scale for scale in scales if all(cost * scale % unit == 0 for cost in costs))
        self._divisor = unit // self.scale
        self.priced = bool(costs - {unit})
        self._owners = {
            cell: (each, at) for each in problem.declarations for at, cell in enumerate(each.cells)
        }
        self._predicates: dict[str, str] = {}
        self._objects: dict[str, None] = {}
        self._atoms: dict[Fact, str] = {}

    def texts(self, title: str) -> Converted:
        strips, priced, name = self.strips, self.priced, self.names.name("title", title.lower())
        initial = [*self._all(strips.initial), *["(= (total-cost) 0)"] * priced]
        goal = self._all(strips.goal)
        actions = [line for at, action in enumerate(strips.actions) for line in self._action(at, action)]
        conditional = " :conditional-effects" * any(action.branches for action in strips.actions)
        domain = [
            f"(define (domain {name})",
            f"  (:requirements :strips{conditional}{' :action-costs' * priced})",
            *[filled("  (:constants ", self._objects, ")")] * bool(self._objects),
            filled("  (:predicates ", self._predicates.values() or ["(unused)"], ")"),
            *["  (:functions (total-cost) - number)"] * priced,
            *actions,
        ]
        problem = [
            f"(define (problem {name}-problem)",
            f"  (:domain {name})",
            filled("  (:init ", initial, ")"),
            filled("  (:goal (and ", goal, "))"),
            *["  (:metric minimize (total-cost))"] * priced,
        ]
        notes = list(self._notes())
        comments = [f"; {note}" for note in notes]
        texts = Converted(
            domain="\n".join(comments + domain) + ")\n", problem="\n".join(comments + problem) + ")\n"
        )
        texts.cost_scale, texts.notes = self.scale, notes
        return texts

    def _notes(self) -> Iterator[str]:
        if (scale := self.scale) != 1:
            yield f"Costs are multiplied by {scale} to make them whole; divide a plan's cost by {scale}."
        if any(action.cost // self._divisor >= 2**31 for action in self.strips.actions):
            yield "Some costs pass 32 bits, which many planners cannot hold; round them in the model."

    def _action(self, number: int, action: StripsAction) -> Iterator[str]:
        self.check()
        operator = action.operator
        wish = " ".join(map(_wish, (operator.name, *operator.arguments)))
        effects = self._changes(action)
        for branch in action.branches:
            condition, changes = " ".join(self._all(branch.needs)), " ".join(self._changes(branch))
            effects.append(f"(when (and {condition}) (and {changes}))")
        if self.priced:
            effects.append(f"(increase (total-cost) {action.cost // self._divisor})")
        yield f"\n  (:action {self.names.name(number, wish)}  ; {ascii(operator.label)[1:-1]}"
        yield "    :parameters ()"
        yield filled("    :precondition (and ", self._all(action.needs), ")")
        yield filled("    :effect (and ", effects, "))")

    def _changes(self, action: StripsAction) -> list[str]:
        return self._all(action.adds) + [f"(not {atom})" for atom in self._all(action.deletes)]

    def _all(self, facts: Iterable[Fact]) -> list[str]:
        return [self._atoms.get(fact) or self._atom(fact) for fact in dict.fromkeys(facts)]

    def _meaning(self, flag: Expr) -> str:
        var, values = flag.sole, self.strips.flags.get(flag)
        if var is None or values is None:
            return "started" if flag is STARTED else "unstarted" if flag is UNSTARTED else "goal met"
        word, listed = min(("in", values), ("not", var.domain - values), key=lambda pair: pair[1].size)
        decoded = map(self._owners[var][0].decode, islice(listed, 3))
        return " ".join([var.name, word, *map(_wish, decoded), "etc" * (listed.size > 3)])

    def _atom(self, fact: Fact) -> str:
        values: dict[str, Value] = {}
        if isinstance(fact, tuple):
            declaration, at = self._owners[fact[0]]
            predicate = self.names.name(("variable", declaration.name), declaration.name.lower())
            values = {} if declaration.keys is None else {"?index": declaration.keys[at]}
            values["?value"] = declaration.decode(fact[1])
        else:
            predicate = self.names.name(fact, self._meaning(fact).lower())
        objects = [self.names.name(("object", written(value)), _wish(value)) for value in values.values()]
        self._objects.update(dict.fromkeys(objects))
        self._predicates[predicate] = f"({' '.join([predicate, *values])})"
        atom = self._atoms[fact] = f"({' '.join([predicate, *objects])})"
        return atom
