"""The quick fixes of `spmd lsp`: each must give the text that is expected, and cure the warning."""

import unittest

from editing import RECEIVE, RING, SEND, EditorTest, codes, program

DUPLICATE = "MPI_Comm copy;\n    MPI_Comm_dup(MPI_COMM_WORLD, &copy);"
PAIR = "MPI_Datatype pair;\n    MPI_Type_contiguous(1, MPI_INT, &pair);"
USE_PAIR = "MPI_Bcast(&out, 1, pair, 0, MPI_COMM_WORLD);\n    MPI_Type_free(&pair);"
SELF = "MPI_Sendrecv(&out, 1, MPI_INT, rank, 0, &in, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, 0);"
SHARE = "double share = 1;\n    MPI_Bcast(&share, 1, MPI_FLOAT, 0, MPI_COMM_WORLD);"
MERGED = ("MPI_Sendrecv(&out, 1, MPI_INT, (rank + 1) % size, 0,\n"
          "                 &in, 1, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD, "
          "MPI_STATUS_IGNORE);")


class Fixes(EditorTest):
    def setUp(self):
        super().setUp()
        self.editor = self.start()

    def offered(self, text, group):
        [warning] = self.editor.load("a.c", text).next_shown("a.c")
        self.assertEqual(warning.get("code"), group, warning)
        return self.editor.actions("a.c", warning["range"])

    def cures(self, text, group, expected, choice=0):
        with self.subTest(text):
            self.editor.apply("a.c", self.offered(text, group)[choice]["edit"])
            self.assertEqual(self.editor.text("a.c"), expected)
            self.assertEqual(self.editor.next_shown("a.c"), [])

    def only_silences(self, text, group):
        with self.subTest(text):
            self.assertEqual([action["title"] for action in self.offered(text, group)],
                             [f"Silence this warning with 'spmd-ignore: {group}'"])

    def test_a_send_and_a_receive_are_combined(self):
        self.cures(RING, "unsafe-send", program(MERGED))
        self.cures(program(f"{RECEIVE};\n    {SEND};"), "deadlock", program(MERGED))
        self.cures(RING.replace("&in", "&out"), "unsafe-send", program(
            "MPI_Sendrecv_replace(&out, 1, MPI_INT, (rank + 1) % size, 0,\n"
            f"{' ' * 25}(rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);"))

    def test_they_are_not_combined_if_that_could_change_the_meaning(self):
        self.only_silences(program(f"{SEND};\n out++;\n {RECEIVE};"), "unsafe-send")
        self.only_silences(program(f"{RECEIVE};\n {SEND.replace('&out', '&in')};"), "deadlock")
        self.only_silences(program(f"PASS;\n {RECEIVE};", f"#define PASS {SEND}"), "unsafe-send")

    def test_a_library_of_the_users_is_not_replaced_by_mpi(self):
        self.only_silences(program(
            "get(&in, rank ? 0 : 1, MPI_COMM_WORLD);\n put(&out, rank ? 0 : 1, MPI_COMM_WORLD);",
            "#include <spmd/contract.h>\n"
            "void put(int *, int, MPI_Comm) CONTRACT(ACTS { send!(to: 1, comm: 2) });\n"
            "void get(int *, int, MPI_Comm) CONTRACT(ACTS { receive!(from: 1, comm: 2) });"),
            "deadlock")

    def test_an_argument_is_replaced(self):
        self.cures(program(SHARE), "buffer-type", program(SHARE.replace("FLOAT", "DOUBLE")))
        self.cures(program(SELF), "invalid-argument",
                   program(SELF.replace("0);", "MPI_STATUS_IGNORE);")))
        self.only_silences(program(SHARE.replace("MPI_FLOAT", "REAL"), "#define REAL MPI_FLOAT"),
                           "buffer-type")

    def test_a_missing_call_is_added(self):
        self.cures(program(f"{PAIR} // one\n    {USE_PAIR}"), "handle",
                   program(f"{PAIR} // one\n    MPI_Type_commit(&pair);\n    {USE_PAIR}"))
        self.cures(program(DUPLICATE), "leak", program(f"{DUPLICATE}\n    MPI_Comm_free(&copy);"))
        self.cures(program(";").replace("    MPI_Finalize();\n", ""), "init", program(";"))

    def test_a_handle_of_a_loop_is_freed_after_its_last_use(self):
        loop = "for (int i = 0; i < 3; i++) {\n    %s\n    MPI_Barrier(copy);\n    %sout++;\n    }"
        self.cures(program(loop % (DUPLICATE, "")), "leak",
                   program(loop % (DUPLICATE, "MPI_Comm_free(&copy);\n    ")))
        self.only_silences(program(f"MPI_Comm kept;\n {{ {DUPLICATE} kept = copy; }}\n"
                                   "MPI_Barrier(kept);"), "leak")

    def test_line_breaks_and_accents_are_kept(self):
        def windows(text):
            return text.replace("&out", "/* é😀 */ &out").replace("\n", "\r\n")
        self.cures(windows(program(f"{PAIR}\n    {USE_PAIR}")), "handle",
                   windows(program(f"{PAIR}\n    MPI_Type_commit(&pair);\n    {USE_PAIR}")))
        self.cures(windows(program(SELF)), "invalid-argument",
                   windows(program(SELF.replace("0);", "MPI_STATUS_IGNORE);"))))

    def test_silencing(self):
        def before_send(text):
            return RING.replace(SEND, text + SEND)
        for before, after in (
                ("", "// spmd-ignore: unsafe-send\n    "),
                ("// spmd-ignore: leak\n    ", "// spmd-ignore: unsafe-send, leak\n    "),
                ("out = \\\n    ", "out = \\\n    /* spmd-ignore: unsafe-send */ "),
                ('"spmd-ignore:";\n    ',
                 '"spmd-ignore:";\n    // spmd-ignore: unsafe-send\n    ')):
            self.cures(before_send(before), "unsafe-send", before_send(after), choice=-1)

    def test_only_quick_fixes_on_that_line(self):
        self.offered(RING, "unsafe-send")
        self.assertEqual(self.editor.actions("a.c", self.editor.range("a.c", "int main")), [])
        self.assertEqual(self.editor.actions("a.c", self.editor.range("a.c", SEND),
                                             only=["source.organizeImports"]), [])

    def test_an_editor_that_knows_only_commands(self):
        editor = self.start(capabilities={}).load("a.c", RING)
        editor.model = None  # it allows no spare members, and these commands have their edit too
        command = editor.actions("a.c", editor.range("a.c", SEND))[0]
        editor.result("workspace/executeCommand", command=command["command"],
                      arguments=command["arguments"])
        request = editor.wait_for(lambda message: message.get("method") == "workspace/applyEdit")
        editor.send(id=request["id"], result={"applied": True})
        editor.apply("a.c", request["params"]["edit"])
        self.assertEqual(editor.text("a.c"), program(MERGED))
        self.assertEqual(codes(editor.shown("a.c")), [])


if __name__ == "__main__":
    unittest.main()
