"""The strongly connected components of a listed graph, by Tarjan's algorithm."""

from srch.native import I32, inline, zeros
from srch.native.pace import DONE, PAUSED, Pacer
from srch.search.records.nodes import NONE
from srch.search.searchers.state_graph import StateGraph

_COMPILING = 0.1  # seconds


class Components:
    """`order` lists the nodes, each component after all that it leads to. Node 0 leads to every other."""

    def __init__(self, graph: StateGraph) -> None:
        self.graph = graph
        count, budget = graph.nodes.count, graph.problem.budget
        budget.reserve(28 * count)
        self.order = zeros(I32, count)
        self.number = zeros(I32, count)  # of each node's component, from 1
        self.has_cycle = 0
        self.index = zeros(I32, count)  # of each node, in the order of discovery, from 1
        self.low = zeros(I32, count)  # the least index of an open node that it is known to lead to
        self.next_step = zeros(I32, count)
        self.path = zeros(I32, count)
        self.open = zeros(I32, count)  # the nodes whose components are not complete
        self.depth = NONE
        self.discovered = self.ordered = self.opened = self.completed = 0
        self.discover(0)
        Pacer(self.step, budget, _COMPILING, keep=True).run()

    def step(self, quota: int) -> int:
        graph = self.graph
        for _ in range(quota):
            if self.depth == NONE:
                return DONE
            node = self.path[self.depth]
            step = self.next_step[node]
            if step > graph.last_out[node]:
                self.depth -= 1
                if self.low[node] == self.index[node]:
                    self.complete(node)
            elif not self.index[head := graph.head[step]]:
                self.discover(head)  # the same step is looked at again afterwards
            else:
                self.next_step[node] += 1
                if not self.number[head]:
                    self.low[node] = min(self.low[node], self.low[head])
                    self.has_cycle = 1
        return PAUSED

    @inline
    def discover(self, node: int) -> None:
        self.discovered += 1
        self.index[node] = self.low[node] = self.discovered
        self.next_step[node] = self.graph.last_out[node - 1] + 1 if node else 1
        self.depth += 1
        self.path[self.depth] = self.open[self.opened] = node
        self.opened += 1

    @inline
    def complete(self, root: int) -> None:
        self.completed += 1
        while not self.number[root]:
            self.opened -= 1
            node = self.order[self.ordered] = self.open[self.opened]
            self.number[node] = self.completed
            self.ordered += 1
