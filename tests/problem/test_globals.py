"""What a global condition says of itself, beyond its value, follows from that value."""

from itertools import product

from constraints.random_problems import Generator
from srch.problem import build
from srch.problem.evaluator import Program
from srch.problem.expr import Global, postorder


def test_what_is_implied_or_relaxed_holds_wherever_the_global_does():
    kinds = set()
    for seed in range(400):
        make = Generator(seed)
        for node in postorder([make.global_condition(0)]):
            if not isinstance(node, Global):
                continue
            # Each argument is known, or has bounds around it.
            slacks = [make.random.choice([(0, 0), (0, 0), (0, 1), (2, 1)]) for _ in node.args]
            pairs = list(zip(node.args, slacks, strict=True))
            lows = [build.maximum([build.shift(arg, -down), build.const(arg.lo)]) for arg, (down, _) in pairs]
            highs = [build.shift(arg, up) for arg, (_, up) in pairs]
            claims = Program([node.relaxed(lows, highs) or build.TRUE, *node.implied()])
            holds, least, most = Program([node]), Program(lows), Program(highs)
            for state in product(*(var.domain for var in make.variables)):
                if holds(state)[0]:
                    kinds.add(type(node))
                    assert all(claims(state)) and node.may_hold(least(state), most(state)), (node, state)
    assert len(kinds) >= 5
