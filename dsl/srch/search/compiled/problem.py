"""The generated functions of one problem, and the way back from packed states to the problem's own."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar, Final, NamedTuple, Self

from srch.errors import InternalError
from srch.native import I64, Array, inline, load, zeros
from srch.problem import build
from srch.problem.evaluator import Evaluator
from srch.problem.expr import Expr, conjuncts, postorder
from srch.problem.families import templates
from srch.problem.initial import initial_states
from srch.problem.problem import Estimate, Fault, PlanningProblem, RawState, any_fault
from srch.problem.rewrite import tabulate
from srch.search.compiled import runtime
from srch.search.compiled.layout import Layout
from srch.search.compiled.successors import WrittenOut, are_few, largest_tabulated, prepared, tests_in_turn
from srch.search.compiled.tables import Tables
from srch.search.compiled.writer import Writer
from srch.system.budget import Budget
from srch.system.paths import threshold

StateFunction = Callable[[Array, int], int]  # of the packed state at an offset in an array

# What was being evaluated when a fault was met, if not an operator.
GOAL = -1
_FIRST_ESTIMATE = -2  # and downwards
_LONGEST_INLINED = 120  # lines
_MOST_EFFECTS = 1000  # of plain operators that are written out
_MOST_NODES = 5000  # in their conditions and the goal


class Successor(NamedTuple):
    state: RawState
    operator: int
    cost: int


def _are_long_and_plain(problem: PlanningProblem) -> bool:
    """Whether a few operators have such long effects or conditions that tables serve them better too."""
    operators = problem.operators
    if sum(len(each.effects) for each in operators) <= _MOST_EFFECTS:
        tests = [
            [test.expr for test in each.preconditions] + [effect.when for effect in each.effects]
            for each in operators
        ]
        sizes = (len(postorder(roots)) for roots in [*tests, [problem.goal.holds]])
        if all(total <= _MOST_NODES for total in accumulate(sizes)):
            return False
    from srch.analysis.plain import Plainness

    return all(map(Plainness().of_operator, operators))


class CompiledProblem:
    """What a searcher knows of a problem.

    A function that meets a fault notes it and answers as if the step or goal were ruled out, so searchers
    need not test for faults: the driver calls `raise_fault` before it believes them.
    """

    width: Final[int]  # the words of a state
    stride: Final[int]  # the words of a successor: its state, operator and cost
    branching: int  # no state has more successors
    tolerates_faults: ClassVar[bool] = False

    def __init__(self, problem: PlanningProblem, budget: Budget) -> None:
        self.problem = problem
        self.budget = budget
        self.layout = Layout(problem)
        self.width = self.layout.width
        self.stride = self.width + 2
        self.fault = zeros(I64, self.width + 2)  # whether one was met, its operator or code, and the state
        self._estimators: dict[Estimate, StateFunction] = {}
        self.size = 0  # the lines of generated code
        self.gate_inputs = 0  # that an expansion and a goal test may read (see `rows.py`)
        operators = templates(problem.operators)
        self.steps_may_fault = bool(problem.constraints.faults) or any(each.faults for each in operators)
        self.is_indexed = not are_few(len(problem.operators)) or _are_long_and_plain(problem)
        if not self.is_indexed:
            self._steps = prepared(problem, budget.check)
            self.branching = len(self._steps)
            self.is_goal = self._goal_as_code()
        else:
            self._index()

    def _index(self) -> None:
        """Write the functions of a problem with many operators, as rows of tables wherever it is plain."""
        from srch.search.compiled.indexed import Indexed
        from srch.search.compiled.rows import Rows

        successors = Indexed(self.problem, self.layout, Tables(self.budget.check), self.budget)
        self.expand, self.branching = (
            self._with_constraints(successors.lines, successors.tables),
            successors.most,
        )
        self.gate_inputs = successors.gate_inputs
        goal, tables = self.problem.goal, Tables(self.budget.check)
        rows, conditions = Rows(self.layout, tables), conjuncts([goal.holds])
        if goal.faults or not all(map(rows.plainness.of_condition, conditions)):
            self.is_goal = self._goal_as_code()
            return
        tables.set_root([rows.all_of(conditions)])
        self.gate_inputs += rows.gate_inputs
        opening, state = rows.state()
        body = [*opening, f"return passes(table, table[table[0]], {state})"]
        lines = ["@inline", "def is_goal(states, at):", *(f"    {line}" for line in body)]
        self.is_goal = self._load(lines, tables)["is_goal"]

    def _goal_as_code(self) -> StateFunction:
        tables, goal = Tables(self.budget.check), self.problem.goal
        lines = self._function(tables, "is_goal", goal.holds, goal.faults, self._noting(GOAL))
        is_goal: StateFunction = self._load(lines, tables)["is_goal"]
        return is_goal

    @cached_property
    def expand(self) -> Callable[..., int]:
        """For few operators it is written on first use, since IDA* often has a function of its own."""
        tables = Tables(self.budget.check)
        return self._with_constraints(
            WrittenOut(self.problem, self._steps, self.layout, tables).lines, tables
        )

    def _with_constraints(self, lines: Sequence[str], tables: Tables) -> Callable[..., int]:
        constraints = self.problem.constraints
        allows = self._function(
            tables, "allows", constraints.holds, constraints.faults, "return -1", shared=True
        )
        expand: Callable[..., int] = self._load([*lines, *allows], tables)["expand"]
        return expand

    def reused(self, problem: PlanningProblem, budget: Budget) -> Self:
        """The same code, for a problem that differs only in its starts. Only one may search at a time."""
        reused = copy(self)
        reused.problem, reused.budget = problem, budget
        return reused

    def estimator(self, estimate: Estimate) -> StateFunction:
        """An estimate as a function of a packed state. A problem may have any number of them."""
        if estimate not in self._estimators:
            tables, code = Tables(self.budget.check), _FIRST_ESTIMATE - len(self._estimators)
            lines = self._function(tables, "estimate", estimate.expr, estimate.faults, self._noting(code))
            self._estimators[estimate] = self._load(lines, tables)["estimate"]
        return self._estimators[estimate]

    def _load(self, lines: Sequence[str], tables: Tables) -> dict[str, Any]:
        """Run generated source, and return what it defines."""
        self.budget.check()
        self.size += len(lines)
        operators = len(self.problem.operators)
        marks, summary = zeros(I64, (operators >> 6) + 1), zeros(I64, (operators >> 12) + 1)
        arrays = {**tables.finished(), "fault": self.fault, "marks": marks, "summary": summary}
        return load("\n".join(lines), {**vars(runtime), **arrays, "inline": inline})

    def _noting(self, code: int) -> str:
        return f"note_fault(fault, {code}, states, at, {self.width}); return 0"

    def _function(
        self,
        tables: Tables,
        name: str,
        result: Expr,
        faults: Sequence[Fault],
        on_fault: str,
        shared: bool = False,
    ) -> list[str]:
        """The source of a function of a packed state."""
        self.budget.check()
        code = Writer(self.layout, tables)
        code.load_words()
        result, fault = tabulate([result, any_fault(faults)], largest_tabulated())
        if fault is not build.FALSE:
            code.line(f"if {code.value(fault)}: {on_fault}")
        if result.is_condition:
            for test in tests_in_turn(code.require_values(result, "return 0")):
                code.line(f"if not {code.value(test)}: return 0")
            result = build.TRUE
        code.line(f"return {code.value(result)}")
        hint = [] if shared or len(code.lines) > threshold(_LONGEST_INLINED, large=0) else ["@inline"]
        return [*hint, f"def {name}(states, at):", *code.lines]

    def starts(self) -> Iterator[Array]:
        return map(self.pack, initial_states(self.problem, self.budget.check))

    def pack(self, state: RawState) -> Array:
        return memoryview(array("q", self.layout.pack(state)))

    def unpack(self, states: Array, at: int) -> RawState:
        return self.layout.unpack(states[at : at + self.width])

    def successors(self, state: RawState) -> list[Successor]:
        """For callers in Python. Searchers call `expand`, on packed states."""
        buffer = zeros(I64, self.branching * self.stride)
        return [
            Successor(self.unpack(buffer, at), buffer[at + self.width], buffer[at + self.width + 1])
            for at in range(0, self.expand(self.pack(state), 0, buffer, 0), self.stride)
        ]

    def raise_fault(self) -> None:
        """If a fault was met, have the reference evaluator explain it."""
        if not self.fault[0]:
            return
        code, state, evaluator = self.fault[1], self.unpack(self.fault, 2), Evaluator(self.problem)
        if code == GOAL:
            evaluator.is_goal(state)
        elif code <= _FIRST_ESTIMATE:
            evaluator.estimate([*self._estimators][_FIRST_ESTIMATE - code], state)
        else:
            # Code for few operators may try them in either order, but the first one's fault is reported.
            for operator in range(code if self.is_indexed else 0, code + 1):
                evaluator.step(state, operator)
        raise InternalError("The search met a fault that the reference evaluator does not.")


class Tolerant(CompiledProblem):
    """A problem whose faults do not end a search. A step that meets one does not apply."""

    tolerates_faults = True

    def raise_fault(self) -> None:
        self.fault[0] = 0
