"""A shown value on the nodes of a graph, such as the colours of a map."""

from collections.abc import Sequence

from srch.problem.expr import Equal, Not, conjuncts
from srch.problem.problem import Condition, Declaration
from srch.problem.values import Value, ValueSet
from srch.views.page.film import Data, Look, Tape, text_of
from srch.views.page.graphs import graph_picture, places_of
from srch.views.page.meaning import Palette, Shown, found

_MOST_NODES = 500
_MOST_EDGES = 3000


def network(frames: Sequence[Shown]) -> Data | None:
    """A dict gives each node's value, and a collection picks some nodes."""
    meaning = frames[0].meaning
    if meaning.edges is None and not meaning.places:
        return None
    values = [_on_nodes(frame.value) for frame in frames]
    labels = {edge: label for frame in frames for edge, label in (frame.meaning.edges or {}).items()}
    keys = [key for frame in frames if isinstance(frame.value, dict) for key in frame.value]
    nodes = list(dict.fromkeys([*keys, *meaning.places, *(end for edge in labels for end in edge)]))
    if not 0 < len(nodes) <= _MOST_NODES or len(labels) > _MOST_EDGES:
        return None
    numbers = {node: at for at, node in enumerate(nodes)}
    pairs = [(a, b) for a, b in labels if a != b and not ((b, a) in labels and numbers[b] < numbers[a])]
    colours = [frame.meaning.colours or each for frame, each in zip(frames, values, strict=True)]
    palette = Palette(colour for each in colours for colour in each.values() if type(colour) is not bool)
    node_tape, edge_tape = Tape(), Tape()
    for (_, said), held, painted in zip(frames, values, colours, strict=True):
        for node, at in numbers.items():
            value, colour = held.get(node), found(painted, node, *[held.get(node)] * bool(said.colours))
            text = "" if value is None or type(value) is bool else text_of(value)
            role = "floor" if colour is None or colour is False else "painted"
            node_tape.set(
                at,
                Look(role, text, tint=0 if type(colour) is bool or colour is None else palette.tint(colour)),
            )
        node_tape.cut()
        edges = said.edges or {}
        edge_tape.cut(
            (at, Look("floor" if (a, b) in edges or (b, a) in edges else "unseen"))
            for at, (a, b) in enumerate(pairs)
        )
    return graph_picture(
        list(map(meaning.name, nodes)),
        [
            (numbers[a], numbers[b], "" if labels[a, b] is None else text_of(labels[a, b]), True)
            for a, b in pairs
        ],
        node_tape,
        edge_tape,
        tags={numbers[node]: name or "goal" for node, name in meaning.goals.items() if node in numbers},
        places=places_of(nodes, meaning),
        key=palette.key(),
    )


def _on_nodes(value: Value) -> dict[Value, Value]:
    if isinstance(value, dict):
        return value
    members = (
        value
        if isinstance(value, list) or (isinstance(value, ValueSet) and value.size <= _MOST_NODES)
        else [value]
    )
    return {member: True for member in members if not isinstance(member, list | dict)}


def borders(constraints: Sequence[Condition], array: Declaration) -> dict[tuple[Value, Value], Value] | None:
    """The edges that `!=` puts between the elements of an array, as in colouring a map."""
    keys = dict(zip(array.cells, array.keys or (), strict=False))
    tests = [node.args[0] for node in conjuncts(each.expr for each in constraints) if isinstance(node, Not)]
    pairs = [test.args for test in tests if isinstance(test, Equal) and all(arg in keys for arg in test.args)]
    edges = {(keys[a.sole], keys[b.sole]): None for a, b in pairs if a.sole and b.sole}
    is_clique = len({frozenset(edge) for edge in edges}) == len(keys) * (len(keys) - 1) // 2 and len(keys) > 3
    return edges if edges and not is_clique else None
