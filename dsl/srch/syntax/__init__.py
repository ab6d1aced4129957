"""Text to a typed tree with positions; syntax errors with advice."""

from srch.syntax.lexer import KEYWORDS
from srch.syntax.parser import parse, parse_expression, parse_together

__all__ = ["KEYWORDS", "parse", "parse_expression", "parse_together"]
