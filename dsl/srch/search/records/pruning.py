"""Move pruning: an automaton that reads a path's steps, and refuses one that ends a redundant sequence.

It is Aho and Corasick's automaton for finding words in a text, as Taylor and Korf (1993) use it.
"""

from array import array
from collections import deque
from collections.abc import Sequence

from srch.native import I32, zeros

Steps = tuple[int, ...]

START = 0
REFUSED = -1


class MovePruning:
    """A state stands for the longest suffix of the path that is a prefix of a redundant sequence.

    The state's number is the offset of its row in `rows`.
    """

    def __init__(self, operators: int) -> None:
        self.operators = operators
        self.sequences: Sequence[Steps] = ()
        self.rows = zeros(I32, operators)  # for each state and operator: the next state, or REFUSED

    def refuse(self, sequences: Sequence[Steps]) -> None:
        """None of the sequences may contain another. The automaton's earlier states lose their meaning."""
        if sequences == self.sequences:
            return
        self.sequences, width = sequences, self.operators
        rows = array(I32, [START] * width)
        # Each state comes with the state of its next longest suffix, its prefix's length, and the sequences
        # that have that prefix. Its row is that other state's, but for the steps that continue the sequences.
        queue = deque([(START, START, 0, sequences)])
        while queue:
            state, shorter, length, begun = queue.popleft()
            rows[state : state + width] = rows[shorter : shorter + width]
            by_step: dict[int, list[Steps]] = {}
            for sequence in begun:
                by_step.setdefault(sequence[length], []).append(sequence)
            for step, continued in by_step.items():
                if len(continued[0]) == length + 1:
                    rows[state + step] = REFUSED
                else:
                    queue.append((len(rows), rows[state + step], length + 1, continued))
                    rows[state + step] = len(rows)
                    rows += rows[:width]  # room for the new row
        self.rows = memoryview(rows)
