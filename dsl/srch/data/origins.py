"""What the readers of workbooks and documents give: values that remember where in a file they stood."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple


class Sheet(NamedTuple):
    """A workbook's sheet, with its cells as they are stored: see `cells`."""

    file: str
    name: str
    rows: list[list[Any]]


class Entries(dict[Any, Any]):
    """An object of a data file, which remembers where it stood."""

    file = ""
    lines: Mapping[Any, int] = MappingProxyType({})  # of the keys, where the parser tells them
    # By key and place in its list: a number or a boolean, and how it was typed.
    spellings: Mapping[tuple[Any, int], tuple[Any, str]] = MappingProxyType({})

    def as_typed(self, key: Any) -> Any:
        """A value for a column of text, in which `+44` and `0x1F` are not 44 and 31."""

        def typed(at: int, item: Any) -> Any:
            read, text = self.spellings.get((key, at), (None, item))
            return text if read == item else item  # a program may have changed it since

        value = self[key]
        return [typed(*each) for each in enumerate(value)] if isinstance(value, list) else typed(0, value)
