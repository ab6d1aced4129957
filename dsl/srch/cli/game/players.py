"""The commands of `srch play`, for each kind of model."""

import re
from collections.abc import Iterable, Iterator
from typing import cast

from srch.api.model import Model
from srch.cli.game.prompt import Command, Prompt
from srch.cli.session import Session
from srch.errors import UsageError
from srch.ground.inspection import Reason
from srch.problem.evaluator import AssignmentJudge
from srch.problem.problem import ConstraintProblem
from srch.problem.values import written
from srch.results.answers import State, Step
from srch.stepping.playing import STARTS_LISTED, PartialAssignment, PartialPlan
from srch.stepping.validation import Judgement, optimum
from srch.system.budget import Budget
from srch.views.terminal import printable
from srch.views.text import play as view
from srch.views.text.results import soft_lines
from srch.views.text.validation import merits, reason_lines


def _number(text: str, most: int, what: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= most):
        raise UsageError(
            f"There is no {what} {text[:20]}.", f"Give a number from 1 to {most}." if most else ""
        )
    return int(text)


def undone(text: str, most: int) -> int:
    """How many moves `undo` takes back."""
    if not most:
        raise UsageError("There is nothing to undo.")
    return _number(text or "1", most, "way to undo")


class PlanPlayer(Prompt):
    moves = ("NUMBER or STEP", "Take a step by its number, or by typing it.")

    def __init__(self, model: Model, session: Session, budget: Budget, seconds: float) -> None:
        self.walk, self.space = PartialPlan(model.space, budget), model.space
        super().__init__(model, session, budget, seconds)

    def own_commands(self) -> list[Command]:
        return [
            Command("undo [N]", "Take back the last step, or N of them.", self._undo),
            Command("restart", "Go back to the start.", self._restart),
            Command("hint", "Name the next step of a best plan from here.", self._hint),
            Command("why STEP", "Say what stops a step.", self._why),
            Command("goal", "List the goals that are not met.", self._goal),
            Command("steps", "List every step that applies.", self._steps),
            Command("estimates", "Give the value of each heuristic and guide.", self._estimates),
            Command("start [N or VALUES]", "List the initial states, or begin from one.", self._start),
        ]

    def opening(self) -> Iterator[str]:
        if len(self.walk.starts) > 1:
            yield from [*view.start_lines(self.walk), "Until you choose, this is the first."]
        yield from self.position()

    def position(self) -> Iterator[str]:
        yield from view.walk_lines(self.walk, self.terminal)
        if self.space.is_goal(self.walk.state):
            yield from self._announcement()
            if not self.space.problem.objective:  # with one, a better goal may lie beyond
                return
        steps, faults = self.walk.choices()
        yield from reason_lines(faults[:1], self.terminal)
        yield from view.choice_lines(steps, self.terminal)

    def _announcement(self) -> list[str]:
        walk = self.walk
        with self.solving() as budget:
            best = optimum(walk.problem_from(walk.initial), walk.packed_cost, budget)
        scope = " (from this start)" if len(walk.starts) > 1 else ""
        played = Judgement.costing(walk.packed_cost, walk.state, len(walk.steps))
        return [
            f"{self.terminal.paint('goal reached:', 'bold green')} {merits(played, best)}{scope}",
            "`save FILE` keeps the plan; `undo`, `restart` and `quit` also work.",
        ]

    def history(self) -> list[str]:
        return view.history_lines(self.walk)

    def known_state(self) -> State:
        return self.walk.state

    def words(self) -> list[str]:
        return [printable(step.label) for step in self.walk.choices()[0]]

    def is_move(self, line: str) -> bool:
        return line.rstrip(".").isdecimal() or self.space.names_operator(line)

    def _step(self, text: str) -> Step | Reason:
        if not text.rstrip(".").isdecimal():
            return self.space.attempt(self.walk.state, text)
        steps, _ = self.walk.choices()
        return steps[_number(text.rstrip("."), len(steps), "step") - 1]

    def move(self, line: str) -> Iterable[str]:
        step = self._step(line)
        if isinstance(step, Reason):
            return self._refusal(line, step)
        self.walk.steps.append(step)
        return self.position()

    def _refusal(self, text: str, reason: Reason) -> list[str]:
        verdict = f"{self.terminal.paint('not allowed:', 'bold red')} {printable(text)}"
        return [verdict, *reason_lines([reason], self.terminal)]

    def _why(self, text: str) -> list[str]:
        text = text if self.is_move(text) else text.removeprefix("not ")
        step = self._step(text)
        if isinstance(step, Reason):
            return self._refusal(text, step)
        return [printable(f"{step.label} is allowed here, and costs {written(step.cost)}.")]

    def _undo(self, count: str) -> Iterable[str]:
        del self.walk.steps[-undone(count, len(self.walk.steps)) :]
        return self.position()

    def _restart(self, _: str) -> Iterable[str]:
        self.walk.steps.clear()
        return self.position()

    def _hint(self, _: str) -> list[str]:
        with self.solving() as budget:
            return [view.step_hint(self.walk.best_from_here(budget))]

    def _goal(self, _: str) -> list[str]:
        return reason_lines(self.space.unmet_goals(self.walk.state), self.terminal) or ["Every goal is met."]

    def _steps(self, _: str) -> list[str]:
        return view.choice_lines(self.walk.choices()[0], self.terminal, None)

    def _estimates(self, _: str) -> list[str]:
        values = self.space.estimates(self.walk.state)
        return [f"{name} = {written(value)}" for name, value in values.items()] or [
            "The model declares none."
        ]

    def _start(self, text: str) -> Iterable[str]:
        walk = self.walk
        if not text:
            return view.start_lines(walk)
        if text.isdecimal():
            walk.initial = walk.starts[_number(text, min(len(walk.starts), STARTS_LISTED), "start") - 1]
            return self._restart("")
        with self.solving() as budget:
            reasons = walk.start_with(text, budget)
        return reason_lines(reasons, self.terminal) or self.position()


