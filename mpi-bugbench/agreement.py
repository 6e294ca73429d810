#!/usr/bin/env python3
"""Compares the checker with an exhaustive oracle, and with MPICH, on random programs.

Exits with 1 if they disagree on any program."""

import argparse
import itertools
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from differential.c_source import main_calling
from differential.generator import generate
from differential.judges import Answer, Batch, Case, ask_oracle, disagreement
from differential.real_mpi import replay_hangs, unfinished
from measure import DEFAULT_BIN, Failure, positive

BATCH_SIZE = 16


def batches(arguments: argparse.Namespace, refusals: Counter[str]) -> Iterator[list[Case]]:
    """The first programs that the oracle can judge."""
    seeds = itertools.count(arguments.seed)
    for done in range(0, arguments.count, BATCH_SIZE):
        cases: list[Case] = []
        while missing := min(BATCH_SIZE, arguments.count - done) - len(cases):
            programs = [generate(seed) for seed in itertools.islice(seeds, missing)]
            asked = ask_oracle(arguments.oracle, programs, arguments.states)
            cases += [case for case in asked if not case.truth.refusal]
            refusals.update(case.truth.refusal for case in asked if case.truth.refusal)
        yield cases


class Tally:
    def __init__(self, lists_all: bool) -> None:
        self.lists_all = lists_all
        self.outcomes: Counter[str] = Counter()
        self.disagreeing: set[int] = set()

    def add(self, case: Case, outcome: str, objection: str = "") -> None:
        self.outcomes[outcome] += 1
        if objection:
            self.disagreeing.add(case.program.seed)
        if objection or self.lists_all:
            print(f"seed {case.program.seed}: {objection or outcome}", flush=True)


def compare_with_oracle(batch: Batch, answers: list[Answer], tally: Tally) -> None:
    for place, (case, answer) in enumerate(zip(batch.cases, answers)):
        outcome = f"{case.truth.label()}: {answer.verdict}"
        if answer.claims and not set(case.truth.reached) & {claim.line for claim in answer.claims}:
            outcome += " in code that no run reaches"
        tally.add(case, outcome, disagreement(case.truth, answer))
        for group in sorted({claim.group for claim in answer.claims
                             if claim.line not in case.truth.reached}):
            tally.add(case, f"not judged: a {group} warning on a line that no run reaches")
        if batch.is_proved(place):
            tally.add(case, "the proof alone vouches for it",
                      "proved, but wrong" if case.truth.kinds() else "")


def compare_with_mpich(batch: Batch, answers: list[Answer], tally: Tally, mpiexec: str) -> None:
    verified = [place for place, answer in enumerate(answers) if answer.verdict == "verified"]
    failures = unfinished(batch, verified, mpiexec)
    for place, (case, answer) in enumerate(zip(batch.cases, answers)):
        if place in verified:
            tally.add(case, "on MPICH: verified, and run",
                      "verified, but does not finish" if place in failures else "")
        elif objections := replay_hangs(batch, place, answer):
            tally.add(case, "on MPICH: warned of a hang, and replayed",
                      "; ".join(filter(None, objections)))
            tally.outcomes["on MPICH: warnings replayed"] += len(objections)


def compare(arguments: argparse.Namespace, folder: Path) -> int:
    tally = Tally(arguments.list)
    refusals: Counter[str] = Counter()
    states = 0
    for number, cases in enumerate(batches(arguments, refusals)):
        batch = Batch(arguments.bin, folder, cases, "-O2" if number % 4 == 3 else "-O0")
        answers = [batch.check(place) for place in range(len(cases))]
        states += sum(case.truth.states for case in cases)
        compare_with_oracle(batch, answers, tally)
        if arguments.mpiexec:
            compare_with_mpich(batch, answers, tally, arguments.mpiexec)
    for outcome, count in sorted(tally.outcomes.items()):
        print(f"{count:6} {outcome}")
    print(f"the oracle went through {states} states and passed over {sum(refusals.values())} seeds")
    for refusal, count in refusals.most_common():
        print(f"{count:6} with {refusal}")
    print(f"{len(tally.disagreeing)} of {arguments.count} programs disagree")
    return 1 if tally.disagreeing else 0


def show(arguments: argparse.Namespace) -> int:
    case, = ask_oracle(arguments.oracle, [generate(arguments.seed)], arguments.states)
    print(case.source + main_calling("PROGRAM"), end="")
    print(f"// The oracle, after {case.truth.states} states: "
          f"{case.truth.refusal or case.truth.label()}")
    for kind in sorted(case.truth.kinds()):
        print(f"// {kind} at lines {case.truth.faults[kind]}")
    return 0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=positive, default=100, help="how many programs")
    parser.add_argument("--seed", type=positive, default=1, help="that of the first program")
    parser.add_argument("--states", type=positive, default=100000,
                        help="pass over a program with more states than this")
    parser.add_argument("--mpiexec", metavar="PROGRAM",
                        help="also run the programs on MPICH, whose launcher this is")
    parser.add_argument("--show", action="store_true",
                        help="only print the first program, and the oracle's answer")
    parser.add_argument("--list", action="store_true", help="print each program's outcome")
    parser.add_argument("--bin", type=Path, default=DEFAULT_BIN, help="the folder of spmd")
    arguments = parser.parse_args()
    arguments.bin = arguments.bin.resolve()
    arguments.oracle = arguments.bin.parent / "testsuite/bin/spmd_oracle"
    return arguments


def main() -> int:
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as folder:
            return show(arguments) if arguments.show else compare(arguments, Path(folder))
    except Failure as failure:
        print(f"agreement.py: {failure}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
