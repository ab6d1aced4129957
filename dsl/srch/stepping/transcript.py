"""The plans or assignments in a text that `srch run` printed, or that a person typed."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from srch.errors import Source, Span, UsageError, did_you_mean
from srch.problem.declarations import Declaration
from srch.problem.expr import Var
from srch.problem.values import Value, as_text
from srch.results.tables import Table, grid_of
from srch.stepping import notation
from srch.stepping.cells import Cells, VariableFinder, rows_of
from srch.stepping.notation import NAME, Pairs, Unquoted

_NUMBERING = re.compile(
    r"\s*(?:[-*•]\s+)?(?:step\s*\d+(?:\s*[-.):]\s*|\s+)(?=[^\W\d]|\()|\d+(?:\.\d+)?\s*[-.):]?|[(\[]\d+[)\]])?\s*",
    re.IGNORECASE,
)
# What follows a step: its cost, and in a game who took it.
_COST = re.compile(r"(?:(?:\s|(?<=\)))\+[0-9.]+)?(?:(?<=[\w)])\s+(?:you|opponent|chance))?$")
_VERDICT = re.compile(r"\s*(optimal|solved|unsolvable|unknown): ")
_HEADING = re.compile(r"\s*(?:plan|solution) \d+\s*$")
_INITIAL = re.compile(rf"initial(?:ly)?(?::\s*|\s+)(?={NAME}\s*(?:\[.*\]\s*)?=)", re.IGNORECASE)
_CUT_SHORT = re.compile(r"\.\.\. [\s|]*[\d,]+ more |\(too large for this terminal")
_AROUND_JSON = re.compile(r"^[ \t]*(?:```|//|#).*", re.MULTILINE)  # fences and comments
_PREAMBLE = re.compile(r"\s*(?:Trace of |start +status )")  # the tables of `--trace` and `--each-start`
_FIRST_LINE = re.compile(rf"^(?:(?:plan|solution) 1$|start +\||(?:initial )?{NAME} =)", re.MULTILINE)
_BOARD = re.compile(rf"\s*({NAME})\s*=\s*")
_MARKS = re.compile(r"\s*#[#. ]*")  # a row of booleans, which is no comment
_BINDING = re.compile(rf"\s*({NAME})\s*(?:\[.*\]\s*)?=")
_ABRIDGED = (
    "This answer was cut short to fit a terminal.",
    "Send `srch run` to a file or a pipe to get all of it.",
)


@dataclass
class WrittenAnswer:
    """One answer: a plan's first state and steps, or an assignment."""

    cells: Cells
    steps: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # of each step, unless the text is JSON
    present: bool = False  # whether the text said anything of it; a plan may have no steps


def line_span(source: Source, number: int) -> Span:
    *_, line, rest = (source.text + "\n").split("\n", number)
    end = len(source.text) - len(rest)
    return Span(source, end - len(line.lstrip()), end - len(line) + len(line.rstrip()))


def plans_in_text(
    source: Source, variables: VariableFinder, is_step: Callable[[str], bool]
) -> list[WrittenAnswer]:
    """`is_step` says whether a text names an operator."""
    if (data := json_in(source)) is None:
        return _PlanReader(variables, is_step).read(source)
    fields: dict[str, Any] = dict(data) if isinstance(data, Pairs) else {"plan": data}
    plans = _listed(source, fields, "plan")
    starts = fields.get("initials") or [fields.get("initial", Pairs())] * len(plans)
    if type(starts) is not list or len(starts) != len(plans):
        raise UsageError("`initials` must list one state for each plan.")
    return [_written(source, variables, *each) for each in zip(starts, plans, strict=True)]


def assignments_in_text(
    source: Source, variables: VariableFinder, shows: Sequence[str]
) -> list[WrittenAnswer]:
    """`shows` holds the text of the model's `show` lines."""
    if (data := json_in(source)) is None:
        return _AssignmentReader(variables, shows).read(source)
    return [_written(source, variables, each, []) for each in _solutions_in(source, data, variables)]


def _solutions_in(source: Source, data: Value, variables: VariableFinder) -> list[Value]:
    """Those in what `--json` prints, or else the object itself."""
    if not isinstance(data, Pairs):
        raise no_answer(source)
    fields: dict[str, Any] = dict(data)
    is_report = {"status", "stats"} <= fields.keys() and isinstance(fields["stats"], Pairs)
    wraps = any(key in fields and not variables.knows(key) for key in ("solution", "solutions", "status"))
    return _listed(source, fields, "solution") if is_report or wraps else [data]


