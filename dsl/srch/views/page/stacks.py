"""A dict of lists, a list of lists or one list, as things piled on each other."""

from collections.abc import Sequence
from itertools import chain, pairwise, takewhile
from operator import eq

from srch.problem.values import Value, ValueSet
from srch.views.page.film import Data, text_of
from srch.views.page.meaning import Palette, Shown, found

_MOST_ITEMS = 120
_MOST_STACKS = 24

Piles = list[list[Value]]


def stacks(shown: Sequence[Shown], moving: bool) -> Data | None:
    values, meaning = [each.value for each in shown], shown[0].meaning
    frames = [piles for piles in map(_piles, values) if piles is not None]
    if len(frames) < len(values) or len({type(value) for value in values}) > 1:
        return None
    items = {text_of(item): item for piles in frames for pile in piles for item in pile}
    named = isinstance(values[0], dict)
    if not 0 < len(items) <= _MOST_ITEMS or (named and any(list(each) != list(values[0]) for each in values)):
        return None
    texts = [[list(map(text_of, pile)) for pile in piles] for piles in frames]
    flipped = [[pile[::-1] for pile in piles] for piles in texts]
    texts = flipped if _steadiness(flipped) > _steadiness(texts) else texts
    order = {text: at for at, text in enumerate(sorted(items))}
    sized = all(type(item) is int and item > 0 for item in items.values()) and not meaning.names
    sized = sized and all(len({*chain(*piles)}) == sum(map(len, piles)) for piles in texts)  # as disks are
    colours = [found(meaning.colours, items[text]) for text in order]
    palette = Palette(colour for colour in colours if colour is not None)
    key = palette.key()
    headings = values[0] if named else range(len(values[0])) if meaning.columns else ()
    return {
        "kind": "stacks",
        "moving": moving,
        "names": [text_of(meaning.columns.get(each, each)) for each in headings],
        "keys": list(map(text_of, values[0] if named else range(max(map(len, frames))))),
        "values": list(order),
        "items": [meaning.name(items[text]) for text in order],
        "tints": [
            palette.tint(text if colour is None else colour)
            for text, colour in zip(order, colours, strict=True)
        ],
        "key": key + [("moved", "just moved")] * (len(frames) > 1 and moving),
        "sizes": [items[text] / max(items.values()) for text in order] if sized else None,
        "frames": [
            [[order[text] for text in pile] for pile in piles] for piles in _kept_in_place(texts, named)
        ],
    }


def _piles(value: Value) -> Piles | None:
    piles = list(value.values()) if isinstance(value, dict) else value
    if isinstance(value, dict):  # sets have no order to keep
        piles = [
            list(pile) if isinstance(pile, ValueSet) and pile.size <= _MOST_ITEMS else pile for pile in piles
        ]
    if not isinstance(piles, list):
        return None
    if isinstance(value, list) and not any(isinstance(item, list) for item in piles):
        piles = [piles] if len(set(map(text_of, piles))) == len(piles) else [None]
    if not all(isinstance(pile, list) for pile in piles) or len(piles) > _MOST_STACKS:
        return None
    return piles if sum(map(len, piles)) <= _MOST_ITEMS else None


def _steadiness(frames: Sequence[Piles]) -> int:
    """How many items stay in place from frame to frame, if the first of each list is at the bottom."""
    return sum(
        max((sum(takewhile(bool, map(eq, pile, other))) for other in after), default=0)
        for before, after in pairwise(frames)
        for pile in before
        if pile not in after
    )


def _kept_in_place(frames: Sequence[Piles], named: bool) -> Sequence[Piles]:
    """Piles with no names stay where they stand when another comes or goes."""
    if named or len({len(piles) for piles in frames}) == 1:
        return frames
    placed: list[Piles] = []
    slots: dict[Value, int] = {}
    for piles in frames:
        standing = [pile for pile in piles if pile]
        bottoms = [
            (pile[0], [each[0] for each in standing[:at]].count(pile[0])) for at, pile in enumerate(standing)
        ]
        slots = {bottom: slots[bottom] for bottom in bottoms if bottom in slots}
        row: Piles = [[] for _ in range(max(map(len, frames)))]
        for bottom, pile in zip(bottoms, standing, strict=True):
            if bottom not in slots:
                slots[bottom] = min(set(range(len(row))) - set(slots.values()))
            row[slots[bottom]] = pile
        placed.append(row)
    return placed
