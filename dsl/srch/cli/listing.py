"""`srch run --all`, printed as the answers are found."""

import sys

from srch.cli.session import Session
from srch.errors import ModelError
from srch.results.answers import Plan, State
from srch.views.terminal import Terminal
from srch.views.text.competition import listed_plan_lines
from srch.views.text.results import listed_lines, unlisted_lines


class Unread(Exception):
    """Nobody reads the list any more."""


class Listing:
    def __init__(self, session: Session, as_csv: bool, as_plan_file: bool) -> None:
        self.session = session
        self.as_csv = as_csv
        self.as_plan_file = as_plan_file
        self.count = 0
        self.fault: ModelError | None = None  # of a `show` line, which must not lose the answers
        self._terminal = Terminal.behind(sys.stdout)
        self._last: Plan | State | None = None

    def __call__(self, answer: Plan | State) -> None:
        self.count, self._last = self.count + 1, answer
        try:
            lines = self._lines(answer)
        except ModelError as fault:
            self.fault, self._terminal = fault, self._terminal._replace(pictures=False)
            lines = self._lines(answer)
        if lines:
            self.session.say(lambda _: lines)
        if self.session.is_unread:
            raise Unread

    def _lines(self, answer: Plan | State) -> list[str]:
        if self.as_csv:
            from srch.views.exports.answers import answer_lines

            return answer_lines(answer, self.count)
        if self.as_plan_file and isinstance(answer, Plan):
            return listed_plan_lines(self.count, answer)
        return listed_lines(self.count, answer, self._terminal)

    def close(self) -> None:
        """Say how many answers a terminal was spared."""
        if (last := self._last) is not None and not self.as_plan_file:
            self.session.say(lambda terminal: unlisted_lines(self.count, last, terminal))
