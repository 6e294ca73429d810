#!/usr/bin/env python3
"""Checks programs as they are, and changed in ways that must not change what is found.

Exits with 1 if a change makes a difference to the warnings or to the verdict, and with 2 if a
program cannot be checked as it is."""

import argparse
import functools
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import rewrites
from measure import DEFAULT_BIN, Failure, positive

STEPS = "--spmd-steps=20000000"
# How test programs and generated pairs say what they are checked with.
SETTINGS = {"options": "{}", "processes": "--spmd-np={}", "arguments": "--spmd-args='{}'"}
WARNING = re.compile(r"^.*:(\d+):\d+: warning: (with \d+ process)?.*\[-Wspmd-(.*)\]$", re.MULTILINE)
OWN_DECLARATION = re.compile(r"^\w+ \*?(MPI|shmem)_\w+\(.*\);", re.MULTILINE)
# C converts what these return to any pointer; C++ does not.
CXX_PROLOGUE = """#include <stdlib.h>
struct AnyPointer { void *p; template <class T> operator T *() const { return (T *)p; } };
#define malloc(...) (AnyPointer{malloc(__VA_ARGS__)})
#define calloc(...) (AnyPointer{calloc(__VA_ARGS__)})
#define realloc(...) (AnyPointer{realloc(__VA_ARGS__)})
#define restrict __restrict
#line 1
"""


@dataclass(frozen=True)
class Program:
    texts: tuple[str, ...]
    flags: tuple[str, ...]
    folder: Path  # that it is checked in
    stem: str
    ending: str = ".c"
    environment: dict[str, str] = field(default_factory=dict)


class Checker:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.bin, self.other_mpicc = arguments.bin.resolve(), arguments.other_mpicc
        self.names_of_headers = functools.cache(self.read_headers)
        # Each gives None for a program that does not allow it.
        self.changes: dict[str, Callable[[Program], Program | None]] = {
            "-O2": lambda program: replace(program, flags=(*program.flags, "-O2")),
            "-g": lambda program: replace(program, flags=(*program.flags, "-g")),
            "renamed": self.renamed, "split": self.split, "c++": self.as_cxx,
            **({"other-mpi": self.with_other_mpi} if self.other_mpicc else {}),
            "saved": lambda program: replace(
                program, stem=f"d\xe9j\xe0 vu/{program.stem} \xfc",
                texts=tuple(map(rewrites.saved_on_windows, program.texts)))}

    def read_headers(self, includes: str, flags: tuple[str, ...], folder: Path) -> set[str]:
        done = subprocess.run([self.bin / "spmdclang", *flags, "-E", "-dD", "-x", "c", "-"],
                              input=includes, cwd=folder, text=True, capture_output=True,
                              check=False)
        return rewrites.names_declared_in(done.stdout)

    def renamed(self, program: Program) -> Program | None:
        text, = program.texts
        # The keywords of a contract look like names.
        if program.ending != ".c" or "CONTRACT" in text:
            return None
        includes = "\n".join(re.findall(r"^#(?:include|define _).*", text, re.MULTILINE))
        flags = tuple(flag for flag in program.flags if flag.startswith(("-I", "-f")))
        taken = self.names_of_headers(includes, flags, program.folder)
        return replace(program, texts=(rewrites.renamed(text, taken),), stem="other name")

    def split(self, program: Program) -> Program | None:
        text, = program.texts
        # Each file would get static variables of its own.
        if program.ending != ".c" or re.search(r'#include "|CONTRACT', text):
            return None
        return replace(program, texts=tuple(rewrites.split(text, 2)))

    def as_cxx(self, program: Program) -> Program | None:
        # In C++, a function that the program declares itself is not the library's.
        if program.ending != ".c" or OWN_DECLARATION.search("".join(program.texts)):
            return None
        return replace(program, ending=".cpp", texts=tuple(
            CXX_PROLOGUE * ("<stdlib.h>" in text) + text for text in program.texts))

    def with_other_mpi(self, program: Program) -> Program:
        return replace(program, environment={"SPMDCLANG_MPICC": self.other_mpicc}, flags=(
            *program.flags, "-Werror=implicit-function-declaration", "-DOMPI_SKIP_MPICXX"))

    def check(self, program: Program | None) -> set[str] | None:
        """Its warnings and its verdict, without their words; or None if it does not compile."""
        if not program:
            return None
        with tempfile.TemporaryDirectory() as scratch:
            files = [Path(scratch, f"{program.stem}{number}{program.ending}")
                     for number in range(len(program.texts))]
            for file, text in zip(files, program.texts):
                file.parent.mkdir(exist_ok=True)
                file.write_text(text, encoding="latin-1")
            done = subprocess.run(
                [self.bin / "spmd", "check", STEPS, *files, "--", "-iquote.",
                 "-Wno-c++11-narrowing", *program.flags],
                cwd=program.folder, env={**os.environ, **program.environment},
                encoding="latin-1", capture_output=True, check=False)
        if done.returncode == 2 and re.search(r":\d+:\d+: (fatal )?error: ", done.stderr):
            return None
        if done.returncode not in (0, 1):
            return {f"status {done.returncode}: {done.stderr[-200:]}"}
        return {done.stdout.splitlines()[-1].split(" (")[0],
                *(f"{group} on line {line}{f' {count}es' * bool(count)}"
                  for line, count, group in WARNING.findall(done.stderr))}


