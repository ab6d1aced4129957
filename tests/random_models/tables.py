"""A constant list or dict that reaches the model as the rows of a `table`."""

from random_models.terms import written_set


def can_be_a_table(value):
    cells = [*value, *value.values()] if isinstance(value, dict) else value
    return not any(isinstance(cell, list | tuple) or cell == "" for cell in cells)


def through_a_table(name, value):
    """The statements that make `name` the value."""
    keys, values = (
        (list(value), list(value.values())) if isinstance(value, dict) else (range(len(value)), value)
    )
    text = "".join(f"{_cell(item)};{_cell(key)}\n" for key, item in zip(keys, values, strict=True))
    columns = f"key: {_kind(keys)}, cost: {_kind(values)}"
    if isinstance(value, dict):
        made = f"{{k: the(v) for (k, v) in items(grouped((r.key, r.cost) for r in {name}_rows))}}"
    else:
        made = f"[r.cost for r in {name}_rows]"
    return f'param {name}_rows: table({columns}) = """Cost;KEY\n{text}"""\nconst {name} = {made}'


def _kind(cells):
    return {bool: "bool", int: "int"}.get(type(cells[0])) or written_set(cells)


def _cell(value):
    return getattr(value, "name", value)
