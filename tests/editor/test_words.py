"""Every list of the language's words agrees with the grammar and the function table."""

import json
import re
from pathlib import Path

from pygments import token
from pygments.lexers import get_lexer_for_filename

from srch.editor.reference import CLAIM_HELP, FUNCTION_HELP, KEYWORD_HELP, PICTURE_HELP
from srch.ground.functions import FUNCTIONS
from srch.syntax import KEYWORDS, tree
from srch.syntax.lexer import SOFT_KEYWORDS

ROOT = Path(__file__).resolve().parents[2]
CLAIMS = {claim.value for claim in tree.Claim}


def test_the_help_covers_every_word():
    assert (set(KEYWORD_HELP), set(FUNCTION_HELP), set(CLAIM_HELP)) == (
        KEYWORDS | SOFT_KEYWORDS,
        set(FUNCTIONS),
        CLAIMS,
    )
    assert tuple(PICTURE_HELP) == tree.PICTURE_WORDS


def test_the_language_reference_lists_every_word():
    page = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
    assert set(re.search(r"Reserved: `(.*?)`", page, re.DOTALL)[1].split()) == KEYWORDS
    section = page.partition("\n## Functions\n")[2].partition("\n## ")[0]
    first_column = " ".join(re.findall(r"(?m)^\|(.*?)\|", section))
    assert set(re.findall(r"`(\w+)\(", first_column)) == set(FUNCTIONS)


def test_the_textmate_grammar_lists_every_word():
    rules = json.loads((ROOT / "editors" / "vscode" / "srch.tmLanguage.json").read_text())["patterns"]

    def words(*scopes):
        patterns = [rule.get("match", "") for rule in rules if rule.get("name", "").startswith(scopes)]
        return {word for each in patterns for word in re.search(r"\(([a-z_|]+)\)", each)[1].split("|")}

    assert words("keyword.control", "keyword.operator.word", "constant.language") == KEYWORDS
    assert words("keyword.other") == SOFT_KEYWORDS
    assert words("support.function") == set(FUNCTIONS)
    assert words("variable.other.property.picture") == set(PICTURE_HELP)
    claims = next(
        found for rule in rules if (found := re.search(r"expect\)\\s\+\((.*?)\)", rule.get("match", "")))
    )
    assert set(claims[1].split("|")) == CLAIMS


def test_pygments_keeps_every_character_and_knows_the_gallery(gallery):
    lexer = get_lexer_for_filename("model.srch")
    models = [path.read_text(encoding="utf-8") for path in gallery.glob("*.srch")]
    for text in [*models, 'show "open → ≤≤ f"{a', 'show f"{a}{b} {c:2}" # end']:
        pieces = list(lexer.get_tokens_unprocessed(text))
        assert "".join(piece for _, _, piece in pieces) == text
        assert text not in models or all(kind is not token.Error for _, kind, _ in pieces)


def test_pygments_tells_the_kinds_apart():
    text = 'show f"#{grid(grid)}" if बंदर in 1..2 # why'
    found = [(piece, kind) for kind, piece in get_lexer_for_filename("a.srch").get_tokens(text)]
    assert {
        ("show", token.Keyword),
        ('f"#', token.String),
        ("grid", token.Name.Builtin),
        ("grid", token.Name),
        ("बंदर", token.Name),
        ("1", token.Number),
        ("..", token.Operator),
        ("# why", token.Comment.Single),
    } <= set(found)
