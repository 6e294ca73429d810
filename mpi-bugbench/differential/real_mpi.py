"""Holds the checker's answers to MPICH: what it verifies must finish, and its hangs must replay."""

from __future__ import annotations

import shlex
from pathlib import Path

from differential.description import INPUTS
from differential.judges import Answer, Batch, run

HANGS = ("hang", "needs-buffer", "needs-early-leave")
LOOPBACK = "-launcher fork -iface lo -hosts 127.0.0.1"
JOB_SECONDS = 120
ANY_STATUS = tuple(range(256))


def link(batch: Batch, name: str, *inputs: str) -> None:
    run([batch.programs / "spmdclang", "-fno-spmd", *inputs, "-o", name], batch.folder)


def link_runner(batch: Batch) -> None:
    if not (batch.folder / "runner.o").exists():
        batch.compile("runner", Path(__file__).with_name("runner.c").read_text(), "-fno-spmd")
    link(batch, "runner", "-rdynamic", "runner.o",
         *(f"{unit}.o" for unit in set(batch.units.values())))


def first_failure(batch: Batch, places: list[int], mpiexec: str) -> int | None:
    """Runs programs for one process count in one job."""
    words = [word for place in places for word in (
        f"program_{place}",
        "".join(map(str, range(INPUTS if batch.cases[place].program.has_input else 1))))]
    output = run(["env", "UCX_TLS=self,sm", f"MPIEXEC_TIMEOUT={JOB_SECONDS}", mpiexec,
                  *shlex.split(LOOPBACK), "-n", str(batch.cases[places[0]].program.size),
                  "./runner", *words], batch.folder, statuses=ANY_STATUS)
    return next((place for place in places if f"finished program_{place}\n" not in output), None)


def unfinished(batch: Batch, places: list[int], mpiexec: str) -> list[int]:
    """Those that hang or fail, with some input or with synchronous sends."""
    link_runner(batch)
    failures = []
    for size in {batch.cases[place].program.size for place in places}:
        left = [place for place in places if batch.cases[place].program.size == size]
        while left and (failure := first_failure(batch, left, mpiexec)) is not None:
            failures.append(failure)
            left = left[left.index(failure) + 1:]
    return failures


def replay_hangs(batch: Batch, place: int, answer: Answer) -> list[str]:
    """For each warning of a hang, why it does not replay; empty if it does."""
    numbers = [number for number, claim in enumerate(answer.claims, 1) if claim.kind in HANGS]
    if numbers:
        link(batch, "replayed", *batch.objects(place))
    outcomes = [run([batch.programs / "spmd", "run", f"--finding={number}", *answer.options,
                     f"--timeout={JOB_SECONDS}", "-n", str(batch.cases[place].program.size),
                     "./replayed"], batch.folder, statuses=(0, 1)).splitlines()[-1]
                for number in numbers]
    return ["" if outcome.startswith("spmd: reproduced") else outcome for outcome in outcomes]
