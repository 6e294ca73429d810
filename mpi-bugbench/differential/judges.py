"""Asks the oracle, the checker and its proof about a batch of programs, and compares their answers.

Starting Clang costs more than checking a program, so a batch is one object. The checker gets it
together with a `main` that calls one of its programs."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from differential.c_source import main_calling, write
from differential.description import Program
from differential.lowering import lower
from measure import Failure

PATIENCE_SECONDS = 600
FIRST_BUDGET = 10_000_000
WARNING = re.compile(r"^.*:(\d+):\d+: warning: (.*) \[-Wspmd-([a-z-]+)\]$"
                     r"((?:\n(?!.*: warning: ).*)*)", re.MULTILINE)
# The oracle's name for what a warning says, whatever its group.
CLAIMS = [("unless the library buffers", "needs-buffer"),
          ("unless the library lets", "needs-early-leave"),
          ("has posted the matching receive", "early-ready-send"), ("for ever", "hang"),
          ("never receives", "unmatched"), ("has room for only", "truncation"),
          (r"sends .* expects", "wrong-type"), ("", "mismatch")]
GROUPS = {"needs-buffer": {"unsafe-send"}, "needs-early-leave": {"deadlock"},
          "early-ready-send": {"unsafe-send"}, "hang": {"deadlock"},
          "unmatched": {"unmatched-message"}, "truncation": {"truncation"},
          "wrong-type": {"type-mismatch"}, "mismatch": {"collective-mismatch"}}
# Asking the proof about these would only cost time.
OUTSIDE_THE_PROOF = re.compile(r"MPI_(Test|Waitany|Waitsome|I?[BbRr]send|Iprobe|Mrecv|Start)")
# These do not show on a library that buffers enough.
MILD_FAULTS = {"needs-buffer", "needs-early-leave", "early-ready-send"}


@dataclass(frozen=True)
class Truth:
    refusal: str
    states: int
    can_succeed: bool
    reached: list[int]  # the lines of the calls that some run makes
    faults: dict[str, list[int]]  # the lines at which each shows

    def kinds(self) -> set[str]:
        return {kind for kind, lines in self.faults.items() if lines}

    def label(self) -> str:
        kinds = self.kinds()
        return ("correct" if not kinds else "wrong unless buffered" if kinds <= MILD_FAULTS
                else "wrong in some runs" if self.can_succeed else "wrong in all runs")


@dataclass(frozen=True)
class Claim:
    group: str
    kind: str
    line: int


@dataclass(frozen=True)
class Case:
    program: Program
    source: str
    truth: Truth


@dataclass(frozen=True)
class Answer:
    verdict: str  # its first word
    claims: list[Claim]
    options: tuple[str, ...]  # that gave it


def run(command: list[str | Path], folder: Path, text: str = "",
        statuses: tuple[int, ...] = (0,)) -> str:
    try:
        done = subprocess.run(command, cwd=folder, input=text, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=PATIENCE_SECONDS, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    if done.returncode not in statuses:
        raise Failure(f"{Path(command[0]).name} ended with {done.returncode}: {done.stdout}")
    return done.stdout


def ask_oracle(oracle: Path, programs: list[Program], state_limit: int) -> list[Case]:
    sources = [write(program) for program in programs]
    answers = run([oracle, str(state_limit)], Path.cwd(), "".join(map(lower, programs)))
    return [Case(program, source, Truth(**json.loads(answer)))
            for program, source, answer in zip(programs, sources, answers.splitlines())]


def claims_in(output: str) -> list[Claim]:
    claims = []
    for line, text, group, notes in WARNING.findall(output):
        elsewhere = re.search(r":(\d+):\d+: note: the failure shows here", notes)
        kind = next(kind for pattern, kind in CLAIMS if re.search(pattern, text))
        claims.append(Claim(group, kind, int(elsewhere[1] if elsewhere else line)))
    return claims


class Batch:
    """Cases compiled as the functions program_0, program_1 and so on."""

    def __init__(self, programs: Path, folder: Path, cases: list[Case], level: str) -> None:
        self.programs, self.folder, self.cases = programs, folder, cases
        for case in cases:
            (folder / f"{case.program.seed}.c").write_text(case.source)
        self.units = dict.fromkeys(range(len(cases)), "batch")
        warnings = self.compile_unit("batch", level)
        # What needs no caller would be reported with every other program of the object too.
        for place, case in enumerate(cases):
            if re.search(rf"\b{case.program.seed}\.c:.*-Wspmd", warnings):
                self.units[place] = f"single_{place}"
        if (units := set(self.units.values())) != {"batch"}:
            for unit in units:
                self.compile_unit(unit, level)

    def compile_unit(self, name: str, level: str) -> str:
        return self.compile(name, "".join(
            f'#define PROGRAM program_{place}\n#include "{self.cases[place].program.seed}.c"\n'
            "#undef PROGRAM\n" for place, unit in self.units.items() if unit == name), level)

    def compile(self, name: str, text: str, *flags: str) -> str:
        (self.folder / f"{name}.c").write_text(text)
        return run([self.programs / "spmdclang", *flags, "-c", f"{name}.c"], self.folder)

    def objects(self, place: int) -> list[str]:
        if not (self.folder / f"main_{place}.o").exists():
            self.compile(f"main_{place}", main_calling(f"program_{place}"))
        return [f"main_{place}.o", f"{self.units[place]}.o"]

    def check(self, place: int) -> Answer:
        """The few programs that use up any budget would take most of the time. So only a wrong one
        gets the whole default budget, if it needs it."""
        answer = self.check_with(place, f"--spmd-steps={FIRST_BUDGET}")
        return self.check_with(place) if disagreement(self.cases[place].truth, answer) and (
            answer.verdict == "bounded") else answer

    def check_with(self, place: int, *options: str) -> Answer:
        output = run([self.programs / "spmd", "check", "-fno-caret-diagnostics", *options,
                      f"--spmd-np={self.cases[place].program.size}", *self.objects(place)],
                     self.folder, statuses=(0, 1))
        return Answer(output.splitlines()[-1].split()[1], claims_in(output), options)

    def is_proved(self, place: int) -> bool:
        """Whether the proof for all P, on its own, vouches for the case's count."""
        if OUTSIDE_THE_PROOF.search(self.cases[place].source):
            return False
        build = self.programs.parent
        counts = run([build / "testsuite/bin/spmd_prover", build / "lib/spmdclang/models.spmd",
                      *self.objects(place)], self.folder)
        return str(self.cases[place].program.size) in counts.split()


