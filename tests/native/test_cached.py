"""Cached machine code is found without translating, and only for a function that would translate alike."""

import random
from typing import Final

import pytest

from srch.native import I8, I64, jit, load, zeros
from srch.native.pace import PAUSED, Pacer
from srch.system.budget import Budget

SOURCE = """
def helper(a):
    return a {sign} offset

def step(a):
    first.count += helper(a) * first.factor
    second.count += table[1] + first.cells[1]
    return first.count if second.extra else -first.count
"""
CHOICES = {
    "sign": ["+", "-"],
    "offset": [1, 2],
    "factor": [3, 4],
    "is_shared": [False, True],
    "element": [I64, I8],
    "cells": [I64, I8],
    "extra": [[], [0]],
}


class Record:
    factor: Final[int]

    def __init__(self, factor, cells, extra):
        self.factor, self.cells, self.extra, self.count = factor, cells, extra, 0


def program(content, sign, offset, factor, is_shared, element, cells, extra):
    first = Record(factor, zeros(cells, 16), extra)
    second = first if is_shared else Record(factor, zeros(cells, 16), extra)
    table = zeros(element, 16)
    table[1], first.cells[1] = content, 2 * content
    names = {"first": first, "second": second, "table": table, "offset": offset}
    return load(SOURCE.format(sign=sign), names)["step"], second


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("SRCH_CACHE_DIR", str(tmp_path))


def agree(content, choice):
    (plain, expected), (function, record) = program(content, **choice), program(content, **choice)
    compiled = jit.Compiled(function, keep=True)
    return (compiled(5), compiled(7), record.count) == (plain(5), plain(7), expected.count)


def test_each_difference_gets_its_own_code(monkeypatch):
    usual = {name: values[0] for name, values in CHOICES.items()}
    choices = [usual, *(usual | {name: values[1]} for name, values in CHOICES.items())]
    assert all(agree(9, choice) for choice in choices)
    random.Random(0).shuffle(choices)
    monkeypatch.delattr(jit, "translate")
    assert all(agree(11, choice) for choice in choices)


def test_code_that_left_the_cache_is_compiled_again(tmp_path):
    choice = {name: values[1] for name, values in CHOICES.items()}
    assert agree(9, choice)
    [entry] = tmp_path.glob("native-*")
    entry.unlink()
    assert agree(11, choice)
    assert entry.exists()


def test_cached_code_takes_over_sooner(monkeypatch):
    def slices_in_python():
        clock = iter(range(10_000))
        monkeypatch.setattr("srch.native.pace.time.thread_time", lambda: next(clock) / 1000)
        pacer = Pacer(load(f"def step(quota):\n    return {PAUSED}\n", {})["step"], Budget(), 1, keep=True)
        return next(count for count in range(1000) if pacer.slice() or isinstance(pacer._step, jit.Compiled))

    assert slices_in_python() > 10 * slices_in_python()
