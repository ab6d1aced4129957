"""A game tree in the model's own terms, for every view of it.

Values are the objective's, or costs. So the side that wants them high is MAX, whether or not that is you.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple, cast

from srch.problem.games import CHANCE, OPPONENT, YOU, GameProblem, Score, rounded
from srch.problem.trace import GameNode, GameTrace, Visited, Window
from srch.problem.values import written
from srch.results.answers import Amount, State
from srch.results.plain_data import without_none

Value = Amount | float  # the only floats are the infinities


class TreeNode(NamedTuple):
    number: int
    parent: int | None
    depth: int
    step: str | None  # that leads here
    state: State
    side: str  # "MAX", "MIN" or "chance"; empty where play stops
    fate: Visited
    value: Value | None
    relation: str  # of the true value to that: "≤", "≥" or nothing
    window: tuple[Value, Value] | None
    last_window: tuple[Value, Value] | None
    window_after: tuple[Value, Value] | None
    probability: Fraction | None
    visits: int | None
    is_on_line: bool  # of best play

    @property
    def label(self) -> str:
        return (self.step or "start") + ("" if self.probability is None else f" p={self.probability}")

    @property
    def value_text(self) -> str:
        if self.fate is Visited.PRUNED:
            return "pruned"
        visits = "" if self.visits is None else f" n={self.visits:,}"
        return f"{self.relation}{'' if self.value is None else _text(self.value)}{visits}".strip()

    @staticmethod
    def window_text(window: tuple[Value, Value] | None) -> str:
        return f"α={_text(window[0])} β={_text(window[1])}" if window else ""

    def as_dict(self) -> dict[str, Any]:
        """An infinite value, alpha or beta is null."""

        def finite(values: Sequence[Value] | None) -> list[Value | None] | None:
            return [None if isinstance(value, float) else value for value in values] if values else None

        return without_none(
            node=self.number,
            parent=self.parent,
            depth=self.depth,
            by=self.step,
            side=self.side or None,
            fate=self.fate,
            value=None if isinstance(self.value, float) else self.value,
            bound={"≤": "upper", "≥": "lower"}.get(self.relation),
            window=finite(self.window),
            last_window=finite(self.last_window),
            probability=self.probability and str(self.probability),
            visits=self.visits,
            state=self.state.as_json(),
        )


def _text(value: Value) -> str:
    return ("+∞" if value > 0 else "-∞") if isinstance(value, float) else written(value)


def described(trace: GameTrace, line: Sequence[str] = ()) -> list[TreeNode]:
    """The nodes depth first, as they were searched. `line` has the labels of the steps of best play."""
    game = cast(GameProblem, trace.problem)
    children: dict[int | None, list[GameNode]] = {}
    for node in trace.events:
        children.setdefault(node.parent, []).append(node)

    def value(score: Score, is_mean: bool = False) -> Value:
        if abs(score) == math.inf:
            return float(score) * -game.sign
        return rounded(game.value_of(score)) if is_mean else game.amount(Fraction(score) * -game.sign)

    def window(scores: Window | None) -> tuple[Value, Value] | None:
        ends = [*(scores or ())][:: -game.sign]
        return (value(ends[0]), value(ends[1])) if scores else None

    nodes: list[TreeNode] = []
    pending = [(node, 0, True) for node in children.get(None, ())]
    while pending:
        node, depth, follows_line = pending.pop()
        step = None if node.operator is None else game.operators[node.operator].label
        follows_line &= step is None or (depth <= len(line) and step == line[depth - 1])
        relation = ""
        if node.window and node.score is not None and node.mover != CHANCE and abs(node.score) != math.inf:
            side = (node.score >= node.window[1]) - (node.score <= node.window[0])
            relation = {0: "", 1: "≥", -1: "≤"}[side * -game.sign]
        sides = {CHANCE: "chance", YOU if game.sign < 0 else OPPONENT: "MAX"}
        nodes.append(
            TreeNode(
                node.number,
                node.parent,
                depth,
                step,
                State(game, node.state),
                "" if node.mover > CHANCE else sides.get(node.mover, "MIN"),
                node.fate,
                None if node.score is None else value(node.score, node.visits is not None),
                relation,
                window(node.window),
                window(node.last_window),
                window(node.window_after),
                node.probability,
                node.visits,
                follows_line,
            )
        )
        pending += [(child, depth + 1, follows_line) for child in reversed(children.get(node.number, ()))]
    return nodes
