"""Lists and variables as a sentence names them."""

from collections.abc import Sequence

from srch.problem.declarations import cells_of
from srch.problem.expr import Var
from srch.problem.problem import Problem
from srch.problem.values import written

_MOST_LISTED = 5
_MOST_ASSIGNED = 12


def listed(names: Sequence[str]) -> str:
    """`a, b and c`; a long list is abridged."""
    if len(names) > _MOST_LISTED:
        names = [*names[: _MOST_LISTED - 1], f"{len(names) - _MOST_LISTED + 1:,} more"]
    return _joined(names)


def named(problem: Problem, cells: Sequence[Var]) -> str:
    """Some variables in a sentence. An array goes by its name."""
    chosen, names = set(cells), []
    for declaration in problem.named:
        own = [cell.name for cell in declaration.cells if cell in chosen]
        if len(own) == len(declaration.cells) > 0:
            names.append(f"`{declaration.name}`")
        else:
            names += [f"part of `{declaration.name}`"] if len(own) > 3 else [f"`{name}`" for name in own]
    return _joined(names)


def _joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def assigned(problem: Problem, cells: Sequence[Var], assignment: Sequence[int]) -> str:
    """`x = 1, y[2] = "a"`; a long list is abridged."""
    owners = {
        cell: (each, at)
        for each in problem.named
        for at, entry in enumerate(each.entries)
        for cell in cells_of(entry)
    }
    places = list({owners[cell][0].entries[owners[cell][1]].name: owners[cell] for cell in cells}.items())
    values = [
        f"{name} = {written(each.value_at(at, assignment))}" for name, (each, at) in places[:_MOST_ASSIGNED]
    ]
    return ", ".join(values) + (
        f" and {len(places) - len(values):,} more" if len(places) > len(values) else ""
    )
