"""What a conversion gives."""

from collections.abc import Sequence


class Converted(dict[str, str]):
    """Texts by their roles."""

    cost_scale = 1  # what the model's costs were multiplied by, to make them whole
    notes: Sequence[str] = ()  # what a user must know of the costs; each text starts with these too
