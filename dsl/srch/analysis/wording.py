"""Lists and variables as a sentence names them."""

from collections.abc import Sequence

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
    for declaration in problem.declarations:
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
    shown = cells[:_MOST_ASSIGNED]
    decoders = {cell: each.decode for each in problem.declarations for cell in each.cells}
    values = [f"{cell.name} = {written(decoders[cell](assignment[cell.index]))}" for cell in shown]
    return ", ".join(values) + (f" and {len(cells) - len(shown):,} more" if len(cells) > len(shown) else "")
