"""A problem rewritten for depth-first search, which meets many states and stores few."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from srch.native import Array
from srch.problem import build
from srch.problem.expr import Expr, Var, variables_of
from srch.problem.initial import initial_states
from srch.problem.problem import Estimate, PlanningProblem, RawPlan, RawState, next_values
from srch.problem.rewrite import columns_over, tabulate
from srch.search.compiled.layout import Layout
from srch.search.compiled.problem import CompiledProblem
from srch.search.compiled.splitting import split_operators
from srch.search.compiled.successors import PreparedOperator, WrittenOut, largest_tabulated
from srch.search.compiled.tables import Tables
from srch.search.compiled.tallies import tallied
from srch.search.compiled.writer import Writer
from srch.system.budget import Budget
from srch.system.paths import threshold

_MOST_REWRITTEN = 512  # operators
_MOST_PASSED = 6  # variables
_MOST_INLINED = 480  # lines, over all copies of the estimate


class IncrementalProblem(CompiledProblem):
    """It has the successors and estimates of the problem. Its operators are split, and its states carry the
    estimate's sums, so its plans and states must be translated.
    """

    def __init__(self, problem: PlanningProblem, budget: Budget, estimate: Estimate | None) -> None:
        self.original = problem
        self.origins: list[int] = []  # of each operator, if they were rewritten
        self.split: PlanningProblem | None = None  # with those operators, before the sums were added
        self._tallies: dict[Var, Expr] = {}
        if len(problem.operators) <= threshold(_MOST_REWRITTEN, large=0):
            cases = split_operators(problem.operators, budget.check)
            self.origins = [origin for origin, _ in cases]
            problem = self.split = replace(problem, operators=[case for _, case in cases])
            if estimate:
                first = len(problem.variables)
                self._tallies, operators, expr = tallied(
                    estimate.expr, problem.operators, first, budget.check
                )
                problem = replace(
                    problem, operators=operators, variables=(*problem.variables, *self._tallies)
                )
                estimate = estimate._replace(expr=expr)
        self.estimate = estimate  # in terms of the sums
        super().__init__(problem, budget)

    def offering(self) -> Callable[..., Iterator[Any]] | None:
        """The generator that `Offers` writes, unless a successor must be built before it can be judged."""
        problem, estimate = self.problem, self.estimate
        if any(problem.constraints) or (estimate and estimate.faults) or self.is_indexed:
            return None
        tables = Tables(self.budget.check)
        offers = Offers(problem, self._steps, self.layout, tables, estimate.expr if estimate else build.ZERO)
        offer: Callable[..., Iterator[Any]] = self._load(offers.lines, tables)["offer"]
        return offer

    def starts(self) -> Iterator[Array]:
        return map(self.start, initial_states(self.original, self.budget.check))

    def start(self, state: RawState) -> Array:
        """Pack a state of the original problem."""
        sums = columns_over(self._tallies.values(), lambda variable: [state[variable.index]], 1)
        return self.pack((*state, *(column[0] for column in sums)))

    def origin(self, operator: int) -> int:
        return self.origins[operator] if self.origins else operator

    def translated(self, plan: RawPlan) -> RawPlan:
        """A plan in the original problem's terms."""
        return RawPlan(plan.initial[: len(self.original.variables)], [*map(self.origin, plan.steps)])


class Offers(WrittenOut):
    """The source of the generator `offer(states, at, out, end, stack, g)`, for a `records.stack.Stack`.

    It yields a state's successors, the last first, and builds only those that the searcher pushes. An
    estimate that reads few variables is worked out from their next values, before anything is built.
    """

    def __init__(
        self,
        problem: PlanningProblem,
        steps: list[PreparedOperator],
        layout: Layout,
        tables: Tables,
        estimate: Expr,
    ) -> None:
        self.estimate = tabulate([estimate], largest_tabulated())[0]
        self.estimated = variables_of([self.estimate])
        self.looks_ahead = len(self.estimated) <= _MOST_PASSED
        super().__init__(problem, steps, layout, tables)

    def _written_out(self, steps: list[PreparedOperator]) -> list[str]:
        code = Writer(self.layout, self.tables)
        if self.looks_ahead:
            parameters = code.parameters(self.estimated)
        else:
            parameters = "states, at"
            code.load_words()
        code.line(f"return {code.value(self.estimate)}")
        hint = ["@inline"] if len(code.lines) * len(steps) <= _MOST_INLINED else []
        _, *body = super()._written_out(steps[::-1])
        return [
            *(*hint, f"def next_estimate({parameters}):", *code.lines),
            *(
                "def offer(states, at, out, end, stack, g):",
                "    if False: yield  # even with no steps",
                *body,
            ),
        ]

    def _tree(self, code: Writer, steps: list[PreparedOperator], passed: set[Expr], depth: int) -> None:
        """What the estimates of sure steps read is worked out first, so a mispredicted branch loses less."""
        for step in steps if self.looks_ahead else ():
            if passed.issuperset(step.gates) and not step.tests:
                self._next_inputs(code, step)
        super()._tree(code, steps, passed, depth)

    def _next_inputs(self, code: Writer, step: PreparedOperator) -> str:
        """The values that the estimate reads, after a step."""
        after = next_values(step.effects, lambda cell: cell)
        return ", ".join(code.value(after.get(variable, variable)) for variable in self.estimated)

    def _append(self, code: Writer, step: PreparedOperator, operator: str, leave: str) -> None:
        def build_successor() -> None:
            code.copy_state()
            code.effects(step.effects)

        code.line(f"if not stack.admits({operator}): {leave}")
        if self.looks_ahead:
            arguments = self._next_inputs(code, step)
        else:
            build_successor()
            arguments = "out, end"
        cost = code.value(step.cost)
        code.line(f"if not stack.propose(g, {cost}, next_estimate({arguments})): {leave}")
        code.line("yield stack.child")
        code.line(f"if not stack.child.is_wanted: {leave}")
        if self.looks_ahead:
            build_successor()
        code.line(f"end = stack.keep(at, end, {operator})")
