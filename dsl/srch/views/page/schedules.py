"""Tasks under `no_overlap` or `cumulative`, as a Gantt chart with a row for each resource."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from srch.problem.evaluator import Program, evaluate
from srch.problem.expr import Expr, Var, postorder
from srch.problem.globals.resources import Cumulative
from srch.problem.problem import Condition, ConstraintProblem
from srch.problem.values import Value
from srch.views.page.film import Data, film, in_order, sample, sampling_note, text_of
from srch.views.page.meaning import Meaning, Palette, found

_MOST_TASKS = 5000


class ScheduledTask(NamedTuple):
    start: int
    end: int
    demand: int
    name: str
    colour: Value  # the tasks of one job share it


def schedule(problem: ConstraintProblem, codes: Sequence[int], meaning: Meaning, room: int) -> Data | None:
    keys = {
        cell: key
        for each in problem.declarations
        for cell, key in zip(each.cells, each.keys or [each.name], strict=False)
    }
    rows = [(name, _tasks(node, codes, keys, meaning)) for name, node in _resources(problem, codes, meaning)]
    tasks = [task for _, row in rows for task in row]
    if not 0 < len(tasks) <= min(_MOST_TASKS, room // 10):
        return None
    palette = Palette(task.colour for task in tasks)
    times = sorted({time for task in tasks for time in (task.start, task.end)})
    kept = [times[at] for at in sample(len(times), room)]
    picture = {
        "kind": "gantt",
        "times": kept,
        "rows": [
            {
                "name": name,
                "tasks": [(*task[:4], palette.tint(task.colour), lane) for task, lane in _in_lanes(row)],
            }
            for name, row in rows
        ],
        "key": palette.key(),
    }
    captions = [(str(time), _happening(tasks, time), "") for time in kept]
    return film("Answer", captions, [picture], sampling_note(len(kept), len(times), "moments"), atEnd=True)


def _resources(
    problem: ConstraintProblem, codes: Sequence[int], meaning: Meaning
) -> list[tuple[str, Cumulative]]:
    """In the order of their lines, and then of their loops' values."""
    lines: dict[int, list[tuple[tuple[Value, ...], int]]] = {}
    for at, condition in enumerate(problem.constraints):
        lines.setdefault(condition.span.start, []).append(
            (tuple(value for _, value in condition.loop_values), at)
        )
    conditions = [problem.constraints[at] for line in lines.values() for _, at in in_order(line)]
    resources = {
        node: condition
        for condition in conditions
        for node in postorder([condition.expr], lambda node: node.sole is not None and not _is_resource(node))
        if isinstance(node, Cumulative) and evaluate(node, codes)
    }
    names = [_name(condition, meaning) for condition in resources.values()]
    repeats = Counter(names)
    names = [
        f"{name} {names[:at].count(name) + 1}" if repeats[name] > 1 else name for at, name in enumerate(names)
    ]
    return list(zip(names, resources, strict=True))


def _is_resource(node: Expr) -> bool:
    return isinstance(node, Cumulative)


def _name(condition: Condition, meaning: Meaning) -> str:
    # A table's row goes by its first cell.
    values = tuple(next(iter(v.values()), "") if isinstance(v, dict) else v for _, v in condition.loop_values)
    given = found(meaning.rows, values[0] if len(values) == 1 else values or condition.name)
    own = f"{condition.name or 'resource'} {', '.join(map(text_of, values))}".strip()
    return text_of(own if given is None else given)


def _colour(key: Value, meaning: Meaning) -> Value:
    """Unless the model says otherwise, the first part of a task's index is its job."""
    given = found(meaning.colours, key)
    return (
        given if given is not None else f"({text_of(key[0])}, …)" if isinstance(key, tuple) and key else key
    )


def _tasks(
    node: Cumulative, codes: Sequence[int], keys: dict[Var, Value], meaning: Meaning
) -> list[ScheduledTask]:
    values = Program(node.args[1:])(codes)
    tasks = []
    for at, (expr, _, _) in enumerate(node.tasks):
        start, length, demand = values[3 * at : 3 * at + 3]
        key = keys.get(expr.sole, "") if expr.sole else ""
        if length and demand:
            tasks.append(
                ScheduledTask(start, start + length, demand, meaning.name(key), _colour(key, meaning))
            )
    return sorted(tasks, key=lambda task: task[:4])


def _in_lanes(tasks: list[ScheduledTask]) -> Iterator[tuple[ScheduledTask, int]]:
    """Tasks that run at once, which a capacity above 1 allows, lie one above another."""
    ends: list[int] = []
    for task in tasks:
        lane = next((at for at, end in enumerate(ends) if end <= task.start), len(ends))
        ends[lane : lane + 1] = [task.end]
        yield task, lane


def _happening(tasks: list[ScheduledTask], time: int) -> str:
    starting = dict.fromkeys(task.name for task in tasks if task.start == time)
    ending = dict.fromkeys(task.name for task in tasks if task.end == time)
    return text_of(f"start {', '.join(starting)}" if starting else f"finish {', '.join(ending)}")
