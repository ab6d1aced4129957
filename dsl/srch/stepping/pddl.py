"""Steps as PDDL plans write them."""

import re

from srch.errors import UsageError
from srch.problem.problem import State
from srch.stepping.notation import Call, unescaped
from srch.stepping.space import StateSpace

_STEP = re.compile(r"\(([^()]+)\)|([^()]+)|([^()]+\([^()]*)\)")


class PddlSpace(StateSpace):
    def _call(self, label: str) -> Call:
        """`(pick ball1 rooma)`, in any letter case; also with no brackets, or as `pick(ball1, rooma)`."""
        match = _STEP.fullmatch(label.strip().lower())
        words = (match[1] or match[2] or re.sub("[(,]", " ", match[3])).split() if match else []
        if not words:
            raise UsageError(f"`{label[:60]}` is not a step.", "Write `(action object ...)`, one a line.")
        return Call(words[0], tuple(words[1:]))

    def label(self, name: str, arguments: str) -> str:
        words = arguments.split(", ")
        if len(words) > 1:  # among several, a name with punctuation is in quotes
            words = [unescaped(word[1:-1]) if word.startswith('"') else word for word in words]
        return f"({' '.join(filter(None, [name, *words]))})"

    def operator(self, label: str, codes: State) -> int | None:
        """Actions may share a name; a label then means the cheapest of them that applies."""
        call = self._call(label)
        found = [at for at in self.stepper.find(call) if self.stepper.heading(at).arguments == call.arguments]
        if len(found) > 1:
            costs = {at: result[1] for at in found if (result := self.stepper.step(codes, at))}
            found = sorted(costs, key=costs.__getitem__) or found
        return found[0] if found else None
