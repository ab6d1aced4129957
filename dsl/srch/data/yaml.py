"""YAML 1.2, in which `no` is a string. Decimals are exact, and `01230` and `1_2` are text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import ConstructorError, SafeConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from srch.data.origins import Entries
from srch.errors import ModelError, Source, Span

_TAG = "tag:yaml.org,2002:"
_INTEGER = re.compile(r"[-+]?(?:0|[1-9][0-9]*|0x[0-9a-fA-F]+|0o[0-7]+)")
_DECIMAL = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


class _Constructor(SafeConstructor):
    file = ""

    def text(self, node: ScalarNode) -> str:
        return str(self.construct_scalar(node))

    def number(self, node: ScalarNode) -> int | Decimal | str:
        """What only some readers take for a number stays text, and its parameter or column decides."""
        text = self.text(node)
        return (
            int(text, 0) if _INTEGER.fullmatch(text) else Decimal(text) if _DECIMAL.fullmatch(text) else text
        )

    def truth(self, node: ScalarNode) -> bool:
        if (text := self.text(node).lower()) not in self.bool_values:
            raise ConstructorError(problem=f"`{text}` is not a boolean", problem_mark=node.start_mark)
        return bool(self.bool_values[text])

    def entries(self, node: MappingNode) -> Iterator[Entries]:
        entries = Entries()
        entries.file = self.file
        entries.lines = lines = {}
        entries.spellings = spellings = {}
        yield entries  # before it is filled, so that it may hold itself
        entries.update(self.construct_mapping(node))
        for key, value in (pair for pair in node.value if isinstance(pair[0], ScalarNode)):
            lines[key.value] = key.start_mark.line + 1
            for at, item in enumerate(value.value if isinstance(value, SequenceNode) else [value]):
                if str(item.tag).removeprefix(_TAG) in ("int", "float", "bool"):
                    spellings[key.value, at] = self.construct_object(item), item.value


for _name, _method in {
    "int": _Constructor.number,
    "float": _Constructor.number,
    "bool": _Constructor.truth,
    "timestamp": _Constructor.text,
    "value": _Constructor.text,
    "map": _Constructor.entries,
}.items():
    _Constructor.add_constructor(_TAG + _name, _method)


def parse_yaml(source: Source) -> Any:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    yaml.constructor.file = source.name
    yaml.composer.warn_double_anchors = False  # they are legal, and the warning would be printed
    try:
        return yaml.load(source.text)
    except (YAMLError, TypeError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0] or "a key is repeated"
        span = Span(source, mark.index, mark.index + 1) if mark else Span(source, 0, 0)
        is_tab = source.text.startswith("\t", span.start)
        advice = "Indent with spaces, not with tabs." if is_tab else "Each line is like `n: 8`."
        raise ModelError(f"This is not YAML: {cause}.", advice, span) from None
