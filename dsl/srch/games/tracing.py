"""The top of the game tree, as a solver saw it.

Nothing is recorded during a search. A node's children are searched again afterwards, each in the window that
it was given, which finds just what the search did. So a trace shows the top of any tree at the full speed.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from srch.errors import LimitReached
from srch.games.compiled import OVER, CompiledGame
from srch.games.engine import Engine
from srch.games.mcts import MonteCarlo
from srch.games.minimax import AlphaBeta, Minimax
from srch.games.retrograde import Retrograde
from srch.problem.games import CHANCE, LOST, OPPONENT, YOU, GameProblem
from srch.problem.problem import RawState
from srch.problem.trace import MOST_EVENTS, MOST_VALUES, GameNode, GameTrace, Visited, Window
from srch.system.budget import Budget

_WIDEST: Window = LOST, -LOST
_MOST_NODES = 1 << 20  # that are searched only for the sake of a trace, beyond its first level


def traced(rules: GameProblem, engine: Engine | None, budget: Budget) -> GameTrace | None:
    """With no engine it shows plain alpha-beta, unless that takes long."""
    trace = GameTrace(rules, "")
    with suppress(LimitReached):
        if engine is None:
            engine = AlphaBeta(CompiledGame(rules, budget), lambda: None)
            if not engine.search([rules.start], *_WIDEST, _MOST_NODES):
                return None
            trace.algorithm, trace.note = "alphabeta", "`auto` searches less, since it also keeps a table."
        trace.cut = True
        _Tracer(trace, engine).grow()
    return trace if trace.events else None


class _Tracer:
    def __init__(self, trace: GameTrace, engine: Engine) -> None:
        self.trace, self.nodes, self.engine, self.game = trace, trace.events, engine, engine.game
        self.places: dict[int, int] = {0: 0}  # of each node, in the tree of a Monte Carlo search
        self.seen: set[RawState] = set()

    def grow(self) -> None:
        nodes, engine = self.nodes, self.engine
        most = min(MOST_EVENTS, MOST_VALUES // max(1, len(self.game.rules.variables)))
        nodes.append(self._scored(self._node(0, None, None, self.game.rules.start), _WIDEST))
        searched = engine.nodes if isinstance(engine, Minimax) else 0
        for node in nodes:  # which grows meanwhile
            if node.fate is not Visited.CLOSED or (
                isinstance(engine, MonteCarlo) and not engine.children(self.places[node.number])
            ):
                continue
            is_dear = isinstance(engine, Minimax) and engine.nodes - searched > 8 * _MOST_NODES
            if len(nodes) >= most or is_dear:
                return
            self._open(node)
        self.trace.cut = False

    def _node(self, number: int, parent: int | None, operator: int | None, state: RawState) -> GameNode:
        mover = self.game.examine(self.game.pack(state), 0)
        return GameNode(
            number, parent, operator, state, mover, Visited.END if mover >= OVER else Visited.CLOSED
        )

    def _open(self, node: GameNode) -> None:
        game, moves = self.game, self.game.successors(node.state)
        total = sum(game.odds(move.cost) for move in moves)
        alpha, beta = node.window if node.window and node.mover != CHANCE else _WIDEST
        children: list[GameNode] = []
        for at, (state, operator, last_word) in enumerate(moves):
            child, cost = self._node(len(self.nodes) + at, node.number, operator, state), game.cost(last_word)
            if node.mover == CHANCE:
                child = child._replace(probability=Fraction(game.odds(last_word), total))
            if isinstance(self.engine, MonteCarlo):
                self.places[child.number] = self.engine.children(self.places[node.number])[at]
            if node.window and alpha >= beta:
                children.append(child._replace(fate=Visited.PRUNED))
                continue
            child = self._scored(child, (alpha + cost, beta + cost))
            if node.window and child.score is not None:
                alpha = max(alpha, child.score - cost) if node.mover == YOU else alpha
                beta = min(beta, child.score - cost) if node.mover == OPPONENT else beta
                child = child._replace(window_after=(alpha, beta))
            children.append(child)
        last_window = (alpha, beta) if node.window and node.mover != CHANCE else None
        self.nodes[node.number] = node._replace(
            fate=Visited.OPENED if moves else Visited.END, last_window=last_window
        )
        self.nodes += children

    def _scored(self, node: GameNode, window: Window) -> GameNode:
        engine = self.engine
        if isinstance(engine, MonteCarlo):
            place = self.places[node.number]
            return node._replace(
                score=None if self.game.counts_costs else engine.mean(place), visits=engine.visits[place]
            )
        self.game.budget.check()
        if isinstance(engine, Retrograde):
            fate = Visited.REPEAT if node.state in self.seen and node.fate is Visited.CLOSED else node.fate
            self.seen.add(node.state)
            return node._replace(score=engine.best([node.state]).score, fate=fate)
        assert isinstance(engine, Minimax)
        played = [each.state for each in self._ancestry(node)][::-1]
        if node.state in played[:-1]:
            return node._replace(score=self.game.rules.endless, fate=Visited.REPEAT)
        choice = engine.search(played, *window)
        has_window = isinstance(engine, AlphaBeta) and node.fate is Visited.CLOSED
        return node._replace(score=choice and choice.score, window=window if has_window else None)

    def _ancestry(self, node: GameNode) -> Iterator[GameNode]:
        yield node
        while node.parent is not None:
            yield (node := self.nodes[node.parent])
