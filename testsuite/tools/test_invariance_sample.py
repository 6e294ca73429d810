"""Findings stay the same when test programs are rewritten, on a small sample of them."""

import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "driver"))
from harness import BIN, ROOT, DriverTest  # noqa: E402

sys.path.insert(0, str(ROOT / "mpi-bugbench"))
import rewrites  # noqa: E402

TOOL = [sys.executable, ROOT / "mpi-bugbench/invariance.py", "--bin", BIN]


class Sample(DriverTest):
    def test_no_case_differs(self):
        done = self.sh([*TOOL, "--count=10", ROOT / "testsuite/cases"])
        self.assertIn("0 of 20 programs differ", done.stdout)
        for change in ("-O2", "-g", "renamed", "split", "c++", "saved"):
            same = re.search(rf"^{re.escape(change)} +(\d+)", done.stdout, re.M)[1]
            self.assertGreaterEqual(int(same), 16, change)

    def test_a_difference_is_traced_to_its_change(self):
        self.write("sized.c", "#include <mpi.h>\nint main(void) {\nchar c; MPI_Init(0, 0);\n"
                              "MPI_Bcast(&c, sizeof 'c', MPI_CHAR, 0, MPI_COMM_WORLD);\n"
                              "MPI_Finalize(); }\n")
        done = self.sh([*TOOL, "sized.c"], status=1)
        difference, = re.findall(r"^sized.c: (.*)", done.stdout, re.M)
        self.assertRegex(difference, r"^c\+\+: -buffer-overflow on line 4.*\+verdict: verified")

    def test_rewrites_change_the_text(self):
        text = "static int a = 1;\nint f(void) { return MPI_X(a); }\n"
        self.assertEqual([part.split() for part in rewrites.split(text, 2)],
                         ["int a = 1; int f(void) ;".split(),
                          "extern int a ; int f(void) { return MPI_X(a); }".split()])
        self.assertEqual(rewrites.renamed(text, {"f"}),
                         text.replace("a ", "a_ ").replace("(a", "(a_"))
        self.assertEqual(rewrites.saved_on_windows("MPI_X();\n").encode("latin-1"),
                         b"\xef\xbb\xbf/* re\xe7u */ MPI_X();\r\n")


if __name__ == "__main__":
    unittest.main()
