"""Random routing problems, each written in one of many styles, and solved by trying all routes."""

from dataclasses import dataclass
from itertools import pairwise, permutations
from random import Random


@dataclass
class Deliveries:
    """The depot is place 0."""

    km: list
    kg: list
    capacity: int
    vans: int
    price: int  # of each van that is used
    windows: list | None  # a leg takes as long as it is long, and a stop takes 2
    apart: tuple  # two legs that may not both be driven; no routing solver knows such a rule

    @property
    def stops(self):
        return range(1, len(self.kg))

    def cost(self, routes):
        """None unless the routes are an answer."""
        legs = [leg for route in routes for leg in pairwise([0, *route, 0])]
        is_whole = sorted(stop for route in routes for stop in route) == list(self.stops)
        if not is_whole or len(routes) > self.vans or (self.apart and set(self.apart) <= set(legs)):
            return None
        if not all(map(self._can_drive, routes)):
            return None
        return sum(self.km[a][b] for a, b in legs) + self.price * len(routes)

    def _can_drive(self, route):
        time = 0
        for a, b in pairwise([0, *route, 0]) if self.windows else ():
            time = max(time + 2 * bool(a) + self.km[a][b], self.windows[b][0])
            if time > self.windows[b][1]:
                return False
        return sum(self.kg[stop] for stop in route) <= self.capacity

    def optimum(self):
        costs = []
        for order in permutations(self.stops):
            for cuts in range(2 ** (len(order) - 1)):
                ends = [at for at in range(1, len(order)) if cuts >> (at - 1) & 1]
                if len(ends) < self.vans:
                    costs.append(self.cost([order[a:b] for a, b in pairwise([0, *ends, len(order)])]))
        return min((cost for cost in costs if cost is not None), default=None)


@dataclass
class RoutingModel:
    """The judge reads it as it does a ConstraintModel, whose `feasible` it is itself."""

    text: str
    deliveries: Deliveries
    cost: int | None
    fault = False
    count = None

    @property
    def solvable(self):
        return self.cost is not None

    @property
    def feasible(self):
        return self

    def __contains__(self, values):
        return self[values] is not None

    def __getitem__(self, values):
        """The first variables are the successors of the stops."""
        after = dict(zip(self.deliveries.stops, map(int, values), strict=False))
        routes = [[stop] for stop in after if stop not in after.values()]
        for route in routes:
            while after[route[-1]] in after:
                route.append(after[route[-1]])
        return self.deliveries.cost(routes)


def routing_model(seed):
    rng = Random(f"routing {seed}")
    size = rng.choice([4, 5, 5])
    places = range(size + 1)
    km = [[0 if a == b else rng.randint(3, 20) for b in places] for a in places]
    kg = [0, *(rng.randint(1, 9) for _ in range(size))]
    opens = [rng.randrange(40) for _ in range(size)]
    windows = [(0, 110), *((at, at + rng.choice([0, 15, 30, 30, 60, 60])) for at in opens)]
    a, b, c, d = rng.sample(places[1:], 4)
    deliveries = Deliveries(
        km,
        kg,
        rng.randint(max(kg), sum(kg)),
        rng.randint(2, 3),
        rng.choice([0, 0, 25]),
        rng.choice([None, windows]),
        rng.choice([(), (), (), ((a, b), (c, d))]),
    )
    return RoutingModel(_Writer(rng, deliveries).text(), deliveries, deliveries.optimum())


