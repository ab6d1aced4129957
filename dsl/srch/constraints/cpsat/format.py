"""A flat model in CP-SAT's text format, so that only the child process has to import OR-Tools."""

from collections.abc import Callable, Iterable

from srch.constraints import flat
from srch.constraints.cpsat.forms import ConstraintProto
from srch.constraints.cpsat.limits import LARGEST, TooWide
from srch.constraints.flat import Linear
from srch.problem.domain import Domain


def model_text(model: flat.FlatModel, check: Callable[[], None]) -> str:
    """The variables and constraints, in order. Raises TooWide for a number that CP-SAT cannot read."""
    declared = {domain: f"variables{{domain:{_intervals(domain)}}}" for domain in set(model.domains)}
    lines = [declared[domain] for domain in model.domains]
    for constraint in model.constraints:
        check()
        lines.append(f"constraints{{{_constraint(constraint)}}}")
    return "\n".join(lines)


def objective_text(objective: Linear) -> str:
    """The objective without its offset, which CP-SAT would hold as a float."""
    return f"objective{{{_terms(objective.terms)}}}"


def hint_text(values: dict[int, int]) -> str:
    return f"solution_hint{{vars:{list(values)} values:{list(values.values())}}}"


def level_text(objective: Linear, value: int) -> str:
    """The constraint that the objective has this value."""
    level = flat.LinearIn(objective.terms, flat.only(value - objective.offset), ())
    return f"constraints{{{_linear(level)}}}"


def _constraint(constraint: flat.Constraint) -> str:
    match constraint:
        case flat.Clause(literals):
            return f"bool_or{{literals:{list(literals)}}}"
        case flat.ExactlyOne(literals):
            return f"exactly_one{{literals:{list(literals)}}}"
        case flat.LinearIn():
            return _linear(constraint)
        case flat.IsMaximum(target, items):
            origin = target.offset
            return f"lin_max{{{_field('target', [target], origin)} {_field('exprs', items, origin)}}}"
        case flat.IsProduct(target, left, right):
            return f"int_prod{{{_field('target', [target])} {_field('exprs', [left, right])}}}"
        case flat.IsElement(target, position, items):
            origin = target.offset
            ends = f"{_field('linear_index', [position])} {_field('linear_target', [target], origin)}"
            return f"element{{{ends} {_field('exprs', items, origin)}}}"
        case flat.InTable(items, rows, forbidden):
            values = _numbers(x - item.offset for row in rows for x, item in zip(row, items, strict=True))
            columns = _field("exprs", [Linear(item.terms) for item in items])
            return f"table{{{columns} values:{values} negated:{forbidden}}}"
        case ConstraintProto():
            return _proto(constraint)
    raise TypeError(type(constraint).__name__)


def _proto(constraint: ConstraintProto) -> str:
    fields = [_field(name, items) for name, items in constraint.expressions.items()]
    for name, numbers in constraint.numbers.items():
        fields.append(f"{name}:{numbers if isinstance(numbers, int) else _numbers(numbers)}")
    when = [] if constraint.when == flat.TRUE else [constraint.when]
    return f"enforcement_literal:{when} {constraint.name}{{{' '.join(fields)}}}"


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
