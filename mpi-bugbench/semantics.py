#!/usr/bin/env python3
"""Compares what the checker computes with what a real run does, on random C programs.

A value that the checker does not know is counted apart. Exits with 1 if it takes any value to be
another, or if a verdict disagrees with the real run."""

import argparse
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from c_cases.cases import MODES, TOPICS, Case
from measure import DEFAULT_BIN, Failure, positive

PRELUDE = Path(__file__).resolve().parent / "c_cases/prelude.h"
# A loop's fuel is a share of the steps per process, so with many processes, of which one works, all
# long loops of a program can run out of it.
OPTIONS = ("--spmd-np=64", "--spmd-steps=10000000", "-fno-caret-diagnostics")
WARNING = r":(\d+):\d+: warning: (.*)"
OUTCOMES = ("right", "unknown", "wrong")


@dataclass
class Look:
    """A value that the program looks at."""

    topic: str
    mode: str
    text: str
    expected: int = 0
    outcome: str = "unknown"
    is_known_statically: bool = False


class Program:
    def __init__(self, seed: int, topics: list[str], modes: list[str]) -> None:
        self.dice = random.Random(seed)
        self.arguments = [str(self.dice.choice([1, 2, 7, 100, -5, 2**31 - 1, -2**31]))
                          for _ in range(4)]
        self.lines: list[str] = PRELUDE.read_text().splitlines()
        self.looks: dict[int, Look] = {}  # by line
        calls = ""
        for topic in topics:
            for mode in modes:
                name = f"c{list(TOPICS).index(topic)}{mode}"
                case = Case(name, topic, mode, random.Random(f"{seed} {topic} {mode}"))
                self.lines += case.lines()
                for value in case.values:
                    self.lines.append("")
                    self.looks[len(self.lines)] = Look(topic, mode, value)
                self.lines.append("}")
                calls += f" {name}();"
        self.lines.append(f"static void run_cases(void) {{{calls} }}")

    def source(self, looks: dict[int, Look]) -> str:
        return "".join(f"SEE({looks[number].text}, {looks[number].expected:#x}u);\n"
                       if number in looks else line + "\n"
                       for number, line in enumerate(self.lines, 1))


def run(command: list[str | Path], accepted: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, text=True, capture_output=True, check=False)
    if done.returncode not in accepted:
        raise Failure(f"{command[0]} ended with {done.returncode}\n{done.stderr[-2000:]}")
    return done.stderr + done.stdout


def run_natively(arguments: argparse.Namespace, program: Program, source: Path) -> None:
    source.write_text(program.source(program.looks))
    run([*shlex.split(arguments.cc), "-w", "-DNATIVE", source, "-lm", "-o", source.with_suffix("")])
    for line in run([source.with_suffix(""), *program.arguments]).splitlines():
        number, value = map(int, line.split())
        program.looks[number].expected = value


def check(arguments: argparse.Namespace, program: Program, looks: dict[int, Look], source: Path,
          *flags: str) -> str:
    source.write_text(program.source(looks))
    return run([arguments.bin / "spmd", "check", *OPTIONS,
                f"--spmd-args={' '.join(program.arguments)}", source, "--", "-Wno-everything",
                f"-O{program.dice.choice('02')}", *flags], (0, 1))


def judge_verdicts(arguments: argparse.Namespace, program: Program, source: Path) -> list[str]:
    """With the values as tags, the program is verified. With one of them off by one it is not."""
    known = {line: look for line, look in program.looks.items() if look.outcome == "right"}
    faults = []
    verdict = check(arguments, program, known, source).splitlines()[-1]
    if not verdict.startswith("verdict: verified"):
        faults.append(f"with the known values as tags, {verdict}")
    line, look = program.dice.choice(list(program.looks.items()))
    twin = Look(look.topic, look.mode, look.text, look.expected ^ 1)
    output = check(arguments, program, {**known, line: twin}, source)
    if line in known and not re.search(rf":{line}:\d+: warning: .*deadlock", output):
        faults.append(f"no deadlock with another value on line {line}")
    if "verdict: verified" in output:
        faults.append(f"verified with another value on line {line}")
    return faults