class _Writer:
    def __init__(self, rng, deliveries):
        self.rng, self.deliveries = rng, deliveries
        self.shape = rng.choice(["routes", "routes", "copies", "ends"])
        self.has_depot = self.shape == "routes"

    def text(self):
        job = self.deliveries
        lines = [f"const n = {len(job.stops)}  const vans = {job.vans}  const most = {job.capacity}"]
        lines += [f"const table = {job.km}  const kg = {job.kg}", "const Stop = 1..n"]
        lines += ["def place(i) = i if i <= n else 0", *self.tour(), *self.loads()]
        lines += self.times() if job.windows else []
        if job.apart:
            lines.append("constraint " + " or ".join(f"next[{a}] != {b}" for a, b in job.apart))
        return "\n".join([*lines, *self.objective(), ""])

    def tour(self):
        km = "const km = {(a, b): table[place(a)][place(b)] for a in Node for b in Node}"
        if self.has_depot:
            used = self.rng.choice(
                ["next[s] == 0", "s not in next", "all(next[a] != s for a in Stop)", "is_first[s]"]
            )
            return [
                f"const Node = 0..n  const End = {{0}}  {km}  var next[Stop]: Node",
                f"def used() = count({used} for s in Stop)",
                "constraint routes(next, 0) and used() <= vans",
                "var is_first[Stop]: bool  constraint is_first[s] == (s not in next) for s in Stop",
            ]
        lines = ["const Start = n + 1..n + vans", "def used() = count(next[d] in Stop for d in Start)", km]
        if self.shape == "copies":
            lines.append("const End = Start  const Node = 1..n + vans")
        else:
            lines.append("const End = n + vans + 1..n + 2 * vans  const Node = 1..n + 2 * vans")
            fixed = "next[e] == (e - vans + 1 if e < max(End) else n + 1)"
            lines.append(f"constraint {self.rng.choice([fixed, 'next[e] in Start'])} for e in End")
        return [*lines, "var next[Node]: Node  constraint circuit(next)"]

    def along(self, rule, tails="Stop"):
        """A rule about `a` and the stop `{b}` after it."""
        style = self.rng.randrange(3)
        if style == 0:
            return f"constraint next[a] == b implies {rule.format(b='b')} for a in {tails} for b in Stop"
        if style == 1:
            return f"constraint next[a] in Stop implies {rule.format(b='next[a]')} for a in {tails}"
        return f"constraint {rule.format(b='b')} for a in {tails} for b in Stop if a != b and next[a] == b"

    def loads(self):
        style = self.rng.randrange(7)
        if style == 5:
            arrivals = "sum(load[a] for a in Stop if next[a] == s)"
            return [f"var load[Stop]: 0..most  constraint load[s] == kg[s] + {arrivals} for s in Stop"]
        if style == 6:
            rule = "load[b] >= load[a] + kg[b] - 99 * (1 - (next[a] == b))"
            return [f"var load[s: Stop]: kg[s]..most  constraint {rule} for a in Stop for b in Stop"]
        if style == 0 and not self.has_depot:
            return [
                "var van[1..n + vans]: 1..vans  constraint van[d] == d - n for d in Start",
                self.along("van[{b}] == van[a]", "1..n + vans"),
                "constraint sum(kg[s] for s in Stop if van[s] == v) <= most for v in 1..vans",
            ]
        if style == 1:
            return ["var left[s: Stop]: 0..most - kg[s]", self.along("left[{b}] <= left[a] - kg[{b}]")]
        if style == 2:
            return ["var load[s: Stop]: kg[s]..most", self.along("load[a] == load[{b}] + kg[a]")]
        if style == 3 and not self.has_depot:
            return [
                "var load[1..n + vans]: 0..most  constraint load[d] == 0 for d in Start",
                self.along("load[{b}] == load[a] + kg[{b}]", "1..n + vans"),
            ]
        return ["var load[s: Stop]: kg[s]..most", self.along("load[{b}] >= load[a] + kg[{b}]")]

    def times(self):
        lines, leave = [f"const open = {self.deliveries.windows}"], "at[a] + 2"
        lines.append("var at[s: Stop]: open[s][0]..open[s][1]")
        if self.rng.random() < 0.3:
            lines.append("var leave[Stop]: 0..200  constraint leave[s] >= at[s] + 2 for s in Stop")
            leave = "leave[a]"
        arrival = f"{leave} + km[a, {{b}}]"
        lines.append(
            self.along("at[{b}] >= " + self.rng.choice([arrival, f"max({arrival}, open[{{b}}][0])"]))
        )
        lines.append(f"constraint next[a] in End implies {leave} + table[a][0] <= open[0][1] for a in Stop")
        if self.has_depot:
            first = self.rng.choice(["s not in next", "is_first[s]"])
            return [*lines, f"constraint {first} implies at[s] >= km[0, s] for s in Stop"]
        return [*lines, self.along("at[{b}] >= km[a, {b}]", "Start")]

    def objective(self):
        lines, length = [], "sum(km[a, next[a]] for a in keys(next))"
        match self.rng.randrange(4):
            case 0:
                length = "sum(km[a, b] for a in keys(next) for b in Node if next[a] == b)"
            case 1:
                lines.append(
                    "var leg[keys(next)]: 0..20  constraint leg[a] == km[a, next[a]] for a in keys(next)"
                )
                length = "sum(leg)"
        length += " + sum(km[0, s] for s in Stop if s not in next)" * self.has_depot
        total = f"{length} + {self.deliveries.price} * used()"
        if not lines and self.rng.random() < 0.3:
            return [f"var total: 0..1000  constraint total == {total}  minimize total"]
        return [*lines, f"minimize {total}"]
