"""The variables and constraints of a path, one frame for each step, in the order of time.

A step has a variable that chooses its move, then one for each state variable that may change. Each
constraint ties the choice to one precondition or one effect, so its scope is small. A path that ends
before the horizon is padded with stops, which change nothing. So each path is exactly one solution.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from srch.bridges.unrolling.relaxation import Box, ReachableValues, union
from srch.bridges.unrolling.system import Move
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import Program
from srch.problem.expr import Expr, Var, conjuncts
from srch.problem.problem import RawPlan, RawState
from srch.problem.rewrite import substitute, tabulate


@dataclass(eq=False)
class Frame:
    """A state, and the step that led to it. Paths with the same beginning share their frames."""

    box: Box
    before: Frame | None = None
    moves: Sequence[Move] = ()
    variables: list[Var] = field(default_factory=list)
    conditions: list[Expr] = field(default_factory=list)
    state: list[Expr] = field(default_factory=list)
    choice: Expr = build.ZERO  # an index into `moves`; one past them is a stop
    stopped: Expr = build.FALSE
    cost: Expr = build.ZERO
    following: dict[bool, Frame | None] = field(default_factory=dict)  # by whether that step may be a stop

    def __post_init__(self) -> None:
        self.offset: int = self.before.offset + len(self.before.variables) if self.before else 0
        self.time: int = self.before.time + 1 if self.before else 0

    def declare(self, name: str, domain: Domain) -> Expr:
        if domain.size == 1:
            return build.const(domain.lo)
        self.variables.append(Var(self.offset + len(self.variables), f"{name}@{self.time}", domain))
        return self.variables[-1]


class Unroller:
    """Makes the frames of one system. A frame of None means that no path gets so far."""

    def __init__(self, relaxation: ReachableValues) -> None:
        self.relaxation = relaxation
        self.system = relaxation.system
        self._variables = self.system.problem.variables
        self.first = None if relaxation.first is None else self._start(relaxation.first)

    def _start(self, box: Box) -> Frame:
        frame = Frame(box)
        frame.state = [frame.declare(var.name, box[var.index]) for var in self._variables]
        frame.conditions = self.read(self.system.start + self.system.valid, frame)
        return frame

    def one_of(self, states: Sequence[RawState]) -> Frame:
        """A first frame that is any of some known states."""
        columns = list(zip(*states, strict=True))
        frame = Frame(tuple(map(Domain.of, columns)))
        which = frame.declare("state", Domain.between(0, len(states) - 1))
        frame.state = [build.tabulated(which, dict(enumerate(column))) for column in columns]
        return frame

    def read(self, exprs: Sequence[Expr], frame: Frame) -> list[Expr]:
        """Expressions over the problem's variables, in a frame's state."""
        return tabulate(substitute(exprs, dict(zip(self._variables, frame.state, strict=True))))

    def path(self, fewest: int, most: int, end: Sequence[Expr], loop: int) -> UnrolledPath | None:
        """The paths of `fewest..most` steps to a state that meets `end`, with no loop up to `loop` long."""
        frame, frames = self.first, []
        while frame is not None:
            frames.append(frame)
            if frame.time == most:
                if self.relaxation.narrow(frame.box, end) is None:
                    return None
                return UnrolledPath(frames, [*self.read(end, frame), *self._no_loops(frames, loop)])
            frame = self.after(frame, may_stop=frame.time >= fewest)
        return None

    def _no_loops(self, frames: list[Frame], longest: int) -> Iterator[Expr]:
        for frame in frames:
            self.relaxation.check()
            for earlier in frames[max(0, frame.time - longest) : frame.time]:
                yield build.negation(returns(earlier, frame))

    def after(self, frame: Frame, may_stop: bool) -> Frame | None:
        if may_stop not in frame.following:
            layer = self.relaxation.layer(frame.box)
            ended = self.relaxation.narrow(frame.box, self.system.target) if may_stop else None
            if layer is None:
                step = None if ended is None else self._step(frame, [], ended, may_stop=True)
            elif ended is None:
                step = self.after(frame, False) if may_stop else self._step(frame, *layer, may_stop=False)
            else:
                step = self._step(frame, layer.moves, union(layer.after, ended), may_stop=True)
            frame.following[may_stop] = step
        return frame.following[may_stop]

    def _step(self, before: Frame, moves: list[Move], box: Box, may_stop: bool) -> Frame:
        frame, stop = Frame(box, before, moves), len(moves)
        frame.choice = frame.declare("step", Domain.between(0, stop - 1 + may_stop))
        frame.stopped = build.between(frame.choice, stop, stop)
        needs: dict[Expr, list[int]] = {condition: list(range(stop)) for condition in self.system.live}
        writes: dict[Var, dict[Expr, list[int]]] = {}
        for at, move in enumerate(moves):
            for condition in move.guard:
                needs.setdefault(condition, []).append(at)
            for var, value in move.after.items():
                writes.setdefault(var, {}).setdefault(value, []).append(at)
        for condition in self.system.target if may_stop else ():
            needs.setdefault(condition, []).append(stop)

        frame.conditions.append(build.implies(before.stopped, frame.stopped))
        for condition, choices in zip(self.read(list(needs), before), needs.values(), strict=True):
            self.relaxation.check()
            frame.conditions += [_when(frame, choices, part) for part in conjuncts([condition])]
        frame.state = list(before.state)
        for var in self._variables:
            if var in writes:
                self._write(frame, before, var, writes[var])
        frame.conditions += self.read(self.system.valid, frame)
        costs = [*self.read([move.cost for move in moves], before), build.ZERO]
        frame.cost = build.element(frame.choice, costs)
        return frame

    def _write(self, frame: Frame, before: Frame, var: Var, values: dict[Expr, list[int]]) -> None:
        self.relaxation.check()
        new = frame.state[var.index] = frame.declare(var.name, frame.box[var.index])
        keeping = set(range(len(frame.moves) + 1)).difference(*values.values())
        cases = zip(self.read([*values, var], before), [*values.values(), list(keeping)], strict=True)
        frame.conditions += [_when(frame, choices, build.equal(new, value)) for value, choices in cases]


def _when(frame: Frame, choices: list[int], condition: Expr) -> Expr:
    return build.implies(build.member(frame.choice, Domain.of(choices)), condition)


def returns(earlier: Frame, frame: Frame) -> Expr:
    """A frame's step is a move, and it leads back to the state of an earlier frame."""
    if not all(a & b for a, b in zip(earlier.box, frame.box, strict=True)):
        return build.FALSE
    return build.all_of([build.negation(frame.stopped), *map(build.equal, earlier.state, frame.state)])


@dataclass
class UnrolledPath:
    """A first frame and those after it, with conditions that span them."""

    frames: list[Frame]
    conditions: list[Expr]

    @property
    def cost(self) -> Expr:
        return build.total(frame.cost for frame in self.frames)

    def limit_cost(self, most: int) -> None:
        """Each beginning of the path is limited too, for solvers that test only what is fully assigned."""
        spent: Expr = build.ZERO
        left = self.cost.lo
        for frame in self.frames:
            spent, left = build.add(spent, frame.cost), left - frame.cost.lo
            self.conditions.append(build.at_most(spent, build.const(most - left)))

    def plans(self, solutions: Sequence[RawState]) -> Iterator[RawPlan]:
        first, *steps = self.frames
        initial, choices = Program(first.state), Program([frame.choice for frame in steps])
        for solution in solutions:
            taken = zip(steps, choices(solution), strict=True)
            operators = [frame.moves[at].operator for frame, at in taken if at < len(frame.moves)]
            yield RawPlan(tuple(initial(solution)), operators)
