#!/usr/bin/env python3
"""Measures the time from an edit to its diagnostics, against Clang's syntax check of that file."""

import argparse
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

from editor_client import Client
from measure import DEFAULT_BIN, Failure, positive

ROOT = Path(__file__).resolve().parents[1]
CLASSROOM = ["examples/ring.c", "examples/ring-fixed.c", "examples/deadlock.c",
             "testsuite/cases/gather-with-uneven-blocks.c",
             "testsuite/cases/task-farm-more-workers-than-tasks.c",
             "testsuite/cases/waitall-counts-neighbours.c",
             "testsuite/cases/communicator-owner-passed-by-value.cpp"]


def syntax_check(source: Path, programs: Path, flags: list[str]) -> list[str]:
    """The command that the wrapper would run without its plugin."""
    wrapper = programs / ("spmdclang" if source.suffix == ".c" else "spmdclang++")
    shown = subprocess.run([wrapper, "-fno-spmd", "-show", "-fsyntax-only", *flags, source],
                           capture_output=True, text=True, check=True).stdout
    return shlex.split(shown)


def compare(source: Path, arguments: argparse.Namespace) -> str:
    command = syntax_check(source, arguments.bin, shlex.split(arguments.flags))
    client = Client([str(arguments.bin / "spmd"), "lsp", "--", *shlex.split(arguments.flags)],
                    Path.cwd())
    client.initialize()
    client.open(source.as_uri(), source.read_text())
    # The answer comes when the whole project has been checked once.
    start = {"line": 0, "character": 0}
    client.result("textDocument/hover", textDocument={"uri": source.as_uri()}, position=start)

    def edit() -> int:
        client.change(source.as_uri(), {"range": {"start": start, "end": start}, "text": "\n"})
        diagnostics = client.diagnostics(source.as_uri())
        # A compile or a checker that broke would look fast.
        for diagnostic in diagnostics:
            if "code" not in diagnostic:
                raise Failure(f"{source}: {diagnostic['message']}")
        return len(diagnostics)

    def parse() -> int:
        return subprocess.run(command, capture_output=True, check=True).returncode

    seconds: tuple[list[float], list[float]] = ([], [])
    for round_number in range(arguments.rounds):
        for side in (0, 1) if round_number % 2 == 0 else (1, 0):
            time.sleep(arguments.pause / 1000)
            started = time.perf_counter()
            (parse, edit)[side]()
            seconds[side].append(time.perf_counter() - started)
    count = edit()
    client.end()
    ratio = statistics.median(ours / theirs for theirs, ours in zip(*seconds))
    theirs, ours = (1000 * statistics.median(side) for side in seconds)
    return f"{theirs:8.1f} {ours:8.1f} {ratio:6.2f} {count:9}  {source.name}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, default=[ROOT / s for s in CLASSROOM])
    parser.add_argument("--flags", default="", help="for the compiler, on both sides")
    parser.add_argument("--rounds", type=positive, default=21)
    parser.add_argument("--pause", type=int, default=100, help="milliseconds before each turn")
    parser.add_argument("--bin", type=Path, default=DEFAULT_BIN, help="the folder of spmd")
    arguments = parser.parse_args()
    print("Clang ms  edit ms  ratio  warnings  (medians of wall time)")
    try:
        for source in arguments.sources:
            print(compare(source.resolve(), arguments), flush=True)
    except (Failure, OSError, EOFError, subprocess.CalledProcessError) as failure:
        print(f"editor.py: {failure}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
