"""The progress line of a long spmd check."""

import os
import threading
import time
import unittest

from harness import DriverTest
from terminal import WIDTH, on_terminal

ERASE = "\r\033[K"

# One run, and no communication while it lasts: the tag needs every round of the loop.
SLOW = """#include <mpi.h>
int main(int argc, char **argv)
{
    unsigned tag = 1, value;
    MPI_Init(&argc, &argv);
    for (int round = 0; round < 6000000; round++)
        tag = (tag * 31 + round) % 1009;
    MPI_Recv(&value, 1, MPI_UNSIGNED, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
"""
CHECK = ["spmd", "check", "--spmd-np=1", "--spmd-steps=2000000000", "-fno-color-diagnostics"]


class Progress(DriverTest):
    def hold_up_first_compile(self):
        """A short check shows nothing, so this one is long however fast the machine is."""
        def open_gate():
            with open(self.folder / "gate.h", "w"):
                time.sleep(0.4)
        os.mkfifo(self.folder / "gate.h")
        self.write("first.c", '#include "gate.h"\n')
        threading.Thread(target=open_gate, daemon=True).start()

    def test_moves_then_goes_and_changes_nothing(self):
        name = "a \033[31m long name.c"
        self.write(name, SLOW)
        self.hold_up_first_compile()
        status, shown = on_terminal(self, [*CHECK, "first.c", name])
        before, *lines, rest = shown.split(ERASE)
        self.assertEqual((status, before), (1, ""))
        self.assertGreater(len({line for line in lines if "exploring P = 1" in line}), 1, lines)
        for line in lines:
            self.assertTrue(len(line) < WIDTH and line.isprintable(), line)
        piped = self.warns([*CHECK, name], "deadlock", status=1)
        self.assertEqual(rest, piped.stderr + piped.stdout)

    def test_compile_error_gets_a_clean_line(self):
        self.hold_up_first_compile()
        self.write("broken.c", "int main(void) { return missing; }\n")
        status, shown = on_terminal(self, ["spmd", "check", "first.c", "broken.c"])
        self.assertEqual(status, 2)
        self.assertIn(f"compiling 2 of 2: broken.c{ERASE}\033[1mbroken.c:1:25: ", shown)


if __name__ == "__main__":
    unittest.main()
