"""Short names for states and values, as a course writes them in tables and diagrams."""

from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby

from srch.problem.declarations import Named
from srch.problem.domain import Domain
from srch.problem.problem import Problem, RawState
from srch.problem.trace import Choice, Filling, IterationStart, Node, Order, SearchTrace
from srch.problem.values import Value, as_text

LONGEST_NAME = 48
_MOST_VALUES = 12  # listed in a set


class StateNames:
    """A state is its variables' values, in brackets if several. If any is too long, all are numbered."""

    def __init__(self, problem: Problem, states: Iterable[RawState], longest: int = LONGEST_NAME) -> None:
        self._names: dict[RawState, str] = dict.fromkeys(states, "")
        declarations = problem.named
        self.numbered = False
        for state in self._names:
            name = self._names[state] = state_name(problem, state)
            if len(name) > longest:
                self.numbered = True
                self._names = {each: f"s{number}" for number, each in enumerate(self._names)}
                break
        self.legend: str | None = None
        if self.numbered:
            self.legend = "States are too long to write out, so they are numbered as they are met."
        elif len(declarations) > 1:
            self.legend = f"A state is written {_joined([each.name for each in declarations])}."

    def __getitem__(self, state: RawState) -> str:
        return self._names[state]


def state_name(problem: Problem, state: RawState) -> str:
    return _joined([_short(each, state) for each in problem.named])


def _joined(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def _short(declaration: Named, state: RawState) -> str:
    value = declaration.value(state)
    if not isinstance(value, dict):
        return as_text(value)
    if all(isinstance(item, bool) for item in value.values()):
        return f"{{{', '.join(as_text(key) for key, holds in value.items() if holds)}}}"
    gap = "" if all(len(as_text(item)) == 1 for item in value.values()) else " "
    rows = groupby(value.items(), lambda pair: _row(pair[0]))
    return "/".join(gap.join(as_text(item) for _, item in row) for _, row in rows)


def _row(key: Value) -> Value:
    return key[:-1] if isinstance(key, tuple) else ()


class VariableNames:
    """Variables and their values, by index."""

    def __init__(self, problem: Problem) -> None:
        self._variables = problem.variables
        self._owners = {cell.index: each for each in problem.declarations for cell in each.cells}

    def __getitem__(self, variable: int | None) -> str:
        return "(a variable of the solver's)" if variable is None else self._variables[variable].name

    def decode(self, variable: int, code: int) -> Value:
        return self._owners[variable].decode(code)

    def listed(self, variable: int, values: Domain) -> str:
        """Runs of integers are written as ranges, and a long list is abridged."""
        texts: list[str] = []
        shown = 0
        for lo, hi in values.intervals:
            first, last = self.decode(variable, lo), self.decode(variable, hi)
            is_run = type(first) is int and hi - lo > 2
            codes = range(lo, hi + 1)[: _MOST_VALUES - len(texts)]
            texts += (
                [f"{first}..{last}"] if is_run else [as_text(self.decode(variable, code)) for code in codes]
            )
            shown += hi - lo + 1 if is_run else len(codes)
            if len(texts) >= _MOST_VALUES:
                break
        return ", ".join(texts) + (f" and {values.size - shown:,} more" if shown < values.size else "")

    def choice(self, variable: int | None, values: Domain) -> str:
        if variable is None or not values:
            return self[variable]
        return f"{self[variable]} {'=' if values.size == 1 else 'in'} {self.listed(variable, values)}"

    def chosen(self, event: Choice) -> str:
        if event.is_padding:
            return f"{self[event.variable]} is past the end"
        return self.choice(event.variable, event.values)


class NodeNames:
    """The states of a search's nodes. In a constraint model, a state is the values assigned so far."""

    def __init__(self, trace: SearchTrace, longest: int = LONGEST_NAME) -> None:
        filled = [state for event in trace.events if isinstance(event, Filling) for state in event.states]
        self._trace = trace
        self._longest = longest
        self.states = StateNames(trace.problem, [*(node.state for node in trace.nodes), *filled], longest)
        self.legend = self.states.legend
        if trace.assigns:
            self._variables = VariableNames(trace.assigns.problem)
            names = [self._variables[variable] for variable in trace.assigns.order]
            self.legend = f"A state lists the values given so far to {', '.join(names[:8])}"
            self.legend += ", ..." if len(names) > 8 else "."

    def __getitem__(self, node: Node) -> str:
        if not self._trace.assigns:
            return self.states[node.state]
        problem, order = self._trace.assigns.problem, self._trace.assigns.order
        assigned, domains = order[: node.state[len(order)]], [each.domain for each in problem.variables]
        for at in assigned:
            domains[at] = Domain.between(node.state[at], node.state[at])
        padding, decode = problem.padding(domains), self._variables.decode
        text = " ".join("-" if at in padding else as_text(decode(at, node.state[at])) for at in assigned)
        return f"[{text}]" if len(text) + 2 <= self._longest else f"[...{text[5 - self._longest :]}]"

    def step(self, node: Node) -> str | None:
        """The step between a node and its parent."""
        if node.operator is None:
            return None
        if not self._trace.assigns or node.backward:
            return self._trace.problem.operators[node.operator].label
        variable = self._trace.assigns.order[node.depth - 1]
        return self._variables.choice(variable, Domain.between(node.state[variable], node.state[variable]))


def bound_of(trace: SearchTrace, start: IterationStart) -> int | Decimal | None:
    """The bound of an iteration as the model would write it: a depth, or a cost."""
    if start.bound is None or trace.order is Order.DEPTH:
        return start.bound
    return trace.problem.amount(start.bound)
