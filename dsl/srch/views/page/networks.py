"""A shown value on the nodes of a graph, such as the colours of a map."""

from collections.abc import Sequence

from srch.problem.declarations import Declaration
from srch.problem.expr import Equal, Not, conjuncts
from srch.problem.problem import Condition
from srch.problem.values import Value, ValueSet
from srch.views.page.film import Data, Look, Series, Tape, text_of
from srch.views.page.graphs import graph_picture, places_of
from srch.views.page.meaning import Meaning, Palette, Shown, found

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
    palette = Palette(
        colour
        for frame, held in zip(frames, values, strict=True)
        for colour in (frame.meaning.colours or held).values()
        if type(colour) is not bool
    )
    node_tape, edge_tape = Tape(), Tape()
    for (_, said), held in zip(frames, values, strict=True):
        node_tape.cut(enumerate(_look(node, held.get(node), said, palette) for node in nodes))
        present = {frozenset(edge) for edge in said.edges or ()}
        edge_tape.cut(enumerate(Look() if frozenset(pair) in present else Look("unseen") for pair in pairs))
    texts = {pair: "" if label is None else text_of(label) for pair, label in labels.items()}
    return graph_picture(
        list(map(meaning.name, nodes)),
        [(numbers[a], numbers[b], texts[a, b], True) for a, b in pairs],
        node_tape,
        edge_tape,
        tags={numbers[node]: name or "goal" for node, name in meaning.goals.items() if node in numbers},
        places=places_of(nodes, meaning),
        key=palette.key(),
    )


def _look(node: Value, value: Value, meaning: Meaning, palette: Palette) -> Look:
    """Unless the model gives colours, a node has that of its value."""
    colour = found(meaning.colours, node, value) if meaning.colours else value
    text = "" if value is None or type(value) is bool else text_of(value)
    if colour is None or colour is False:
        return Look(text=text)
    return Look("painted", text, tint=0 if colour is True else palette.tint(colour))


def _on_nodes(value: Value) -> dict[Value, Value]:
    if isinstance(value, dict):
        return value
    members = (
        value
        if isinstance(value, list) or (isinstance(value, ValueSet) and value.size <= _MOST_NODES)
        else [value]
    )
    return {member: True for member in members if not isinstance(member, list | dict)}


def with_borders(frames: Sequence[Shown], series: Series) -> Sequence[Shown]:
    """An array has an edge for each `!=` between its elements, as a map to be coloured has."""
    (value, meaning), state = frames[0], series.states[0]
    is_open = meaning.edges is None and series.constraints and isinstance(value, dict)
    arrays = [each for each in series.problem.declarations if is_open and each.value(state) == value]
    if not arrays:
        return frames
    edges = _borders(series.constraints, arrays[0])
    return [Shown(each, said._replace(edges=edges)) for each, said in frames]


def _borders(constraints: Sequence[Condition], array: Declaration) -> dict[tuple[Value, Value], Value] | None:
    """None where all must differ, which is no map."""
    keys = dict(zip(array.cells, array.keys or (), strict=False))
    tests = [node.args[0] for node in conjuncts(each.expr for each in constraints) if isinstance(node, Not)]
    pairs = [test.args for test in tests if isinstance(test, Equal) and all(arg in keys for arg in test.args)]
    edges = {(keys[a.sole], keys[b.sole]): None for a, b in pairs if a.sole and b.sole}
    is_clique = len({frozenset(edge) for edge in edges}) == len(keys) * (len(keys) - 1) // 2 and len(keys) > 3
    return edges if edges and not is_clique else None
