"""`spmd lsp` as an editor uses it: diagnostics, projects, positions, hover and definition."""

import json
import os
import unittest

from editing import MODERN, ODD_NAME, RECEIVE, RING, SEND, EditorTest, codes, program

CALL_IN_EXCHANGE = "MPI_Recv(&received, 1, MPI_INT, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)"


class Diagnostics(EditorTest):
    def test_the_buffer_counts_and_not_the_disk(self):
        saved = self.read("ring-fixed.c")
        editor = self.start().load("ring-fixed.c")
        self.assertEqual(editor.next_shown("ring-fixed.c"), [])
        [warning] = editor.replace_all("ring-fixed.c", RING).next_shown("ring-fixed.c")
        self.assertEqual((warning["code"], warning["severity"], warning["source"]),
                         ("unsafe-send", 2, "spmd"))
        self.assertIn("with 2 processes", warning["message"])
        self.assertEqual(warning["range"], editor.range("ring-fixed.c", SEND))
        note = warning["relatedInformation"][-1]
        self.assertIn("use MPI_Sendrecv", note["message"])
        self.assertEqual(note["location"], editor.location("ring-fixed.c", SEND))
        self.assertEqual(self.read("ring-fixed.c"), saved)

    def test_they_are_those_of_a_build(self):
        [warning] = self.start(capabilities={}).load("ring.c").shown("ring.c")
        printed = self.sh("spmdclang -fno-caret-diagnostics ring.c").stderr.splitlines()
        lines = warning["message"].split("\n")
        self.assertEqual(f"ring.c:14:5: warning: {lines[0]} [-Wspmd-unsafe-send]", printed[0])
        self.assertEqual([line.split("note: ")[1] for line in lines[1:]],
                         [line.split("note: ")[1] for line in printed[1:]])

    def test_the_proof_adds_its_finding_and_then_keeps_it_steady(self):
        text = program(f"MPI_Barrier(MPI_COMM_WORLD);\nif (rank > size) {RECEIVE};")
        editor = self.start().load("a.c", text)
        self.assertEqual(editor.next_shown("a.c"), [])
        self.assertEqual(editor.type("a.c", "> size", "> 99").next_shown("a.c"), [])
        self.assertIn("with 101 processes", editor.next_shown("a.c")[0]["message"])
        [warning] = editor.type("a.c", "> 99", "> 98").next_shown("a.c")
        self.assertIn("with 100 processes", warning["message"])

    def test_buffers_that_were_never_saved(self):
        editor = self.start()
        for name, language in (("new/folder/new.c", "c"), ("untitled:Untitled-1", "cpp")):
            [warning] = editor.load(name, RING, language).shown(name)
            self.assertEqual(warning["range"], editor.range(name, SEND))

    def test_closing_clears_them(self):
        editor = self.start().load("ring.c")
        self.assertEqual(codes(editor.next_shown("ring.c")), ["unsafe-send"])
        editor.close(editor.uri("ring.c"))
        self.assertEqual(editor.next_shown("ring.c"), [])

    def test_broken_code_keeps_the_warnings_in_their_places(self):
        editor = self.start().load("a.c", RING)
        editor.shown("a.c")
        warning, error = editor.type("a.c", "    MPI_Init", "\n\n oops;\n MPI_Init").shown("a.c")
        self.assertEqual(warning["range"], editor.range("a.c", SEND))
        self.assertEqual((error["range"], error["severity"]), (editor.range("a.c", "oops"), 1))
        self.assertIn("undeclared identifier 'oops'", error["message"])
        self.assertEqual(editor.definition("a.c", SEND), [editor.location("a.c", RECEIVE)])
        self.assertEqual(codes(editor.type("a.c", "oops;", "").shown("a.c")), ["unsafe-send"])

    def test_text_that_is_no_program(self):
        editor = self.start().load("a.c", RING)
        for text, count in ((" ", 0), ("\0\x01}{ \"", 1), ("#include <nothing.h>\n", 1),
                            ("#pragma clang __debug crash\n", 1), (RING, 1)):
            self.assertEqual(len(editor.replace_all("a.c", text).shown("a.c")), count, text)
        self.assertEqual(editor.load("notes.txt", RING, "text").shown("notes.txt"), [])

    def test_options_of_the_server(self):
        self.write("a.c", program(f"if (size == WHEN) {RECEIVE};"))
        [error] = self.start("--stdio", "--spmd-np=7", "-Werror=spmd", "--", "-DWHEN=7") \
            .load("a.c").shown("a.c")
        self.assertEqual((error["code"], error["severity"]), ("deadlock", 1))
        self.assertEqual(self.start("-Wno-spmd-unsafe-send").load("ring.c").shown("ring.c"), [])
        self.says("spmd lsp ring.c", "takes no file", status=2)

    def test_a_program_that_cannot_be_checked_says_so(self):
        text = program(f"if (size != 100000) MPI_Abort(MPI_COMM_WORLD, 1);\n{SEND};")
        [note] = self.start().load("a.c", text).shown("a.c")
        self.assertEqual(note["severity"], 3)
        self.assertIn("not checked", note["message"])


