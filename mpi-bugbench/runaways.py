#!/usr/bin/env python3
"""Measures a default `spmd check` of programs that would run for ever, or fill the memory."""

import argparse
import sys
import tempfile
from pathlib import Path

from measure import DEFAULT_BIN, Failure, build_environment, measure

FRAME = """#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#define W MPI_COMM_WORLD
#define ANY(x) MPI_Recv(&x, 1, MPI_INT, MPI_ANY_SOURCE, 0, W, MPI_STATUS_IGNORE)
static long down(long n) { return n ? 1 + down(n - 1) : MPI_Barrier(W); }
static long twice(long n) { return n < 2 ? n : twice(n - 1) + twice(n - 2); }
static void guess(int n)
{
    if (n) guess(n - 1);
    if (MPI_Wtime() > n) MPI_Barrier(MPI_COMM_SELF);
}
int main(int argc, char **argv)
{
    int rank, size, x = 0, y = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(W, &rank);
    MPI_Comm_size(W, &size);
    BODY
    MPI_Finalize();
}
"""
WILDCARDS = """for (int i = 0; i < 5000 * (rank ? 1 : size - 1); i++)
    if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, W); else { ANY(x); y = y * 31u + x; }"""
BODIES = {
    "nothing, for comparison": "MPI_Barrier(W);",
    "an endless loop": "for (unsigned long n = 1; n; n += 2) y ^= n; if (y) MPI_Barrier(W);",
    "endless collectives": "for (long n = 0;; n++) MPI_Bcast(&n, 1, MPI_LONG, n % size, W);",
    "endless allocation": "for (;;) { memset(malloc(1 << 20), x++, 1 << 20); MPI_Barrier(W); }",
    "endless requests": "for (;;) MPI_Isend(&x, 1, MPI_INT, 0, 0, W, malloc(sizeof(MPI_Request)));",
    "deep recursion": "down(1000000000);",
    "wide recursion": "if (twice(90) > 0) MPI_Barrier(W);",
    "1 GB, filled and broadcast": """int n = 1 << 28, *a = malloc(n * sizeof *a);
        for (int i = 0; i < n; i++) a[i] = i ^ rank;
        MPI_Bcast(a, n, MPI_INT, 0, W);
        if (a[n / 2]) MPI_Barrier(W);""",
    "thousands of wildcards": WILDCARDS,
    "the same, steering control": WILDCARDS + "if (y == 7) MPI_Barrier(MPI_COMM_SELF);",
    "partners that swell the proof": """for (int round = 0; round < atoi(argv[1]); round++)
        for (int i = 0; i < size || (rank < 2 && size >> 2 == 4); i++) {
            if (rank < i) MPI_Send(&x, 1, MPI_INT, i, 0, W);
            if (rank != i)
                MPI_Recv(&y, 1, MPI_INT, (unsigned char)(i * 8) / 8, 0, W, MPI_STATUS_IGNORE);
            if (rank > i) MPI_Send(&x, 1, MPI_INT, i, 0, W);
        }""",
    "200 nested loops": "for (int i = 0; i < size; i++) " * 200 + "MPI_Barrier(W);",
    "2,000 unknown branches": "if (MPI_Wtime() > x++) MPI_Barrier(MPI_COMM_SELF);\n" * 2000,
    "9,000 of them, recursively": "guess(9000);",
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=DEFAULT_BIN, help="the folder of spmd")
    arguments = parser.parse_args()
    print(f"{'':28} CPU s     MB")
    try:
        environment = build_environment(arguments.bin)
        with tempfile.TemporaryDirectory() as scratch:
            for name, body in BODIES.items():
                Path(scratch, "program.c").write_text(FRAME.replace("BODY", body))
                sample = measure("spmd check program.c >verdict; [ $? -le 1 ]", Path(scratch),
                                 environment)
                verdict = Path(scratch, "verdict").read_text().splitlines()[-1]
                print(f"{name:28}{sample.cpu_seconds:6.1f} {sample.peak_megabytes:6.0f}  {verdict}",
                      flush=True)
    except (Failure, OSError) as failure:
        print(f"runaways.py: {failure}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
