"""Planning without sensing. A state of the new problem is a *belief*: the states that the agent may be in.

It is an ordinary planning problem with the same operators, so every solver takes it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from srch.errors import UsageError, counted
from srch.problem import build
from srch.problem.declarations import Container, Declaration, Entry
from srch.problem.domain import Domain
from srch.problem.evaluator import Evaluator, describe
from srch.problem.expr import Expr, Var
from srch.problem.families import expressions, with_expressions
from srch.problem.initial import initial_states
from srch.problem.problem import (
    Condition,
    Effect,
    Fault,
    Kind,
    Operator,
    PlanningProblem,
    Problem,
    RawPlan,
    RawState,
    Requirement,
)
from srch.problem.rewrite import substitute
from srch.problem.values import Value
from srch.search.compiled.problem import CompiledProblem, Successor
from srch.system.budget import Budget
from srch.system.paths import threshold

_MOST_VARIABLES = 200_000  # of a belief
_MOST_SHOWN = 8  # states of a belief
# A set of states merges more beliefs than copies of the variables do, so it may be this much wider.
_PREFERENCE_FOR_SETS = 64

Members = Callable[[Sequence[int]], list[RawState]]  # the states of a belief


def blind(problem: Problem, budget: Budget) -> PlanningProblem:
    if not isinstance(problem, PlanningProblem) or problem.kind is not Kind.PLANNING or problem.objective:
        raise UsageError("Only a planning model with no objective, opponent or chance can be solved blind.")
    starts = list(islice(initial_states(problem, budget.check), _MOST_VARIABLES + 1))
    if len(starts) <= 1:
        return problem
    width = len(starts) * len(problem.variables)
    most = threshold(min(_PREFERENCE_FOR_SETS * width, _MOST_VARIABLES), large=0)
    if graph := _reachable(problem, starts, most, budget):
        beliefs, members = _as_sets(problem, starts, graph, budget)
    elif width <= _MOST_VARIABLES:
        beliefs, members = _as_copies(problem, starts, budget)
    else:
        raise UsageError(
            "The model has too many initial states to be solved blind.", "Narrow them with `initially`."
        )

    def show(belief: Sequence[int]) -> list[Value]:
        states = members(belief)
        listed = [f"  {describe(problem, state)}" for state in states] if len(states) <= _MOST_SHOWN else []
        return ["\n".join([counted(len(states), "possible state"), *listed])]

    def replay(plan: RawPlan) -> int:
        evaluator = Evaluator(problem)
        plans = [RawPlan(start, plan.steps) for start in starts]
        for each in plans:
            evaluator.replay(each)
        return sum(
            map(max, zip(*([cost for _, cost in evaluator.walk(each)] for each in plans), strict=True))
        )

    return replace(beliefs, show=show, pictures=[{}], initially=Requirement(), replay_blind=replay)


def _reachable(
    problem: PlanningProblem, starts: list[RawState], most: int, budget: Budget
) -> dict[RawState, list[Successor]] | None:
    """None if there are more than `most` states."""
    compiled, graph, pending = CompiledProblem(problem, budget), {}, list(starts)
    seen = set(starts)
    for state in pending:  # which grows meanwhile
        budget.check()
        if len(seen) > most:
            return None
        graph[state] = compiled.successors(state)
        compiled.raise_fault()
        new = dict.fromkeys(each.state for each in graph[state] if each.state not in seen)
        seen.update(new)
        pending += new
    return graph


def _as_sets(
    problem: PlanningProblem,
    starts: list[RawState],
    graph: Mapping[RawState, list[Successor]],
    budget: Budget,
) -> tuple[PlanningProblem, Members]:
    """One boolean for each state: whether it is possible."""
    evaluator, span = Evaluator(problem), problem.declarations[0].span
    keys = tuple(f"{number}: {describe(problem, state)}" for number, state in enumerate(graph, 1))
    possible = {
        state: Var(at, f"possible[{keys[at]}]", Domain.between(0, 1)) for at, state in enumerate(graph)
    }
    steps: list[dict[RawState, Successor]] = [{} for _ in range(len(problem.operators))]
    for state, successors in graph.items():
        for successor in successors:
            steps[successor.operator][state] = successor

    def none_of(states: Sequence[RawState]) -> Expr:
        return build.all_of(build.negation(possible[state]) for state in states)

    def worst(amounts: Mapping[RawState, int]) -> Expr:
        least = min(amounts.values(), default=0)  # some state is always possible
        rises = (build.scale(possible[state], amount - least) for state, amount in amounts.items())
        return build.shift(build.maximum([build.ZERO, *rises]), least)

    def lifted(operator: Operator, taken: Mapping[RawState, Successor]) -> Operator:
        budget.check()
        sources: dict[RawState, list[Var]] = {state: [] for state in taken}
        for state, successor in taken.items():
            sources.setdefault(successor.state, []).append(possible[state])
        effects = tuple(
            Effect((possible[state],), build.ZERO, build.any_of(before), build.TRUE, operator.span)
            for state, before in sources.items()
            if before != [possible[state]]
        )
        applies = none_of([state for state in graph if state not in taken]) if taken else build.FALSE
        cost = worst({state: successor.cost for state, successor in taken.items()})
        return Operator(
            operator.name,
            operator.arguments,
            operator.span,
            (Condition(applies, operator.span),),
            (),
            effects,
            cost,
            (),
        )

    beliefs = replace(
        problem,
        variables=tuple(possible.values()),
        declarations=(Declaration("possible", span, keys, tuple(possible.values()), bool),),
        first=tuple(int(at < len(starts)) for at in range(len(graph))),
        constraints=Requirement(),
        operators=list(map(lifted, problem.operators, steps)),
        goal=Requirement(
            (Condition(none_of([state for state in graph if not evaluator.is_goal(state)]), span),)
        ),
        estimates=tuple(
            each._replace(expr=worst({state: evaluator.estimate(each, state) for state in graph}), faults=())
            for each in problem.estimates
        ),
    )
    return beliefs, lambda belief: [state for state, is_in in zip(graph, belief, strict=True) if is_in]


def _as_copies(
    problem: PlanningProblem, starts: list[RawState], budget: Budget
) -> tuple[PlanningProblem, Members]:
    """A copy of the variables for each start, which all take each step together."""
    width = len(problem.variables)
    copies = [
        {
            var: Var(at * width + var.index, f"{var.name} from start {at + 1}", var.domain, var.order)
            for var in problem.variables
        }
        for at in range(len(starts))
    ]

    def everywhere(expr: Expr) -> list[Expr]:
        budget.check()
        return [substitute([expr], copy)[0] for copy in copies]

    def faults(own: Sequence[Fault]) -> tuple[Fault, ...]:
        return tuple(_fault_in(copy, fault) for copy in copies for fault in own)

    def required(own: Requirement) -> Requirement:
        return Requirement(
            tuple(each._replace(expr=build.all_of(everywhere(each.expr))) for each in own.conditions),
            faults(own.faults),
        )

    def lifted(operator: Operator) -> Operator:
        budget.check()
        each = [with_expressions(operator, substitute(expressions(operator), copy)) for copy in copies]
        return operator._replace(
            preconditions=tuple(condition for one in each for condition in one.preconditions),
            domain_checks=tuple(condition for one in each for condition in one.domain_checks),
            effects=tuple(
                effect._replace(cells=tuple(map(copy.__getitem__, effect.cells)))
                for one, copy in zip(each, copies, strict=True)
                for effect in one.effects
            ),
            cost=build.maximum(one.cost for one in each),
            faults=faults(operator.faults),
        )

    beliefs = replace(
        problem,
        variables=tuple(var for copy in copies for var in copy.values()),
        declarations=tuple(
            _declaration_in(copy, each, f" from start {at}")
            for at, copy in enumerate(copies, 1)
            for each in problem.declarations
        ),
        first=tuple(value for start in starts for value in start),
        constraints=required(problem.constraints),
        operators=list(map(lifted, problem.operators)),
        goal=required(problem.goal),
        estimates=tuple(
            each._replace(expr=build.maximum(everywhere(each.expr)), faults=faults(each.faults))
            for each in problem.estimates
        ),
    )
    return beliefs, lambda belief: list(
        dict.fromkeys(tuple(belief[at : at + width]) for at in range(0, len(belief), width))
    )


def _declaration_in(copy: Mapping[Var, Var], declaration: Declaration, suffix: str) -> Declaration:
    def moved(cells: Sequence[Var]) -> tuple[Var, ...]:
        return tuple(map(copy.__getitem__, cells))

    if whole := declaration.whole:
        entries = tuple(
            Entry(e.name + suffix, e.domain, e.length and copy[e.length], moved(e.places), e.decode, e.encode)
            for e in whole.entries
        )
        whole = Container(whole.name + suffix, whole.span, whole.keys, entries)
    return declaration._replace(name=declaration.name + suffix, cells=moved(declaration.cells), whole=whole)


def _fault_in(copy: Mapping[Var, Var], fault: Fault) -> Fault:
    def moved(expr: Expr) -> Expr:
        return substitute([expr], copy)[0]

    return fault._replace(
        when=moved(fault.when), cause=lambda read: fault.cause(lambda expr: read(moved(expr)))
    )
