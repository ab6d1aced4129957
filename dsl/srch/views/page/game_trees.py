"""A game tree for the page, which draws it as an exam would."""

from contextlib import suppress

from srch.errors import ModelError
from srch.problem.names import StateNames
from srch.problem.trace import GameTrace
from srch.results.game_trees import TreeNode, described
from srch.results.result import Result
from srch.views.page.film import Data, text_of
from srch.views.text.states import shown, variables

_LONGEST_NAME = 10  # characters of a state's name that still fit under its node
_MOST_LINES = 40  # of a state


def game_tree(trace: GameTrace, result: Result, room: int) -> Data | None:
    top = trace.shortened(max(1, room // (len(trace.problem.variables) + 40)))
    if not (nodes := described(top, result.game.line.labels if result.game else [])):
        return None
    names = StateNames(trace.problem, [tuple(node.state.codes) for node in nodes])
    titles = [names[tuple(node.state.codes)] for node in nodes]
    is_named = len(trace.problem.declarations) == 1 and max(map(len, titles)) <= _LONGEST_NAME
    places = {node.number: at for at, node in enumerate(nodes)}
    notes = [trace.note, "Only the top of the tree is recorded." if top.cut else None]
    return {
        "kind": "gameTree",
        "title": "Game tree",
        "algorithm": trace.algorithm,
        "notes": [text_of(note) for note in notes if note],
        "nodes": [
            {
                "parent": None if node.parent is None else places[node.parent],
                "step": text_of(node.step or "start"),
                "name": text_of(title) if is_named else "",
                "odds": "" if node.probability is None else str(node.probability),
                "side": node.side,
                "fate": node.fate,
                "value": node.value_text,
                "window": node.window_text(node.window),
                "after": node.window_text(node.window_after),
                "isBest": node.is_on_line,
                "state": _picture(node),
            }
            for node, title in zip(nodes, titles, strict=True)
        ],
    }


def _picture(node: TreeNode) -> str:
    lines: list[str] = []
    with suppress(ModelError):  # `show` may fail outside an answer
        lines = shown(node.state)
    return "\n".join(line[:200] for line in (lines or variables(node.state))[:_MOST_LINES])
