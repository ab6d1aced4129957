"""Random planning models whose loads and costs are of any size: items are picked up and dropped."""

from itertools import compress
from random import Random

from random_models.magnitudes import Magnitude, spelt
from random_models.planning import PlanningModel
from random_models.state_space import count_plans, distances
from random_models.terms import written


def wide_planning_model(seed):
    """srch may refuse the model for passing 64 bits."""
    rng = Random(f"wide planning {seed}")
    magnitude, items = Magnitude.drawn(rng).less(3), range(rng.randint(3, 5))
    weights = [magnitude.integer() for _ in items]
    worths = [magnitude.signed() for _ in items]
    prices = rng.choice([magnitude, magnitude, Magnitude(rng, 2)])
    pick, drop = ([prices.amount() for _ in items] for _ in range(2))
    first, target = (tuple(rng.random() < share for _ in items) for share in (0.3, 0.6))
    capacity = max(sum(compress(weights, first)), sum(compress(weights, target)) - rng.choice([0, 0, 0, 1]))
    sign, wanted = rng.choice(["==", ">="]), sum(compress(worths, target))

    def shown(held):
        return (*map(written, held), str(sum(compress(weights, held))))

    def steps(held):
        for name, costs, is_held in ("pick", pick, False), ("drop", drop, True):
            for item in items:
                after = (*held[:item], not is_held, *held[item + 1 :])
                if held[item] == is_held and sum(compress(weights, after)) <= capacity:
                    yield f"{name}({item})", after, costs[item]

    edges, pending = {}, [first]
    for held in pending:
        if held not in edges:
            edges[held] = list(steps(held))
            pending += [after for _, after, _ in edges[held]]
    totals = {held: sum(compress(worths, held)) for held in edges}
    goals = [held for held, total in totals.items() if total == wanted or (sign == ">=" and total > wanted)]
    distance = distances(edges, goals)
    tables = {"weight": weights, "worth": worths, "picking": pick, "dropping": drop}
    lines = [
        *(f"const {name} = [{', '.join(map(spelt, values))}]" for name, values in tables.items()),
        f"const Item = {written(items)}",
        f"state held[i: Item]: bool = {written(list(first))}[i]",
        f"state load: 0..{capacity} = {shown(first)[-1]}",
        "operator pick(i: Item) pre not held[i] effect held[i] := true, load += weight[i] cost picking[i]",
        "operator drop(i: Item) pre held[i] effect held[i] := false, load -= weight[i] cost dropping[i]",
        f"goal sum(worth[i] * held[i] for i in Item) {sign} {spelt(wanted)}",
    ]
    return PlanningModel(
        text="\n".join([*lines, ""]),
        cost=distance.get(first),
        count=count_plans(edges, [first] if first in distance else [], goals, distance),
        fault=False,
        admissible={},
        guides=(),
        starts=frozenset([shown(first)]),
        goals=frozenset(map(shown, goals)),
        steps={shown(held): [(n, shown(to), c) for n, to, c in out] for held, out in edges.items()},
    )
