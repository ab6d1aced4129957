"""How a notebook draws a result or a comparison.

The views that draw them import this package, so it cannot import them. `srch/__init__.py`, which stands
above both and runs before either, hands the drawing function down.
"""

from collections.abc import Callable
from typing import Any

Draw = Callable[[Any], str]

_draw: Draw


def drawn_by(draw: Draw) -> Draw:
    global _draw
    _draw = draw
    return draw


def as_html(subject: object) -> str:
    return _draw(subject)
