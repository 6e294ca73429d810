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

CASES = Path(__file__).resolve().parents[1] / "testsuite" / "cases"
CURE = "#define FIXED\n"


def syntax_check(source: Path, programs: Path, flags: list[str]) -> list[str]:
    """The command that the wrapper would run without its plugin."""
    wrapper = programs / ("spmdclang" if source.suffix == ".c" else "spmdclang++")
    shown = subprocess.run([wrapper, "-fno-spmd", "-show", "-fsyntax-only", *flags, source],
                           capture_output=True, text=True, check=True).stdout
    return shlex.split(shown)


class Typist:
    """Cures the source's fault and brings it back, by turns."""

    def __init__(self, source: Path, programs: Path, flags: list[str]) -> None:
        self.uri, self.text = source.as_uri(), source.read_text()
        self.client = Client([str(programs / "spmd"), "lsp", "--", *flags], Path.cwd())
        self.client.initialize()
        self.client.open(self.uri, self.text)
        self.await_end()
        self.warned = 0

    def await_end(self) -> None:
        """A request is answered when all checking has ended."""
        self.client.result("textDocument/hover", textDocument={"uri": self.uri},
                           position={"line": 0, "character": 0})

    def edit(self) -> tuple[float, float]:
        """The seconds until the diagnostics come, and until the proof has ended too."""
        is_cured = self.client.versions[self.uri] % 2 == 0
        started = time.perf_counter()
        self.client.change(self.uri, {"text": self.text if is_cured else CURE + self.text})
        diagnostics = self.client.diagnostics(self.uri)
        shown = time.perf_counter()
        self.await_end()
        ended = time.perf_counter()
        # A compile or a checker that broke would look fast.
        for diagnostic in diagnostics:
            if "code" not in diagnostic:
                raise Failure(f"{self.uri}: {diagnostic['message']}")
        self.warned += len(diagnostics) > 0
        return shown - started, ended - started


def compare(source: Path, arguments: argparse.Namespace) -> float:
    flags = shlex.split(arguments.flags)
    command = syntax_check(source, arguments.bin, flags)
    typist = Typist(source, arguments.bin, flags)
    rounds = []
    for _ in range(2 * arguments.rounds):
        # As between two keystrokes; the server prepares its next Clang meanwhile.
        time.sleep(arguments.pause / 1000)
        started = time.perf_counter()
        subprocess.run(command, capture_output=True, check=True)
        clang = time.perf_counter() - started
        rounds.append((clang, *typist.edit()))
    typist.client.end()
    clang = statistics.median(one[0] for one in rounds)
    cure, fault, ended = (statistics.median(one[column] / one[0] for one in some)
                          for some, column in ((rounds[::2], 1), (rounds[1::2], 1), (rounds, 2)))
    print(f"{1000 * clang:8.1f} {fault:6.2f} {cure:6.2f} {ended:6.2f} "
          f"{typist.warned:3} of {len(rounds):<3} {source.name}", flush=True)
    return max(fault, cure)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, default=sorted(CASES.glob("*.c*")))
    parser.add_argument("--flags", default="", help="for the compiler, on both sides")
    parser.add_argument("--rounds", type=positive, default=7)
    parser.add_argument("--pause", type=int, default=100, help="milliseconds before each turn")
    parser.add_argument("--bin", type=Path, default=DEFAULT_BIN, help="the folder of spmd")
    arguments = parser.parse_args()
    print("Clang ms  fault   cure  proof  warned")
    try:
        ratios = [compare(source.resolve(), arguments) for source in arguments.sources]
    except (Failure, OSError, EOFError, subprocess.CalledProcessError) as failure:
        print(f"editor.py: {failure}", file=sys.stderr)
        return 2
    print(f"the slower of fault and cure: median {statistics.median(ratios):.2f}, "
          f"largest {max(ratios):.2f}, over {len(ratios)} programs")
    return 0


if __name__ == "__main__":
    sys.exit(main())
