"""Compiled code gives what Python gives."""

import ctypes
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Final

import pytest

from srch import native
from srch.native import (
    in_registers,
    inline,
    load,
    popcount,
    prefetch,
    shift_right,
    trailing_zeros,
    wrap,
    zeros,
)
from srch.native.arrays import GrowingArray
from srch.native.jit import Compiled
from srch.native.source import TranslationError
from srch.system.budget import Budget

EDGES = [0, 1, -1, 2, -2, 7, -7, 63, 2**31, -(2**31), 2**62, 2**63 - 1, -(2**63)]
NAMES = {function.__name__: function for function in (wrap, shift_right, popcount, trailing_zeros)}


def generated(body):
    return load(f"def f(a, b):\n    {body}\n", NAMES)["f"]


@pytest.mark.parametrize(
    "expression",
    [
        "wrap(a * b - a + -b)",
        "wrap(a // b) if b else 0",
        "a % b if b else 0",
        "wrap(a << (b & 63)) ^ a >> (b & 63) | ~a & b",
        "shift_right(a * b, (b & 31) + 1)",
        "popcount(a) + 100 * trailing_zeros(b)",
        "min(a, b) ^ max(a, b) ^ wrap(abs(a))",
        "(a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b) + 16 * (a > b) + 32 * (not a >= b)",
        "a and b or 5",
        "3 if -7 <= a < b and not (a == 0 or b == 7) else 4",
    ],
)
def test_integer_operations(expression):
    function = generated(f"return {expression}")
    compiled = Compiled(function)
    rng = random.Random(1)
    values = EDGES + [wrap(rng.getrandbits(64)) >> rng.randrange(64) for _ in range(20)]
    assert [compiled(a, b) for a in values for b in values] == [
        function(a, b) for a in values for b in values
    ]


def loops(n):
    """A docstring is allowed."""
    total = 0
    for i in range(n, -3, -2):
        if i == 4:
            continue
        for j in range(i):
            if j > 5:
                break
            total += i * j
    while True:
        total += 1
        if total % 7 == 0:
            return total + fibonacci(n)


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def test_control_flow():
    assert list(map(Compiled(loops), range(15))) == list(map(loops, range(15)))


class Cell:
    def __init__(self, element):
        self.values = zeros(element, 3)

    def swap(self, value):
        prefetch(self.values, 1)
        old = self.values[1]
        self.values[1] = value
        return old


@pytest.mark.parametrize("element", native.BYTES)
def test_narrow_elements_keep_their_range_and_their_neighbours(element):
    bits = 8 * native.BYTES[element]
    lo, hi = (0, 2**bits - 1) if element.isupper() else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    cell = Cell(element)
    swap = Compiled(cell.swap)
    assert [swap(hi), swap(lo), swap(hi)] == [0, hi, lo]
    assert list(cell.values) == [0, hi, 0]


class Stack:
    scale: Final[int]

    def __init__(self, convert):
        self.convert = convert
        self.scale = 10
        self.items = zeros(native.I64, 2)
        self.size = 0

    def push(self, value):
        self.items[self.size] = self.convert(value) * self.scale if self.convert else value
        self.size += 1


@inline
def successor(value):
    return value + 1


@pytest.mark.parametrize(("convert", "expected"), [(successor, [20, 30, 40]), (None, [1, 2, 3])])
def test_python_and_native_code_take_turns_on_a_record(convert, expected):
    stack = Stack(convert)
    push = Compiled(stack.push)
    push(1)
    stack.push(2)
    longer = zeros(native.I64, 1 << 20)
    longer[:2], stack.items = stack.items, longer
    push(3)
    assert list(stack.items[: stack.size]) == expected


def test_threads_compile_at_once():
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda k: Compiled(generated(f"return a + {k}"))(1, 0), range(8))
    assert list(results) == list(range(1, 9))


@pytest.mark.parametrize("body", ["return a / b", "return [a]", "return len(a)", "return 1.5", "a, b = b, a"])
def test_code_outside_the_subset_is_refused(body):
    with pytest.raises(TranslationError):
        Compiled(generated(body))


