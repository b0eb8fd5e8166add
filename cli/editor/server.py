"""The language server: it keeps the open texts, and passes each request to the module that answers it."""

import asyncio
import gc
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote, urlsplit

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from ...dsl.sources import SUFFIX, intercepting
from ...dsl.support.errors import Problem, Span
from ..watch import Stamp, stamp
from . import colours, diagnostics, lookup, transcript_file
from .document import TRANSCRIPT_SUFFIX, Document
from .replay import checkpoints_of
from .rule_file import RuleFile

T = TypeVar("T")

_TRANSCRIPT_LANGUAGE = "riskctl-game"
_SOON = 0.01  # Seconds. Edits that are already waiting are read first, and checked as one.
_PAUSE = 0.8  # Seconds with no typing, before the slow checks run.


class Server(LanguageServer):
    def __init__(self, rules: str) -> None:
        """`rules` is the rule set for packets that name no other."""
        # Whole texts, since pygls and editors disagree on where some lines end.
        super().__init__("riskctl", version("riskctl"), lsp.TextDocumentSyncKind.Full)  # pyright: ignore[reportUnknownMemberType]
        self.rules = rules
        self.documents: dict[str, Document] = {}
        self.findings: dict[str, list[diagnostics.Finding]] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._stamps: dict[Path, Stamp] = {}  # Of the files on disk that the checks have read.
        self._thorough: asyncio.Task[None] | None = None

    def load(self, uri: str) -> None:
        """Takes the editor's latest text."""
        opened = self.workspace.get_text_document(uri)
        path = Path(to_fs_path(uri) or unquote(urlsplit(uri).path) or "untitled")
        if path.suffix.lower() not in (SUFFIX, TRANSCRIPT_SUFFIX):
            is_transcript = opened.language_id == _TRANSCRIPT_LANGUAGE
            path = path.with_name(path.name + (TRANSCRIPT_SUFFIX if is_transcript else SUFFIX))
        self.documents[uri] = self._document(path, opened.source)

    def _document(self, path: Path, text: str) -> Document:
        return Document(path.resolve(), text, self.workspace.position_codec.client_num_units)

    def _in_sight(self, uri: str) -> dict[str, Document]:
        """A text, and then the open files. Another buffer, such as a `git:` one, stands for no file."""
        files = {each: document for each, document in self.documents.items() if to_fs_path(each)}
        return {uri: self.documents[uri]} | files

    @contextmanager
    def unsaved_texts(self, uri: str) -> Generator[Document]:
        """Inside, reading an open file gives the editor's text. Any other file is watched from then on."""
        documents, stamps = reversed(self._in_sight(uri).values()), self._stamps
        texts = {each.path: each.source.text.encode(errors="replace") for each in documents}
        checkpoints = checkpoints_of(self.documents[uri].path)

        def text_of(path: Path) -> bytes | None:
            text = None
            with suppress(OSError, ValueError, RuntimeError):  # `read` reports a bad path.
                text = texts.get(path.resolve())
            if text is None:
                stamps.setdefault(path, stamp(path))
            state = text, stamp(path), stamp(path.parent)
            if checkpoints.files.get(path, state) != state:
                checkpoints.clear()
            checkpoints.files[path] = state
            return text

        for path in list(checkpoints.files) if checkpoints else ():
            text_of(path)
        with intercepting(text_of):
            yield self.documents[uri]

    def locate(self, uri: str, span: Span) -> lsp.Location:
        """For a span that was found from the text at `uri`."""
        on_disk = self._document(Path(span.source.name), span.source.text)
        holders = (pair for pair in self._in_sight(uri).items() if pair[1].holds(span))
        found, document = next(holders, (on_disk.path.as_uri(), on_disk))
        return lsp.Location(found, document.range(document.first_line_of(span)))

    def check_soon(self, uri: str) -> None:
        """After an edit: the quick check now, and the thorough ones when the typing stops."""
        self.findings.pop(uri, None)
        if waiting := self._timers.get(uri):
            waiting.cancel()
        self._timers[uri] = asyncio.get_running_loop().call_later(_SOON, self._check_quickly, uri)
        self.check_all_after_a_pause()

    def check_all_after_a_pause(self) -> None:
        """Any open file may use the one that has changed."""
        if self._thorough:
            self._thorough.cancel()
        self._thorough = asyncio.create_task(self._check_all())

    def _check_quickly(self, uri: str) -> None:
        if uri in self.documents:
            self._show(uri, self._quick_problems(uri))
            self.check_all_after_a_pause()  # The time that this check took was no pause.

    def _quick_problems(self, uri: str) -> list[Problem]:
        with self.unsaved_texts(uri) as document:
            if document.is_transcript:
                return transcript_file.problems(document.source)
            return RuleFile(document.path, self.rules).problems(thorough=False)

    async def _check_all(self) -> None:
        """And again whenever a file changes outside the editor, or one is added beside an open one."""
        while True:
            await asyncio.sleep(_PAUSE)
            self._stamps = {each.path.parent: stamp(each.path.parent) for each in self.documents.values()}
            for uri, document in list(self.documents.items()):
                is_quick = document.is_transcript
                self._show(uri, self._quick_problems(uri) if is_quick else await self._thorough_problems(uri))
            await asyncio.sleep(_PAUSE)
            gc.collect()
            while all(stamp(path) == then for path, then in list(self._stamps.items())):
                await asyncio.sleep(_PAUSE)

    async def _thorough_problems(self, uri: str) -> list[Problem]:
        """In a large box this takes seconds, so a thread does it, and an edit cancels it."""
        with self.unsaved_texts(uri) as document:
            file = RuleFile(document.path, self.rules)
            try:
                return await asyncio.to_thread(file.problems, thorough=True)
            finally:
                file.cancel()

    def _show(self, uri: str, problems: list[Problem]) -> None:
        found = list(diagnostics.findings(self.documents[uri], problems, partial(self.locate, uri)))
        if found != self.findings.get(uri):
            self.findings[uri] = found
            self.publish(uri, self.workspace.get_text_document(uri).version)

    def publish(self, uri: str, version: int | None = None) -> None:
        shown = [finding.diagnostic for finding in self.findings.get(uri, ())]
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, shown, version))