class Projects(EditorTest):
    def test_a_finding_across_files(self):
        self.write_database("main.c", "exchange.c", name="build/compile_commands.json")
        editor = self.start().load("main.c")
        [warning] = editor.shown("exchange.c")
        self.assertEqual(warning["range"], editor.range("exchange.c", CALL_IN_EXCHANGE))
        self.assertIn(editor.uri("main.c"),
                      [note["location"]["uri"] for note in warning["relatedInformation"]])
        editor.type("main.c", "(rank + size - 1) % size, (rank + 1) % size",
                    "MPI_PROC_NULL, MPI_PROC_NULL")
        self.assertEqual(editor.shown("exchange.c"), [])

    def test_other_files_are_compiled_once(self):
        self.write_database("main.c", "exchange.c")
        editor = self.start("--", "-MD").load("main.c")
        editor.shown("main.c")
        for sign_of_a_compile in "main.d", "exchange.d":
            os.remove(self.folder / sign_of_a_compile)
        editor.type("main.c", "int rank", "\nint rank")
        self.assertEqual(codes(editor.shown("exchange.c")), ["deadlock"])
        self.assertEqual((self.exists("main.d"), self.exists("exchange.d")), (True, False))

    def test_an_unsaved_header_counts(self):
        self.write_database("main.c", "exchange.c")
        editor = self.start().load("exchange.h")
        self.assertEqual(codes(editor.shown("exchange.c")), ["deadlock"])
        editor.type("exchange.h", "#include", "#define FIXED\n#include")
        self.assertEqual(editor.shown("exchange.c"), [])

    def test_changes_on_disk_count(self):
        self.write_database("main.c", "exchange.c")
        editor = self.start().load("main.c")
        self.assertEqual(codes(editor.shown("exchange.c")), ["deadlock"])
        self.write_database("main.c", "-DFIXED exchange.c")
        self.assertEqual(editor.shown("exchange.c"), [])
        self.edit("exchange.c", "#ifdef FIXED", "#if 0")
        self.assertEqual(codes(editor.shown("exchange.c")), ["deadlock"])

    def test_a_build_folder_that_is_made_anew(self):
        self.write("a.c", program(f"if (size == WHEN) {RECEIVE};", '#include "when.h"'))
        self.write("compile_commands.json", json.dumps([
            {"directory": "build", "command": "cc -I. -c ../a.c", "file": "../a.c"}]))
        self.write("build/when.h", "#define WHEN 3\n")
        editor = self.start().load("a.c")
        self.assertIn("with 3 processes", editor.shown("a.c")[0]["message"])
        os.rename(self.folder / "build", self.folder / "old")
        self.write("build/when.h", "#define WHEN 4\n")
        self.assertIn("with 4 processes", editor.shown("a.c")[0]["message"])

    def test_the_database_gives_flags_and_options(self):
        self.write("inner/when.h", "#define WHEN 7\n")
        for name in "a.c", "unlisted.c":
            self.write(name, program(f"if (size == WHEN + MORE) {RECEIVE};", '#include "when.h"'))
        self.write_database("-Iinner -DMORE=1 -Werror=spmd a.c", name="out/compile_commands.json")
        editor = self.start("-p", "out")
        for name in "a.c", "unlisted.c":
            [error] = editor.load(name).shown(name)
            self.assertEqual(error["severity"], 1)
            self.assertIn("with 8 processes", error["message"])

    def test_each_main_is_a_program(self):
        self.write_database("ring.c", "ring-fixed.c", "main.c", "exchange.c")
        editor = self.start().load("ring-fixed.c")
        self.assertEqual(editor.shown("ring-fixed.c") + editor.shown("ring.c"), [])
        self.assertEqual(codes(editor.load("ring.c").shown("ring.c")), ["unsafe-send"])

    def test_a_bad_database_is_named_and_does_not_stop_the_check(self):
        self.write("compile_commands.json", "[{")
        editor = self.start().load("ring.c")
        self.assertEqual(codes(editor.shown("ring.c")), ["unsafe-send"])
        said = editor.wait_for(lambda message: message.get("method") == "window/showMessage")
        self.assertIn("compile_commands.json:1: this is not JSON", said["params"]["message"])

    def test_another_file_that_does_not_compile(self):
        self.write("broken.c", "int x = ;\n")
        self.write_database("ring.c", "broken.c", "gone.c")
        editor = self.start().load("ring.c")
        self.assertEqual(codes(editor.shown("ring.c")), ["unsafe-send"])
        self.assertIn("expected expression", editor.shown("broken.c")[0]["message"])

    def test_a_folder_reached_through_a_link(self):
        os.symlink(".", self.folder / "link")
        self.write_database("main.c", "exchange.c")
        editor = self.start().load("link/exchange.c")
        [warning] = editor.type("link/exchange.c", "{", "{\n\n").shown("link/exchange.c")
        self.assertEqual(warning["range"], editor.range("link/exchange.c", CALL_IN_EXCHANGE))


