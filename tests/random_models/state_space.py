"""Cheapest plans in a graph that is listed in full: `edges[state]` holds (label, next state, cost)."""

from collections import defaultdict, deque
from graphlib import CycleError, TopologicalSorter

ENDLESS = "endless"


def distances(edges, goals):
    """The cost of the cheapest plan from each state that has one."""
    sources = defaultdict(list)
    for state, steps in edges.items():
        for _, after, cost in steps:
            sources[after].append((state, cost))
    distance = dict.fromkeys(goals, 0)
    changed = deque(goals)
    while changed:
        after = changed.popleft()
        for state, cost in sources[after]:
            if state not in distance or distance[after] + cost < distance[state]:
                distance[state] = distance[after] + cost
                changed.append(state)
    return distance


def count_plans(edges, starts, goals, distance):
    """How many cheapest plans lead from `starts` to the first goal met, or ENDLESS."""
    onward = {}
    pending = list(starts)
    while pending:
        state = pending.pop()
        if state not in onward:
            steps = [] if state in goals else edges[state]
            onward[state] = [
                after for _, after, cost in steps if distance.get(after) == distance[state] - cost
            ]
            pending += onward[state]
    plans = {}
    try:
        for state in TopologicalSorter(onward).static_order():
            plans[state] = 1 if state in goals else sum(plans[after] for after in onward[state])
    except CycleError:
        return ENDLESS
    return sum(plans[state] for state in starts)
