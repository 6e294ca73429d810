"""What the tests of spmd grade share: programs to hand in, and the grades as a table."""

import csv
import io
import sys

from harness import ROOT, DriverTest

sys.path.insert(0, str(ROOT / "mpi-bugbench"))

EXERCISES = ROOT / "examples" / "exercises"
SEND = "MPI_Send(&rank, 1, MPI_INT, right, 0, MPI_COMM_WORLD);"
RECEIVE = "MPI_Recv(&got, 1, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);"
EXCHANGE = ("MPI_Sendrecv(&rank, 1, MPI_INT, right, 0, &got, 1, MPI_INT, left, 0, MPI_COMM_WORLD, "
            "MPI_STATUS_IGNORE);")


def program(body, before=""):
    return f"""#include <mpi.h>
{before}
int main(int argc, char **argv)
{{
    int rank, size, got = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    {body}
    MPI_Finalize();
    return 0;
}}
"""


RIGHT = program(EXCHANGE)
HANGS = program(f"{RECEIVE}\n    {SEND}")


class GradeTest(DriverTest):
    def hand_in(self, files):
        for name, contents in files.items():
            self.write(f"class/{name}", contents)

    def command(self, exercise, *options):
        """`exercise` is the file's text after its version, or None."""
        if exercise is not None:
            self.write("exercise.yaml", f"version: 1\n{exercise}\n")
            options = ("--exercise", "exercise.yaml", *options)
        return ["spmd", "grade", *options, "class"]

    def grade(self, files, exercise=None, *options):
        self.hand_in(files)
        table = self.sh(self.command(exercise, *options)).stdout
        self.assertEqual(list(self.temporary.iterdir()), [])
        return {row["submission"]: row for row in csv.DictReader(io.StringIO(table))}

    def expect(self, cases, exercise=None, *options):
        """Each case has a file's contents and its grade as `outline` words it."""
        rows = self.grade({name: contents for name, (contents, _) in cases.items()
                           if contents is not None}, exercise, *options)
        self.assertEqual({name: outline(row) for name, row in rows.items()},
                         {name.split("/")[0]: grade for name, (_, grade) in cases.items()}, rows)
        return rows


def outline(row):
    return " ".join(filter(None, [row["score"], row["verdict"], row["mistakes"],
                                  row["review"] and "(review)"]))
