"""How new a state is (Lipovetzky and Geffner, 2012), among the earlier states of its class."""

from srch.native import I32, I64, inline, zeros
from srch.search.heuristics.relaxation.facts import Facts, include, members
from srch.system.budget import Budget
from srch.system.paths import threshold

NEW_FACT = 1  # no earlier state had one of its facts
NEW_PAIR = 2  # none had some two of them together
NOTHING_NEW = 3

_MOST_ROWS = 1 << 23
_MOST_CLASSES = 1 << 14
_LARGEST_POOL = 1 << 24  # words
_SHARE_OF_MEMORY = 8

# In place of where a row starts.
_UNSEEN = 0
_NO_ROOM = 1
_FIRST_ROW = 2


class Novelty:
    """For each class and fact there is a row: a bitmap of the facts that have held together with that one.

    Its memory is fixed. Classes may share their rows, and once the pool is full a fact gets none. Some
    states then seem less new than they are, which changes only the order of a search.
    """

    def __init__(self, facts: Facts, budget: Budget) -> None:
        self.facts = facts
        room = budget.bytes_left() // (8 * _SHARE_OF_MEMORY)
        most_rows = min(threshold(_MOST_ROWS, forgetful=64), room)
        self.classes = min(_MOST_CLASSES, most_rows // facts.count) | 1
        self.rows = zeros(I32, self.classes * facts.count)
        self.capacity = min(len(self.rows) * facts.words, threshold(_LARGEST_POOL, forgetful=16), room)
        self.pool = zeros(I64, self.capacity)
        self.used = _FIRST_ROW

    def of_state(self, kind: int) -> int:
        """Of the facts that hold now, in the class `kind`, which then has seen them."""
        rows = kind % self.classes * self.facts.count
        novelty = NOTHING_NEW
        for word in range(self.facts.words):
            for fact in members(self.facts.now[word], word):
                novelty = min(novelty, self.see(rows, fact, 0))
        return novelty

    def of_changes(self, kind: int) -> int:
        """The same, for a state that was compared with one of its class: only its gains can be new."""
        rows = kind % self.classes * self.facts.count
        novelty = NOTHING_NEW
        for change in range(self.facts.changes):
            if fact := self.facts.gained[change]:
                novelty = min(novelty, self.see(rows, fact, 1))
        return novelty

    def see(self, rows: int, fact: int, tells_others: int) -> int:
        """Enter the facts that hold now in the row of one of them, and it in theirs if it `tells_others`."""
        novelty = NOTHING_NEW
        if self.rows[rows + fact] == _UNSEEN:
            self.rows[rows + fact] = self.new_row()
            novelty = NEW_FACT
        row = self.rows[rows + fact]
        if row == _NO_ROOM:
            return novelty
        pool = self.pool
        now = self.facts.now
        for word in range(self.facts.words):
            if new := now[word] & ~pool[row + word]:
                novelty = min(novelty, NEW_PAIR)
                pool[row + word] |= new
                for other in members(new if tells_others else 0, word):
                    if self.rows[rows + other] >= _FIRST_ROW:
                        include(pool, self.rows[rows + other], fact)
        return novelty

    @inline
    def new_row(self) -> int:
        if self.used + self.facts.words > self.capacity:
            return _NO_ROOM
        self.used += self.facts.words
        return self.used - self.facts.words
