"""The language server: the protocol's messages in and out. Only this and `positions` know its types."""

import asyncio
from collections.abc import Callable

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from srch.editor.checking import Diagnostic
from srch.editor.completion import candidates
from srch.editor.documents import Document, Documents
from srch.editor.hover import note_on
from srch.editor.index import Index, Mention
from srch.editor.outline import Heading, outline
from srch.editor.positions import Positions
from srch.system.budget import Budget
from srch.system.child import keeping_children
from srch.version import __version__

# Each kind's icon, in an outline and in a list of completions. Any other kind is a variable.
_ICONS = {
    "parameter": ("Property", "Property"),
    "column": ("Field", "Field"),
    "part of a picture": ("Property", "Property"),
    "kind of column": ("TypeParameter", "TypeParameter"),
    "constant": ("Constant", "Constant"),
    "built-in constant": ("Constant", "Constant"),
    "enum": ("Enum", "Enum"),
    "symbol": ("EnumMember", "EnumMember"),
    "function": ("Function", "Function"),
    "built-in function": ("Function", "Function"),
    "heuristic": ("Function", "Function"),
    "guide": ("Function", "Function"),
    "operator": ("Method", "Method"),
    "array of state variables": ("Array", "Variable"),
    "array of decision variables": ("Array", "Variable"),
    **dict.fromkeys(("keyword", "claim", "constraint", "statement"), ("Key", "Keyword")),
}
_VARIABLE = "Variable", "Variable"


class Server(LanguageServer):
    def __init__(self, budget: Callable[[], Budget]) -> None:
        # Whole texts, since pygls applies a partial change by its own idea of lines (see `positions`).
        super().__init__("srch", __version__, lsp.TextDocumentSyncKind.Full)
        self.documents = Documents(budget, self.publish)
        self.was_shut_down = False

    def take(self, uri: str, version: int, text: str) -> None:
        encoding = lsp.PositionEncodingKind(self.workspace.position_encoding).value
        self.documents.put(Document(uri, version, text, encoding))

    def publish(self, document: Document, findings: list[Diagnostic]) -> None:
        diagnostics = [
            lsp.Diagnostic(
                document.positions.range(each.start, each.end),
                each.message,
                lsp.DiagnosticSeverity.Error if each.is_error else lsp.DiagnosticSeverity.Information,
                source="srch",
            )
            for each in findings
        ]
        self.text_document_publish_diagnostics(
            lsp.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
        )

    async def indexed(self, identifier: lsp.TextDocumentIdentifier) -> tuple[Document, Index]:
        """A document that is not open counts as empty."""
        document = self.documents.get(identifier.uri) or Document(identifier.uri, 0, "", "utf-16")
        return document, await asyncio.shield(document.index)  # other requests share it

    async def mention(
        self, params: lsp.HoverParams | lsp.DefinitionParams
    ) -> tuple[Document, Mention | None]:
        document, index = await self.indexed(params.text_document)
        return document, index.mention_at(document.positions.offset(params.position))


def _opened(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.take(params.text_document.uri, params.text_document.version, params.text_document.text)


def _changed(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    ls.take(uri, params.text_document.version, ls.workspace.get_text_document(uri).source)


def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.documents.drop(params.text_document.uri)
    ls.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(params.text_document.uri, []))


async def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    document, mention = await ls.mention(params)
    if mention is None:
        return None
    facts = await document.facts() if mention.declaration else {}
    if not (note := note_on(mention, document.index.result(), facts)):
        return None
    abilities = ls.client_capabilities.text_document
    formats = abilities.hover.content_format if abilities and abilities.hover else None
    if lsp.MarkupKind.Markdown in (formats or ()):
        content = lsp.MarkupContent(lsp.MarkupKind.Markdown, note.markdown())
    else:
        content = lsp.MarkupContent(lsp.MarkupKind.PlainText, note.plain())
    return lsp.Hover(content, document.positions.range(mention.word.start, mention.word.end))


async def _definition(ls: Server, params: lsp.DefinitionParams) -> lsp.Location | None:
    document, mention = await ls.mention(params)
    if not (mention and mention.declaration):
        return None
    word = mention.declaration.word
    return lsp.Location(document.uri, document.positions.range(word.start, word.end))


async def _completion(ls: Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    document, index = await ls.indexed(params.text_document)
    return [
        lsp.CompletionItem(
            each.word,
            kind=lsp.CompletionItemKind[_ICONS.get(each.kind, _VARIABLE)[1]],
            detail=each.kind,
            documentation=each.help or None,
            sort_text=f"{rank:07}",
        )
        for rank, each in enumerate(candidates(index, document.positions.offset(params.position)))
    ]


async def _outline(ls: Server, params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    document, index = await ls.indexed(params.text_document)
    return [_symbol(heading, document.positions) for heading in outline(index)]


def _symbol(heading: Heading, positions: Positions) -> lsp.DocumentSymbol:
    return lsp.DocumentSymbol(
        name=heading.name,
        detail=heading.kind,
        kind=lsp.SymbolKind[_ICONS.get(heading.kind, _VARIABLE)[0]],
        range=positions.range(*heading.extent),
        selection_range=positions.range(*heading.selection),
        children=[_symbol(child, positions) for child in heading.children],
    )


def _shutdown(ls: Server, _: None) -> None:
    ls.was_shut_down = True


_HANDLERS: dict[str, Callable[..., object]] = {
    lsp.TEXT_DOCUMENT_DID_OPEN: _opened,
    lsp.TEXT_DOCUMENT_DID_CHANGE: _changed,
    lsp.TEXT_DOCUMENT_DID_CLOSE: _closed,
    lsp.TEXT_DOCUMENT_HOVER: _hover,
    lsp.TEXT_DOCUMENT_DEFINITION: _definition,
    lsp.TEXT_DOCUMENT_COMPLETION: _completion,
    lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL: _outline,
    lsp.SHUTDOWN: _shutdown,
}


def serve(budget: Callable[[], Budget]) -> bool:
    """Talk over standard input and output until the client leaves. True if it asked to shut down first."""
    server = Server(budget)
    for method, handler in _HANDLERS.items():
        server.feature(method)(handler)
    with keeping_children():
        server.start_io()
        server.documents.close()
    return server.was_shut_down
