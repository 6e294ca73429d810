"""--spmd-baseline: old findings are hidden, and new ones show."""

import re
import shutil
import unittest

from finding_files import MISTYPED_CALL, UNEVEN, FindingFilesTest, mistyped_function

WRITE = "spmd check --spmd-np=2 --write-baseline=known.sarif"
CHECK = "spmd check --spmd-np=2 --spmd-baseline=known.sarif"
BUILD = "spmdclang -Werror=spmd --spmd-baseline=known.sarif"


class Baseline(FindingFilesTest):
    def new_lines(self, source):
        done = self.sh(f"{CHECK} {source}", status=1)
        return [int(line) for line in re.findall(r":(\d+):\d+: warning", done.stderr)]

    def test_hidden_everywhere_and_still_an_assumption(self):
        self.warns(f"{WRITE} main.c exchange.c", "deadlock")
        self.assertNotIn(str(self.folder).encode(), self.read("known.sarif"))
        done = self.silent(f"{CHECK} --spmd-sarif=out.sarif main.c exchange.c")
        self.assertIn("the hidden deadlock finding at exchange.c:10 is harmless", done.stdout)
        self.assertIn("verdict: bounded", done.stdout)
        self.assertEqual(self.results(), [])
        self.silent("make CC=spmdclang", SPMDCLANG_FLAGS=BUILD.partition(" ")[2])
        self.assertTrue(self.exists("program"))

    def test_moved_reformatted_and_checked_out_elsewhere(self):
        self.write_unit("old/src/a.c", mistyped_function("f"), mistyped_function("g"))
        self.sh(f"env -C old {WRITE} src/a.c")
        shutil.copytree(self.folder / "old", self.folder / "new")
        self.write("new/src/a.c", ("\ufeff// moved\n#include <mpi.h>\n" + mistyped_function("g")
                                   + mistyped_function("f")).replace("\n", "\r\n\t"))
        self.silent(f"env -C new {CHECK} src/a.c")
        self.silent("env -C new/src spmdclang -c a.c --spmd-baseline=../../old/known.sarif")

    def test_copy_of_an_old_line_is_new(self):
        old = mistyped_function("old")
        self.write_unit("a.c", old)
        self.sh(f"{WRITE} a.c")
        for functions, line in (((old, mistyped_function("copy")), 10),
                                ((mistyped_function("copy"), old), 5),
                                ((old.replace(";\n}", f";\n{MISTYPED_CALL}\n}}"),), 6)):
            self.write_unit("a.c", *functions)
            self.assertEqual(self.new_lines("a.c"), [line])
        self.warns(f"{BUILD} -c a.c", "buffer-type", status=1)

    def test_correct_twin_above_does_not_wake_the_old_one(self):
        self.write_unit("a.c", mistyped_function("old"))
        self.sh(f"{WRITE} a.c")
        self.write_unit("a.c", mistyped_function("right").replace("float", "int"),
                        mistyped_function("old"))
        self.silent(f"{CHECK} a.c")

    def test_removed_finding_does_not_cover_its_twin(self):
        twin = f"void twin(int n) {{ int share = n; {MISTYPED_CALL} share++; }}\n"
        self.write_unit("a.c", mistyped_function("old"), twin)
        self.sh(f"{WRITE} a.c")
        self.write_unit("a.c", twin.replace("int share", "float share"))
        self.assertEqual(self.new_lines("a.c"), [2])

    def test_same_line_in_another_file_or_group_is_new(self):
        self.write_unit("a.c", mistyped_function("f"))
        self.sh(f"{WRITE} a.c")
        for name in ("data.c", "sub/a.c"):
            self.write(name, self.read("a.c"))
            self.assertEqual(self.new_lines(name), [5])
        self.edit("known.sarif", "buffer-type", "buffer-overflow")
        self.assertEqual(self.new_lines("a.c"), [5])

    def test_finding_at_a_closing_brace(self):
        self.write_unit("a.c", "int main(void)\n{\n    MPI_Init(0, 0);\n}\n")
        self.warns(f"{WRITE} a.c", "init")
        self.edit("a.c", "int main", "void added(void)\n{\n}\nint main")
        self.silent(f"{CHECK} a.c")

    def test_one_cause_under_two_names(self):
        self.write("uneven.c", UNEVEN)
        for writer, group in ((f"{WRITE} main.c uneven.c", "collective-mismatch"),
                              ("spmdclang --spmd-sarif=known.sarif -c uneven.c", "divergence")):
            self.warns(writer, group)
            self.silent(f"{BUILD} -c main.c uneven.c")
            self.silent(f"{BUILD} main.o uneven.o")

    def test_link_without_it_shows_what_the_compile_hid(self):
        self.sh(f"{WRITE} mistyped.c")
        self.silent(f"{BUILD} -c mistyped.c")
        self.warns("spmdclang main.c mistyped.o", "buffer-type")

    def test_writing_again_keeps_the_old_findings(self):
        for _ in range(2):
            self.sh(f"{WRITE} mistyped.c", SPMDCLANG_FLAGS="--spmd-baseline=known.sarif")
            self.assertEqual(len(self.results("known.sarif")), 1)
        self.says(f"{CHECK} --spmd-sarif=known.sarif mistyped.c", "it is the baseline", status=2)

    def test_as_saved_on_windows(self):
        self.sh(f"{WRITE} mistyped.c")
        self.edit("known.sarif", "\n", "\r\n")
        self.write("known.sarif", b"\xef\xbb\xbf" + self.read("known.sarif"))
        self.silent(f"{CHECK} mistyped.c")

    def test_not_needed_without_mpi(self):
        self.write("probe.c", "int main(void) { return 0; }\n")
        self.silent(f"{BUILD} --spmd-sarif=out.sarif probe.c")

    def test_unusable(self):
        self.says(f"{CHECK} ring.c", "cannot read the baseline known.sarif: No such", status=2)
        self.says(f"{BUILD} -c ring.c", "cannot read the baseline known.sarif: No such", status=1)
        self.assertFalse(self.exists("ring.o"))
        self.says("spmd check --write-baseline ring.c", "needs a file", status=2)
        self.sh(f"{WRITE} mistyped.c")
        good = self.read("known.sarif")
        for contents, cause in ((good[:200], "it is not JSON"), (b"[]", "not a SARIF log"),
                                (good.replace(b":0:1:", b":x:"), "result 1 lacks"),
                                (good.decode().encode("utf-16"), "UTF-16")):
            self.write("known.sarif", contents)
            self.says(f"{CHECK} ring.c", cause, status=2)
        with open(self.folder / "known.sarif", "wb") as sparse:
            sparse.truncate(1 << 30)
        self.says(f"{CHECK} ring.c", "larger than the limit of 256 MiB", status=2)


if __name__ == "__main__":
    unittest.main()
