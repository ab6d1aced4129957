"""Seeded random games, and their values by brute force: backward induction until nothing changes."""

import math
from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

LOST = math.inf  # the cost of play that reaches no goal
STUCK, CHANCE_ON_CYCLE = "stuck", "cycle"


class Move(NamedTuple):
    label: str
    state: object
    cost: Fraction
    odds: Fraction


class Game:
    """`rules(state)` gives the objective at a goal, or else who moves and the moves."""

    def __init__(self, text, start, rules, sense, guide=None):
        self.text, self.start, self.sense, self.guide = text, start, sense, guide
        self.finals, self.turns, pending = {}, {}, [start]
        for state in pending:
            if state not in self.finals and state not in self.turns:
                found = rules(state)
                if isinstance(found, tuple):
                    self.turns[state] = found
                    pending += [move.state for move in found[1]]
                else:
                    self.finals[state] = found if sense else 0

    def flaws(self):
        """What keeps it from having a value."""
        flaws = {STUCK for _, moves in self.turns.values() if self.sense and not moves}
        return flaws | {
            CHANCE_ON_CYCLE
            for state, (who, _) in self.turns.items()
            if who == "chance" and state in self._after(state)
        }

    def _after(self, state):
        found = [move.state for move in self.turns[state][1]]
        for each in found:
            found += {move.state for move in self.turns.get(each, (0, []))[1]}.difference(found)
        return found

    def values(self, depth=None):
        """Of every state. With no depth, the horizon is far enough to make no difference."""
        endless = 0 if self.sense else LOST
        values = {
            state: self.guide(state) if depth is not None and self.guide else endless for state in self.turns
        } | self.finals
        for _ in range(len(values) ** 2 if depth is None else depth):
            earlier, values = values, values | {state: self.backed_up(state, values) for state in self.turns}
            if values == earlier:
                break
        return values

    def move_values(self, state, values):
        return {
            move.label: values[move.state] + (0 if self.sense else move.cost) for move in self.turns[state][1]
        }

    def backed_up(self, state, values):
        (who, moves), results = self.turns[state], self.move_values(state, values)
        if not moves:
            return LOST
        if who == "chance":
            return sum(move.odds * results[move.label] for move in moves) / sum(move.odds for move in moves)
        return (max if (who == "you") == (self.sense == "maximize") else min)(results.values())


def game(seed):
    rng = Random(seed)
    return _board(rng) if seed % 4 == 3 else _graph(rng)


def _number(rng, low, high, unit):
    return Fraction(rng.randint(low, high)) * unit


def _written(number):
    return str(number) if number.denominator == 1 else f"{float(number):.2f}"


def _table(name, values):
    return f"const {name} = {{{', '.join(f'{key}: {_written(value)}' for key, value in values.items())}}}"


