"""Totals and symmetry lose no best packing, and give the bound, however the bins are counted."""

from itertools import product
from random import Random

import pytest

import srch
from srch.constraints.lowering import narrowed
from srch.constraints.lowering.choices import split_choices
from srch.constraints.lowering.packing import with_totals
from srch.constraints.lowering.symmetry import break_value_symmetry

HELD = "sum(kg[i] for i in Item if bin[i] == b)"
FITS = f"constraint {HELD} <= room[b] for b in Bin"
STYLES = [
    f"{FITS}  minimize max(bin)",
    f"{FITS}  var last: 0..9  constraint bin[i] <= last for i in Item  minimize last",
    f"{FITS}  minimize count(b in bin for b in Bin)",
    f"{FITS}  minimize count(count(bin[i] == b for i in Item) > 0 for b in Bin)",
    f"{FITS}  var used[Bin]: bool  constraint used[bin[i]] for i in Item  minimize count(used)",
    f"var used[Bin]: bool  constraint {HELD} <= room[b] * used[b] for b in Bin  minimize count(used)",
    f"var load[b: Bin]: 0..room[b]  constraint load[b] == {HELD} for b in Bin"
    "  minimize count(x > 0 for x in load)",
]


def model(kg, room, style):
    sizes = f"const kg = {kg}  const room = {dict(enumerate(room, 1))}"
    return srch.loads(
        f"{sizes}  const Item = indices(kg)  const Bin = keys(room)  var bin[Item]: Bin  {style}"
    )


def unchecked():
    pass


@pytest.mark.parametrize("style", STYLES)
def test_the_best_packing_is_kept(style, one_child):
    for seed in range(8):
        rng = Random(seed)
        kg, room = [rng.randint(1, 8) for _ in range(5)], [10, 10, 10, rng.choice([10, 10, 14])]
        apart = rng.sample(range(5), 2) if seed % 2 else []
        rule = f"constraint bin[{apart[0]}] != bin[{apart[1]}]" if apart else ""
        counts = [
            max(bins) + 1 if style in STYLES[:2] else len(set(bins))
            for bins in product(range(4), repeat=5)
            if all(sum(w for w, b in zip(kg, bins, strict=True) if b == at) <= room[at] for at in range(4))
            if len({bins[item] for item in apart}) == len(apart)
        ]
        assert model(kg, room, f"{style} {rule}").solve("cpsat", threads=1).cost == min(counts, default=None)


@pytest.mark.parametrize("style", STYLES)
def test_each_style_gets_a_total_and_equal_bins_are_interchangeable(style):
    kg = [6, 6, 5, 4, 4, 3, 2]
    problem = model(kg, [10] * 5, style).problem
    system = split_choices(narrowed(problem, unchecked), unchecked)
    assert len(with_totals(system, unchecked).conditions) > len(system.conditions)
    broken = break_value_symmetry(problem, unchecked)
    assert [each.lo for each in narrowed(broken.problem, unchecked).outputs[:3]] == [1, 2, 3]
    assert "load" in style or broken.hint[:7] == [1, 2, 3, 1, 2, 3, 3]
    unequal = model(kg, [10, 10, 11, 10, 10], style).problem
    assert break_value_symmetry(unequal, unchecked).problem is unequal


def test_counting_keeps_every_renaming():
    assert model([6, 6, 4], [10] * 3, FITS).solve("cpsat", find="count").count == 18


def test_an_item_that_fits_in_no_bin(one_child):
    assert model([2, 2, 4], [2, 2, 2], STYLES[0]).solve("cpsat", threads=1).status == "unsolvable"