def test_compiling_leaves_no_memory_behind():
    """It asks malloc, in a process of its own: the resident size moves in steps, and for other reasons."""
    if not hasattr(ctypes.CDLL(None) if os.name == "posix" else None, "mallinfo2"):
        pytest.skip("It needs the GNU C library.")
    program = """
import ctypes, gc
from srch.native import load
from srch.native.jit import Compiled

malloc_info = ctypes.CDLL(None).mallinfo2
malloc_info.restype = type("Info", (ctypes.Structure,), {"_fields_": [("sizes", ctypes.c_size_t * 10)]})

def in_use_after(numbers):
    for n in numbers:
        steps = "".join(f"    a = (a ^ {1000 * n + k}) * a\\n" for k in range(200))
        Compiled(load(f"def f(a):\\n{steps}    return a\\n", {})["f"], keep=n % 2)(1)
    gc.collect()
    return malloc_info().sizes[7]  # uordblks

before = in_use_after(range(6))
print((in_use_after([*range(6, 22), *range(1, 9, 2)]) - before) // 20)
"""
    one_arena = {**os.environ, "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1"}
    assert int(subprocess.check_output([sys.executable, "-c", program], env=one_arena)) < 8000


class Evens:
    def __init__(self):
        self.cells = GrowingArray(native.I64)
        self.cells.widen(8, Budget())
        self.total = 0

    def below(self, end):
        for number in range(100):
            if number >= end:
                return
            if number % 2 == 0:
                yield number

    def twice(self, end):
        yield from self.below(end)
        yield from self.below(end)

    @in_registers
    def run(self, end, skipped, last):
        for number in self.twice(end):
            if number == skipped:
                continue
            if number == last:
                break
            if self.total > 40:
                return -1
            self.cells[number % 8] += 1
            self.total += number
        return self.total


@pytest.mark.parametrize("arguments", [(0, 0, 0), (7, 2, 9), (7, 2, 4), (30, 1, 1)])
def test_generators_and_columns_mean_what_they_do_in_python(arguments):
    plain, compiled = Evens(), Evens()
    assert Compiled(compiled.run)(*arguments) == plain.run(*arguments)
    assert (compiled.total, compiled.cells.cells) == (plain.total, plain.cells.cells)


def random_block(rng, depth, in_loop):
    """Statements over three locals, in which static and dynamic conditions mix with every kind of jump."""

    def term():
        name, other = rng.choice("abc"), rng.choice(["a", "b", "c", "0", "1", "3"])
        return rng.choice(
            [
                other,
                f"{name} {rng.choice('+-*^|')} {other}",
                f"({name} < {other})",
                f"({name} if {rng.choice(['ON', 'OFF', 'c & 1'])} else {other})",
                f"({other} {rng.choice(['and', 'or'])} ({name} := {name} + 1))",
            ]
        )

    def test():
        parts = [rng.choice(["ON", "OFF", "not OFF", term(), f"{term()} > {term()}"]) for _ in range(3)]
        return f" {rng.choice(['and', 'or'])} ".join(parts[: rng.randint(1, 3)])

    def nested(head, is_loop=False):
        return [head, *(f"    {line}" for line in random_block(rng, depth - 1, in_loop or is_loop))]

    lines = []
    for _ in range(rng.randint(1, 4)):
        match rng.randrange(9 if depth else 4):
            case 0 | 1 | 2:
                lines.append(f"{rng.choice('abc')} = ({term()}) & 63")
            case 3:
                jumps = ["return a + 100 * b + 10000 * c", *["break", "continue"] * in_loop]
                lines.append(f"if {test()}: {rng.choice(jumps)}")
            case 4 | 5:
                lines += nested(f"if {test()}:") + (nested("else:") if rng.random() < 0.5 else [])
            case 6:
                lines += nested(f"for {rng.choice('abc')} in range({rng.choice('abc')} & 3):", True)
            case 7:
                lines += nested(f"for {rng.choice('abc')} in some({rng.choice('abc')}):", True)
            case 8:
                lines += nested(f"while (fuel := fuel - 1) > 0 and ({test()}):", True)
    return lines


def some(n):
    yield 2
    if n & 1:
        return
    for i in range(2):
        yield n + i & 7


def test_random_programs():
    for seed in range(int(os.environ.get("SRCH_SEEDS", "40"))):
        lines = ["c = 5", "fuel = 9", *random_block(random.Random(seed), 3, False), "return a + 99 * b - c"]
        source = "def f(a, b):\n" + "".join(f"    {line}\n" for line in lines)
        function = load(source, {"ON": True, "OFF": False, "some": some})["f"]
        compiled = Compiled(function)
        assert all(compiled(a, b) == function(a, b) for a in range(6) for b in range(6)), source


def test_code_that_cannot_be_reached_is_not_translated():
    assert Compiled(generated("if not None: return a\n    return [b]"))(1, 2) == 1