def _graph(rng):
    """Any graph. A side may move many times in a row, and two steps may lead to one state."""
    size, sense = rng.randint(2, 11), rng.choice(["maximize", "minimize", None])
    backward, luck = rng.choice([0, 0, 0.15, 0.4]), rng.choice([0, 0.3])
    unit = rng.choice([1, 1, Fraction(1, 4), 10**17 if sense else 10**7 if luck else 10**16])
    goals = {node for node in range(size) if node == size - 1 or rng.random() < 0.4 * node / size}
    movers = {
        node: "chance" if rng.random() < luck else rng.choice(["you", "opponent"]) for node in range(size)
    }
    worth = {node: _number(rng, -4, 4, unit) for node in range(size)}
    guess = (
        {node: _number(rng, -6 if sense else 0, 6, unit) for node in range(size)}
        if rng.random() < 0.6
        else None
    )
    moves, lines = {node: [] for node in range(size)}, []
    for node, slot in product(range(size), range(3)):
        if rng.random() < (0.97 if slot == 0 else 0.7):
            ahead = range(node + 1, size) if node < size - 1 and rng.random() >= backward else range(size)
            move = Move(
                f"m{node}_{slot}",
                rng.choice(ahead),
                _number(rng, 0, 3, unit),
                rng.choice([Fraction(1), Fraction(3), Fraction(7, 10), Fraction(10**9 + 7)] if luck else [1]),
            )
            price = f"cost {_written(move.cost)}"
            odds = f" odds {_written(move.odds)}" if move.odds != 1 else ""
            lines.append(f"operator {move.label} pre at == {node} effect at := {move.state} {price}{odds}")
            moves[node].append(move)
    # Chance wins over the opponent, so the two may overlap.
    others = [node for node, who in movers.items() if who == "opponent" or (who == "chance" and node % 2)]
    lines += [
        f"state at: 0..{size - 1} = 0",
        f"opponent at in {others}",
        f"goal at in {goals}",
        _table("worth", worth),
    ]
    lines += [f"chance at in {[node for node, who in movers.items() if who == 'chance']}"] * bool(luck)
    lines += [f"{sense} worth[at]"] * bool(sense)
    lines += [_table("guess", guess), "guide g = guess[at]"] if guess else []
    return Game(
        "\n".join(lines),
        0,
        lambda node: worth[node] if node in goals else (movers[node], moves[node]),
        sense,
        guess and guess.get,
    )


def _board(rng):
    """Marks in a ring of cells. The goal is a choice among terms, and there are often symmetries."""
    size, length, sense = rng.randint(4, 6), rng.randint(2, 3), rng.choice(["maximize", "minimize", None])
    gaps = [0, *rng.sample(range(1, size), length - 1)]
    groups = [[(first + gap) % size for gap in gaps] for first in range(size) if rng.random() < 0.9] or [gaps]
    order = [rng.choice(["you", "opponent"]) for _ in range(2)] + [rng.choice(["opponent", "chance"])]
    slides = rng.random() < 0.3 and "chance" not in order and size < 6

    def won(board, mark):
        return any(all(board[at] == mark for at in group) for group in groups)

    def rules(state):
        board, turn = state
        if won(board, 1) or (sense and (won(board, 2) or 0 not in board)):
            return Fraction(2 * won(board, 1) - won(board, 2))
        mark, moves = 1 if order[turn] == "you" else 2, []
        for at in range(size):
            if not board[at]:
                moves.append((f"put({at})", {at: mark}))
        for at in range(size if slides else 0):
            if board[at] == mark and not board[(at + 1) % size]:
                moves.append((f"slide({at})", {at: 0, (at + 1) % size: mark}))
        return order[turn], [
            Move(
                label,
                (tuple(new.get(at, old) for at, old in enumerate(board)), (turn + 1) % 3),
                1,
                Fraction(1 + board.count(1) * (label == "put(0)") if "chance" in order else 1),
            )
            for label, new in moves
        ]

    odds = "odds 1 + count(board[p] == 1 for p in Cell) * (at == 0)" if "chance" in order else ""
    text = f"""
        const Cell = 0..{size - 1}
        const order = {str(order).replace("'", '"')}
        state board[Cell]: 0..2 = 0
        state turn: 0..2 = 0
        def mark() = 1 if order[turn] == "you" else 2
        def won(m) = any(all(board[at] == m for at in group) for group in {groups})
        operator put(at: Cell) pre board[at] == 0 effect board[at] := mark(), turn := (turn + 1) % 3 {odds}
        operator slide(at: Cell)
            let to = (at + 1) % {size}
            pre {str(slides).lower()} and board[at] == mark() and board[to] == 0
            effect board[at] := 0, board[to] := mark(), turn := (turn + 1) % 3
        opponent turn in {[at for at, who in enumerate(order) if who == "opponent"]}
        {"chance turn == 2" if "chance" in order else ""}
        goal won(1) {"or won(2) or 0 not in board" if sense else ""}
        {f"{sense} 2 * won(1) - won(2)" if sense else ""}
    """
    return Game(text, ((0,) * size, 0), rules, sense)