def twins(path: Path) -> Iterator[tuple[str, Program]]:
    text = path.read_text(encoding="latin-1")
    flags = [word for name, form in SETTINGS.items()
             for value in re.findall(rf"^[/*\s]*{name}: (.*?)(?:\*/)?$", text, re.MULTILINE)
             for word in shlex.split(form.format(value))]
    if re.search(r"^[/*\s]*with: ", text, re.MULTILINE):  # a part of a program
        return
    for is_fixed in (False, True) if "FIXED" in text else (False,):
        defines = ["-DFIXED"] * is_fixed
        yield " ".join([str(path), *defines]), Program(
            (rewrites.choose_twin(text, is_fixed),), (*flags, *defines), path.parent, path.stem,
            path.suffix)


def outcome_of(plain: set[str], found: set[str] | None) -> tuple[str, str]:
    if found is None:
        return "does not compile", ""
    difference = "; ".join([*(f"-{item}" for item in sorted(plain - found)),
                            *(f"+{item}" for item in sorted(found - plain))])
    return "different" if difference else "same", difference


def compare(checker: Checker, program: Program, plain: set[str]) -> Iterator[tuple[str, str, str]]:
    """Each change, its outcome, and any difference. One by one only if all at once make one."""
    allowed = []
    changed = program
    for name, change in checker.changes.items():
        if further := change(changed):
            allowed.append(name)
            changed = further
    together = checker.check(changed)
    is_explained = together == plain
    for name, change in checker.changes.items():
        if name not in allowed:
            yield name, "not applied", ""
            continue
        found = plain if together == plain else checker.check(change(program))
        is_explained = is_explained or found != plain
        yield name, *outcome_of(plain, found)
    if not is_explained:
        yield "together", *outcome_of(plain, together)


def chosen_files(arguments: argparse.Namespace) -> list[Path]:
    files = []
    for path in arguments.paths:
        if not path.exists():
            raise Failure(f"there is no {path}")
        files += sorted(file for file in path.rglob("*") if file.suffix in (".c", ".cpp")
                        and "parts" not in file.parts) if path.is_dir() else [path]
    if not files:
        raise Failure("there are no programs there")
    count = min(arguments.count or len(files), len(files))
    return sorted(random.Random(arguments.seed).sample(files, count))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
    parser.add_argument("--count", type=positive, help="only a sample of this many files")
    parser.add_argument("--seed", type=int, default=1, help="of the sample")
    parser.add_argument("--list", action="store_true", help="name each that does not compile")
    parser.add_argument("--other-mpicc", default=os.environ.get("SPMD_OTHER_MPICC"),
                        help="the wrapper of a second MPI")
    parser.add_argument("--bin", type=Path, default=DEFAULT_BIN, help="the folder of spmd")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    checker = Checker(arguments)
    counts: Counter[tuple[str, str]] = Counter()
    programs = differing = unchecked = 0
    try:
        for title, program in (twin for file in chosen_files(arguments) for twin in twins(file)):
            plain = checker.check(program)
            if not plain or not any(item.startswith("verdict") for item in plain):
                print(f"{title} cannot be checked as it is: {min(plain or ['an error'])}")
                unchecked += 1
                continue
            results = list(compare(checker, program, plain))
            programs += 1
            differing += any(difference for _, _, difference in results)
            for name, outcome, difference in results:
                counts[name, outcome] += 1
                if difference:
                    print(f"{title}: {name}: {difference}", flush=True)
                elif outcome == "does not compile" and arguments.list:
                    print(f"{title}: {name}: {outcome}", flush=True)
    except (Failure, OSError) as failure:
        print(f"invariance.py: {failure}", file=sys.stderr)
        return 2
    outcomes = ("same", "different", "not applied", "does not compile")
    print(f"{'':10}" + "".join(f"{outcome:>18}" for outcome in outcomes))
    for name in checker.changes:
        print(f"{name:10}" + "".join(f"{counts[name, outcome]:18}" for outcome in outcomes))
    print(f"{differing} of {programs} programs differ")
    return 2 if unchecked else 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
