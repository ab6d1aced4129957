"""A planning model's states and steps, for anyone who wants to walk them."""

from collections.abc import Iterable, Iterator
from typing import Any

from srch.errors import InternalError, ModelError, UsageError, did_you_mean
from srch.ground.inspection import Reason
from srch.problem.evaluator import Program, evaluate, raise_fault
from srch.problem.initial import initial_states
from srch.problem.problem import PlanningProblem, RawState
from srch.problem.values import Value
from srch.results.answers import Amount, State, Step, is_state_of, plain
from srch.stepping.cells import VariableFinder
from srch.stepping.dialect import Dialect
from srch.stepping.notation import Matcher, StepCall, Unquoted, is_exact
from srch.stepping.stepper import Stepper
from srch.syntax import tree
from srch.system.arguments import budget_of, check_type
from srch.system.budget import Budget

_DOMAINS_KEPT = 64


class StateSpace:
    """A step is named in any form that `srch validate` accepts. A fault raises ModelError."""

    def __init__(self, problem: PlanningProblem, dialect: Dialect) -> None:
        self.problem = problem
        self.dialect = dialect
        self.inspector = dialect.inspector
        self.variables = VariableFinder(problem)
        self.stepper = Stepper(problem)
        self._headings: dict[int, tuple[str, str, tuple[Any, ...]]] = {}
        self._operators: dict[str, list[int]] = {}
        self._domains: dict[int, tuple[object, Matcher[Value]]] = {}
        self._estimates = {
            each.name: (each, Program([each.expr, *(fault.when for fault in each.faults)]))
            for each in problem.estimates
        }

    def initial_states(self, budget: Budget | None = None) -> Iterator[State]:
        """Each state that a plan may start from."""
        return (State(self.problem, codes) for codes in initial_states(self.problem, budget_of(budget).check))

    def successors(self, state: State) -> list[Step]:
        """The steps that apply, in the model's order; each holds the state that it leads to."""
        codes = self._codes(state)
        if self.has_stopped(codes):
            return []
        return [step for at in self.stepper.candidates(codes) if (step := self.step(codes, at))]

    def is_goal(self, state: State) -> bool:
        return self.stepper.evaluator.is_goal(self._codes(state))

    def to_move(self, state: State) -> str:
        """Who picks the step: "you", or in a game the "opponent" or "chance"."""
        from srch.problem.games import MOVERS, YOU, GameProblem

        problem = self.problem
        return MOVERS[
            evaluate(problem.mover, self._codes(state)) if isinstance(problem, GameProblem) else YOU
        ]

    def has_stopped(self, codes: RawState) -> bool:
        return self.problem.stops_at_goals and self.stepper.evaluator.is_goal(codes)

    def unmet_goals(self, state: State) -> list[Reason]:
        return self.inspector.unmet(tree.Goal, self._codes(state))

    def apply(self, state: State, label: str) -> Step:
        """Take one step. If it is not allowed, a UsageError says why."""
        result = self.attempt(state, label)
        if isinstance(result, Reason):
            raise UsageError(f"`{label}` is not allowed. {result}")
        return result

    def why_not(self, state: State, label: str) -> Reason | None:
        """What stops a step; None if it applies."""
        result = self.attempt(state, label)
        return result if isinstance(result, Reason) else None

    def attempt(self, state: State, label: str) -> Step | Reason:
        """The step, or what stops it."""
        check_type("label", label, str, "Write the step as a plan does, or give a step's `label`.")
        codes = self._codes(state)
        operator = self.operator(label, codes)
        try:
            if self.has_stopped(codes):
                return Reason(
                    "goal", "Play has stopped, since this is a goal.", self.problem.goal.conditions[0].span
                )
            if operator is not None and (step := self.step(codes, operator)):
                return step
        except ModelError as fault:
            return Reason.of_fault(fault)
        name, arguments = call = self._call(label)
        if name not in self.inspector.operators:
            names = list(self.inspector.operators)
            advice = did_you_mean(name, names) or f"The operators are: {', '.join(names[:20])}."
            return Reason("unknown", f"The model has no operator `{name[:60]}`.", advice=advice)
        if operator is not None:
            arguments = self.stepper.heading(operator).arguments
        if reason := self.inspector.refusal(name, arguments, self._pick, codes):
            return reason
        if operator is None and self.stepper.find(call):
            return Reason(
                "argument", "These arguments could mean several steps.", advice="Write them exactly."
            )
        raise InternalError(f"`{label}` does not apply, but no line of the model stops it.")

    def estimate(self, state: State, name: str | None = None) -> Amount:
        """The value of a heuristic or guide; by default of the first heuristic, or 0 if there is none."""
        check_type("name", name, str | None, "Give a heuristic's name.")
        name = name or next((each.name for each in self.problem.estimates if not each.is_guide), None)
        if name is None:
            return 0
        if name not in self._estimates:
            raise UsageError(
                f"The model has no heuristic or guide `{name}`.", did_you_mean(name, self._estimates)
            )
        estimate, program = self._estimates[name]
        value, *faults = program(self._codes(state))
        if 1 in faults:
            raise_fault(self.problem, estimate.faults, state.codes)
        return self.problem.amount(value)

    def estimates(self, state: State) -> dict[str, Amount]:
        return {name: self.estimate(state, name) for name in self._estimates}

    def step(self, codes: RawState, operator: int) -> Step | None:
        result = self.stepper.step(codes, operator)
        if result is None:
            return None
        if operator not in self._headings:
            heading = self.stepper.heading(operator)
            self._headings[operator] = heading.label, heading.name, plain(heading.arguments)
        return Step(*self._headings[operator], self.problem.amount(result[1]), State(self.problem, result[0]))

    def operator(self, label: str, codes: RawState) -> int | None:
        """The ground operator that a label means. Of several that share it, the cheapest that applies."""
        if label not in self._operators:
            self._operators[label] = self._namesakes(label)
        found = self._operators[label]
        if len(found) > 1:
            costs = {at: result[1] for at in found if (result := self.stepper.step(codes, at))}
            found = sorted(costs, key=costs.__getitem__) or found
        return found[0] if found else None

    def _namesakes(self, label: str) -> list[int]:
        """The operators that a label means. There are several only if they all have the same label."""
        found = self.stepper.find(self._call(label))
        is_plain = len({self.stepper.heading(at).label for at in found}) == 1
        return found if is_plain and self._is_meant(label, found[0]) else []

    def _is_meant(self, label: str, operator: int) -> bool:
        """Lenient matching must not turn `go("a")`, which constants rule out, into the step `go("A")`."""
        heading, call = self.stepper.heading(operator), self._call(label)
        if is_exact(call.arguments, heading.arguments):
            return True
        meant = self.inspector.arguments(call.name, call.arguments, self._pick)
        return meant is None or meant == heading.arguments

    def _pick(self, domain: Iterable[Value], typed: Value) -> list[Value]:
        known = self._domains.get(id(domain)) or (domain, Matcher((value, value) for value in domain))
        # The entry holds the domain itself, so that no other object can be given the same id.
        if len(self._domains) < _DOMAINS_KEPT:
            self._domains[id(domain)] = known
        return known[1].find(typed)

    def takes_text(self, name: str, text: str) -> bool:
        """Whether a text may mean the one argument of an operator, which is a string."""
        found = self.stepper.find(StepCall(name, (text,)))
        return any(list(map(type, self.stepper.heading(at).arguments)) == [str] for at in found)

    def label(self, name: str, arguments: str) -> str:
        """The step in a row of a table."""
        return self.dialect.write_step(name, arguments, self.takes_text(name, arguments))

    def names_operator(self, label: str) -> bool:
        try:
            return self._call(label).name in self.inspector.operators
        except UsageError:
            return False

    def _call(self, label: str) -> StepCall:
        call = self.dialect.read_step(label)
        if call.name in self.inspector.operators:
            return call
        names = self._pick(self.inspector.operators, Unquoted(call.name))
        return call._replace(name=names[0]) if len(names) == 1 else call

    def _codes(self, state: State) -> RawState:
        if not is_state_of(state, self.problem):
            raise UsageError(
                "This is not a state of this model.", "Take one from `initial_states` or a step."
            )
        return tuple(state.codes)
