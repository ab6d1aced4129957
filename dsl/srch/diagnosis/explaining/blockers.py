"""What stood in the way of steps: each operator's checks, followed in order in the states reached."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from srch.diagnosis.explaining.reasons import Blockage, Idle, Reasons
from srch.errors import Span
from srch.problem.evaluator import Program
from srch.problem.expr import postorder
from srch.problem.families import extents, templates
from srch.problem.problem import Condition, Operator, PlanningProblem, RawState
from srch.problem.rewrite import columns_over
from srch.search.searchers.state_graph import StateGraph

_EFFORT = 1_000_000  # nodes evaluated
_MOST_OPERATORS = 3000
_PRE, _DOMAIN, _CONSTRAINT = range(3)  # the order of the checks


def find_blockers(graph: StateGraph, reasons: Reasons) -> None:
    problem = graph.problem.problem
    active, present = graph.active_names(), {each.name for each in templates(problem.operators)}
    suspects: list[int] = []  # the operators that never applied, or that more than a precondition can refuse
    for operator, indexes in extents(problem.operators):
        if operator.name not in active or operator.domain_checks or problem.constraints.conditions:
            suspects += indexes[: _MOST_OPERATORS + 1]
    tally = _Refusals(problem)
    if len(suspects) <= _MOST_OPERATORS:
        reasons.examined = tally.follow(graph, [problem.operators[at] for at in suspects])
    reasons.blocks = [
        Blockage(tally.first[key], key[0] == _DOMAIN, steps) for key, steps in tally.refused.most_common()
    ]
    for schema in problem.schemas:
        name, span = schema.name, schema.span
        if name not in present:
            reasons.idle.append(Idle(name, span, schema.stopper, schema.is_domain, is_constant=True))
        elif name not in active and reasons.saw_all:
            stage, stopper = tally.furthest.get(name, (_PRE, None))
            reasons.idle.append(Idle(name, span, stopper, stage == _DOMAIN))


class _Refusals:
    def __init__(self, problem: PlanningProblem) -> None:
        self.constraints = problem.constraints.conditions
        self.refused: Counter[tuple[int, Span]] = Counter()
        self.first: dict[tuple[int, Span], Condition] = {}
        self.furthest: dict[str, tuple[int, Condition]] = {}  # by the operator's name
        self._held = cache(Program([each.expr for each in self.constraints]))

    def follow(self, graph: StateGraph, operators: Sequence[Operator]) -> int:
        """Try the operators in the first states of the graph. Returns in how many."""
        if not operators:
            return graph.nodes.count
        checks = [check.expr for each in operators for check in each.preconditions + each.domain_checks]
        constraint_size = len(postorder(each.expr for each in self.constraints))
        size = len(graph.problem.problem.variables) + sum(
            1 + len(node.args) // 2 for node in postorder(checks)
        )
        size += len(checks) + len(operators) * (10 + constraint_size if constraint_size else 1)
        states = [graph.nodes.state(node) for node in range(min(graph.nodes.count, _EFFORT // size))]
        values = columns_over(checks, lambda var: [state[var.index] for state in states], len(states))
        column = dict(zip(checks, values, strict=True))
        for operator in operators if states else ():
            graph.problem.budget.check()
            passing: Sequence[int] = range(len(states))
            for stage, conditions in (_PRE, operator.preconditions), (_DOMAIN, operator.domain_checks):
                for condition in conditions:
                    holds, before = column[condition.expr], len(passing)
                    passing = [at for at in passing if holds[at]]
                    self._note(operator, stage, condition, before - len(passing))
            if self.constraints and passing:
                for at, steps in Counter(self._broken(operator, [states[at] for at in passing])).items():
                    self._note(operator, _CONSTRAINT, self.constraints[at], steps)
        return len(states)

    def _broken(self, operator: Operator, states: Sequence[RawState]) -> Iterator[int]:
        """The first constraint that the step breaks, from each state where it breaks one."""
        changes = operator.next_values()
        program = Program(list(changes.values()))
        for state in states:
            after = list(state)
            for var, value in zip(changes, program(state), strict=True):
                after[var.index] = value
            if 0 in (held := self._held(tuple(after))):
                yield held.index(0)

    def _note(self, operator: Operator, stage: int, condition: Condition, steps: int) -> None:
        if not steps:
            return
        known = self.furthest.get(operator.name)
        if known is None or (stage, condition.span.start) > (known[0], known[1].span.start):
            self.furthest[operator.name] = stage, condition
        if stage != _PRE:
            self.refused[stage, condition.span] += steps
            self.first.setdefault((stage, condition.span), condition)
