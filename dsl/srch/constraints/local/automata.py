"""What local search knows of `regular`: its violation."""

from srch.constraints.local.graph import ExpressionGraph
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.globals.automata import Regular


def violation(graph: ExpressionGraph, automaton: Regular) -> int:
    """The values that have no move, and so are skipped, plus 1 if the last state does not accept."""
    state: Expr = build.const(automaton.first)
    missing = []
    for value in automaton.args:
        after = build.lookup(automaton.moves, (state, value))
        missing.append(build.less(after, build.ZERO))
        state = build.if_else(missing[-1], state, after)
    return graph.value(build.total([*missing, build.negation(build.member(state, automaton.last))]))
