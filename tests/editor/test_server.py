"""pygls's own client drives `srch lsp` over standard input and output."""

import asyncio
import json
import subprocess
import sys
from contextlib import asynccontextmanager

import psutil
import pytest
from lsprotocol import types as lsp
from markdown_it import MarkdownIt
from pygls.lsp.client import LanguageClient

URI = "file:///models/model.srch"
FILE = lsp.TextDocumentIdentifier(URI)
HANOI = """\
# How many disks.
param n = 3
enum Peg = {A, B, C}
const Disk = 1..n
state on[Disk]: Peg = A
operator move(d: Disk, to: Peg)
    pre on[d] != to
    effect on[d] := to
goal on[d] == C for d in Disk
"""
ENDLESS = (
    "const n = 7\nvar x: 1..n\nconstraint x != a * b * c for a in 1..400 for b in 1..400 for c in 1..400\n"
)


class Editor(LanguageClient):
    def __init__(self):
        super().__init__("editor", "1")
        self.published = asyncio.Queue()
        self.edits = 0
        self.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))

    def type(self, text):
        self.edits += 1
        if self.edits == 1:
            item = lsp.TextDocumentItem(URI, "srch", 1, text)
            self.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        else:
            version = lsp.VersionedTextDocumentIdentifier(self.edits, URI)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.text_document_did_change(lsp.DidChangeTextDocumentParams(version, [change]))

    async def diagnostics(self):
        params = await self.published.get()
        assert params.version == self.edits
        return list(params.diagnostics)

    async def hover(self, line, column):
        return await self.text_document_hover_async(lsp.HoverParams(FILE, lsp.Position(line, column)))

    async def definition(self, line, column):
        params = lsp.DefinitionParams(FILE, lsp.Position(line, column))
        return (await self.text_document_definition_async(params)).range


@asynccontextmanager
async def editing(*options, encoding="utf-16"):
    editor = Editor()
    await editor.start_io(sys.executable, "-m", "srch", "lsp", *options)
    abilities = lsp.ClientCapabilities(
        general=lsp.GeneralClientCapabilities(position_encodings=[encoding]),
        text_document=lsp.TextDocumentClientCapabilities(
            hover=lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown])
        ),
    )
    try:
        async with asyncio.timeout(90):
            await editor.initialize_async(lsp.InitializeParams(abilities))
            yield editor
            await editor.shutdown_async(None)
            editor.exit(None)
            assert await editor._server.wait() == 0
    finally:
        if editor._server.returncode is None:
            editor._server.kill()
        await editor.stop()


def between(line, start, end):
    return lsp.Range(lsp.Position(line, start), lsp.Position(line, end))


def test_an_editing_session():
    async def session():
        async with editing("--time-limit", "60") as editor:
            editor.type(HANOI.replace("!= to", "!= too"))
            (error,) = await editor.diagnostics()
            assert (error.message, error.range) == (
                "Unknown name `too`.\nDid you mean `to`?",
                between(6, 17, 20),
            )

            editor.type(HANOI)
            assert await editor.diagnostics() == []
            array = (await editor.hover(6, 8)).contents.value
            assert "array of state variables" in array and "domain: {A, B, C}, 3 values" in array
            assert "# How many disks.\nparam n = 3\n# value: 3" in (await editor.hover(3, 16)).contents.value
            assert await editor.hover(0, 5) is None
            assert await editor.definition(7, 14) == between(5, 14, 15)
            symbols = await editor.text_document_document_symbol_async(lsp.DocumentSymbolParams(FILE))
            assert [each.name for each in symbols][:5] == ["n", "Peg", "Disk", "on", "move"]
            assert [each.name for each in symbols[1].children] == ["A", "B", "C"]

            editor.type(HANOI.replace("on[d] != to", "on["))
            asked = lsp.CompletionParams(FILE, lsp.Position(6, 11))
            offered = [item.label for item in await editor.text_document_completion_async(asked)]
            assert offered[:2] == ["to", "d"] and {"Disk", "A", "sum", "for"} < set(offered)
            assert len(await editor.diagnostics()) == 1

            editor.type('# ``` <b>[x](y)\nconst s = """\n```\n![x](y) <img>\n"""\nvar x: 1..2')
            await editor.diagnostics()
            page = MarkdownIt().render((await editor.hover(1, 6)).contents.value)
            assert page.count("<pre>") == 1 and not any(tag in page for tag in ("<b>", "<a", "<img"))

            editor.text_document_did_close(lsp.DidCloseTextDocumentParams(FILE))
            assert not (await editor.published.get()).diagnostics
            assert await editor.hover(1, 6) is None

    asyncio.run(session())


@pytest.mark.parametrize(("encoding", "codec", "unit"), [("utf-16", "utf-16-le", 2), ("utf-8", "utf-8", 1)])
def test_positions_count_as_the_client_does(encoding, codec, unit):
    first, second = '\ufeffconst s = "😀\u2028\f" var ri\u0301o: 1..2', 'constraint s != "😀😀" and río == 𠀀'

    def place(line, word):
        text = (first, second)[line]
        start, width = (len(part.encode(codec)) // unit for part in (text[: text.index(word)], word))
        return between(line, start, start + width)

    async def session():
        async with editing("--time-limit", "60", encoding=encoding) as editor:
            editor.type(f"{first}\r\n{second}\r\n")
            assert [each.range for each in await editor.diagnostics()] == [place(1, "𠀀")]
            use = place(1, "río")
            assert (await editor.hover(1, use.start.character)).range == use
            assert await editor.definition(1, use.end.character) == place(0, "ri\u0301o")

    asyncio.run(session())


def test_a_huge_model_is_overtaken_by_the_next_change():
    async def session():
        async with editing("--time-limit", "600") as editor:
            editor.type(ENDLESS)
            while "value: 7" not in (await editor.hover(0, 6)).contents.value:
                pass
            editor.type(HANOI)
            assert await editor.diagnostics() == []

    asyncio.run(session())


@pytest.mark.parametrize(("option", "value"), [("time", "0.5"), ("memory", "1")])
def test_a_limit_gives_a_note_and_no_error(option, value):
    async def session():
        async with editing(f"--{option}-limit", value) as editor:
            editor.type(ENDLESS)
            (note,) = await editor.diagnostics()
            assert note.severity == lsp.DiagnosticSeverity.Information and f"{option} limit" in note.message

    asyncio.run(session())


def test_the_server_and_its_child_leave_with_the_client(spawn):
    server = spawn("lsp", "--time-limit", "600", stdin=subprocess.PIPE)
    item = {"uri": URI, "languageId": "srch", "version": 1, "text": ENDLESS}
    for message in (
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": item}},
    ):
        body = json.dumps({"jsonrpc": "2.0", **message})
        server.stdin.buffer.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
    server.stdin.flush()
    while not (children := psutil.Process(server.pid).children()):
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(0.1)
    out, err = server.communicate(timeout=30)
    header, _, body = out.partition("\n\n")
    assert header.startswith("Content-Length") and json.loads(body)["id"] == 1
    assert (server.returncode, err) == (1, "")
    assert not any(child.is_running() for child in children)


def test_a_missing_extra_names_the_command_that_installs_it(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls.lsp.server", None)
    ran = command("lsp")
    assert (ran.code, ran.out) == (2, "")
    assert "pip install" in ran.err and "pygls>=" in ran.err and "srch[" not in ran.err
