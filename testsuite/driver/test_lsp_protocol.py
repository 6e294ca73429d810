"""`spmd lsp` and the protocol's life cycle, bad messages, and checks that are cut short."""

import os
import signal
import unittest
from pathlib import Path

from editing import RING, SEND, EditorTest, codes, program, until
from editor_client import frame
from lsp_model import Model

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED, CANCELLED, CONTENT_MODIFIED = -32002, -32800, -32801
ENDLESS = program("for (unsigned long round = 0;; round++)\n"
                  "MPI_Bcast(&round, 1, MPI_UNSIGNED_LONG, 0, MPI_COMM_WORLD);")
UNENDING = ("--spmd-steps=1000000000000", "--spmd-np=2")


def refusal(editor, request):
    return editor.response(request)["error"]["code"]


def has_ended(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[0] == "Z"
    except OSError:
        return True


class LifeCycle(EditorTest):
    def test_from_initialize_to_exit(self):
        editor = self.connect()
        self.assertEqual(refusal(editor, editor.ask("shutdown")), NOT_INITIALIZED)
        self.assertEqual(editor.initialize()["serverInfo"]["name"], "spmd")
        self.assertEqual(refusal(editor, editor.ask("initialize")), INVALID_REQUEST)
        self.assertIsNone(editor.result("shutdown"))
        self.assertEqual(refusal(editor, editor.ask("textDocument/hover")), INVALID_REQUEST)
        editor.notify("exit")
        self.assertEqual(editor.process.wait(), 0)

    def test_exit_without_shutdown_and_the_end_of_input(self):
        editor = self.start()
        editor.notify("exit")
        self.assertEqual(editor.process.wait(), 1)
        self.assertEqual(self.start().end(), 1)

    def test_the_model_that_all_messages_are_held_to_refuses_a_wrong_one(self):
        model = Model.named_by_environment()
        if not model:
            self.skipTest("SPMD_LSP_MODEL does not name the protocol's metaModel.json")
        for kind, is_allowed in ("plaintext", True), ("text", False):
            hover = {"result": {"contents": {"kind": kind, "value": ""}}}
            self.assertEqual(model.allows(hover, "textDocument/hover"), is_allowed)


class BadMessages(EditorTest):
    def test_each_is_refused_and_the_next_is_served(self):
        editor = self.start().load("a.c", RING)
        for data, code in (
                (frame(b"{oops"), PARSE_ERROR), (frame(b""), PARSE_ERROR),
                (frame(b"\xff\xfe\0"), PARSE_ERROR), (frame(b"[" * 100000), PARSE_ERROR),
                (frame(b"[]"), INVALID_REQUEST), (frame(b"7"), INVALID_REQUEST),
                (frame(b'{"id":{},"method":"shutdown"}'), INVALID_REQUEST),
                (frame(b'{"method":3}'), INVALID_REQUEST),
                (b"Content-Length: -1\r\n\r\n{}", PARSE_ERROR),
                (b"Content-Length: many\r\n\r\n{}", PARSE_ERROR),
                (b"Content-Type: text\r\n\r\n{}", PARSE_ERROR), (b"x" * 20000, PARSE_ERROR),
                (b'Content-Length: 3\r\n\r\n{"a":1}', PARSE_ERROR),
                (b'Content-Length: 12\r\n\r\n{"a":1}', PARSE_ERROR),
                (b"Content-Length: 99999999999\r\n\r\n{}", INVALID_REQUEST)):
            with self.subTest(data[:40]):
                editor.send_bytes(data)
                self.assertIn("sends to", editor.hover("a.c", SEND))
                self.assertEqual(refusal(editor, None), code)

    def test_unknown_methods_and_malformed_parameters(self):
        editor = self.start().load("a.c", RING)
        document = {"uri": editor.uri("a.c")}
        self.assertEqual(refusal(editor, editor.ask("$/nothing")), METHOD_NOT_FOUND)
        for method in "textDocument/hover", "textDocument/codeAction", "workspace/executeCommand":
            for position in None, {"line": -1, "character": 0}, {"line": "1", "character": 0}:
                request = editor.ask(method, textDocument=document, position=position)
                self.assertEqual(refusal(editor, request), INVALID_PARAMS)
        for method in "didOpen", "didChange", "didSave", "nothing":
            for parameters in (None, [], {"textDocument": 1},
                               {"textDocument": document, "contentChanges": [{"text": ""}, 1]}):
                editor.send(method=f"textDocument/{method}", params=parameters)
        for uri in document["uri"], "file:///not/open.c", "%":
            self.assertIsNone(editor.result("textDocument/hover", textDocument={"uri": uri},
                                            position={"line": 2 ** 40, "character": 2 ** 40}))
        self.assertEqual(codes(editor.shown("a.c")), ["unsafe-send"])

    def test_a_message_in_pieces_with_other_headers(self):
        editor = self.start()
        body = '{"jsonrpc":"2.0","id":"é","method":"shutdown"}'.encode()
        for byte in (b"content-length: %d\r\nContent-Type: application/vscode-jsonrpc; "
                     b"charset=utf-8\r\n\r\n%s" % (len(body), body)):
            editor.send_bytes(bytes([byte]))
        self.assertIsNone(editor.response("é")["result"])


class Interruptions(EditorTest):
    def start_long_check(self):
        editor = self.start(*UNENDING).load("a.c", ENDLESS)
        return editor, editor.busy_checker()

    def test_a_newer_edit_cancels_the_check(self):
        editor, checker = self.start_long_check()
        cancelled, overtaken = (editor.ask("textDocument/hover", **editor.at("a.c", "MPI_Bcast"))
                                for _ in range(2))
        editor.notify("$/cancelRequest", id=cancelled)
        self.assertEqual(refusal(editor, cancelled), CANCELLED)
        self.assertEqual(codes(editor.replace_all("a.c", RING).next_shown("a.c")), ["unsafe-send"])
        self.assertEqual(refusal(editor, overtaken), CONTENT_MODIFIED)
        until(lambda: has_ended(checker))

    def test_a_long_check_does_not_hold_up_another_program(self):
        editor, _ = self.start_long_check()
        self.assertEqual(codes(editor.load("ring.c").next_shown("ring.c")), ["unsafe-send"])

    def test_typing_fast_ends_with_the_last_version(self):
        editor = self.start().load("a.c", RING.replace(SEND, "@"))
        for letter in SEND:
            editor.type("a.c", "@", letter + "@")
        [warning] = editor.type("a.c", "@", "").next_shown("a.c")
        self.assertEqual(warning["range"], editor.range("a.c", SEND))

    def test_a_crash_of_the_checker_is_shown_and_survived(self):
        editor, checker = self.start_long_check()
        os.kill(checker, signal.SIGABRT)
        [problem] = editor.next_shown("a.c")
        self.assertIn("the checker failed (Aborted)", problem["message"])
        self.assertEqual(codes(editor.replace_all("a.c", RING).next_shown("a.c")), ["unsafe-send"])

    def test_the_clang_that_waits_for_the_next_edit(self):
        editor = self.start().load("a.c", RING)
        editor.next_shown("a.c")
        [spare] = until(editor.jobs)
        self.assertEqual(editor.replace_all("a.c", program(";")).next_shown("a.c"), [])
        self.assertTrue(has_ended(spare))
        editor.hover("a.c", "main")
        [spare] = until(editor.jobs)
        os.kill(spare, signal.SIGKILL)
        until(lambda: not Path(f"/proc/{spare}").exists())
        self.assertEqual(codes(editor.replace_all("a.c", RING).next_shown("a.c")), ["unsafe-send"])

    def test_no_job_outlives_the_server(self):
        for ending in signal.SIGTERM, signal.SIGKILL:
            editor, checker = self.start_long_check()
            editor.process.send_signal(ending)
            until(lambda: has_ended(checker))


if __name__ == "__main__":
    unittest.main()
