"""Why there is no answer, in the model's own terms."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from srch.diagnosis.explaining.reasons import RawRepair
from srch.diagnosis.kinds import explain
from srch.errors import Added, Span
from srch.ground.symbolic import Coded, Store, Symbolic, Term
from srch.problem.evaluator import evaluate
from srch.problem.expr import Var, variables_of
from srch.problem.problem import Condition, Problem, unscaled
from srch.problem.values import Symbol, Value, written
from srch.results.answers import Amount, Plan, State, plain, walked
from srch.results.plain_data import for_json, without_none
from srch.system.budget import Budget

_LONGEST_QUOTED = 100


class LineInstance(NamedTuple):
    """One instance of a line of the model."""

    span: Span
    name: str  # of a constraint; for a domain's check, of the variable
    values: dict[str, Any]  # of the line's loops
    written: dict[str, str]  # the same, as the model would write them
    bounds: tuple[tuple[Span, Amount, Amount], ...]  # of the sides of a comparison that is always false

    @property
    def written_values(self) -> str:
        """As in `r = 1, c = 2`."""
        return ", ".join(f"{name} = {value}" for name, value in self.written.items())

    def as_dict(self, exact: bool = False) -> dict[str, Any]:
        bounds = [{"text": span.excerpt, "least": lo, "most": hi} for span, lo, hi in self.bounds]
        values = {name: _as_json(value) for name, value in self.values.items()}
        document = without_none(
            name=self.name or None, **_quotation(self.span), values=values or None, bounds=bounds or None
        )
        return for_json(document, exact)


class Unused(NamedTuple):
    """An operator that applies in no reachable state."""

    name: str
    span: Span
    stopped_by: LineInstance | None
    by_domain: bool  # `stopped_by` is an effect that leaves its variable's domain
    is_constant: bool  # no arguments pass its constant checks


class Blocker(NamedTuple):
    """A constraint line, or an effect's domain, that refused steps whose preconditions held."""

    clause: LineInstance
    is_domain: bool
    steps: int


class Repair(NamedTuple):
    """Some cases to drop, and a solution of the rest."""

    dropped: list[LineInstance]
    moves: list[Amount | None]  # for each case, how far its bound could move instead, if it has one
    smallest: bool  # it is proved that fewer cases will not do
    solution: State

    def as_dict(self, exact: bool = False) -> dict[str, Any]:
        pairs = zip(self.dropped, self.moves, strict=True)
        dropped = [without_none(**clause.as_dict(exact=True), move=move) for clause, move in pairs]
        return for_json(
            {"dropped": dropped, "smallest": self.smallest, "solution": self.solution.as_json()}, exact
        )


@dataclass(frozen=True)
class Explanation:
    """A field that does not apply is None or empty."""

    proof: str | None
    conflict: list[LineInstance] | None  # in a planning model, what leaves it no initial state
    minimal: bool
    is_total: bool  # `proof` adds up the cases of `conflict`
    repair: Repair | None
    domains: list[Span]  # the declarations of the variables that the conflict reads
    states: int | None  # the reachable states that were seen; the fields below describe only those
    all_states: bool
    never_met: list[LineInstance]
    never_together: list[LineInstance]
    nearest: Plan | None
    missed: list[LineInstance]  # the goals that fail after `nearest`
    unused: list[Unused]
    blocked: list[Blocker]
    examined: int  # the states in which `blocked` was counted
    stopped: str | None  # the limit or fault that cut the explanation short

    def as_dict(self, exact: bool = False) -> dict[str, Any]:
        def each(clauses: list[LineInstance] | None) -> list[dict[str, Any]] | None:
            return [clause.as_dict(exact=True) for clause in clauses] if clauses else None

        plan = self.nearest
        nearest = plan is not None and without_none(
            initial=plan.initial.as_json() if plan.chosen else None,
            plan=plan.labels,
            state=plan.final.as_json(),
            missed=each(self.missed),
        )
        unused = [
            without_none(
                operator=name, line=span.line, stopped_by=by and _check(by, domain), constant=constant
            )
            for name, span, by, domain, constant in self.unused
        ]
        blocked = [{**_check(clause, domain), "steps": steps} for clause, domain, steps in self.blocked]
        document = without_none(
            proof=self.proof,
            conflict=each(self.conflict),
            minimal=self.minimal if self.conflict else None,
            domains=[_quotation(span) for span in self.domains] or None,
            repair=self.repair and self.repair.as_dict(exact=True),
            states=self.states,
            all_states=None if self.states is None else self.all_states,
            never_met=each(self.never_met),
            never_together=each(self.never_together),
            nearest=nearest or None,
            unused=unused or None,
            blocked=blocked or None,
            examined=self.examined if plan is not None else None,
            stopped=self.stopped,
        )
        return for_json(document, exact)


