"""The front end of PDDL. Its steps are written as planners write them: `(pick ball1 rooma left)`."""

import re
from functools import cached_property

from srch.data.parameters import Parameters
from srch.errors import ModelError, Source, Span, UsageError
from srch.frontends.front_end import FrontEnd
from srch.frontends.sources import Sources
from srch.pddl.converted import Converted
from srch.pddl.encoding import Encoding
from srch.pddl.reader import read_task
from srch.pddl.task import LiftedTask
from srch.stepping.dialect import Inspection
from srch.stepping.notation import StepCall, unescaped
from srch.syntax import parse, tree
from srch.system.budget import Budget
from srch.system.watchdog import watched

_STEP = re.compile(r"\(([^()]+)\)|([^()]+)|([^()]+\([^()]*)\)")
# What follows a step in a plan file: a duration, as some planners print it, and a comment.
_REMARK = re.compile(r"(?<=\))[ \t]*\[[0-9. ]*\]|;.*")
_HEADING_MARK = re.compile(r"(?m)^; (?=plan \d+$)")  # `--all` prints its headings as comments
_BETWEEN_STEPS = re.compile(r"\)[ \t]*\(")


class Pddl(FrontEnd):
    converts_to = "srch"
    converted_files = ("model.srch",)
    prints_plan_files = True

    def __init__(self, sources: Sources, params: Parameters, budget: Budget) -> None:
        super().__init__(sources, params, budget)
        self._encoding = watched(budget, lambda: Encoding(_task_of(sources, params, budget), budget.check))
        self.problem = self._encoding.problem

    @staticmethod
    def outline(sources: Sources) -> tree.Module:
        """PDDL declares neither parameters nor estimates."""
        return parse(Source(sources[0].name, ""))

    @staticmethod
    def convert(sources: Sources, params: Parameters, budget: Budget) -> Converted:
        """The model is loaded before anyone gets it: the language has limits on sizes that PDDL does not."""
        from srch.frontends.language import Language
        from srch.pddl.to_srch import to_srch

        text = to_srch(_task_of(sources, params, budget), budget.check)
        try:
            Language((Source("model.srch", text),), {}, budget)
        except ModelError as error:
            Pddl(sources, {}, budget)  # a fault in the task itself is shown at its own place
            cause = f"This task cannot be written as a model that loads. {error.cause}"
            raise ModelError(cause, "Run the PDDL as it is.", Span(sources[-1], 0, 0)) from None
        return Converted(model=text)

    @cached_property
    def inspector(self) -> Inspection:
        from srch.pddl.inspection import PddlInspector

        return PddlInspector(self._encoding)

    def read_step(self, label: str) -> StepCall:
        """`(pick ball1 rooma)`, in any letter case; also with no brackets, or as `pick(ball1, rooma)`."""
        match = _STEP.fullmatch(label.strip().lower())
        words = (match[1] or match[2] or re.sub("[(,]", " ", match[3])).split() if match else []
        if not words:
            raise UsageError(f"`{label[:60]}` is not a step.", "Write `(action object ...)`, one a line.")
        return StepCall(words[0], tuple(words[1:]))

    def write_step(self, name: str, arguments: str, is_one_string: bool) -> str:
        words = arguments.split(", ")
        if len(words) > 1:  # among several, a name with punctuation is in quotes
            words = [unescaped(word[1:-1]) if word.startswith('"') else word for word in words]
        return f"({' '.join(filter(None, [name, *words]))})"

    def plain_plan(self, text: str) -> str:
        return _BETWEEN_STEPS.sub(");(", _REMARK.sub("", _HEADING_MARK.sub("", text)))

    def check_any_start(self) -> None:
        """A task is grounded only in the states that its own start can reach."""
        raise UsageError("A PDDL task starts only from its own states.", "Take one from `model.space`.")


def _task_of(sources: Sources, params: Parameters, budget: Budget) -> LiftedTask:
    for name in params:
        raise UsageError(f"A PDDL task has no parameter `{name}`.", "Edit the problem, or `srch convert` it.")
    return read_task(sources, budget.check)
