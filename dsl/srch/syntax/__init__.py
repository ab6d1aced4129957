"""Text to a typed tree with positions; syntax errors with advice."""

from srch.syntax.parser import parse, parse_expression
from srch.syntax.tables import KEYWORDS

__all__ = ["KEYWORDS", "parse", "parse_expression"]