def objection(claim: Claim, truth: Truth) -> str:
    # These need no run, so they may speak of what no run gets to.
    if claim.group in ("divergence", "request") and (claim.line not in truth.reached
                                                     or truth.kinds() - MILD_FAULTS):
        return ""
    if claim.group == "local-race" and claim.line not in truth.reached:
        return ""
    if claim.group not in (*GROUPS[claim.kind], "message-race"):
        return f"an unexpected {claim.group} at line {claim.line}"
    if claim.line not in truth.faults[claim.kind]:
        return f"{claim.group} at line {claim.line}, where the oracle has no {claim.kind}"
    if claim.group == "message-race" and not truth.can_succeed:
        return "a message-race, but no run succeeds"
    return ""


def disagreement(truth: Truth, answer: Answer) -> str:
    """Empty if there is none. The checker need not name every fault, since most share a cause."""
    for claim in answer.claims:
        if text := objection(claim, truth):
            return text
    kinds = truth.kinds()
    if kinds and not any(claim.line in truth.reached for claim in answer.claims):
        return f"{answer.verdict}, but the oracle has {', '.join(sorted(kinds))}"
    # A line gets one warning, however many faults it has.
    lines = {line for kind in kinds - MILD_FAULTS for line in truth.faults[kind]}
    if lines and all(claim.group == "unsafe-send" and claim.line not in lines
                     for claim in answer.claims):
        return f"only buffering is blamed, but the oracle has {', '.join(sorted(kinds))}"
    return "unchecked" if answer.verdict == "unchecked" else ""
