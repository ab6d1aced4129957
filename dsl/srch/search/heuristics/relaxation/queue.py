"""The priority queue of Dijkstra's algorithm on facts. Its keys only rise, so it can outrun a heap."""

from srch.native import I32, I64, inline, leading_zeros, trailing_zeros, zeros

_NEAR = 32  # keys that each have a bucket
_NEAR_BITS = 5


class RadixQueue:
    """No key pushed is below the last one popped. Near keys have a bucket each, and far ones share one for
    each highest bit in which they differ from `base`. So small costs get a bucket queue, and any cost works.
    """

    def __init__(self, pushes: int) -> None:
        """`pushes` is the most between two calls of `clear`."""
        self.keys = zeros(I64, pushes + 1)
        self.facts = zeros(I32, pushes + 1)
        self.links = zeros(I32, pushes + 1)  # the next entry of a bucket, or 0
        self.heads = zeros(I32, _NEAR + 64)
        self.near = 0  # a bit for each bucket that is not empty
        self.far = 0
        self.base = 0
        self.used = 0

    @inline
    def clear(self) -> None:
        while self.near:
            self.heads[trailing_zeros(self.near)] = 0
            self.near &= self.near - 1
        while self.far:
            self.heads[_NEAR + trailing_zeros(self.far)] = 0
            self.far &= self.far - 1
        self.base = self.used = 0

    @inline
    def push(self, key: int, fact: int) -> None:
        self.used = entry = self.used + 1
        self.keys[entry] = key
        self.facts[entry] = fact
        self.file(entry, key)

    @inline
    def file(self, entry: int, key: int) -> None:
        if (key ^ self.base) >> _NEAR_BITS:
            bucket = 63 - leading_zeros(key ^ self.base)
            self.far |= 1 << bucket
            bucket += _NEAR
        else:
            bucket = key & (_NEAR - 1)
            self.near |= 1 << bucket
        self.links[entry] = self.heads[bucket]
        self.heads[bucket] = entry

    @inline
    def pop(self) -> int:
        """An entry with the least key, or 0 if there is none."""
        if not self.near:
            if not self.far:
                return 0
            self.spread()
        bucket = trailing_zeros(self.near)
        entry = self.heads[bucket]
        self.heads[bucket] = self.links[entry]
        if not self.links[entry]:
            self.near &= self.near - 1
        return entry

    def spread(self) -> None:
        """Move the base up to the least key, and file the entries of its bucket anew."""
        bucket = _NEAR + trailing_zeros(self.far)
        self.far &= self.far - 1
        first = entry = self.heads[bucket]
        self.heads[bucket] = 0
        self.base = self.keys[first]
        while entry:
            self.base = min(self.base, self.keys[entry])
            entry = self.links[entry]
        while first:
            entry = first
            first = self.links[entry]
            self.file(entry, self.keys[entry])
