"""Global conditions that must hold, in the forms that solvers have propagators for."""

from collections.abc import Sequence

from srch.constraints import flat
from srch.constraints.flat import FALSE, TRUE, Forms, Linear, Literal
from srch.constraints.lowering.terms import Terms
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr

Arc = tuple[int, int, Literal]


def global_form(terms: Terms, node: ir.Global, when: Literal, forms: Forms) -> flat.Constraint | None:
    """A constraint that makes `node` hold if `when` does, or None if none of `forms` can."""
    match node:
        case ir.AllDifferent() if flat.AllDifferent in forms and when == TRUE:
            return flat.AllDifferent([terms.affine(arg) for arg in node.args])
        case ir.Regular() if flat.Automaton in forms and when == TRUE:
            return _automaton(terms, node)
        case ir.Circuit() | ir.Path() if flat.Tour in forms and when == TRUE:
            return _tour(terms, node)
        case ir.Circuit() if flat.Circuit in forms:
            arcs = [arc for arc in _arcs(terms, node.args) if arc[0] != arc[1]]
            return _circuit(terms, arcs, len(node.args), when)
        case ir.Path() if flat.Circuit in forms:
            return _path(terms, node, when)
        case ir.Cumulative() if flat.NoOverlap in forms and _is_one_machine(node):
            busy = [
                _task(terms, start, length, [when, terms.literal(demand)])
                for start, length, demand in node.tasks
            ]
            return flat.NoOverlap(busy)
        case ir.Cumulative() if flat.Cumulative in forms:
            return _cumulative(terms, node, when)
    return None


def _automaton(terms: Terms, node: ir.Regular) -> flat.Constraint:
    moves = [(state, value, after) for (state, value), after in node.moves.rows.items() if after >= 0]
    last = list(node.last & Domain.of(after for _, _, after in moves))
    if not last:
        return flat.Clause(())
    return flat.Automaton([terms.affine(arg) for arg in node.args], moves, node.first, last)


def _tour(terms: Terms, node: ir.Circuit | ir.Path) -> flat.Constraint:
    is_path = isinstance(node, ir.Path)
    given = (*node.args[1:], node.args[0]) if is_path else node.args
    extra = len(given) - is_path
    successors = []
    for tail, successor in enumerate(given):
        terms.check()
        item, heads = terms.coding(successor, Domain.between(0, extra - 1))
        heads = {
            code: extra if head == tail else head for code, head in heads.items() if is_path or head != tail
        }
        successors.append(flat.Successor(item, heads))
    entered = {head for each in successors for head in each.heads.values()}
    if len(entered) < len(given) or not all(each.heads for each in successors):
        return flat.Clause(())
    return flat.Tour(successors, is_path)


def _arcs(terms: Terms, successors: Sequence[Expr]) -> list[Arc]:
    nodes = Domain.between(0, len(successors) - 1)
    arcs = []
    for tail, successor in enumerate(successors):
        terms.check()
        arcs += [(tail, head, literal) for head, literal in terms.cases(successor, nodes)]
    return arcs


def _path(terms: Terms, node: ir.Path, when: Literal) -> flat.Constraint:
    """A circuit through one more node, which follows the last and leads to the first."""
    first, *successors = node.args
    extra = len(successors)
    arcs = [(tail, extra if head == tail else head, on) for tail, head, on in _arcs(terms, successors)]
    arcs += [(extra, head, on) for head, on in terms.cases(first, Domain.between(0, extra - 1))]
    return _circuit(terms, arcs, extra + 1, when)


def _circuit(terms: Terms, arcs: list[Arc], size: int, when: Literal) -> flat.Constraint:
    arcs = [arc for arc in arcs if arc[2] != FALSE]
    if len({tail for tail, _, _ in arcs}) < size or len({head for _, head, _ in arcs}) < size:
        return flat.Clause([~when])
    if when != TRUE:  # otherwise every node takes its loop
        arcs = [(tail, head, terms.model.conjunction((when, on))) for tail, head, on in arcs]
        arcs += [(node, node, ~when) for node in range(size)]
    return flat.Circuit(arcs)


def _cumulative(terms: Terms, node: ir.Cumulative, when: Literal) -> flat.Constraint:
    capacity = node.args[0]
    tasks, demands = [], []
    for start, length, demand in node.tasks:
        tasks.append(task := _task(terms, start, length, [when]))
        if task.present == TRUE or demand.lo == demand.hi <= capacity.lo:
            demands.append(terms.affine(demand))
        elif demand.lo == demand.hi:
            demands.append(Linear.of(task.present).times(demand.lo))
        else:
            demands.append(
                terms.choice(task.present, demand, build.ZERO, Domain.between(0, demand.hi)).number()
            )
    return flat.Cumulative(tasks, demands, terms.affine(capacity))


def _is_one_machine(node: ir.Cumulative) -> bool:
    return node.args[0] is build.ONE and all(demand.is_condition for _, _, demand in node.tasks)


def _task(terms: Terms, start: Expr, length: Expr, needs: list[Literal]) -> flat.Task:
    """A task that is present if all of `needs` hold and it has some length."""
    terms.check()
    switch, length = _switched(length)
    needs = [*needs, terms.literal(switch), terms.literal(build.less(build.ZERO, length))]
    begin, size = terms.affine(start), terms.affine(length)
    end = terms.affine(build.add(start, length)) if size.terms else Linear.sum(((1, begin), (1, size)))
    return flat.Task(begin, size, end, terms.model.conjunction(needs))


def _switched(length: Expr) -> tuple[Expr, Expr]:
    """A length as a condition, without which it is 0, and what it is otherwise."""
    args = length.args
    match length:
        case ir.If() if args[2] is build.ZERO:
            return args[0], args[1]
        case ir.If() if args[1] is build.ZERO:
            return build.negation(args[0]), args[2]
        case ir.Product() if args[0].is_condition or args[1].is_condition:
            return (args[0], args[1]) if args[0].is_condition else (args[1], args[0])
        case ir.Sum() if length.lo == 0 and len(args) == 1 and args[0].is_condition:
            return args[0] if length.weights[0] > 0 else build.negation(args[0]), build.const(length.hi)
    return (length, build.ONE) if length.is_condition else (build.TRUE, length)