def no_answer(source: Source) -> UsageError:
    advice = "Give what `srch run` prints when it finds one, without `--count`."
    return UsageError(f"`{source.name}` holds no answer to this kind of model.", advice)


def json_in(source: Source) -> Value | None:
    """None if the text is not meant as JSON."""
    blanked = _AROUND_JSON.sub(lambda match: " " * len(match[0]), source.text)
    text = blanked.lstrip()
    if not re.match(r'\{\s*["}]|\[\s*["\]]', text) or any(map(_VERDICT.match, text.split("\n"))):
        return None
    try:
        return json.loads(blanked, parse_float=Unquoted, parse_int=Unquoted, object_pairs_hook=Pairs)
    except json.JSONDecodeError as error:
        span = Span(source, error.pos, error.pos + 1)
        raise UsageError(f"This is not JSON: {error.msg}.", "Check its commas and quotes.", span) from None
    except RecursionError:
        raise _too_deep(source) from None


def _too_deep(source: Source) -> UsageError:
    return UsageError(f"`{source.name}` is nested too deeply to read.")


def _listed(source: Source, fields: dict[str, Any], noun: str) -> list[Any]:
    """The answers in an object that `--json` prints, under the noun's plural or else its singular."""
    listed = fields.get(f"{noun}s") or ([fields[noun]] if noun in fields else [])
    if type(listed) is not list or not listed:
        raise no_answer(source)
    return listed


def _written(source: Source, variables: VariableFinder, state: Value, steps: Value) -> WrittenAnswer:
    if not isinstance(state, Pairs) or type(steps) is not list or set(map(type, steps)) - {str}:
        raise UsageError(
            f"`{source.name}` is not in the form that `srch run --json` prints.",
            "A plan is a list of strings, and a state an object keyed by variable.",
        )
    answer = WrittenAnswer(Cells(variables), steps)
    try:
        for name, value in state:
            with variables.one_value:
                answer.cells.set_whole(variables.named(name), value)
    except RecursionError:
        raise _too_deep(source) from None
    return answer


def _is_board(array: Declaration) -> bool:
    """A board has no headers, even if its first row looks like them."""
    return all(type(part) is int for key in array.keys or () for part in key)


def _content(line: str) -> str:
    """A line without its picture or comment."""
    if line.lstrip().startswith((";", "%", "--", "```")):
        return ""
    end = next((m.start() for m in notation.outside_brackets(line) if m[0] in ("|", "#", "//")), len(line))
    return line[:end].strip()


class _TextReader:
    """What both kinds of text have: headings between answers, and a verdict followed by remarks."""

    def __init__(self, variables: VariableFinder) -> None:
        self.variables = variables
        self.answers = [WrittenAnswer(Cells(variables))]
        self.number = 0  # of the line being read
        self.ended = False  # by a verdict; after it, only lines that clearly continue the answer count
        self.lines: Iterator[str] = iter(())

    def read(self, source: Source) -> list[WrittenAnswer]:
        self.lines = self._numbered(source.text)
        try:
            for line in self.lines:
                if _VERDICT.match(line):
                    self.ended = True
                elif _HEADING.match(line):
                    self.answers.append(WrittenAnswer(Cells(self.variables), present=True))
                elif _CUT_SHORT.match(line):
                    raise UsageError(*_ABRIDGED)
                else:
                    with self.variables.one_value:
                        self.take(line, self.answers[-1])
        except UsageError as error:
            raise UsageError(error.cause, error.advice, line_span(source, self.number)) from None
        answers = [answer for answer in self.answers if answer.present]
        if not answers and self.ended and self.variables.owners:
            raise no_answer(source)
        return answers or self.answers

    def _numbered(self, text: str) -> Iterator[str]:
        first = _PREAMBLE.match(text) and _FIRST_LINE.search(text, text.find("\n\n"))
        skipped = text.count("\n", 0, first.start()) if first else 0
        for number, line in enumerate(text.split("\n"), 1):
            if number > skipped and line and not line.isspace():
                self.number = number
                yield line

    def take(self, line: str, answer: WrittenAnswer) -> None:
        raise NotImplementedError


