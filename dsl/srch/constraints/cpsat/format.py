"""A flat model in CP-SAT's text format, so that only the child process has to import OR-Tools."""

from collections.abc import Callable, Iterable, Sequence

from srch.constraints import flat
from srch.constraints.cpsat.limits import LARGEST, TooWide
from srch.constraints.flat import Linear
from srch.problem.domain import Domain


def model_text(model: flat.FlatModel, check: Callable[[], None]) -> str:
    """The variables and constraints. Raises TooWide for a number that CP-SAT cannot read."""
    declared = {domain: f"variables{{domain:{_intervals(domain)}}}" for domain in set(model.domains)}
    writer = _Writer()
    for constraint in model.constraints:
        check()
        writer.add(constraint)
    return "\n".join([*map(declared.__getitem__, model.domains), *writer.lines])


def objective_text(objective: Linear) -> str:
    """The objective without its offset, which CP-SAT would hold as a float."""
    return f"objective{{{_terms(objective.terms)}}}"


def level_text(objective: Linear, value: int) -> str:
    """The constraint that the objective has this value."""
    level = flat.LinearIn(objective.terms, flat.only(value - objective.offset), ())
    return f"constraints{{{_linear(level)}}}"


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, constraint: flat.Constraint) -> None:
        self._line(self._body(constraint))

    def _line(self, body: str) -> int:
        self.lines.append(f"constraints{{{body}}}")
        return len(self.lines) - 1

    def _body(self, constraint: flat.Constraint) -> str:
        match constraint:
            case flat.Clause(literals):
                return f"bool_or{{literals:{list(literals)}}}"
            case flat.ExactlyOne(literals):
                return f"exactly_one{{literals:{list(literals)}}}"
            case flat.LinearIn():
                return _linear(constraint)
            case flat.Maximum(target, items):
                origin = target.offset
                return f"lin_max{{{_field('target', [target], origin)} {_field('exprs', items, origin)}}}"
            case flat.Product(target, left, right):
                return f"int_prod{{{_field('target', [target])} {_field('exprs', [left, right])}}}"
            case flat.Element(target, position, items):
                origin = target.offset
                ends = f"{_field('linear_index', [position])} {_field('linear_target', [target], origin)}"
                return f"element{{{ends} {_field('exprs', items, origin)}}}"
            case flat.Table(items, rows, forbidden):
                values = _numbers(x - item.offset for row in rows for x, item in zip(row, items, strict=True))
                columns = _field("exprs", [Linear(item.terms) for item in items])
                return f"table{{{columns} values:{values} negated:{forbidden}}}"
            case flat.AllDifferent(items):
                return f"all_diff{{{_field('exprs', items, min(item.offset for item in items))}}}"
            case flat.Circuit(arcs):
                tails, heads, chosen = map(list, zip(*arcs, strict=True))
                return f"circuit{{tails:{tails} heads:{heads} literals:{chosen}}}"
            case flat.NoOverlap(tasks):
                return f"no_overlap{{intervals:{self._tasks(tasks)}}}"
            case flat.Cumulative(tasks, demands, capacity):
                loads = f"{_field('demands', demands)} {_field('capacity', [capacity])}"
                return f"cumulative{{intervals:{self._tasks(tasks)} {loads}}}"
            case flat.Automaton(items, moves, first, last):
                sources, labels, targets = map(_numbers, zip(*moves, strict=True))
                return (
                    f"automaton{{{_field('exprs', items)} starting_state:{first} final_states:{list(last)} "
                    f"transition_tail:{sources} transition_label:{labels} transition_head:{targets}}}"
                )
        raise TypeError(type(constraint).__name__)

    def _tasks(self, tasks: Sequence[flat.Task]) -> list[int]:
        """Write each task's interval, and give the numbers by which CP-SAT knows them."""
        origin = min(task.start.offset for task in tasks)
        numbers = []
        for start, length, end, present in tasks:
            parts = _field("start", [start], origin), _field("size", [length]), _field("end", [end], origin)
            when = [] if present == flat.TRUE else [present]
            numbers.append(self._line(f"enforcement_literal:{when} interval{{{' '.join(parts)}}}"))
        return numbers


def _numbers(values: Iterable[int]) -> str:
    listed = list(values)
    if listed and (max(listed) > LARGEST or min(listed) < -LARGEST):
        raise TooWide
    return str(listed)


def _intervals(domain: Domain) -> str:
    return _numbers(end for interval in domain.intervals for end in interval)


def _terms(terms: flat.Weighted) -> str:
    return f"vars:{[variable for variable, _ in terms]} coeffs:{_numbers(weight for _, weight in terms)}"


def _linear(constraint: flat.LinearIn) -> str:
    terms, domain = flat.in_lowest_terms(constraint.terms, constraint.domain)
    body = f"linear{{{_terms(terms)} domain:{_intervals(domain)}}}" if domain else "bool_or{}"
    return f"enforcement_literal:{list(constraint.when)} {body}"


def _field(name: str, items: Iterable[Linear], origin: int = 0) -> str:
    """Expressions, counted from an `origin` where only their differences matter."""
    return " ".join(
        f"{name}{{{_terms(item.terms)} offset:{_numbers([item.offset - origin])[1:-1]}}}" for item in items
    )