class Positions(EditorTest):
    TEXT = RING.replace("MPI_Send", "/* é€😀 */\tMPI_Send").replace("MPI_Recv", '"😀"; MPI_Recv')

    def test_each_encoding(self):
        for encoding in "utf-8", "utf-16", "utf-32":
            with self.subTest(encoding):
                editor = self.start(capabilities={
                    **MODERN, "general": {"positionEncodings": ["utf-7", encoding]}})
                self.assertEqual(editor.encoding, encoding)
                [warning] = editor.load("a.c", self.TEXT).shown("a.c")
                self.assertEqual(warning["range"], editor.range("a.c", SEND))
                self.assertEqual(editor.definition("a.c", SEND), [editor.location("a.c", RECEIVE)])
                editor.type("a.c", "MPI_Send", "MPI_Ssend")
                self.assertEqual(codes(editor.shown("a.c")), ["deadlock"])

    def test_files_as_windows_saves_them(self):
        call = "MPI_Barrier(MPI_COMM_NULL)"
        self.write("b.h", f"\ufeff/* é😀 */ static void f(void) {{ {call}; }}\r\n")
        text = self.TEXT.replace("\n\n", '\n#include "b.h"\n', 1).replace("\n", "\r\n")
        self.write("a.c", "\ufeff" + text)
        editor = self.start()
        [warning] = editor.load("a.c").shown("a.c")
        self.assertEqual(warning["range"], editor.range("a.c", SEND))
        [warning] = editor.type("a.c", "/* é", "f(); /* é").shown("b.h")
        self.assertEqual(warning["range"]["start"]["line"], 0)
        self.assertIn(warning["range"], [editor.range("b.h", call),
                                         editor.range("b.h", "MPI_COMM_NULL")])

    def test_names_and_source_stay_text(self):
        remark = "/* </script> ]]> \"' \\ **[a](b)** ``` */"
        text = RING.replace("(&in", f"({remark} &in")
        self.write(ODD_NAME, "")
        editor = self.start().load(ODD_NAME, text)
        self.assertEqual(codes(editor.shown(ODD_NAME)), ["unsafe-send"])
        hover = editor.hover(ODD_NAME, SEND)
        self.assertIn(f"MPI_Recv at {ODD_NAME}:10", hover)
        self.assertIn(remark, hover)
        self.assertEqual(editor.definition(ODD_NAME, SEND)[0]["uri"], editor.uri(ODD_NAME))


class Navigation(EditorTest):
    def test_a_send_leads_to_each_of_its_receives_and_to_no_other(self):
        send = "MPI_Send(&out, 1, MPI_INT, to, 0, MPI_COMM_WORLD)"
        first, second, other = (f"MPI_Recv({buffer}, 1, MPI_INT, 0, {tag}, MPI_COMM_WORLD, &status)"
                                for buffer, tag in (("&in", 0), ("&out", 0), ("&in", 5)))
        self.write("b.c", f"#include <mpi.h>\nvoid get(int out) {{ MPI_Status status; {second}; }}")
        self.write("a.c", program(f"""MPI_Status status;
            for (int to = 1; rank == 0 && to < size; to++) {send};
            if (rank == 1) {first}; else if (rank > 1) get(0);
            if (rank == 0) MPI_Send(&out, 1, MPI_INT, 1, 5, MPI_COMM_WORLD);
            if (rank == 1) {other};""", "void get(int);"))
        self.write_database("a.c", "b.c")
        editor = self.start().load("a.c")
        self.assertEqual(editor.definition("a.c", send),
                         [editor.location("a.c", first), editor.location("b.c", second)])
        self.assertEqual(editor.definition("a.c", first), [editor.location("a.c", send)])
        self.assertIsNone(editor.definition("a.c", "to, 0, MPI"))
        self.assertEqual(editor.hover("a.c", send),
                         "MPI_Send sends to\n"
                         f"  MPI_Recv at a.c:11, with 2 processes: rank 0 to 1\n      {first}\n"
                         f"  MPI_Recv at b.c:2, with 3 processes: rank 0 to 2\n      {second}")
        self.assertIsNone(editor.hover("a.c", "int main"))

    def test_collectives_requests_and_calls_without_a_partner(self):
        editor = self.start().load("a.c", program(f"""MPI_Request request;
            if (rank) MPI_Barrier(MPI_COMM_WORLD);
            else MPI_Barrier( MPI_COMM_WORLD );
            MPI_Ibcast(&out, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            if (rank == size) {SEND};
            {RECEIVE};"""))
        for call, text in (("MPI_Barrier", "MPI_Barrier at a.c:11"),
                           ("MPI_Ibcast", "is waited for by\n  MPI_Wait at a.c:13"),
                           ("MPI_Wait", "MPI_Wait waits for\n  MPI_Ibcast at a.c:12"),
                           (SEND, "is not reached"), (RECEIVE, "finds no partner")):
            self.assertIn(text, editor.hover("a.c", call))


if __name__ == "__main__":
    unittest.main()