class _PlanReader(_TextReader):
    def __init__(self, variables: VariableFinder, is_step: Callable[[str], bool]) -> None:
        super().__init__(variables)
        self._is_step = is_step
        self._seen: dict[str, list[str]] = {}  # the steps in a text that ends at a bar or with its line

    def take(self, line: str, answer: WrittenAnswer) -> None:
        numbering = _NUMBERING.match(line)
        assert numbering
        rest = line[numbering.end() :]
        head, bar, _ = rest.partition("|")
        steps = self._seen.get(head)
        if steps is None:
            text = _content(rest)
            if initial := _INITIAL.match(text):
                answer.cells.read(text[initial.end() :])
                answer.present = True
                return
            if text in ("start", "end"):
                if (bar and not numbering[0].strip()) or not self._is_step(text):
                    answer.present = True
                    return
                steps = [text]
            else:
                steps = _steps_in(_COST.sub("", text))
                if len(text) <= len(head):
                    self._seen[head] = steps
        for step in steps:
            if not self.ended or numbering[0].rstrip().endswith((".", ")")) or self._is_step(step):
                answer.steps.append(step)
                answer.lines.append(self.number)
                answer.present = True


def _steps_in(text: str) -> list[str]:
    """Commas separate steps, as in `up, left`, except in `move 1, B`."""
    steps = []
    for part in notation.split(text, ";"):
        pieces = notation.split(part, ",")
        whole = all(piece.endswith(")") or " " not in piece for piece in pieces)
        steps += pieces if whole else [part]
    return steps


class _AssignmentReader(_TextReader):
    def __init__(self, variables: VariableFinder, shows: Sequence[str]) -> None:
        super().__init__(variables)
        self._shows = shows
        declarations = variables.problem.shown
        # A bare board can be read only if it is sure to be the variables themselves.
        is_plain = len(declarations) == 1 and list(shows) in ([], [declarations[0].name])
        self._board = rows_of(declarations[0]) if is_plain else []

    def take(self, line: str, answer: WrittenAnswer) -> None:
        binding = _BINDING.match(line)
        if self.ended and not (binding and self.variables.knows(binding[1])):
            return
        text = _content(line)
        if board := _BOARD.fullmatch(text):
            rows = rows_of(self.variables.named(board[1]))
            if not rows:
                self._bindings(text + self._next_line(), answer)
            elif (first := self._next_line()).lstrip().startswith(("[", "{")) and not self._holds_text(rows):
                self._bindings(text + first, answer)
            else:
                self._rows(rows, first, answer)
        elif self._board and not binding and not answer.cells.codes and (text or _MARKS.fullmatch(line)):
            self._rows(self._board, line, answer)
        elif text:
            numbering = _NUMBERING.match(text)
            self._bindings(text[numbering.end() if numbering else 0 :] or text, answer)

    def _holds_text(self, rows: list[list[Var]]) -> bool:
        cell = rows[0][0]
        return any(self.variables.code(cell, bracket) is not None for bracket in "[{")

    def _next_line(self) -> str:
        line = next(self.lines, None)
        if line is None:
            raise UsageError("The text ends in the middle of a value.", "Check its brackets and rows.")
        return line

    def _rows(self, rows: list[list[Var]], first: str, answer: WrittenAnswer) -> None:
        array = self.variables.owners[rows[0][0]]
        grid = grid_of(dict(zip(array.keys or (), array.cells, strict=True)))
        if grid and first.split() == " ".join(map(as_text, grid.titles)).split() and not _is_board(array):
            self._headed_rows(grid, answer)
        else:
            for at, cells in enumerate(rows):
                answer.cells.set_row(cells, self._next_line() if at else first)
        answer.present = True

    def _headed_rows(self, grid: Table, answer: WrittenAnswer) -> None:
        for label, *cells in grid.rows:
            name, line = as_text(label).strip(), self._next_line().strip()
            if not line.startswith(name):
                raise UsageError(f"This should be the row of `{name}`.", "Keep the rows in their order.")
            answer.cells.set_row([cell for cell in cells if cell], line.removeprefix(name))

    def _bindings(self, text: str, answer: WrittenAnswer) -> None:
        parts, depth = [text], notation.open_brackets(text)
        while depth > 0:
            parts.append(_content(self._next_line()))
            depth += notation.open_brackets(parts[-1])
        try:
            answer.cells.read(" ".join(parts))
        except UsageError:
            binding = _BINDING.match(text)
            names = [each.name for each in self.variables.problem.named]
            is_meant = binding and (binding[1] in names or did_you_mean(binding[1], names))
            if not self._shows or answer.cells.codes or is_meant:
                raise
            raise UsageError(
                "This gives no variable a value. What `show` draws cannot be read back.",
                f"Write lines such as `{self.variables.example}`, or use what `srch run --json` prints.",
            ) from None
        answer.present = True
