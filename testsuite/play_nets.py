#!/usr/bin/env python3
"""Unfolds test programs, plays each net, and compares the outcome with `spmd check`. Each program's
coloured net must be well formed, and must have every step of the unfolded one."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, Optional

from expectations import Diagnostic, read_test, warnings_in
from net import same_paths, token_game, well_formed
from run_programs import PATIENCE_SECONDS, tests_under

REASONS = {"one-sided": "one-sided communication", "threads": "threads",
           "what follows an error": "an error after which MPI promises nothing",
           "depends on a branch": "an opaque branch", "budget ended": "the budget",
           "grows past": "the size", "markings": "the size", "in a row": "the size",
           "subset": "the size", "more than": "the size",
           "return early": "the hang needs buffering",
           "inputs other": "the hang needs other inputs", "no body": "a function without a body",
           "no input defines": "no main", "could not be followed": "an opaque argument"}


class Job(NamedTuple):
    path: Path
    is_fixed: bool
    size: int
    programs: Path
    limit: int


def is_hang(warning: Diagnostic) -> bool:
    if warning.group == "message-race":
        return bool(re.search(r"matches: .*(wait|finishes without|while rank|the root)",
                              warning.text))
    return (warning.group in ("deadlock", "unsafe-send", "collective-mismatch")
            and "has posted the matching receive" not in warning.text)


def may_hang(warning: Diagnostic) -> bool:
    """A message that nobody receives blocks its sender, unless that never waits for it."""
    return "never receives" in warning.text or warning.group == "divergence"


def judge(job: Job, net: str, warnings: list[Diagnostic]) -> str:
    try:
        game = token_game.Net(net)
        outcome = game.play(job.size, job.limit)
    except token_game.TooManyMarkings:
        return "unfolded, but too large to play"
    # Every control place has a transition by which an abort ends its rank.
    may_abort = any(name.startswith("aborted") for name in game.names)
    if (outcome.unfired and not may_abort) or outcome.most_done > job.size:
        return "WRONG: a transition never fires, or too many ranks finish"
    hangs = any(map(is_hang, warnings))
    if bool(outcome.deadlock) == hangs or (outcome.deadlock and any(map(may_hang, warnings))):
        return "agrees: " + ("deadlock" if outcome.deadlock else "no deadlock")
    return "WRONG: only the " + ("net" if outcome.deadlock else "check") + " has a deadlock"


def compare(job: Job) -> tuple[str, str]:
    """The class of the outcome, and the output behind it."""
    test = read_test(job.path.resolve())
    flags = [*(option for option in test.options if not option.startswith(("--spmd-np", "-W"))),
             f"--spmd-np={job.size}", "-DFIXED" if job.is_fixed else "-UFIXED"]

    def spmd(*words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([str(job.programs / "spmd"), *words, *map(str, test.sources), "--",
                               *flags], cwd=test.sources[0].parent, capture_output=True,
                              encoding="utf-8", errors="replace", timeout=PATIENCE_SECONDS)

    def compare_nets(coloured: str, unfolded: str) -> tuple[str, str]:
        writing = spmd("net", "-o", coloured)
        if writing.returncode != 0:
            return f"WRONG: exit status {writing.returncode}", writing.stderr
        well_formed.check(coloured)
        unfolding = spmd("net", "--unfold", "-o", unfolded)
        refusal = re.search(r"cannot unfold the net.*", unfolding.stderr)
        if refusal and unfolding.returncode == 2:
            reason = next((name for words, name in REASONS.items() if words in refusal[0]), "other")
            return f"refused: {reason}", refusal[0]
        if unfolding.returncode != 0:
            return f"WRONG: exit status {unfolding.returncode}", unfolding.stderr
        well_formed.check(unfolded)
        same_paths.check(coloured, unfolded)
        check = spmd("check")
        if check.returncode not in (0, 1):
            return f"WRONG: the check's exit status is {check.returncode}", check.stderr
        return judge(job, unfolded, warnings_in(check.stderr)), check.stderr + check.stdout

    with tempfile.TemporaryDirectory() as scratch:
        try:
            return compare_nets(f"{scratch}/coloured.pnml", f"{scratch}/unfolded.pnml")
        except well_formed.Malformed as error:
            return "WRONG: malformed", str(error)


def own_count(path: Path) -> Optional[int]:
    named = re.search(r"--spmd-np=(\d+)", " ".join(read_test(path.resolve()).options))
    return int(named[1]) if named else None


def main() -> int:
    default_bin = os.environ.get("SPMD_BIN", Path(__file__).resolve().parents[1] / "build" / "bin")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
    parser.add_argument("--bin", type=Path, default=default_bin, help="the folder of spmd")
    parser.add_argument("-n", type=int, default=3, help="processes, for a test that names none")
    parser.add_argument("--limit", type=int, default=300000, help="markings to play in one net")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="programs to take at once")
    parser.add_argument("-v", "--verbose", action="store_true", help="a line for each program")
    arguments = parser.parse_args()
    jobs = [Job(test, is_fixed, own_count(test) or arguments.n, arguments.bin.resolve(),
                arguments.limit)
            for path in arguments.paths for test in tests_under(path)
            for is_fixed in (False, True) if not is_fixed or read_test(test.resolve()).has_fix]
    outcomes: Counter[str] = Counter()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for job, (outcome, output) in zip(jobs, pool.map(compare, jobs)):
            outcomes[outcome] += 1
            if arguments.verbose or outcome.startswith("WRONG"):
                detail = output.strip() if outcome.startswith(("WRONG", "refused")) else ""
                print(f"{job.path}{' -DFIXED' * job.is_fixed}, P = {job.size}: {outcome}",
                      detail, flush=True)
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:6} {outcome}")
    return 1 if not jobs or any(outcome.startswith("WRONG") for outcome in outcomes) else 0


if __name__ == "__main__":
    sys.exit(main())
