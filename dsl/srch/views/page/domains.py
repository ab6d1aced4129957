"""A constraint solver's events as a film of shrinking domains."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from math import isqrt
from typing import NamedTuple

from srch.errors import counted
from srch.problem.domain import Domain
from srch.problem.expr import Var
from srch.problem.names import VariableNames
from srch.problem.problem import ConstraintProblem
from srch.problem.trace import Backtrack, Choice, ConstraintEvent, ConstraintTrace, Root, Solution
from srch.problem.values import Value
from srch.views.page.boards import boxes, givens
from srch.views.page.film import Data, Look, Tape, film, start_note, text_of
from srch.views.page.grids import SquareGrid
from srch.views.page.tables import MOST_ROWS, table_picture

_MOST_CANDIDATES = 16  # in one square
_WIDEST_MATRIX = 40
_LEGEND = [("current", "chosen now"), ("pruned", "lost values now"), ("assigned", "settled")]


class DomainFrame(NamedTuple):
    domains: Sequence[Domain]
    before: Sequence[Domain]
    chosen: int | None

    def role(self, var: Var) -> str:
        now = self.domains[var.index]
        if var.index == self.chosen:
            return "current"
        if self.before[var.index] - now:
            return "pruned"
        return "assigned" if now.size == 1 else "floor"


def domains_film(trace: ConstraintTrace, room: int) -> Data | None:
    problem = trace.problem
    if not problem.variables or not any(isinstance(event, Root) for event in trace.events):
        return None
    variables, names = problem.variables, VariableNames(problem)
    domains: Sequence[Domain] = [var.domain for var in problem.variables]
    frames, captions = [DomainFrame(domains, domains, None)], [("", "declared domains", "", "")]
    for removed in trace.revisions[: room // len(domains)]:
        before = domains
        domains = [now - removed[at] if at in removed else now for at, now in enumerate(before)]
        frames.append(DomainFrame(domains, before, None))
        captions.append(("", text_of(f"prune {_some([names[at] for at in removed])}"), *_losses(removed)))
    begun = len(frames)
    for number, (event, after) in enumerate(islice(trace.replay(), max(2, room // len(domains))), 1):
        after = [Domain.between(code, code) for code in event.state] if isinstance(event, Solution) else after
        before = domains if isinstance(event, Root | Choice) else after
        frames.append(DomainFrame(after, before, event.variable if isinstance(event, Choice) else None))
        captions.append((str(number), *_caption(event, problem, names)))
        domains = after
    side = isqrt(len(variables))  # a board with no more values than columns is like a sudoku
    picture = (
        (_on_board(problem, frames) if all(var.domain.size <= side for var in variables) else None)
        or _matrix(variables, frames, names)
        or _on_board(problem, frames)
        or _listed(variables, frames, names)
    )
    notes = [trace.note] if trace.note else []
    if trace.cut or len(frames) - begun < len(trace.events):
        notes.append(start_note(len(frames) - begun))
    return film(
        f"Search by {trace.algorithm}",
        captions,
        [picture],
        notes,
        legend=_LEGEND * (picture["kind"] == "board"),
    )


def _caption(
    event: ConstraintEvent, problem: ConstraintProblem, names: VariableNames
) -> tuple[str, str, str]:
    if isinstance(event, Solution):
        cost = "" if event.cost is None else text_of(problem.amount(event.cost))
        return "solution", cost, cost and f"cost {cost}"
    if isinstance(event, Backtrack):
        return "backtrack", "", f"{text_of(names[event.variable])} has no value left to try"
    words = "propagation ends"
    if isinstance(event, Choice):
        words = text_of(names.choice(event.variable, event.values))
    pruning = event.pruning
    if pruning.failed and pruning.wiped_out is not None:
        return words, "fails", f"{text_of(names[pruning.wiped_out])} has no value left"
    if pruning.failed:
        return words, "fails", "fails"
    return words, *(_losses(pruning.removed) if isinstance(event, Choice) else ("", ""))


def _losses(removed: Mapping[int, Domain]) -> tuple[str, str]:
    lost = sum(values.size for values in removed.values())
    return f"−{lost:,}" if lost else "", f"{counted(lost, 'value')} pruned"


def _some(names: list[str]) -> str:
    return names[0] if len(names) == 1 else counted(len(names), "variable")


def _tape(frames: list[DomainFrame], looks: Callable[[DomainFrame], Iterable[tuple[int, Look]]]) -> Tape:
    tape = Tape()
    for frame in frames:
        tape.cut(looks(frame))
    return tape


def _on_board(problem: ConstraintProblem, frames: list[DomainFrame]) -> Data | None:
    """One array over squares, with the values that remain pencilled into each."""
    array, *others = problem.declarations
    grid = SquareGrid.around(array.keys) if array.keys and not others else None
    if grid is None or not grid.has_text or not array.keys:
        return None
    values = Domain.joining(interval for var in array.cells for interval in var.domain.intervals)
    pencilled = (
        {code: text_of(array.decode(code)) for code in values} if values.size <= _MOST_CANDIDATES else {}
    )
    given, squares = givens(problem.constraints, array), list(zip(array.keys, array.cells, strict=True))

    def look(frame: DomainFrame, square: Value, var: Var) -> Look:
        domain = frame.domains[var.index]
        if domain.size == 1:
            return Look("given" if square in given else frame.role(var), text_of(array.decode(domain.lo)))
        if not pencilled:
            return Look(frame.role(var), "", (f"{domain.size:,} left",))
        return Look(frame.role(var), "", tuple(text * (code in domain) for code, text in pencilled.items()))

    tape = _tape(frames, lambda frame: ((grid.cell(at), look(frame, at, var)) for at, var in squares))
    return grid.picture(tape, array.keys, boxes=boxes(problem.constraints, array, grid))


def _matrix(variables: Sequence[Var], frames: list[DomainFrame], names: VariableNames) -> Data | None:
    """A row for each variable and a column for each value, which for queens is the chessboard."""
    if len(variables) > _WIDEST_MATRIX or any(var.domain.size > _WIDEST_MATRIX for var in variables):
        return None
    texts = {var: {code: text_of(names.decode(var.index, code)) for code in var.order} for var in variables}
    columns = list(dict.fromkeys(text for row in texts.values() for text in row.values()))
    if len(columns) > _WIDEST_MATRIX:
        return None
    grid = SquareGrid(range(len(texts)), range(len(columns)))
    cells = {
        (var, code): grid.cell((r, columns.index(text)))
        for r, (var, row) in enumerate(texts.items())
        for code, text in row.items()
    }

    def look(frame: DomainFrame, var: Var, code: int) -> Look:
        domain, text = frame.domains[var.index], texts[var][code]
        if code not in domain:
            lost = code in frame.before[var.index] and var.index != frame.chosen
            return Look("pruned", "×") if lost else Look("gone")
        if domain.size == 1:
            return Look("current" if var.index == frame.chosen else "assigned", text)
        return Look("current" if var.index == frame.chosen else "floor", text)

    tape = _tape(frames, lambda frame: ((cell, look(frame, *key)) for key, cell in cells.items()))
    free = [divmod(cell, len(columns)) for cell in cells.values()]
    return grid.picture(tape, free, names=[text_of(var.name) for var in texts])


def _listed(variables: Sequence[Var], frames: list[DomainFrame], names: VariableNames) -> Data:
    def looks(frame: DomainFrame) -> Iterable[tuple[int, Look]]:
        texts = (names.listed(at, domain) or "none" for at, domain in enumerate(frame.domains[:MOST_ROWS]))
        return enumerate(Look("value", text_of(text)) for text in texts)

    return table_picture([text_of(var.name) for var in variables], _tape(frames, looks), "Values left")
