"""A project gives the same output wherever it lies, and however its files were saved."""

import os
import re
import unittest

from harness import DriverTest

HEADER = """/* Échange */
#include <mpi.h>
#define SHIFT(value, to) \\
    MPI_Ssend(value, 1, MPI_INT, to, 0, MPI_COMM_WORLD)
void shift(int rank, int size);
"""
SHIFT = """#include "shift.h"
void shift(int rank, int size)
{
    double real = 0;
    // déjà vu, spmd-ignore: buffer-type
    MPI_Bcast(&real, 1, MPI_INT, 0, MPI_COMM_WORLD);
    SHIFT(&rank, (rank + 1) % size); // reçu trop tard
    MPI_Recv(&rank, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
"""
MAIN = """#include "shift.h"
int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    shift(rank, size);
    MPI_Finalize();
}
"""


class SavedFiles(DriverTest):
    def messages(self, folder="plain", save=str.encode):
        """Of a build in steps and of a check, without the folder and the quoted lines."""
        for name, text in (("shift.h", HEADER), ("shift.c", SHIFT), ("main.c", MAIN)):
            self.write(f"{folder}/{name}", save(text))
        for stem in ("shift", "main"):
            self.silent(["spmdclang", "-c", f"{folder}/{stem}.c", "-o", f"{folder}/{stem}.o"])
        linked = self.warns(["spmdclang", f"{folder}/main.o", f"{folder}/shift.o"], "deadlock")
        checked = self.warns(["spmd", "check", f"{folder}/main.c", f"{folder}/shift.c"],
                             "deadlock", status=1)
        return re.findall(r"/(\w+\.[ch]:\d+:\d+: .*)", linked.stderr + checked.stderr)

    def test_line_ends_marks_and_encodings(self):
        plain = self.messages()
        self.assertIn("shift.c:7:5: warning", plain[0])
        for name, save in (("windows", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
                           ("cr", lambda text: text.replace("\n", "\r").encode()),
                           ("latin", lambda text: text.encode("latin-1"))):
            with self.subTest(name):
                self.assertEqual(self.messages(name, save), plain)

    def test_spaces_and_accents_in_paths(self):
        plain = self.messages()
        for folder in ("Mes données (2)/l'été, \"x\"", os.fsdecode(b"donn\xe9es")):
            with self.subTest(ascii(folder)):
                self.assertEqual(self.messages(folder), plain)


if __name__ == "__main__":
    unittest.main()
