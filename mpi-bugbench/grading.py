#!/usr/bin/env python3
"""Grades a generated class, compares each grade with the expected one, and measures the time
against that of compiling the same sources with plain Clang on the same cores."""

import argparse
import csv
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from classroom import Grade, Work, make_classes, write_files
from measure import DEFAULT_BIN, Failure, build_environment, measure, positive

Classes = dict[Path, dict[str, Work]]


def grade(folder: Path, classes: Classes, environment: dict[str, str], output_format: str) -> None:
    for exercise in classes:
        measure(["spmd", "grade", "--exercise", str(exercise / "exercise.yaml"), exercise.name,
                 f"--format={output_format}", "-o", f"{exercise.name}-{output_format}"],
                folder, environment)


def differences(folder: Path, classes: Classes) -> list[str]:
    found = []
    for exercise, works in classes.items():
        with (folder / f"{exercise.name}-csv").open(encoding="utf-8", newline="") as table:
            rows = {row["submission"]: row for row in csv.DictReader(table)}
        found += [f"{exercise.name}/{name}: not in both" for name in rows.keys() ^ works.keys()]
        for name in sorted(rows.keys() & works.keys()):
            row, expected = rows[name], works[name].grade
            given = Grade(float(row["score"]), tuple(row["mistakes"].split()),
                          expected.verdict and row["verdict"])
            is_flawless = row["score"] == row["max_score"]
            if given != expected or (is_flawless and row["review"]):
                found.append(f"{exercise.name}/{name}: expected {expected}, got {row}")
    return found


def plain_commands(folder: Path, classes: Classes, environment: dict[str, str]) -> list[list[str]]:
    """One `clang -c` for each student's source, already unpacked. Nothing is linked."""
    shown = subprocess.run(["spmdclang", "-fno-spmd", "-show", "-c"], env=environment, check=True,
                           capture_output=True, text=True).stdout
    commands = []
    for exercise, works in classes.items():
        flags = re.search(r"^flags:(.*)", (exercise / "exercise.yaml").read_text(), re.MULTILINE)
        for name, work in works.items():
            if "solution.c" not in work.files or work.grade.verdict == "refused":
                continue
            source = f"plain/{exercise.name}/{name}/solution.c"
            write_files(folder, {source: work.files["solution.c"]})
            commands.append([*shlex.split(shown), *shlex.split(flags[1] if flags else ""),
                             f"-I{exercise}", source, "-o", f"{source}.o"])
    return commands


def compile_all(folder: Path, commands: list[list[str]]) -> None:
    def compile_one(command: list[str]) -> None:
        subprocess.run(command, cwd=folder, stderr=subprocess.DEVNULL, check=False)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        pool.map(compile_one, commands)


def timed(action: Callable[[], None]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time in the processes that it starts."""
    start, before = time.perf_counter(), os.times()
    action()
    after = os.times()
    return (time.perf_counter() - start, after.children_user + after.children_system
            - before.children_user - before.children_system)


def compare_times(sides: dict[str, Callable[[], None]], rounds: int) -> None:
    """Takes turns, and changes who starts. Ratios are to the first side, in the same round."""
    names = list(sides)
    samples: dict[str, list[tuple[float, float]]] = {name: [] for name in names}
    for number in range(rounds):
        for name in names if number % 2 == 0 else reversed(names):
            samples[name].append(timed(sides[name]))
    for name in names:
        line = f"{name:14}"
        for column, label in enumerate(("elapsed", "CPU")):
            own = [sample[column] for sample in samples[name]]
            ratios = [ours / plain[column] for ours, plain in zip(own, samples[names[0]])]
            line += f"  {statistics.median(own):6.2f} s {label}, {statistics.median(ratios):.2f}x"
        print(line)


def run(arguments: argparse.Namespace, folder: Path) -> int:
    environment = build_environment(arguments.bin)
    classes = make_classes(folder, arguments.count, arguments.seed)
    grade(folder, classes, environment, "csv")
    wrong = differences(folder, classes)
    print(*wrong, f"{arguments.count - len(wrong)} of {arguments.count} graded as expected",
          sep="\n")
    if arguments.rounds > 0:
        commands = plain_commands(folder, classes, environment)
        compare_times({"plain Clang": lambda: compile_all(folder, commands),
                       "grade to CSV": lambda: grade(folder, classes, environment, "csv"),
                       "grade to HTML": lambda: grade(folder, classes, environment, "html")},
                      arguments.rounds)
    return 1 if wrong else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=positive, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3, help="of timing; 0 for none")
    parser.add_argument("--bin", type=Path, default=DEFAULT_BIN, help="the folder of spmd")
    try:
        with tempfile.TemporaryDirectory() as folder:
            return run(parser.parse_args(), Path(folder))
    except (Failure, OSError) as failure:
        print(f"grading.py: {failure}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
