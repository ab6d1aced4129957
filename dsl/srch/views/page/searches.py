"""A search's events as a film: on the map or the graph if a state is a place, and otherwise as its tree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from srch.errors import counted
from srch.problem.names import NodeNames, bound_of
from srch.problem.problem import RawState
from srch.problem.trace import Expansion, Filling, Goal, IterationStart, Node, Order, SearchTrace, Skip
from srch.views.page.film import Data, Look, Tape, film, sample, sampling_note, start_note, text_of
from srch.views.page.graphs import MOST_NODES, StateDiagram, graph_picture, label, places
from srch.views.page.maps import Map, map_of

_SHADES = 10
_LONGEST_NAME = 20  # of a state in the list of steps
_FRAMES_OF_A_SAMPLE = 200
_LEGEND = [("current", "expanding"), ("frontier", "frontier"), ("reached", "expanded")]


class Beat(NamedTuple):
    """What one event changes on the screen."""

    caption: tuple[str, str, str, str]
    roles: list[tuple[Node, str]]
    afresh: bool = False  # the search starts again, and forgets what it has reached
    filled: Sequence[RawState] = ()
    path: Sequence[Node] = ()  # from the root to the current node


def search_film(trace: SearchTrace, plan: Sequence[RawState], room: int) -> Data | None:
    """`plan` lists the states of the answer, if the search gave one."""
    if not trace.events:
        return None
    terrain = (
        None
        if trace.assigns
        else map_of(trace.problem, [*plan[:1], *plan[-1:], *(node.state for node in trace.nodes[:2])])
    )
    notes = [trace.note] if trace.note else []
    if terrain and trace.cut and trace.sample:
        return _sampled(trace, terrain, plan, room)
    beats = list(_beats(trace))
    filled = [state for beat in beats for state in beat.filled]
    if terrain:
        picture = _on_map(trace, beats, terrain)
    elif (
        trace.keeps_reached
        and not trace.assigns
        and (graph := places(trace.problem, [*(node.state for node in trace.nodes), *filled]))
    ):
        picture = _on_graph(trace, beats, graph)
    else:
        beats = _first(beats, min(MOST_NODES, room // 100))
        picture = _as_tree(trace, beats)
    if trace.cut or len(beats) < len(trace.events):
        notes.append(start_note(len(beats)))
    legend = _LEGEND + [("filled", "filled dead end")] * (bool(filled) and "grows" not in picture)
    if terrain.grid.has_text if terrain else trace.order is Order.F:
        legend.append(("", _key(trace) if terrain else "f = g + h"))
    return film(
        f"Search by {trace.algorithm}", [beat.caption for beat in beats], [picture], notes, legend=legend
    )


def _key(trace: SearchTrace) -> str:
    if trace.informed:
        return "each square: g and h above, f below"
    return "each square: " + ("steps from the start" if trace.order is Order.DEPTH else "cost from the start")


def _figures(trace: SearchTrace, node: Node) -> tuple[str, ...]:
    """The number by which the search orders nodes, then g and h if it is informed."""
    if trace.informed:
        return tuple(text_of(trace.problem.amount(units)) for units in (node.f, node.g, node.h))
    return (str(node.depth) if trace.order is Order.DEPTH else text_of(trace.problem.amount(node.g)),)


def _spelt(trace: SearchTrace, node: Node) -> str:
    first, *rest = _figures(trace, node)
    if rest:
        return (
            f"f {first} = {rest[0]} + {rest[1]}" if node.f == node.g + node.h else f"g {rest[0]}, h {rest[1]}"
        )
    return f"{'depth' if trace.order is Order.DEPTH else 'g'} {first}"


def _name(trace: SearchTrace, names: NodeNames, node: Node) -> str:
    """The node's state, or the step that led to it if states are too long to write."""
    return text_of(
        ("the start" if node.parent is None else f"after {names.step(node)}")
        if names.states.numbered and not trace.assigns
        else names[node]
    )


def _beats(trace: SearchTrace) -> Iterator[Beat]:
    done: list[tuple[Node, str]] = []  # the previous event's node, with the role that it takes next
    expanded, names = 0, NodeNames(trace, _LONGEST_NAME)
    for event, waiting, *_ in trace.replay():
        if isinstance(event, Filling):
            yield Beat(
                ("", f"fill {counted(len(event.states), 'dead end')}", "", ""), [], filled=event.states
            )
        elif isinstance(event, IterationStart):
            bound = bound_of(trace, event)
            words = "start" if bound is None else f"start, with bound {text_of(bound)}"
            yield Beat(("", words, "", ""), [(root, "frontier") for root in event.roots if root.waits], True)
            done = []
        else:
            node = event.node
            arrivals = (
                [child for child in event.children if child.waits] if isinstance(event, Expansion) else []
            )
            expanded += not isinstance(event, Skip)
            verb = {Expansion: "expand", Skip: "skip", Goal: "goal:"}[type(event)]
            detail = f"{_spelt(trace, node)}, frontier {len(waiting):,}"
            path = trace.path(node)
            if isinstance(event, Goal) and event.meets:
                path += trace.path(event.meets)[-2::-1]
            roles = [*done, *((child, "frontier") for child in arrivals), (node, "current")]
            yield Beat(
                (str(expanded), f"{verb} {_name(trace, names, node)}", _figures(trace, node)[0], detail),
                roles,
                path=path,
            )
            returns = event.returns if isinstance(event, Skip) else None
            done = [(returns, "frontier") if returns else (node, "reached")]


