"""A trace as the table that a course asks for by hand."""

from collections.abc import Iterable, Iterator, Sequence
from functools import singledispatch
from itertools import islice, zip_longest
from textwrap import wrap

from srch.problem.names import LONGEST_NAME, NodeNames, VariableNames, bound_of
from srch.problem.trace import (
    Backtrack,
    Choice,
    ConstraintEvent,
    ConstraintTrace,
    Expansion,
    Filling,
    GameTrace,
    Goal,
    IterationStart,
    Moment,
    Node,
    Order,
    Pruning,
    SearchTrace,
    Skip,
    Solution,
    Trace,
)
from srch.problem.values import as_text, written
from srch.results.pruning import Reason, reasoned
from srch.views.terminal import Terminal, left, left_out, printable, right, width

_USUAL_COLUMNS = 120
_MOST_ON_TERMINAL = 200  # events
_MOST_WAITING = 8  # nodes shown of a frontier
_MOST_LINES = 4  # of a cell that lists things, unless its row is taller anyway
_MOST_PRUNING_LINES = 8
_DEEPEST_INDENTED = 12
_LEAST_LAST_COLUMN = 8

_Table = tuple[list[str | None], Iterable[str]]  # the sentences that introduce a table, and its lines

_ORDERS = {
    Order.DEPTH: "depth",
    Order.G: "g, the cost so far",
    Order.H: "h, the estimate",
    Order.F: "f = g + h",
}


def trace_lines(trace: Trace, terminal: Terminal) -> list[str]:
    shown = min(len(trace.events), _MOST_ON_TERMINAL) if terminal.columns else len(trace.events)
    columns = terminal.columns or _USUAL_COLUMNS
    intro, lines = trace_table(trace, shown, columns, terminal)
    outro = []
    if shown < len(trace.events):
        outro.append(f"... {left_out(len(trace.events) - shown, 'row')}")
    if trace.cut:
        outro.append(
            "Only the top of the tree is shown."
            if isinstance(trace, GameTrace)
            else "The trace was cut here, and the run went on unrecorded."
        )
    head = [line for text in (*intro, trace.note) if text for line in wrap(printable(text), columns)]
    return [*head, *([""] if trace.events else []), *lines, *outro, ""]


@singledispatch
def trace_table(trace: Trace, shown: int, columns: int, terminal: Terminal) -> _Table:
    raise NotImplementedError


@trace_table.register
def _search_table(trace: SearchTrace, shown: int, columns: int, terminal: Terminal) -> _Table:
    if not trace.events:
        return [f"Trace of {trace.algorithm}."], ()
    table = _SearchTable(trace, shown, columns, terminal)
    return [f"Trace of {trace.algorithm}: {_rule(trace)}.", table.names.legend], table.lines()


@trace_table.register
def _constraint_table(trace: ConstraintTrace, shown: int, columns: int, terminal: Terminal) -> _Table:
    return [f"Trace of {trace.algorithm}."], _constraint_lines(trace, shown, columns, terminal)


@trace_table.register
def _game_table(trace: GameTrace, shown: int, columns: int, terminal: Terminal) -> _Table:
    from srch.views.text.game_trees import tree_table

    return tree_table(trace.shortened(shown), columns, terminal)


def _rule(trace: SearchTrace) -> str:
    return trace.rule or f"the frontier is in order of {_ORDERS[trace.order]}"


def _flowed(items: Iterable[str], columns: int, gap: str = ",") -> Iterator[str]:
    """Items on as few lines as they need. None is broken."""
    line = ""
    for item in items:
        if line and width(line) + width(item) + 2 * len(gap) + 1 > columns:
            yield line + gap
            line = item
        else:
            line = f"{line}{gap} {item}" if line else item
    if line:
        yield line


