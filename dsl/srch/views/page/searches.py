"""A search's events as a film: on the map or the graph if a state is a place, and otherwise as its tree."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from srch.errors import counted
from srch.problem.names import bound_of
from srch.problem.problem import RawState
from srch.problem.trace import Expansion, Fate, Filling, Goal, IterationStart, Node, SearchTrace, Skip
from srch.views.page.film import Data, Key, Look, Tape, film, sample, sampling_note, start_note, text_of
from srch.views.page.frontiers import NodeWords, frontier_panel, taken
from srch.views.page.graphs import MOST_NODES, StateDiagram, graph_picture, label, places
from srch.views.page.maps import Map, map_of

_SHADES = 10
_FRAMES_OF_A_SAMPLE = 200
_PER_FRAME = 40  # roughly how many values a frame takes
_KEY = {
    "current": "expanding",
    "next": "next",
    "frontier": "frontier",
    "reached": "expanded",
    "backward": "frontier from the goal",
    "behind": "expanded from the goal",
    "dropped": "replaced by a cheaper path",
    "filled": "filled dead end",
}


class Beat(NamedTuple):
    """What one event changes on the screen."""

    caption: tuple[str, str, str, str]
    roles: list[tuple[Node, str]]
    afresh: bool = False  # the search starts again, and forgets what it has reached
    filled: Sequence[RawState] = ()
    path: Sequence[Node] = ()  # from the root to the current node, and on to the goal where two sides meet
    meeting: str = ""  # the cost of that whole path


def search_film(trace: SearchTrace, plan: Sequence[RawState], room: int) -> Data | None:
    """`plan` lists the states of the answer, if the search gave one."""
    if not trace.events:
        return None
    known = [*plan[:1], *(node.state for node in trace.nodes[:2]), *plan[-1:]]
    terrain = None if trace.assigns else map_of(trace.problem, known)
    notes = [trace.note] if trace.note else []
    if terrain and trace.cut and trace.sample:
        return _sampled(trace, terrain, plan, room)
    words = NodeWords(trace)
    beats = list(_beats(words))[: max(2, room // _PER_FRAME)]
    filled = [state for beat in beats for state in beat.filled]
    if terrain:
        picture = _on_map(words, beats, terrain)
    elif (
        trace.keeps_reached
        and not trace.assigns
        and (graph := places(trace.problem, [*(node.state for node in trace.nodes), *filled]))
    ):
        picture = _on_graph(words, beats, graph)
    else:
        beats, picture = _as_tree(words, beats, min(MOST_NODES, room // 100))
    if trace.cut or len(beats) < len(trace.events):
        notes.append(start_note(len(beats)))
    if words.names.legend and not terrain and not words.is_numbered:
        notes.append(text_of(words.names.legend))
    used = {look.role for look in picture["tape"]["looks"]}
    legend: Key = [(role, text) for role, text in _KEY.items() if role in used]
    legend += [("", f"each square: {_square_key(words)}")] * bool(terrain and terrain.grid.has_text)
    captions, panel = [beat.caption for beat in beats], frontier_panel(words, len(beats))
    return film(f"Search by {trace.algorithm}", captions, [picture], notes, legend=legend, panel=panel)


def _square_key(words: NodeWords) -> str:
    first, *rest = words.headings
    if rest:
        return f"{' and '.join(rest)} above, {first} below"
    if words.has_sides:
        return "cost from the start, or to the goal on that side"
    return f"{'steps' if first == 'depth' else 'cost'} from the start"


def _beats(words: NodeWords) -> Iterator[Beat]:
    trace = words.trace
    done: list[tuple[Node, str]] = []  # the previous event's node, with the role that it takes next
    expanded = 0
    for (event, waiting, *_), following in zip(trace.replay(), [*trace.events[1:], None], strict=True):
        coming = [(upcoming, "next")] if (upcoming := taken(following)) else []
        if isinstance(event, Filling):
            yield Beat(
                ("", f"fill {counted(len(event.states), 'dead end')}", "", ""), [], filled=event.states
            )
        elif isinstance(event, IterationStart):
            bound = bound_of(trace, event)
            start = "start" if bound is None else f"start, with bound {text_of(bound)}"
            yield Beat(("", start, "", ""), [*_waiting(event.roots), *coming], afresh=True)
            done = []
        elif isinstance(event, Goal) and event.meets:
            there, onward = words.amount(event.node.g), words.amount(event.meets.g)
            total, place = words.amount(event.node.g + event.meets.g), words.name(event.node)
            detail = f"cost {total} = {there} from the start + {onward} to the goal"
            path = trace.path(event.node) + trace.path(event.meets)[::-1]
            roles = [*done, (event.meets, "current"), (event.node, "current")]
            yield Beat(("", f"the two sides meet at {place}", total, detail), roles, path=path, meeting=total)
        else:
            node = event.node
            expanded += not isinstance(event, Skip)
            verb = {Expansion: "expand", Skip: "skip", Goal: "goal:"}[type(event)]
            detail = (
                event.remark if isinstance(event, Skip) and event.remark else f"frontier {len(waiting):,}"
            )
            caption = (
                str(expanded),
                f"{verb} {words.name(node)}",
                words.figures(node)[0],
                f"{words.spelt(node)}, {detail}",
            )
            arrivals = _waiting(event.children if isinstance(event, Expansion) else ())
            yield Beat(caption, [*done, *arrivals, *coming, (node, "current")], path=trace.path(node))
            returns = event.returns if isinstance(event, Skip) else None
            done = _waiting([returns]) if returns else [(node, "behind" if node.backward else "reached")]


def _waiting(nodes: Sequence[Node]) -> list[tuple[Node, str]]:
    return [(node, "backward" if node.backward else "frontier") for node in nodes if node.waits]


def _on_map(words: NodeWords, beats: list[Beat], terrain: Map) -> Data:
    trace = words.trace
    deepest = max((node.g for node in trace.nodes), default=0) or 1
    tape, used = terrain.tape(), set[int]()
    for beat in beats:
        if beat.afresh:
            tape.update((cell, terrain.ground.get(cell, Look())) for cell in used)
        for node, role in beat.roles:
            text, *small = map(_short, words.figures(node)) if terrain.grid.has_text else ("",)
            text = beat.meeting if role == "current" and beat.meeting and text else text
            used.add(cell := terrain.cell(node.state))
            tape.set(cell, Look(role, text, tuple(small), _SHADES * node.g // deepest))
        tape.cut((terrain.cell(state), Look("filled")) for state in beat.filled)
    found = beats[-1].path if isinstance(trace.events[len(beats) - 1], Goal) else []
    route = [terrain.cell(node.state) for node in found]
    return terrain.picture(tape, route, [0] * (len(beats) - 1) + [len(route)])


def _short(figure: str) -> str:
    """A square has room for two decimals. The frontier beside it gives them all."""
    return f"{Decimal(figure):.2f}" if len(figure.partition(".")[2]) > 2 else figure


def _sampled(trace: SearchTrace, terrain: Map, plan: Sequence[RawState], room: int) -> Data:
    """A long search, from the states that it held at its end, in the order in which it reached them."""
    stride = -(-len(trace.sample) * 3 // room)
    visits = sorted(trace.sample, key=lambda visit: (visit.filled is None, visit.filled, visit.number))[
        ::stride
    ]
    deepest = max(visit.g or visit.depth or 0 for visit in visits) or 1
    ends = [at + 1 for at in sample(len(visits), _FRAMES_OF_A_SAMPLE)]
    tape, captions = terrain.tape(), []
    for begin, end in pairwise([0, *ends]):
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
    picture = terrain.picture(tape, route, [0] * (len(ends) - 1) + [len(route)])
    notes = sampling_note(len(ends), trace.reached, "states")
    notes += [f"Only {len(visits):,} of the states are drawn."] * (len(visits) < trace.reached)
    legend = [("reached", "expanded"), ("frontier", "left in the frontier")]
    legend += [("filled", "filled dead end")] * any(visit.filled for visit in visits)
    return film(f"Search by {trace.algorithm}", captions, [picture], notes, legend=legend)


def _node_look(words: NodeWords, beat: Beat, node: Node, role: str) -> Look:
    return Look(role, f"meet: {beat.meeting}" if beat.meeting and role == "current" else words.spelt(node))


def _on_graph(words: NodeWords, beats: list[Beat], graph: StateDiagram) -> Data:
    nodes, lines, used, lit = Tape(), Tape(), set[int](), list[int]()
    for beat in beats:
        nodes.update((number, Look()) for number in (used if beat.afresh else ()))
        used.update(graph.numbers[node.state] for node, _ in beat.roles)
        nodes.update((graph.numbers[state], Look("filled")) for state in beat.filled)
        nodes.cut(
            (graph.numbers[node.state], _node_look(words, beat, node, role)) for node, role in beat.roles
        )
        states = [node.state for node in beat.path]
        lines.update((edge, Look()) for edge in lit)
        lit = graph.along(states[::-1] if beat.path and beat.path[0].backward else states)
        lines.cut((edge, Look("route")) for edge in lit)
    return graph.picture(nodes, lines, graph.graph.states[0])


def _as_tree(words: NodeWords, beats: list[Beat], most: int) -> tuple[list[Beat], Data]:
    """The first beats, until the tree has `most` nodes. An iteration draws again on the last one's nodes."""
    trace, nodes, lines = words.trace, Tape(), Tape()
    boxes: dict[tuple[int | None, int | None, RawState, bool], int] = {}  # by parent's box, step and state
    box_of: dict[int, int] = {}
    drawn: list[Node] = []
    edges: dict[int, tuple[int, int]] = {}  # into each box: the edge's number, and the parent's box
    waiting: dict[tuple[RawState, bool], Node] = {}
    lit: list[int] = []
    nodes.update((box, Look("unseen")) for box in range(2 * most))
    lines.update((edge, Look("unseen")) for edge in range(2 * most))
    for count, beat in enumerate(beats):
        if len(boxes) > most and count > 1:
            beats = beats[:count]
            break
        lines.update((edge, Look()) for edge in lit)
        if beat.afresh:
            nodes.update((box, Look("unseen")) for box in range(len(boxes)))
            lines.update((edge, Look("unseen")) for edge in range(len(edges)))
        for node, role in beat.roles:
            parent = None if node.parent is None else box_of.get(node.parent)
            place = parent, node.operator, node.state, node.backward
            if place not in boxes and len(boxes) < 2 * most:
                edges |= {} if parent is None else {len(boxes): (len(edges), parent)}
                boxes[place] = len(boxes)
                drawn.append(node)
            dearer = waiting.pop(place[2:], None)
            if node.fate is Fate.IMPROVED and dearer and dearer.number != node.number:
                nodes.set(box_of[dearer.number], Look("dropped", words.spelt(dearer)))
            if place in boxes:
                box = box_of[node.number] = boxes[place]
                waiting |= {place[2:]: node} if role in ("frontier", "backward") else {}
                nodes.set(box, _node_look(words, beat, node, role))
                lines.update([(edges[box][0], Look())] if box in edges else [])
        lit = [edges[box_of[node.number]][0] for node in beat.path if box_of.get(node.number) in edges]
        nodes.cut()
        lines.cut((edge, Look("route")) for edge in lit)
    names = words.names
    labels = [(not trace.assigns and label(trace.problem, node.state)) or "" for node in drawn]
    texts = [
        text if "\n" in text or (text and words.is_numbered) else text_of(names[node])
        for text, node in zip(labels, drawn, strict=True)
    ]
    # A node that is drawn as a picture is tagged with its name in the frontier.
    tags = {box: text_of(names[node]) for box, node in enumerate(drawn) if texts[box] != text_of(names[node])}
    branches = [(parent, box, "", True) for box, (_, parent) in edges.items()]
    return beats, graph_picture(texts, branches, nodes, lines, grows=True, tags=tags)
