"""A small client of the Language Server Protocol, for the editor's benchmark and tests."""

import json
import os
import select
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, cast

Message = dict[str, Any]
PATIENCE_SECONDS = 300


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Client:
    """Starts a server. What it sends is kept in `unread` until somebody waits for it."""

    def __init__(self, command: Sequence[str], directory: Path,
                 environment: Mapping[str, str] | None = None) -> None:
        self.process = subprocess.Popen(command, cwd=directory, env=environment,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.input = cast(IO[bytes], self.process.stdin)
        self.output = cast(IO[bytes], self.process.stdout)
        self.received = b""
        self.unread: list[Message] = []
        self.versions: dict[str, int] = {}
        self.last_id = 0

    def send_bytes(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def send(self, **members: Any) -> None:
        text = json.dumps({"jsonrpc": "2.0", **members}, ensure_ascii=False)
        self.send_bytes(frame(text.encode()))

    def notify(self, method: str, **parameters: Any) -> None:
        self.send(method=method, params=parameters)

    def ask(self, method: str, **parameters: Any) -> int:
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=parameters)
        return self.last_id

    def receive(self) -> Message:
        while True:
            header, has_header, rest = self.received.partition(b"\r\n\r\n")
            length = int(header.removeprefix(b"Content-Length: ")) if has_header else 0
            if has_header and len(rest) >= length:
                self.received = rest[length:]
                return cast(Message, json.loads(rest[:length].decode()))
            if not select.select([self.output], [], [], PATIENCE_SECONDS)[0]:
                raise TimeoutError(f"the server is silent, after {self.unread}")
            block = os.read(self.output.fileno(), 1 << 16)
            if not block:
                raise EOFError(f"the server has ended, after {self.unread}")
            self.received += block

    def wait_for(self, is_wanted: Callable[[Message], bool]) -> Message:
        while not any(map(is_wanted, self.unread)):
            self.unread.append(self.receive())
        message = next(filter(is_wanted, self.unread))
        self.unread.remove(message)
        return message

    def response(self, request: int | str | None) -> Message:
        return self.wait_for(lambda message: "method" not in message and message["id"] == request)

    def result(self, method: str, **parameters: Any) -> Any:
        return self.response(self.ask(method, **parameters))["result"]

    def initialize(self, **capabilities: Any) -> Any:
        result = self.result("initialize", processId=None, rootUri=None, capabilities=capabilities)
        self.notify("initialized")
        return result

    def open(self, uri: str, text: str, language: str = "c") -> None:
        self.versions[uri] = 1
        self.notify("textDocument/didOpen",
                    textDocument={"uri": uri, "languageId": language, "version": 1, "text": text})

    def change(self, uri: str, *changes: Message) -> None:
        self.versions[uri] += 1
        self.notify("textDocument/didChange", contentChanges=changes,
                    textDocument={"uri": uri, "version": self.versions[uri]})

    def close(self, uri: str) -> None:
        del self.versions[uri]
        self.notify("textDocument/didClose", textDocument={"uri": uri})

    def diagnostics(self, uri: str) -> list[Message]:
        """The next that are published for the file, in its present version."""
        message = self.wait_for(lambda message: (
            message.get("method") == "textDocument/publishDiagnostics"
            and message["params"]["uri"] == uri
            and message["params"].get("version") == self.versions.get(uri)))
        return cast(list[Message], message["params"]["diagnostics"])

    def end(self) -> int:
        """Ends its input, and returns its exit status."""
        self.input.close()
        status = self.process.wait(PATIENCE_SECONDS)
        self.output.close()
        return status
