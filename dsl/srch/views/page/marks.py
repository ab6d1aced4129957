"""What each mark on a board is: as the model says, or else as guessed from how the marks move."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from srch.problem.values import Value
from srch.views.page.film import Key, Look, Tint, swatch, text_of
from srch.views.page.grids import Square, SquareGrid
from srch.views.page.meaning import Meaning, Palette, Shown, found

Marks = dict[Square, str]

PIECES = ("tile", "car")  # a tile covers one square, and a car several
_WALL, _DOT, _BLANKS = "#", ".", ("", " ")


def marks_of(value: dict[Square, Value]) -> Marks:
    return {
        at: (_WALL if item else _DOT) if type(item) is bool else text_of(item) for at, item in value.items()
    }


class MarkStyle:
    """The look of each square in the frames of one board, and the key to them."""

    def __init__(
        self, boards: Sequence[Shown], moving: bool, routes: Sequence[Sequence[Square]] = ()
    ) -> None:
        """Each of `routes` is a variable's square in each frame. One that a tile follows is the player's."""
        self._boards = boards
        frames = self._frames = [marks_of(board.value) for board in boards]
        places = list(map(_places, frames))
        texts = sorted({text for each in places for text in each})
        self._cars = {text for text in texts if _is_rigid([each[text] for each in places])}
        self._roles = _guessed_roles(frames, texts, self._cars if moving else set(), moving)
        self.route: Sequence[Square] = next(filter(self._is_followed, routes), ())
        pieces = [text for text in texts if self._roles[text] in PIECES]
        # Numbered tiles are all of one kind. So are marks that come and go round a player, as `$` and `*` do.
        fleeting = [text for text in pieces if self.route and len({len(each[text]) for each in places}) > 1]
        self._kinds = dict.fromkeys(pieces if all(map(str.isdigit, pieces)) else fleeting, "piece")
        self._colours = [colour for board in boards for colour in board.meaning.colours.values()]
        self._palette = Palette(self._colours)
        self._key: dict[tuple[str, str], None] = {}

    def _is_followed(self, route: Sequence[Square]) -> bool:
        under = [self._roles.get(marks.get(at, "")) for at, marks in zip(route, self._frames, strict=True)]
        return len(set(route)) > 1 and set(under) == {"tile"}

    @property
    def key(self) -> Key:
        """To the looks that have been asked for."""
        return [*self._key, *self._palette.key(self._colours)]

    def looks(self, frame: int) -> dict[Square, Look]:
        value, meaning = self._boards[frame]
        if self.route and not meaning.player:
            meaning = meaning._replace(player={self.route[frame]: ""})
        return {at: self._look(at, value[at], text, meaning) for at, text in self._frames[frame].items()}

    def _look(self, at: Square, item: Value, text: str, meaning: Meaning) -> Look:
        def said(things: Mapping[Value, Value]) -> Value:
            return found(things, at, item)

        role, colour, name = self._roles[text], said(meaning.colours), said(meaning.names)
        words = text_of(name) if name is not None else text if role in (*PIECES, "mark") else ""
        if (player := said(meaning.player)) is not None:
            return self._piece(text, words, player or "player", colour, is_player=True)
        if (piece := said(meaning.pieces)) is not None:
            return self._piece(text, words, piece, colour)
        if (wall := said(meaning.walls)) is not None or (
            role == "wall" and not meaning.walls and colour is None
        ):
            if wall is not None or item is not True:  # `true` is only drawn as a wall is
                self._key["wall", wall or "wall"] = None
            return Look("wall")
        if said(meaning.blanks) is not None or (role == "dot" and said(meaning.goals) is not None):
            role, words = "floor", ""
        if role in PIECES:
            return self._piece(text, words, "", colour)
        if colour is not None:
            return Look("painted", words, tint=self._palette.tint(colour))
        return Look("mark", words or text) if role == "wall" else Look(role, words)

    def _piece(self, mark: str, words: str, name: str, colour: Value, is_player: bool = False) -> Look:
        """Pieces of one name share a colour. The mark, in small print, tells apart cars that look alike."""
        if colour is None and is_player:
            tint: Tint = "player"
        else:
            tint = self._palette.tint(name or self._kinds.get(mark, mark) if colour is None else colour)
        if name:
            self._key[swatch("painted", tint), name] = None
        return Look("car" if mark in self._cars else "tile", words, (mark,), tint)


def _guessed_roles(frames: Sequence[Marks], texts: list[str], cars: set[str], moving: bool) -> dict[str, str]:
    blanks = {*_BLANKS} if any(blank in texts for blank in _BLANKS) else {_DOT}
    if moving and len(set(frames[0].values())) == len(frames[0]) and blanks.isdisjoint(texts):
        blanks.add("0")  # the gap among tiles that all differ
    plain = {_WALL: "wall", _DOT: "dot"} | dict.fromkeys(blanks, "floor")
    things = {text for text in texts if text not in plain}
    tiles = _movers(frames, things) if moving else set()
    if moving and len(things) + 1 >= len(frames[0]) and len(set(frames[0].values())) == len(frames[0]):
        tiles = things
    return {text: "car" if text in cars else "tile" if text in tiles else "mark" for text in things} | plain


def _places(marks: Marks) -> dict[str, list[Square]]:
    places = defaultdict(list)
    for square, text in marks.items():
        places[text].append(square)
    return places


def _is_rigid(bodies: Sequence[list[Square]]) -> bool:
    """Whether a mark covers a rectangle of several squares, of the same shape in every frame."""
    shapes = set()
    for body in bodies:
        grid = SquareGrid.around(body)
        if grid is None or grid.size != len(body) or len(body) == 1:
            return False
        shapes.add((len(grid.rows), len(grid.columns)))
    return len(shapes) == 1


def _movers(frames: Sequence[Marks], things: set[str]) -> set[str]:
    """The marks that move, or that appear on an empty square. One that a mover uncovers does not count."""
    steps = [
        [(before.get(at, ""), text) for at, text in after.items() if before.get(at) != text]
        for before, after in pairwise(frames)
    ]
    movers = set()
    for changes in steps:
        movers |= {old for old, _ in changes} & {new for _, new in changes} & things
    return movers | ({new for changes in steps for old, new in changes if old not in things} & things)