def quoted(span: Span) -> str:
    """A span's text on one line, with room for a whole constraint."""
    text = " ".join(span.source.text[span.start : span.end].split())
    return text if len(text) <= _LONGEST_QUOTED else text[: _LONGEST_QUOTED - 3] + "..."


def _quotation(span: Span) -> dict[str, Any]:
    file = span.source.name if isinstance(span.source, Added) else None
    return without_none(file=file, line=span.line, text=quoted(span))


def _check(clause: LineInstance, is_domain: bool) -> dict[str, Any]:
    return {
        **without_none(**{"domain" if is_domain else "name": clause.name or None}),
        **_quotation(clause.span),
    }


def _as_json(value: Any) -> Any:
    """Loops may run over sets and dicts, which JSON cannot hold as they are."""
    if isinstance(value, dict):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_as_json, value), key=repr)
    if isinstance(value, range):
        return f"{value.start}..{value.stop - 1}"
    return [*map(_as_json, value)] if isinstance(value, list | tuple) else value


def _named(value: Value) -> Value:
    """A loop may run over variables, which go by their names."""
    match value:
        case Term(expr=Var(name=name)) | Coded(expr=Var(name=name)) | Store(name=name):
            return Symbol(name, "", 0)
        case Symbolic():
            return Symbol("...", "", 0)
        case tuple() | list() if not isinstance(value, Symbol):
            return type(value)(map(_named, value))
        case dict():
            return {key: _named(item) for key, item in value.items()}
    return value


def line_instance(problem: Problem, condition: Condition) -> LineInstance:
    values = [(name, _named(value)) for name, value in condition.loop_values]
    return LineInstance(
        condition.span,
        condition.name,
        {name: plain(value) for name, value in values},
        {name: written(problem.readable(value)) for name, value in values},
        _bounds(condition),
    )


def _bounds(condition: Condition) -> tuple[tuple[Span, Amount, Amount], ...]:
    """What the sides of a comparison can be, if no values of theirs meet it."""
    for inequality in condition.inequalities():
        if inequality.excess.lo > 0:
            sides = sorted((inequality.lesser, inequality.greater), key=lambda side: side.span.start)
            return tuple(
                (span, unscaled(expr.lo, inequality.digits), unscaled(expr.hi, inequality.digits))
                for span, expr in sides
                if expr.lo < expr.hi
            )
    return ()


def _repair(problem: Problem, repair: RawRepair) -> Repair:
    def move(condition: Condition) -> Amount | None:
        for each in condition.inequalities():
            if not each.is_conclusion and (excess := evaluate(each.excess, repair.solution)) > 0:
                return unscaled(excess, each.digits)
        return None

    solution, dropped, is_smallest = repair
    return Repair(
        [line_instance(problem, each) for each in dropped],
        [*map(move, dropped)],
        is_smallest,
        State(problem, solution),
    )


def explanation_of(problem: Problem, budget: Budget) -> Explanation:
    """Why a problem that a solver has proved unsolvable is so."""
    found, instance = explain(problem, budget), partial(line_instance, problem)
    read = set(variables_of(each.expr for each in found.conflict or ()))
    return Explanation(
        proof=found.proof,
        conflict=None if found.conflict is None else [*map(instance, found.conflict)],
        minimal=found.is_minimal,
        is_total=found.is_total,
        repair=found.repair and _repair(problem, found.repair),
        domains=[each.span for each in problem.named if not read.isdisjoint(each.cells)],
        states=found.states,
        all_states=found.saw_all,
        never_met=[*map(instance, found.never_met)],
        never_together=[*map(instance, found.never_together)],
        nearest=found.nearest and walked(problem, found.nearest),
        missed=[*map(instance, found.missed)],
        unused=[Unused(name, span, by and instance(by), *kind) for name, span, by, *kind in found.idle],
        blocked=[Blocker(instance(condition), domain, steps) for condition, domain, steps in found.blocks],
        examined=found.examined,
        stopped=found.stopped,
    )
