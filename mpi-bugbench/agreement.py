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
from differential.judges import Batch, Case, ask_oracle, disagreement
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


def compare(arguments: argparse.Namespace, folder: Path) -> int:
    outcomes: Counter[str] = Counter()
    refusals: Counter[str] = Counter()
    states = disagreements = 0
    for number, cases in enumerate(batches(arguments, refusals)):
        batch = Batch(arguments.bin, folder, cases, "-O2" if number % 4 == 3 else "-O0")
        for place, case in enumerate(cases):
            answer = batch.check(place)
            outcome = f"{case.truth.label()}: {answer.verdict}"
            if answer.claims and not set(case.truth.reached) & {c.line for c in answer.claims}:
                outcome += " in code that no run reaches"
            outcomes[outcome] += 1
            states += case.truth.states
            text = disagreement(case.truth, answer)
            if batch.is_proved(place):
                outcomes[f"{case.truth.label()}: proved without the explorer"] += 1
                text = text or ("proved, but wrong" if case.truth.kinds() else "")
            disagreements += bool(text)
            if text or arguments.list:
                print(f"seed {case.program.seed}: {text or outcome}", flush=True)
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:6} {outcome}")
    print(f"the oracle went through {states} states and passed over {sum(refusals.values())} seeds")
    for refusal, count in refusals.most_common():
        print(f"{count:6} with {refusal}")
    print(f"{disagreements} of {arguments.count} programs disagree")
    return 1 if disagreements else 0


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