def _abridged(items: Sequence[str], columns: int, most: int, gap: str = ",") -> list[str]:
    """As many items as fit on `most` lines, and the number of the others."""
    for kept in range(min(len(items), most * columns // 3), -1, -1):
        rest = [f"... {len(items) - kept:,} more"] if kept < len(items) else []
        lines = list(islice(_flowed([*items[:kept], *rest], columns, gap), most + 1))
        if len(lines) <= most:
            break
    return lines


class _SearchTable:
    """A row shows the node taken, then the frontier and the reached set as its expansion leaves them."""

    def __init__(self, trace: SearchTrace, shown: int, columns: int, terminal: Terminal) -> None:
        self.trace, self.shown, self.terminal = trace, shown, terminal
        self.nodes = [node for event in trace.events[:shown] for node in _arrivals(event)]
        self.figures = self._figures()
        self.sizes = [
            max([len(figure), *(len(self._figure(node, figure)) for node in self.nodes)])
            for figure in self.figures
        ]
        fixed = 6 + sum(self.sizes) + 2 * len(self.sizes) + 2 + _LEAST_LAST_COLUMN + max(self.sizes) + 7
        self.names = NodeNames(trace, max(8, min(LONGEST_NAME, (columns - fixed) // 2)))
        waiting = [node for node in self.nodes if node.waits]
        self.taken_size = max([len("expanded"), *(width(self._keyed(node)) for node in waiting)])
        self.name_size = max([len("frontier"), *(width(self._entry(node)) for node in waiting)])
        self.columns = columns
        self.room = max(
            _LEAST_LAST_COLUMN, columns - width(self._row("", "", self._waiting("", self.figures), "x")) + 1
        )

    def _figures(self) -> list[str]:
        trace = self.trace
        figures = ["depth"] if trace.order is Order.DEPTH else []
        if not figures or any(node.g != node.depth * 10**trace.problem.digits for node in self.nodes):
            figures.append("g")
        return figures + ["h"] * trace.informed + ["f"] * (trace.order is Order.F)

    def _figure(self, node: Node, figure: str) -> str:
        value = getattr(node, figure)
        return str(value) if figure == "depth" else written(self.trace.problem.amount(value))

    def _name(self, node: Node) -> str:
        return ("< " if node.backward else "") + printable(self.names[node])

    def _entry(self, node: Node) -> str:
        """A numbered state says little, so the step that led there follows it."""
        step = printable(self.names.step(node) or "") if self.names.states.numbered else ""
        return f"{self._name(node)} {step if len(step) <= 28 else step[:25] + '...'}".rstrip()

    def _keyed(self, node: Node) -> str:
        """A node, with the figure by which it is chosen or cut off."""
        order = self.trace.order
        return self._name(node) if order is Order.DEPTH else f"{self._name(node)} {self._figure(node, order)}"

    def _waiting(self, name: str, figures: Iterable[str]) -> str:
        cells = list(map(right, figures, self.sizes))
        return "  ".join([left(name, self.name_size), *cells])

    def _row(self, step: str, taken: str, waiting: str, last: str) -> str:
        size = self.name_size + sum(self.sizes) + 2 * len(self.sizes)
        return f"{right(step, 4)}  {left(taken, self.taken_size)}  {left(waiting, size)}  {last}".rstrip()

    def lines(self) -> Iterator[str]:
        step = rounds = known = 0
        headed = False
        for moment in islice(self.trace.replay(), self.shown):
            event = moment.event
            if isinstance(event, Filling):
                rounds += 1
                yield from self._filling(rounds, event)
                continue
            if not headed:
                headed = True
                yield from [""] * bool(rounds)
                yield self._heading()
            if isinstance(event, IterationStart) and event.bound is not None:
                bound = bound_of(self.trace, event)
                yield self.terminal.paint(f"bound: {self.trace.order} <= {written(bound)}", "cyan")
            step += isinstance(event, Expansion | Goal)
            yield from self._rows(moment, step, known)
            known = len(moment.reached)

    def _heading(self) -> str:
        last = self.trace.drops or "reached"
        row = self._row("step", "expanded", self._waiting("frontier", self.figures), last)
        return self.terminal.paint(row, "bold")

    def _filling(self, number: int, event: Filling) -> Iterator[str]:
        lead = f"round {number:<3} fills "
        names = [printable(self.names.states[state]) for state in event.states]
        first, *rest = _abridged(names, self.columns - len(lead), _MOST_LINES)
        yield lead + first
        yield from (" " * len(lead) + line for line in rest)

    def _rows(self, moment: Moment, step: int, known: int) -> Iterator[str]:
        event = moment.event
        if isinstance(event, Goal | Skip):
            lead = self._row(str(step) if isinstance(event, Goal) else "", self._keyed(event.node), "", "")
            style = "bold green" if isinstance(event, Goal) else "dim"
            yield self.terminal.paint(f"{left(lead, 6 + self.taken_size)}  {self._remark(event)}", style)
            return
        waiting = [
            self._waiting(self._entry(node), [self._figure(node, figure) for figure in self.figures])
            for node in moment.frontier[:_MOST_WAITING]
        ] or ["(empty)"]
        if len(moment.frontier) > _MOST_WAITING:
            waiting[-1] = f"... {len(moment.frontier) - _MOST_WAITING + 1:,} more"
        height = max(_MOST_LINES, len(waiting))
        last = self._dropped(moment, height) if self.trace.drops else self._reached(moment, known, height)
        taken = [str(step), self._keyed(event.node)] if isinstance(event, Expansion) else ["", "(start)"]
        for at, cells in enumerate(zip_longest(waiting, last, fillvalue="")):
            yield self._row(*(("", "") if at else (taken[0], taken[1])), *cells)

    def _remark(self, event: Goal | Skip) -> str:
        if isinstance(event, Goal):
            if event.meets:
                total = written(self.trace.problem.amount(event.node.g + event.meets.g))
                return f"the two sides meet, at cost {total}"
            return "is a goal"
        return f"goes back with h = {self._figure(event.returns, 'h')}" if event.returns else event.remark

    def _dropped(self, moment: Moment, height: int) -> list[str]:
        nodes = [node for node in _arrivals(moment.event) if node.fate is self.trace.drops]
        names = list(map(self._keyed, nodes))
        if any(width(name) >= self.room for name in names):
            return [f"{len(names):,}"]
        return _abridged(names, self.room, height)

    def _reached(self, moment: Moment, known: int, height: int) -> list[str]:
        """The whole set while it fits, then only what is new in it."""
        reached = moment.reached.values()
        total = f"({len(reached):,} in all)"
        if self.name_size >= self.room:
            return [f"{len(reached):,}"]
        if len(reached) <= height * self.room // 3:
            lines = list(_flowed(map(self._name, reached), self.room))
            if len(lines) <= height:
                return lines
        new = [self._name(node) for node in islice(reversed(reached), max(0, len(reached) - known))][::-1]
        lines = [f"+ {line}" for line in _abridged(new, self.room - 2, height - 1)]
        if lines and width(lines[-1]) + len(total) < self.room:
            return [*lines[:-1], f"{lines[-1]} {total}"]
        return [*lines, total]


def _arrivals(event: object) -> Sequence[Node]:
    return (
        event.roots
        if isinstance(event, IterationStart)
        else event.children
        if isinstance(event, Expansion)
        else ()
    )


def _constraint_lines(trace: ConstraintTrace, shown: int, columns: int, terminal: Terminal) -> Iterator[str]:
    events, names = [event for event, _ in islice(trace.replay(), shown)], VariableNames(trace.problem)
    choices = [event.depth for event in events if isinstance(event, Choice)]
    indents = max(choices, default=0) <= _DEEPEST_INDENTED
    actions = [_action(event, names, indents) for event in events]
    size = min(max([len("assignment"), *map(width, actions)]), columns // 2)
    room = max(_LEAST_LAST_COLUMN, columns - size - 15)
    if events:
        title = "values pruned" if trace.note is None else ""
        yield terminal.paint(f"step  depth  {left('assignment', size)}  {title}".rstrip(), "bold")
    clashes = (each.clashes for each in reasoned(trace) if each.event)
    for step, (event, action, broken) in enumerate(zip(events, actions, clashes, strict=False), 1):
        if isinstance(event, Solution):
            details, style = _abridged(_solution(trace, event), room, 2), "green"
        elif isinstance(event, Backtrack):
            details, style = [printable(f"no more values for {names[event.variable]}")], "dim"
        else:
            details = _pruning(event.pruning, broken, names, room)
            style = "red" if event.pruning.failed else "none"
        depth = event.depth if isinstance(event, Choice | Backtrack) else ""
        first, *rest = details or [""]
        yield f"{step:>4}  {depth:>5}  {terminal.paint(left(action, size), style)}  {first}".rstrip()
        yield from (" " * (size + 15) + line for line in rest)


def _action(event: ConstraintEvent, names: VariableNames, indents: bool) -> str:
    if not isinstance(event, Choice | Backtrack):
        return "solution" if isinstance(event, Solution) else "(start)"
    text = names.chosen(event) if isinstance(event, Choice) else "backtrack"
    return " " * (event.depth - 1) * indents + printable(text)


def _solution(trace: ConstraintTrace, event: Solution) -> list[str]:
    cost = [] if event.cost is None else [f"cost {written(trace.problem.amount(event.cost))}"]
    values = [
        f"{entry.name} = {as_text(each.value_at(at, event.state))}"
        for each in trace.problem.named
        for at, entry in enumerate(each.entries)
    ]
    return [*cost, *map(printable, values)]


def _pruning(pruning: Pruning, clashes: Sequence[Reason], names: VariableNames, room: int) -> list[str]:
    losses = [
        printable(f"{names[each]}: {names.listed(each, gone)}") for each, gone in pruning.removed.items()
    ]
    lines = [
        part
        for line in _abridged(losses, room, _MOST_PRUNING_LINES, ";")
        for part in wrap(line, room, subsequent_indent="  ")
    ]
    if pruning.wiped_out is not None:
        return [*lines, printable(f"fails: {names[pruning.wiped_out]} has no value left")]
    why = f"breaks {clashes[0].text(names)}" if clashes else "a constraint is broken"
    return (
        [*lines, *wrap(printable(f"fails: {why}"), room, subsequent_indent="  ")] if pruning.failed else lines
    )
