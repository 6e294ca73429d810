#!/usr/bin/env python3
"""Measures what `spmd run` adds to a program: by sampling its ranks, and by the clock."""

import argparse
import math
import os
import shlex
import statistics
import sys
import tempfile
import time
from pathlib import Path

from cost import interleave
from measure import DEFAULT_BIN, Failure, build_environment, measure, positive

SAMPLER = Path(__file__).resolve().with_name("tracing_sampler.c")
LOOPBACK_MPIEXEC = "env UCX_TLS=self,sm mpiexec -launcher fork -iface lo -hosts 127.0.0.1"


def poisson_bound(count: int) -> float:
    """The mean that is exceeded with a chance of 2.5%, by Wilson and Hilferty's approximation."""
    return (count + 1) * (1 - 1 / (9 * (count + 1)) + 1.96 / (3 * math.sqrt(count + 1))) ** 3


def sample(traced: list[str], scratch: Path, environment: dict[str, str], size: int) -> str:
    library, counts = scratch / "sampler.so", scratch / "samples"
    measure(["cc", "-O2", "-D_GNU_SOURCE", "-shared", "-fPIC", str(SAMPLER), "-o", str(library)],
            Path(), environment)
    counts.touch()
    measure(traced, Path(), {**environment, "LD_PRELOAD": str(library),
                             "SPMD_SAMPLES": str(counts)})
    ranks = [[int(word) for word in line.split()] for line in counts.read_text().splitlines()]
    if len(ranks) < size:
        raise Failure(f"only {len(ranks)} of {size} ranks were sampled to their end")
    tracer, mpi, program = map(sum, zip(*ranks))
    if program == 0:
        raise Failure("the program is too short to be sampled")
    return (f"samples      {program} in the program, {mpi} in MPI, {tracer} in the tracer\n"
            f"tracer       {tracer / program:.2%} of the program's own CPU time "
            f"(below {poisson_bound(tracer) / program:.2%} with 97.5% confidence)")


def compare(plain: list[str], traced: list[str], environment: dict[str, str], rounds: int) -> str:
    def seconds(command: list[str]) -> float:
        start = time.monotonic()
        measure(command, Path(), environment)
        return time.monotonic() - start

    theirs, ours = interleave(lambda: seconds(plain), lambda: seconds(traced), rounds)
    ratios = [with_us / without for without, with_us in zip(theirs, ours)]
    return (f"mpiexec      {statistics.median(theirs):.2f} s\n"
            f"spmd run     {statistics.median(ours):.2f} s, with the page\n"
            f"ratio        {statistics.median(ratios):.3f} (median of {rounds}, "
            f"from {min(ratios):.3f} to {max(ratios):.3f})")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", dest="size", type=positive, required=True, help="processes")
    parser.add_argument("--rounds", type=int, default=3, help="of timing; 0 only samples")
    parser.add_argument("--mpiexec", default=LOOPBACK_MPIEXEC, help="for the untraced runs")
    parser.add_argument("--bin", type=Path, default=DEFAULT_BIN, help="the folder of spmd")
    parser.add_argument("program")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    job = ["-n", str(arguments.size), arguments.program, *arguments.arguments]
    cores = len(os.sched_getaffinity(0))
    try:
        environment = build_environment(arguments.bin)
        with tempfile.TemporaryDirectory() as scratch:
            traced = ["spmd", "run", f"--spmd-html={scratch}/run.html", *job]
            print(sample(traced, Path(scratch), environment, arguments.size), flush=True)
            if arguments.rounds > 0:
                print(compare(shlex.split(arguments.mpiexec) + job, traced, environment,
                              arguments.rounds))
                if cores < arguments.size:
                    print(f"the ranks share {cores} cores, so those times include their spinning")
    except (Failure, OSError) as failure:
        print(f"tracing.py: {failure}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
