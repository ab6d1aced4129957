"""A player's place: the steps taken in a planning model, or the values set in a constraint model."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from srch.errors import ModelError, UsageError
from srch.ground.inspection import Bindings, Reason
from srch.ground.symbolic import brief
from srch.problem.declarations import Entry, cells_of
from srch.problem.evaluator import Program
from srch.problem.expr import Expr, Var, conjuncts, variables_of
from srch.problem.globals.distinct import AllDifferent
from srch.problem.initial import starting_at
from srch.problem.outcome import Options
from srch.problem.problem import Condition, ConstraintProblem, PlanningProblem
from srch.problem.values import written
from srch.results.answers import Amount, State, Step
from srch.results.result import Result
from srch.solvers import AUTO
from srch.solving.run import result_of
from srch.stepping.cells import Cells, VariableFinder
from srch.stepping.completion import best_completion, with_helpers
from srch.stepping.space import StateSpace
from srch.stepping.starts import start_of
from srch.system.budget import Budget

STARTS_LISTED = 20


class PartialPlan:
    """A plan in the making."""

    def __init__(self, space: StateSpace, budget: Budget) -> None:
        self.space = space
        self.starts = list(islice(self.space.initial_states(budget), STARTS_LISTED + 1))
        if not self.starts:
            raise UsageError(
                "The model has no initial state, so there is nothing to play.", "`srch run` says why."
            )
        self.initial = self.starts[0]
        self.steps: list[Step] = []
        self.chosen = self.space.problem.chosen

    @property
    def state(self) -> State:
        return self.steps[-1].state if self.steps else self.initial

    @property
    def cost(self) -> Amount:
        return sum(step.cost for step in self.steps)

    @property
    def packed_cost(self) -> int:
        """As solvers compare it. The walk must be at a goal."""
        total = sum(int(Fraction(step.cost) * 10**self.space.problem.digits) for step in self.steps)
        return self.space.stepper.evaluator.cost(tuple(self.state.codes), total)

    def choices(self) -> tuple[list[Step], list[Reason]]:
        """The steps that apply, and the faults that others meet."""
        codes, faults = tuple(self.state.codes), []
        steps: list[Step] = []
        for operator in self.space.stepper.candidates(codes):
            try:
                steps += filter(None, [self.space.step(codes, operator)])
            except ModelError as fault:
                faults.append(Reason.of_fault(fault))
        return steps, faults

    def start_with(self, values: str, budget: Budget) -> list[Reason]:
        """Begin again from the initial state that `x = 1, ...` describes, or say why there is none."""
        cells = Cells(self.space.variables)
        cells.read(values)
        start = start_of(self.space, cells, budget)
        if isinstance(start, list):
            return start
        self.initial, self.steps = State(self.space.problem, start), []
        return []

    def problem_from(self, state: State) -> PlanningProblem:
        return starting_at(self.space.problem, tuple(state.codes))

    def best_from_here(self, budget: Budget) -> Result:
        return result_of(self.problem_from(self.state), AUTO, Options(), budget)


class _Conjunct(NamedTuple):
    condition: Condition
    expr: Expr  # one of its conjuncts
    reads: list[Var]


class PartialAssignment:
    """An assignment in the making."""

    def __init__(self, problem: ConstraintProblem) -> None:
        self.problem = problem
        self.variables = VariableFinder(problem)
        self.versions: list[dict[Var, int]] = [{}]  # the last is the present one
        self._parts = [
            _Conjunct(each, part, variables_of([part]))
            for each in problem.constraints
            for part in conjuncts([each.expr])
        ]
        self._program = Program([part.expr for part in self._parts])

    @property
    def codes(self) -> dict[Var, int]:
        return self.versions[-1]

    @property
    def unset(self) -> list[Var | Entry]:
        """Helpers need not be set."""
        entries = (entry for each in self.problem.shown for entry in each.entries)
        return [entry for entry in entries if any(cell not in self.codes for cell in cells_of(entry))]

    @property
    def state(self) -> State:
        """With a stand-in for each value that is not set."""
        return State(self.problem, tuple(self.codes.get(var, var.lo) for var in self.problem.variables))

    def bindings(self, cells: Iterable[Var]) -> Bindings:
        """The names and the values of the variables that some cells belong to."""
        state, variables = self.state.codes, self.variables
        entries = dict.fromkeys(map(variables.entry_of, cells))
        return tuple((entry.name, written(variables.value(entry, state))) for entry in entries)

    def set(self, values: str) -> list[Reason]:
        """Take `x = 1, ...`, unless a value is outside its domain."""
        cells = Cells(self.variables)
        cells.read(values)
        if not cells.outside:
            self.versions.append(self.codes | cells.codes)
        return list(cells.outside.values())

    def clear(self, target: str) -> None:
        declaration, cell = self.variables.target(target)
        cleared = set(cells_of(cell) if cell else declaration.cells)
        self.versions.append({var: code for var, code in self.codes.items() if var not in cleared})

    def broken(self) -> list[Reason]:
        """The constraints that the values set so far already break."""
        reasons: dict[int, Reason] = {}
        for condition, cells in self._breaches():
            name = f"The constraint `{condition.name}`" if condition.name else "A constraint"
            reason = Reason(
                "constraint",
                "These values meet a fault." if condition.fault else f"{name} is broken.",
                condition.span,
                tuple((name, brief(value)) for name, value in condition.loop_values),
                self.bindings(cells),
            )
            reasons.setdefault(id(condition), reason)
        return list(reasons.values())

    def _breaches(self) -> Iterator[tuple[Condition, list[Var]]]:
        codes = self.state.codes
        for (condition, expr, reads), holds in zip(self._parts, self._program(codes), strict=True):
            if not holds and all(var in self.codes for var in reads) and not isinstance(expr, AllDifferent):
                yield condition, reads
            elif not holds and isinstance(expr, AllDifferent):
                known = [arg for arg in expr.args if all(var in self.codes for var in variables_of([arg]))]
                seen: dict[int, int] = {}
                for at, value in enumerate(Program(known)(codes)):
                    if seen.setdefault(value, at) != at:
                        yield condition, variables_of([known[seen[value]], known[at]])

    def judged(self, budget: Budget) -> tuple[State, list[Reason]]:
        """The state and what it breaks. Once the player has set every value, the helpers are found too."""
        if (broken := self.broken()) or self.unset:
            return self.state, broken
        codes = with_helpers(self.problem, self.codes, budget)
        return (self.state, [codes]) if isinstance(codes, Reason) else (State(self.problem, codes), [])

    def best_completion(self, budget: Budget) -> Result:
        return best_completion(self.problem, self.codes, budget)