def judge_analyses(arguments: argparse.Namespace, program: Program, source: Path) -> list[str]:
    """The static analyses compute values of their own, and alone judge a file without main."""
    faults = []
    output = check(arguments, program, program.looks, source, "-DLIBRARY")
    for line, message in re.findall(WARNING, output):
        if int(line) in program.looks and "negative count -1 " in message:
            program.looks[int(line)].is_known_statically = True
        else:
            faults.append(f"without main, line {line}: {message}")
    return faults


def judge(arguments: argparse.Namespace, program: Program, source: Path) -> list[str]:
    run_natively(arguments, program, source)
    output = check(arguments, program, program.looks, source, "-DPROBE")
    faults = []
    for line, message in re.findall(WARNING, output):
        if int(line) in program.looks and "buffer-type" in message:
            program.looks[int(line)].outcome = "right" if "MPI_INT" in message else "wrong"
        else:
            faults.append(f"line {line}: {message}")
    faults += [f"line {line} ({look.topic}, {look.mode}): {look.text} is {look.expected:#x}"
               for line, look in program.looks.items() if look.outcome == "wrong"]
    reached = re.search(r"(\d+) of (\d+) communication calls reached", output)
    if not reached or reached[1] != reached[2]:
        faults.append("the check did not reach the end")
    if faults or arguments.values_only:
        return faults
    return judge_verdicts(arguments, program, source) + judge_analyses(arguments, program, source)


def print_table(counts: Counter[tuple[str, str, str]], topics: list[str], modes: list[str]) -> None:
    print(f"{'':12}" + "".join(f"{mode + ': right':>15} unknown wrong" for mode in modes))
    for name, summed in [*((topic, [topic]) for topic in topics), ("all", topics)]:
        print(f"{name:12}" + "".join(
            f"{sum(counts[topic, mode, outcome] for topic in summed):{columns}}"
            for mode in modes for outcome, columns in zip(OUTCOMES, (15, 8, 6))))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=positive, default=20, help="how many programs")
    parser.add_argument("--seed", type=int, default=1, help="that of the first program")
    parser.add_argument("--topic", action="append", choices=TOPICS, help="may be repeated")
    parser.add_argument("--mode", action="append", choices=MODES, help="may be repeated")
    parser.add_argument("--values-only", action="store_true",
                        help="leave out the two verdicts and the static analyses")
    parser.add_argument("--list", action="store_true", help="print each unknown value")
    parser.add_argument("--show", action="store_true", help="only print the first program")
    parser.add_argument("--cc", default=os.environ.get("SPMD_CLANG", "clang-19"),
                        help="the compiler of the real run, with any flags")
    parser.add_argument("--bin", type=Path, default=DEFAULT_BIN, help="the folder of spmd")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    topics, modes = (list(dict.fromkeys(chosen)) for chosen in (arguments.topic or TOPICS,
                                                                arguments.mode or MODES))
    counts: Counter[tuple[str, str, str]] = Counter()
    disagreements = known_statically = 0
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "program.c"
        for seed in range(arguments.seed, arguments.seed + arguments.count):
            program = Program(seed, topics, modes)
            try:
                if arguments.show:
                    run_natively(arguments, program, source)
                    print(f"{program.source(program.looks)}// {' '.join(program.arguments)}")
                    return 0
                remarks = judge(arguments, program, source)
            except (Failure, OSError) as failure:
                remarks = [str(failure)]
            disagreements += bool(remarks)
            counts.update((look.topic, look.mode, look.outcome) for look in program.looks.values())
            known_statically += sum(look.is_known_statically for look in program.looks.values())
            remarks += [f"line {line} ({look.topic}, {look.mode}): {look.text} is unknown"
                        for line, look in program.looks.items()
                        if arguments.list and look.outcome == "unknown"]
            for remark in remarks:
                print(f"seed {seed}: {remark}", flush=True)
    print_table(counts, topics, modes)
    if not arguments.values_only:
        print(f"the static analyses alone knew {known_statically} values")
    print(f"{disagreements} of {arguments.count} programs disagree")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
