"""Steps and plans as PDDL planners write them: `(pick ball1 rooma left)`, one a line."""

import re

from srch.errors import UsageError
from srch.stepping.dialect import Dialect
from srch.stepping.notation import StepCall, unescaped

_STEP = re.compile(r"\(([^()]+)\)|([^()]+)|([^()]+\([^()]*)\)")
# What follows a step in a plan file: a duration, as some planners print it, and a comment.
_REMARK = re.compile(r"(?<=\))[ \t]*\[[0-9. ]*\]|;.*")
_HEADING_MARK = re.compile(r"(?m)^; (?=plan \d+$)")  # `--all` prints its headings as comments
_BETWEEN_STEPS = re.compile(r"\)[ \t]*\(")


class PddlDialect(Dialect):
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
