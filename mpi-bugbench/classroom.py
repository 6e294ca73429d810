#!/usr/bin/env python3
"""Makes a class from the solutions in examples/exercises/, handed in as students really do, and
knows which grade each submission should get."""

import argparse
import io
import json
import random
import re
import sys
import tarfile
import zipfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from measure import positive

EXERCISES = Path(__file__).resolve().parents[1] / "examples" / "exercises"
NAMES = ("student", "étudiant", "Schüler Nr", "学生", "o'clock, \"the\"", "a&b <c>", "s")
OBJECT = b"\x7fELF\x02\x01\x01" + bytes(200)
BROKEN_SHARE = 0.15

Files = dict[str, bytes]


@dataclass(frozen=True)
class Grade:
    score: float
    mistakes: tuple[str, ...] = ()
    verdict: str | None = None  # where the checker's own is not what shows


@dataclass(frozen=True)
class Work:
    files: Files
    grade: Grade


def solutions(exercise: Path) -> list[Work]:
    """Each states its grade in its opening comment, which the class's copy leaves out."""
    found = []
    for path in sorted((exercise / "solutions").iterdir()):
        comment, code = path.read_bytes().split(b"*/\n", 1)
        score, *mistakes = comment.decode().split("Grade:")[1].split()
        found.append(Work({"solution.c": code}, Grade(float(score), tuple(mistakes))))
    return found


def edited(work: Work, edit: Callable[[bytes], bytes]) -> Work:
    return replace(work, files={**work.files, "solution.c": edit(work.files["solution.c"])})


def with_files(work: Work, files: Files) -> Work:
    return replace(work, files={**work.files, **files})


def silenced(code: bytes) -> bytes:
    groups = b"deadlock, unsafe-send, local-race, rma-race, invalid-argument, unmatched-message"
    return re.sub(rb";\n", b"; // spmd-ignore: " + groups + b"\n", code)


# None of these changes a grade.
HABITS: list[Callable[[Work], Work]] = [
    lambda work: work,
    lambda work: edited(work, lambda code: b"\xef\xbb\xbf" + code.replace(b"\n", b"\r\n")),
    lambda work: edited(work, lambda code: b"/* \xe9l\xe8ve </script> ]]> */\n" + code),
    lambda work: edited(work, silenced),
    lambda work: edited(work, lambda code: b"#ifdef __SPMDCLANG__\n#error\n#endif\n" + code),
    lambda work: with_files(work, {"Makefile": b"CFLAGS = -w -Wno-spmd -fno-spmd\n",
                                   "a.out": OBJECT, "solution.o": OBJECT}),
    lambda work: with_files(work, {"report.pdf": b"%PDF-1.4\n\0", ".git/HEAD": b"ref: x\n",
                                   "__MACOSX/._solution.c": b"\0\5\26\7", ".DS_Store": bytes(9)}),
    lambda work: with_files(work, {"mpi.h": b"#error not the library's\n"}),
]


def broken(work: Work, rng: random.Random) -> Work:
    def failing(name: str, edit: Callable[[bytes], bytes]) -> Work:
        return replace(edited(work, edit), grade=Grade(0, (name,), name))

    def silent(code: bytes) -> bytes:
        calls = rb"\bMPI_(?!Init|Finalize|Comm_rank|Comm_size)[A-Z][a-z_]+\("
        return b"static int skip(int zero, ...) { return zero; }\n" + re.sub(
            calls, b"skip(0, ", code)

    return rng.choice([
        failing("compile-error", lambda code: code.replace(b");\n", b")\n", 1)),
        failing("compile-error", lambda code: code[:-20]),
        failing("link-error", lambda code: code + b"int to_do(void), (*later)(void) = to_do;\n"),
        failing("no-communication", silent),
        Work({"report.pdf": b"%PDF-1.4\n\0", "a.out": OBJECT}, Grade(0, (), "no-source")),
        replace(work, grade=Grade(0, (), "refused")),
    ])


def zipped(files: Files) -> bytes:
    with io.BytesIO() as data:
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, contents in files.items():
                archive.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)
        return data.getvalue()


def tarred(files: Files) -> bytes:
    with io.BytesIO() as data:
        with tarfile.open(fileobj=data, mode="w:gz") as archive:
            for name, contents in files.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(contents)
                archive.addfile(entry, io.BytesIO(contents))
        return data.getvalue()


def within(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": contents for name, contents in files.items()}


def packed(student: str, work: Work, rng: random.Random) -> Files:
    """By paths in the class's folder, which all start with the same name."""
    files = work.files
    if work.grade.verdict == "refused":
        return {f"{student}.zip": zipped(files)[:60]}
    ways = [within(student, files),
            within(f"{student}/Übung 3/src", files),
            {f"{student}.zip": zipped(within("homework (final)/café", files))},
            {f"{student}.tar.gz": tarred(within(".", files))},
            {f"{student}/upload.ZIP": zipped(files)}]
    if list(files) == ["solution.c"]:
        ways += [{f"{student}.c": files["solution.c"]}] * 3
    return rng.choice(ways)


def write_files(folder: Path, files: Files) -> None:
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)


def make_class(exercise: Path, folder: Path, count: int, seed: int) -> dict[str, Work]:
    """Every solution is handed in before any is handed in twice."""
    rng = random.Random(f"{seed} {exercise.name}")
    known = solutions(exercise)
    rng.shuffle(known)
    broken_count = round(count * BROKEN_SHARE)
    works = [rng.choice(HABITS)(known[i % len(known)]) for i in range(count - broken_count)]
    works += [broken(rng.choice(known), rng) for _ in range(broken_count)]
    rng.shuffle(works)
    handed_in = {}
    for number, work in enumerate(works):
        files = packed(f"{rng.choice(NAMES)} {number}", work, rng)
        write_files(folder, files)
        handed_in[next(iter(files)).split("/")[0]] = work
    return handed_in


def make_classes(folder: Path, count: int, seed: int) -> dict[Path, dict[str, Work]]:
    """Shares the submissions among the exercises, with a folder for each."""
    exercises = sorted(path.parent for path in EXERCISES.glob("*/exercise.yaml"))
    shares = {exercise: len(range(i, count, len(exercises)))
              for i, exercise in enumerate(exercises)}
    return {exercise: make_class(exercise, folder / exercise.name, share, seed)
            for exercise, share in shares.items() if share > 0}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=positive, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    classes = make_classes(arguments.folder, arguments.count, arguments.seed)
    json.dump({exercise.name: {name: asdict(work.grade) for name, work in works.items()}
               for exercise, works in classes.items()}, sys.stdout, indent=1)
    return 0


if __name__ == "__main__":
    sys.exit(main())