def create_server(rules: str) -> Server:
    server = Server(rules)
    _follow_texts(server)
    _answer_requests(server)
    return server


def _follow_texts(server: Server) -> None:
    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams) -> None:
        server.load(params.text_document.uri)
        server.check_soon(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: lsp.DidSaveTextDocumentParams) -> None:
        server.check_all_after_a_pause()

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        server.documents.pop(uri, None)
        server.findings.pop(uri, None)
        server.publish(uri)
        server.check_all_after_a_pause()


def _answer_requests(server: Server) -> None:
    def look_up(
        uri: str, position: lsp.Position, find: Callable[[Document, lsp.Position, str], T]
    ) -> T | None:
        if uri not in server.documents:
            return None
        with server.unsaved_texts(uri) as document:
            return find(document, position, server.rules)

    @server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
    def complete(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
        return look_up(params.text_document.uri, params.position, lookup.completions) or []

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        return look_up(params.text_document.uri, params.position, lookup.hover)

    @server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
    def define(params: lsp.DefinitionParams) -> lsp.Location | None:
        span = look_up(params.text_document.uri, params.position, lookup.definition)
        return server.locate(params.text_document.uri, span) if span else None

    @server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
    def fix(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        uri, lines = params.text_document.uri, range(params.range.start.line, params.range.end.line + 1)
        return [
            lsp.CodeAction(
                title=f"Change to `{edit.new_text}`",
                kind=lsp.CodeActionKind.QuickFix,
                diagnostics=[diagnostic],
                is_preferred=True,
                edit=lsp.WorkspaceEdit(changes={uri: [edit]}),
            )
            for diagnostic, fixes in server.findings.get(uri, ())
            if diagnostic.range.start.line in lines
            for edit in fixes
        ]

    @server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, colours.LEGEND)
    def colour(params: lsp.SemanticTokensParams) -> lsp.SemanticTokens | None:
        document = server.documents.get(params.text_document.uri)
        return colours.semantic_tokens(document) if document else None