def _on_map(trace: SearchTrace, beats: list[Beat], terrain: Map) -> Data:
    deepest = max((node.g for node in trace.nodes), default=0) or 1
    tape, used = terrain.tape(), set[int]()
    for beat in beats:
        if beat.afresh:
            tape.update((cell, Look()) for cell in used)
        for node, role in beat.roles:
            text, *small = _figures(trace, node) if terrain.grid.has_text else ("",)
            used.add(cell := terrain.cell(node.state))
            tape.set(cell, Look(role, text, tuple(small), _SHADES * node.g // deepest))
        tape.cut((terrain.cell(state), Look("filled")) for state in beat.filled)
    found = beats[-1].path if isinstance(trace.events[-1], Goal) else []
    route = [terrain.cell(node.state) for node in found]
    return terrain.picture(tape, route, [0] * (len(beats) - 1) + [len(route)], faint=True)


def _sampled(trace: SearchTrace, terrain: Map, plan: Sequence[RawState], room: int) -> Data:
    """A long search, from the states that it held at its end, in the order in which it reached them."""
    stride = -(-len(trace.sample) * 3 // room)
    visits = sorted(trace.sample, key=lambda visit: (visit.filled is None, visit.filled, visit.number))[
        ::stride
    ]
    deepest = max(visit.g or visit.depth or 0 for visit in visits) or 1
    ends = [at + 1 for at in sample(len(visits), _FRAMES_OF_A_SAMPLE)]
    tape, captions = terrain.tape(), []
    for begin, end in zip([0, *ends], ends, strict=False):
        for visit in visits[begin:end]:
            role = "filled" if visit.filled else "reached" if visit.expanded else "frontier"
            tape.set(
                terrain.cell(visit.state), Look(role, tint=_SHADES * (visit.g or visit.depth or 0) // deepest)
            )
        tape.cut()
        last = visits[end - 1]
        words = f"filling, round {last.filled:,}" if last.filled else f"{last.number + 1:,} reached"
        captions.append(("", words, ""))
    route = list(map(terrain.cell, plan))
    picture = terrain.picture(tape, route, [0] * (len(ends) - 1) + [len(route)], faint=True)
    notes = sampling_note(len(ends), trace.reached, "states")
    notes += [f"Only {len(visits):,} of the states are drawn."] * (len(visits) < trace.reached)
    legend = [("reached", "expanded"), ("frontier", "left in the frontier")]
    legend += [("filled", "filled dead end")] * any(visit.filled for visit in visits)
    return film(f"Search by {trace.algorithm}", captions, [picture], notes, legend=legend)


def _on_graph(trace: SearchTrace, beats: list[Beat], graph: StateDiagram) -> Data:
    nodes, lines, used = Tape(), Tape(), set[int]()
    for beat in beats:
        nodes.update((number, Look()) for number in (used if beat.afresh else ()))
        used.update(graph.numbers[node.state] for node, _ in beat.roles)
        nodes.update((graph.numbers[state], Look("filled")) for state in beat.filled)
        nodes.cut((graph.numbers[node.state], Look(role, _spelt(trace, node))) for node, role in beat.roles)
        states = [node.state for node in beat.path]
        path = set(graph.along(states[::-1] if beat.path and beat.path[0].backward else states))
        lines.cut((edge, Look("route" if edge in path else "floor")) for edge in range(len(graph.edges)))
    return graph.picture(nodes, lines)


def _first(beats: list[Beat], most: int) -> list[Beat]:
    """The first beats, until the tree would have more than `most` nodes."""
    seen: set[int] = set()
    for at, beat in enumerate(beats):
        seen.update(node.number for node, _ in beat.roles)
        if len(seen) > most and at > 1:
            return beats[:at]
    return beats


def _as_tree(trace: SearchTrace, beats: list[Beat]) -> Data:
    shown = list({node.number: node for beat in beats for node, _ in beat.roles}.values())[: 2 * MOST_NODES]
    numbers = {node.number: at for at, node in enumerate(shown)}
    children = [node for node in shown if node.parent in numbers]
    edges = [(numbers[node.parent or 0], numbers[node.number], "", True) for node in children]
    into = {node.number: at for at, node in enumerate(children)}
    nodes, lines, seen = Tape(), Tape(), set[int]()
    nodes.update((at, Look("unseen")) for at in range(len(shown)))
    for beat in beats:
        roles = [(node, role) for node, role in beat.roles if node.number in numbers]
        seen.update(node.number for node, _ in roles)
        nodes.cut((numbers[node.number], Look(role, _spelt(trace, node))) for node, role in roles)
        path = {node.number for node in beat.path}
        lines.cut(
            (edge, Look("route" if n in path else "floor" if n in seen else "unseen"))
            for n, edge in into.items()
        )
    names = NodeNames(trace)
    texts = [
        (not trace.assigns and label(trace.problem, node.state)) or text_of(names[node]) for node in shown
    ]
    return graph_picture(texts, edges, nodes, lines, grows=True)
