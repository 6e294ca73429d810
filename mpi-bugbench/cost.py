#!/usr/bin/env python3
"""Measures a build with spmdclang against the same build with the same Clang and no plugin."""

import argparse
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from measure import (DEFAULT_BIN, Failure, Sample, build_environment, measure, median_sample,
                     positive)

Result = TypeVar("Result")


def interleave(first: Callable[[], Result], second: Callable[[], Result],
               rounds: int) -> tuple[list[Result], list[Result]]:
    """Takes turns, and swaps who starts, so that a drifting machine favours neither."""
    samples: tuple[list[Result], list[Result]] = ([], [])
    for round_number in range(rounds):
        for side in (0, 1) if round_number % 2 == 0 else (1, 0):
            samples[side].append((first, second)[side]())
    return samples


def describe(plain: list[Sample], checked: list[Sample]) -> str:
    ratios = [ours.cpu_seconds / theirs.cpu_seconds for theirs, ours in zip(plain, checked)]
    theirs, ours = median_sample(plain), median_sample(checked)
    lines = [
        f"plain Clang  {theirs.cpu_seconds:8.3f} s CPU  {theirs.peak_megabytes:6.0f} MB peak",
        f"spmdclang    {ours.cpu_seconds:8.3f} s CPU  {ours.peak_megabytes:6.0f} MB peak",
        f"its checker  {ours.checker_seconds():8.3f} s CPU  "
        f"{ours.checker_megabytes():6.0f} MB peak",
        f"ratio        {statistics.median(ratios):8.2f}x (median of {len(ratios)}, "
        f"from {min(ratios):.2f} to {max(ratios):.2f})",
    ]
    lines += [f"{link.subject}: {link.reach()}" for link in ours.links()]
    if not ours.links():
        lines.append("no link was checked: does the build use spmdclang, and does it start clean?")
    return "\n".join(lines)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", help="a shell command, such as 'make CC=spmdclang'")
    parser.add_argument("--clean", help="a shell command that runs before each build, unmeasured")
    parser.add_argument("-C", dest="directory", type=Path, default=Path(), help="where both run")
    parser.add_argument("--rounds", type=positive, default=3)
    parser.add_argument("--bin", type=Path, default=DEFAULT_BIN, help="the folder of spmdclang")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()

    def build(flags: str) -> Sample:
        environment = build_environment(arguments.bin, flags)
        if arguments.clean:
            measure(arguments.clean, arguments.directory, environment)
        return measure(arguments.build, arguments.directory, environment)

    try:
        samples = interleave(lambda: build("-fno-spmd"), lambda: build(""), arguments.rounds)
        print(describe(*samples))
    except (Failure, OSError) as failure:
        print(f"cost.py: {failure}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
