"""Global conditions that must hold, in the forms that solvers have propagators for."""

from collections.abc import Mapping, Sequence

from srch.constraints import flat
from srch.constraints.flat import FALSE, TRUE, Forms, Linear, Literal
from srch.constraints.lowering.terms import Terms
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr
from srch.problem.globals.automata import Regular
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.resources import Cumulative
from srch.problem.globals.tours import Tour


def global_form(terms: Terms, node: ir.Global, when: Literal, forms: Forms) -> flat.Constraint | None:
    """A constraint that makes `node` hold if `when` does, or None if none of `forms` can."""
    match node:
        case AllDifferent() if flat.AllDifferent in forms and when == TRUE:
            return flat.AllDifferent([terms.affine(arg) for arg in node.args])
        case Regular() if flat.Automaton in forms and when == TRUE:
            return _automaton(terms, node)
        case Tour() if flat.Tour in forms and when == TRUE:
            return _tour(terms, node)
        case Tour() if flat.Circuit in forms:
            return _circuit(terms, node, when)
        case Cumulative() if flat.NoOverlap in forms and _is_one_machine(node):
            busy = [
                _task(terms, start, length, [when, terms.literal(demand)])
                for start, length, demand in node.tasks
            ]
            return flat.NoOverlap(busy)
        case Cumulative() if flat.Cumulative in forms:
            return _cumulative(terms, node, when)
    return None


def _automaton(terms: Terms, node: Regular) -> flat.Constraint:
    moves = [(state, value, after) for (state, value), after in node.moves.rows.items() if after >= 0]
    last = list(node.last & Domain.of(after for _, _, after in moves))
    if not last:
        return flat.Clause(())
    return flat.Automaton([terms.affine(arg) for arg in node.args], moves, node.first, last)


def _tour(terms: Terms, tour: Tour) -> flat.Constraint:
    successors = []
    for tail, successor in enumerate(tour.cycle):
        terms.check()
        item, values = terms.coding(successor, tour.nodes)
        successors.append(flat.Successor(item, tour.heads(tail, values)))
    if _strands_a_node([each.heads for each in successors]):
        return flat.Clause(())
    return flat.Tour(successors, tour.is_path)


def _circuit(terms: Terms, tour: Tour, when: Literal) -> flat.Constraint:
    exits = []
    for tail, successor in enumerate(tour.cycle):
        terms.check()
        values = {literal: value for value, literal in terms.cases(successor, tour.nodes) if literal != FALSE}
        exits.append(tour.heads(tail, values))
    if _strands_a_node(exits):
        return flat.Clause([~when])
    arcs = [(tail, head, literal) for tail, heads in enumerate(exits) for literal, head in heads.items()]
    if when != TRUE:  # where it fails, every node takes its loop
        arcs = [(tail, head, terms.model.conjunction((when, literal))) for tail, head, literal in arcs]
        arcs += [(node, node, ~when) for node in range(len(exits))]
    return flat.Circuit(arcs)


def _strands_a_node(exits: Sequence[Mapping[int, int]]) -> bool:
    """Whether some node has no way out, or no way in."""
    return not all(exits) or len({head for heads in exits for head in heads.values()}) < len(exits)


def _cumulative(terms: Terms, node: Cumulative, when: Literal) -> flat.Constraint:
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


def _is_one_machine(node: Cumulative) -> bool:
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