class AssignmentPlayer(Prompt):
    moves = ("NAME = VALUE", "Set a variable by typing `NAME = VALUE`.")

    def __init__(self, model: Model, session: Session, budget: Budget, seconds: float) -> None:
        self.assignment = PartialAssignment(cast(ConstraintProblem, model.problem))
        super().__init__(model, session, budget, seconds)

    def own_commands(self) -> list[Command]:
        return [
            Command("unset NAME", "Clear a variable, a cell or a whole array.", self._unset),
            Command("undo [N]", "Take back the last change, or N of them.", self._undo),
            Command("restart", "Clear every variable.", self._restart),
            Command("hint", "Name a value from a best solution that keeps yours.", self._hint),
        ]

    def position(self) -> Iterator[str]:
        assignment = self.assignment
        with self.solving() as budget:
            state, broken = assignment.judged(budget)
        yield from view.assignment_lines(assignment, state, self.terminal)
        if broken:
            yield from reason_lines(broken, self.terminal)
        elif assignment.unset:
            yield "No constraint is broken yet."
        else:
            yield from soft_lines(state, self.terminal)[1:]
            yield f"{self.terminal.paint('solved:', 'bold green')} {self._merits(state)}"

    def _merits(self, state: State) -> str:
        units = AssignmentJudge(self.assignment.problem).replay(tuple(state.codes))
        if units is None:
            return "every constraint holds"
        with self.solving() as budget:
            best = optimum(self.assignment.problem, units, budget)
        return merits(Judgement.costing(units, state), best)

    def history(self) -> list[str]:
        return view.binding_lines(self.assignment)

    def known_state(self) -> State:
        return self.assignment.state

    def evaluate(self, expression: str) -> list[str]:
        read, codes = (
            self.inspector.cells_read(expression, self.assignment.state.codes),
            self.assignment.codes,
        )
        if unset := [
            var.name for var in self.assignment.problem.variables if var.name in read and var not in codes
        ]:
            raise UsageError(f"`{unset[0]}` is not set yet.", f"Set it, as in `{unset[0]} = ...`.")
        return super().evaluate(expression)

    def words(self) -> list[str]:
        return [printable(cell.name) for cell in self.assignment.variables.entries]

    def is_move(self, line: str) -> bool:
        return bool(re.match(r"(set\s+)?[^\s=!<>()\[]+\s*(\[.*\]\s*)?:?=(?!=)", line))

    def move(self, line: str) -> Iterable[str]:
        reasons = self.assignment.set(re.sub(r"^set\s+(?=\w)", "", line))
        return reason_lines(reasons, self.terminal) or self.position()

    def _unset(self, target: str) -> Iterable[str]:
        self.assignment.clear(target)
        return self.position()

    def _undo(self, count: str) -> Iterable[str]:
        del self.assignment.versions[-undone(count, len(self.assignment.versions) - 1) :]
        return self.position()

    def _restart(self, _: str) -> Iterable[str]:
        self.assignment.versions.append({})
        return self.position()

    def _hint(self, _: str) -> list[str]:
        with self.solving() as budget:
            return [view.value_hint(self.assignment, self.assignment.best_completion(budget))]
