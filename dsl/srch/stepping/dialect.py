"""What stepping needs from a model's language, which the Problem does not hold."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Protocol

from srch.problem.problem import RawState
from srch.problem.values import Value, written

if TYPE_CHECKING:  # every front end is a Dialect, and a run that only solves should not import these
    from srch.ground.inspection import Line, Pick, Reason
    from srch.stepping.notation import StepCall


class Inspection(Protocol):
    """Reads a model's own lines again in a known state. It only explains; the evaluator gives the verdict."""

    operators: Collection[str]
    shows: list[str]  # the text of each `show` line
    names: list[str]  # that an expression may use

    def evaluate(self, text: str, state: Sequence[int]) -> Value: ...

    def cells_read(self, text: str, state: Sequence[int]) -> Collection[str]:
        """The names of the variables that an expression reads in a state."""

    def unmet(self, kind: type[Line], state: Sequence[int]) -> list[Reason]:
        """Each instance of the goals, the constraints or the `initially` lines that does not hold."""

    def arguments(self, name: str, given: Sequence[Value], pick: Pick) -> tuple[Value, ...] | None:
        """The values that an operator's typed arguments mean, whether or not there is such a step."""

    def refusal(self, name: str, given: Sequence[Value], pick: Pick, state: RawState) -> Reason | None:
        """The first thing that stops a step."""


class Dialect:
    """The ways of srch's own language. A front end overrides those in which its language differs."""

    @property
    @abstractmethod
    def inspector(self) -> Inspection: ...

    def read_step(self, label: str) -> StepCall:
        from srch.stepping.notation import read_call

        return read_call(label)

    def write_step(self, name: str, arguments: str, is_one_string: bool) -> str:
        """The label of the step in a row of a table, where a lone string has no quotes."""
        if is_one_string:
            return f"{name}({written(arguments)})"
        return f"{name}({arguments})" if arguments else name

    def plain_plan(self, text: str) -> str:
        """A plan's text without the remarks that are peculiar to the language. Lines keep their numbers."""
        return text

    def check_any_start(self) -> None:
        """Raise a UsageError unless the Problem is true to the model in every state, reachable or not."""
