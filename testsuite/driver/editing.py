"""What the tests of `spmd lsp` share: an editor that keeps its buffers, and small programs."""

import json
import os
import sys
import time
from pathlib import Path

from harness import BIN, PATIENCE_SECONDS, ROOT, DriverTest
from lsp_model import Model

sys.path.insert(0, str(ROOT / "mpi-bugbench"))
from editor_client import Client  # noqa: E402

MODERN = {"textDocument": {
    "publishDiagnostics": {"relatedInformation": True},
    "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}}}
UNIT_BYTES = {"utf-8": 1, "utf-16": 2, "utf-32": 4}
ODD_NAME = "é 😀 <script>\"']]>\\ *_`[x](y);#%41?.c"


def program(body, before=""):
    return f"""#include <mpi.h>
{before}
int main(int argc, char **argv)
{{
    int rank, size, out = 1, in;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    {body.strip()}
    MPI_Finalize();
    return 0;
}}
"""


SEND = "MPI_Send(&out, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD)"
RECEIVE = "MPI_Recv(&in, 1, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD, " \
    "MPI_STATUS_IGNORE)"
RING = program(f"{SEND};\n    {RECEIVE};")


def codes(diagnostics):
    return [diagnostic.get("code") for diagnostic in diagnostics]


def until(find):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


class Editor(Client):
    """Names files by their paths, and places by the text that stands there."""

    def __init__(self, test, arguments):
        super().__init__([BIN / "spmd", "lsp", *arguments], test.folder, test.environment)
        self.folder, self.texts, self.encoding = test.folder, {}, "utf-16"
        self.model, self.methods = Model.named_by_environment(), {}

    def ask(self, method, **parameters):
        self.methods[self.last_id + 1] = method
        return super().ask(method, **parameters)

    def receive(self):
        message = super().receive()
        if self.model:
            assert self.model.allows(message, self.methods.get(message.get("id"))), message
        return message

    def uri(self, name):
        return name if name.startswith("untitled:") else (self.folder / name).as_uri()

    def text(self, name):
        return self.texts.get(name) or (self.folder / name).read_bytes().decode("utf-8-sig")

    def range(self, name, fragment):
        text = self.text(name)

        def position(offset):
            lines = text[:offset].split("\n")
            length = len(lines[-1].encode(self.encoding.replace("16", "16-le")
                                          .replace("32", "32-le")))
            return {"line": len(lines) - 1, "character": length // UNIT_BYTES[self.encoding]}

        start = text.index(fragment)
        return {"start": position(start), "end": position(start + len(fragment))}

    def location(self, name, fragment):
        return {"uri": self.uri(name), "range": self.range(name, fragment)}

    def load(self, name, text=None, language="c"):
        self.texts[name] = self.text(name) if text is None else text
        self.open(self.uri(name), self.texts[name], language)
        return self

    def type(self, name, old, new):
        self.change(self.uri(name), {"range": self.range(name, old), "text": new})
        self.texts[name] = self.texts[name].replace(old, new, 1)
        return self

    def replace_all(self, name, text):
        self.texts[name] = text
        self.change(self.uri(name), {"text": text})
        return self

    def at(self, name, fragment):
        return {"textDocument": {"uri": self.uri(name)},
                "position": self.range(name, fragment)["start"]}

    def next_shown(self, name):
        return self.diagnostics(self.uri(name))

    def shown(self, name):
        """The diagnostics of a file, once every open document has been checked."""
        for uri in self.versions:
            self.result("textDocument/hover", textDocument={"uri": uri},
                        position={"line": 0, "character": 0})
        lists = [message["params"] for message in self.unread
                 if message.get("method") == "textDocument/publishDiagnostics"
                 and message["params"]["uri"] == self.uri(name)]
        assert not lists or lists[-1].get("version") == self.versions.get(self.uri(name)), lists
        return lists[-1]["diagnostics"] if lists else []

    def hover(self, name, fragment):
        answer = self.result("textDocument/hover", **self.at(name, fragment))
        assert not answer or answer["contents"]["kind"] == "plaintext"
        return answer and answer["contents"]["value"]

    def definition(self, name, fragment):
        return self.result("textDocument/definition", **self.at(name, fragment))

    def actions(self, name, where, **context):
        return self.result("textDocument/codeAction", textDocument={"uri": self.uri(name)},
                           range=where, context={"diagnostics": [], **context})

    def apply(self, name, edit):
        """Sends the edits back as changes, the last first, and makes them in its own copy."""
        edits = edit["changes"][self.uri(name)]
        edits = sorted(edits, reverse=True, key=lambda one: tuple(one["range"]["start"].values()))
        for one in edits:
            lines = self.texts[name].split("\n")
            start, end = (sum(len(line) + 1 for line in lines[:at["line"]])
                          + len(lines[at["line"]].encode("utf-16-le")[:2 * at["character"]]
                                .decode("utf-16-le"))
                          for at in (one["range"]["start"], one["range"]["end"]))
            self.texts[name] = self.texts[name][:start] + one["newText"] + self.texts[name][end:]
        self.change(self.uri(name),
                    *({"range": one["range"], "text": one["newText"]} for one in edits))

    def jobs(self):
        """The names and CPU ticks of the server's living children, by their numbers."""
        found = {}
        for path in Path("/proc").glob("[0-9]*/stat"):
            try:
                name, rest = path.read_text(errors="replace").split("(", 1)[1].rsplit(")", 1)
            except OSError:
                continue
            if int(rest.split()[1]) == self.process.pid and rest.split()[0] != "Z":
                found[int(path.parent.name)] = name, int(rest.split()[11])
        return found

    def busy_checker(self):
        return until(lambda: next((number for number, (name, ticks) in self.jobs().items()
                                   if name == "spmd" and ticks > 5), None))


class EditorTest(DriverTest):
    def connect(self, *arguments):
        editor = Editor(self, arguments)
        self.addCleanup(lambda: self.assertEqual(os.listdir(self.temporary), []))
        self.addCleanup(editor.end)
        return editor

    def start(self, *arguments, capabilities=MODERN):
        editor = self.connect(*arguments)
        editor.encoding = editor.initialize(**capabilities)["capabilities"]["positionEncoding"]
        return editor

    def write_database(self, *commands, name="compile_commands.json"):
        """Each command ends with its source."""
        self.write(name, json.dumps([{"directory": str(self.folder), "command": f"cc -c {command}",
                                      "file": command.split()[-1]} for command in commands]))
