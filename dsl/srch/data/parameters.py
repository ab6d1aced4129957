"""The values that a program gives for a model's parameters, as built-in ones."""

import os
from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from srch.data.files import read_parameter
from srch.data.objects import built_in
from srch.system.arguments import check_type

Parameters = Mapping[str, object]  # values for a model's `param` lines, by name


@runtime_checkable
class EarlierAnswer(Protocol):
    def as_parameter(self) -> str: ...


def plain_values(name: str, values: object) -> dict[str, object]:
    """Values by name, with those of NumPy, pandas, enums and dataclasses turned into built-in ones."""
    if not isinstance(values, Mapping) and hasattr(values, "to_dict"):
        values = values.to_dict()
    check_type(name, values, Mapping, 'Give a dict of values by name, as in {"n": 8}.')
    assert isinstance(values, Mapping)
    for key in values:
        check_type(f"a name in {name}", key, str, "Give names as strings.")
    return {key: built_in(value) for key, value in values.items()}


def with_files_read(parameters: Mapping[str, object]) -> dict[str, object]:
    """The values as built-in ones. A `Path` among them stands for that file's text."""
    if isinstance(parameters, Mapping):  # a result or a solution stands for its JSON
        parameters = {
            name: value.as_parameter() if isinstance(value, EarlierAnswer) else value
            for name, value in parameters.items()
        }
    return {
        name: read_parameter(value) if isinstance(value, os.PathLike) else value
        for name, value in plain_values("params", parameters).items()
    }
