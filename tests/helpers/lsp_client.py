"""A small editor: it starts `riskctl lsp`, and speaks the protocol to it."""

import json
import subprocess
from itertools import count

from support import COMMAND


def uri(path):
    return path if isinstance(path, str) else path.as_uri()


class Editor:
    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [*COMMAND, "lsp", *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._numbers = count(1)
        self.capabilities = self.ask("initialize", processId=None, capabilities={})["capabilities"]
        self.tell("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.ask("shutdown")
            self.tell("exit")
            self.process.communicate(timeout=20)
        finally:
            self.process.kill()

    def open(self, path, text):
        """Gives the diagnostics."""
        document = {"uri": uri(path), "languageId": "", "version": 0, "text": text}
        self.tell("textDocument/didOpen", textDocument=document)
        return self.diagnostics(path, 0)

    def edit(self, path, text):
        """Gives the first diagnostics of the new text."""
        document = {"uri": uri(path), "version": next(self._numbers)}
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        return self.diagnostics(path, document["version"])

    def diagnostics(self, path, version=None):
        while True:
            params = self._receive().get("params", {})
            if params.get("uri") == uri(path) and version in (None, params.get("version")):
                return params["diagnostics"]

    def ask_about(self, path, method, **params):
        return self.ask(f"textDocument/{method}", textDocument={"uri": uri(path)}, **params)

    def ask(self, method, **params):
        number = next(self._numbers)
        self._send({"id": number, "method": method, "params": params or None})
        while (answer := self._receive()).get("id") != number:
            pass
        assert "error" not in answer, answer
        return answer.get("result")

    def tell(self, method, **params):
        self._send({"method": method, "params": params})

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self):
        headers = {}
        while line := self.process.stdout.readline().strip():
            name, _, value = line.partition(b":")
            headers[name] = value
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
