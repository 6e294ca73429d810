"""spmd grade on submissions as they arrive, and on those that would harm the run."""

import io
import json
import os
import signal
import subprocess
import tarfile
import time
import unittest
import zipfile

from classes import EXCHANGE, HANGS, RECEIVE, RIGHT, SEND, GradeTest, program
from classroom import OBJECT, tarred, zipped
from harness import PATIENCE_SECONDS, limits_memory
from terminal import on_terminal

FULL, REFUSED = "100 verified", "0 refused (review)"
SECRET = "sesame_4711"

# The preprocessor would expand 10^12 tokens, one after the other, in little memory.
ENDLESS = "#define A0 1+\n" + "".join(
    f"#define A{i + 1} {f'A{i} ' * 10}\n" for i in range(12)) + "#if A12 1\n#endif\n"


def tar_of(*entries):
    """Each entry is a name, a type, and the contents or the target of a link."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, kind, text in entries:
            entry = tarfile.TarInfo(name)
            entry.type = kind
            if kind == tarfile.REGTYPE:
                entry.size = len(text)
            else:
                entry.linkname = text
            archive.addfile(entry, io.BytesIO(text.encode()))
    return data.getvalue()


class Shapes(GradeTest):
    def test_files_folders_and_archives(self):
        right = RIGHT.encode()
        parts = {"src/main.c": program("pass(rank, left, right);", '#include "café.h"').encode(),
                 "include/cafe\u0301.h": b"void pass(int, int, int);\n",
                 "src/pass it.c": b"#include <mpi.h>\nvoid pass(int rank, int left, int right) "
                                  b"{ int got; %s }\n" % EXCHANGE.encode()}
        rows = self.expect({
            "Zoë M.c": (b"\xef\xbb\xbf" + right.replace(b"\n", b"\r\n"), FULL),
            "dash/-o.c": (right, FULL),
            "at/@list.c": (right, FULL),
            "deep/a/b c/ring.c": (right, FULL),
            "deep/a/ring": (OBJECT, FULL),
            "mac.zip": (zipped({**parts, "__MACOSX/src/._main.c": b"\0\5", "a.out": OBJECT}), FULL),
            "windows.ZIP": (zipped({"work\\ring.c": right}), FULL),
            "twice packed.zip": (zipped({"inner.tgz": tarred(parts)}), FULL),
            "backup/ring.c": (right, FULL),
            "backup/old.zip": (zipped({"ring.c": HANGS.encode()}), FULL),
            "two/new.c": (right, "50 errors deadlock (review)"),
            "two/old.c": (HANGS, "50 errors deadlock (review)"),
            "again.c": (right, FULL + " (review)"),
            "again (1).zip": (zipped({"ring.c": right}), FULL + " (review)"),
            "empty.c": (b"", "0 link-error link-error"),
            "essay.pdf": (b"%PDF-1.4\n\0", "0 no-source (review)"),
            "cut.zip": (zipped({"ring.c": right})[:80], REFUSED),
        }, "processes: 2")
        self.assertIn("the best would get 100", rows["two"]["review"])

    def test_a_name_that_is_not_utf8(self):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr("X_bung/ring.c", RIGHT)
        rows = self.grade({os.fsdecode(b"ren\xe9.c"): RIGHT,
                           "old.zip": data.getvalue().replace(b"X_bung", b"\x9a_bung")})
        self.assertEqual([row["score"] for row in rows.values()], ["100", "100"])

    def test_what_is_no_submission(self):
        self.hand_in({"a.c": RIGHT, ".DS_Store": "", "__MACOSX/._a.c": "", "grades.csv": "old",
                      "task.yaml": "version: 1\n"})
        self.silent("spmd grade --exercise class/task.yaml class -o class/grades.csv")
        lines = self.read("class/grades.csv").splitlines()
        self.assertEqual([line.split(b",")[0] for line in lines], [b"submission", b"a.c"])


class Confinement(GradeTest):
    def test_an_archive_stays_in_its_folder(self):
        outside = self.folder / "outside"
        kept = self.write("outside/kept.c", RIGHT)
        ring = ("ring.c", tarfile.REGTYPE, RIGHT)
        up = "../" * 20 + str(outside)
        self.expect({
            "up.zip": (zipped({"ring.c": RIGHT.encode(), f"{up}/up.c": b"x"}), FULL + " (review)"),
            "back.zip": (zipped({"ring.c": RIGHT.encode(), f"{up}/b.c".replace("/", "\\"): b"x"}),
                         FULL + " (review)"),
            "absolute.tar": (tar_of(ring, (f"{outside}/notes.txt", tarfile.REGTYPE, "x")), FULL),
            "through.tar": (tar_of(ring, ("door", tarfile.SYMTYPE, str(outside)),
                                   ("door/notes.txt", tarfile.REGTYPE, "x")), FULL),
            "soft.tar": (tar_of(("ring.c", tarfile.SYMTYPE, str(kept))), "0 no-source (review)"),
            "hard.tar": (tar_of(("ring.c", tarfile.LNKTYPE, str(kept))), "0 no-source (review)"),
        }, "processes: 2")
        self.assertEqual((list(outside.iterdir()), kept.read_text()), ([kept], RIGHT))

    def test_links_and_pipes_in_a_folder(self):
        self.hand_in({"honest.c": RIGHT, "pipe/ring.c": RIGHT})
        (self.folder / "class/copycat").mkdir()
        (self.folder / "class/copycat/ring.c").symlink_to("../honest.c")
        os.mkfifo(self.folder / "class/pipe/input.txt")
        self.expect({"honest.c": (None, FULL), "pipe": (None, FULL),
                     "copycat": (None, "0 no-source (review)")}, "processes: 2")

    def test_sizes(self):
        right = {"ring.c": RIGHT.encode()}
        rows = self.expect({
            "large.zip": (zipped({**right, "data.txt": bytes(65 << 20)}), REFUSED),
            "many.zip": (zipped({**right, **{f".git/{i}": b"" for i in range(10001)}}), REFUSED),
            "fits.zip": (zipped({**right, "data.txt": bytes(5 << 20)}), FULL),
        }, "processes: 2")
        self.assertIn("more than 64 MB", rows["large.zip"]["review"])
        self.assertIn("more than 10000 files", rows["many.zip"]["review"])

    def all_feedback(self, exercise):
        pages = self.sh(self.command(exercise, "--format=html"))
        results = self.sh(self.command(exercise, "--format=gradescope"))
        self.assertNotIn(str(self.temporary), pages.stdout + results.stdout)
        return pages.stdout + pages.stderr + results.stdout, {
            test["name"]: test["output"] for test in json.loads(results.stdout)["tests"]}

    def test_feedback_quotes_no_outside_file(self):
        secret = self.write("secret.h", f"{SECRET} is no C;\n" * 20)
        (self.folder / "class/link").mkdir(parents=True)
        (self.folder / "class/link/secret.h").symlink_to(secret)
        self.hand_in({
            "absolute.c": f'#include "{secret}"\n',
            "relative.c": f'#include "{"../" * 20}{secret}"\n',
            "climbs.c": f'#include <{"../" * 20}{secret}>\n',
            "embed.c": f'_Static_assert(0, (char[]){{\n#embed "{secret}"\n}});\n',
            "asm.c": program(EXCHANGE, f'__asm__(".include \\"{secret}\\"");'),
            "line.c": program(RECEIVE + SEND, f'#line 1 "{secret}"'),
            "line error.c": f'#line 1 "{secret}"\nint x = ;\n',
            "link/ring.c": '#include "secret.h"\n',
            "system.c": "#define size_t }\n#include <stdlib.h>\n"})
        text, outputs = self.all_feedback("processes: 2")
        self.assertNotIn(SECRET, text)
        self.assertIn("file not found", outputs["absolute.c"])
        self.assertIn("[-Wspmd-deadlock]", outputs["line.c"])
        self.assertIn("an error outside the submission", outputs["system.c"])
        self.assertNotIn("__attribute__", outputs["system.c"])

    def test_feedback_quotes_public_files_but_no_private_one(self):
        self.write("task.h", "void take(int *into, int from); /* for all to see */\n")
        self.write("driver.c", program(
            f"int {SECRET}[1]; {SECRET}_step({SECRET}, rank, left, right);",
            f'#include "task.h"\nstatic void {SECRET}_step(int *{SECRET}_to, int rank, int left, '
            f"int right) {{ MPI_Request {SECRET}_request;\n"
            f"MPI_Isend({SECRET}_to, 1, MPI_INT, right, 0, MPI_COMM_WORLD, &{SECRET}_request);\n"
            f"take({SECRET}_to, left); MPI_Wait(&{SECRET}_request, MPI_STATUS_IGNORE); }}"))

        def take(body):
            return f'#include <mpi.h>\nvoid take(int *into, int left) {{ int got; {body} }}\n'

        self.hand_in({"includes.c": '#include "driver.c"\n',
                      "clashes.c": '#include "task.h"\nint take;\n',
                      "missing.c": "int other;\n",
                      "overflows.c": take(RECEIVE.replace("&got, 1", "into, 9")),
                      "races.c": take(RECEIVE + "*into = 1;"),
                      "hangs.c": take(RECEIVE + RECEIVE),
                      "right.c": take(RECEIVE),
                      "idle.c": take("")})
        text, outputs = self.all_feedback("files: {public: task.h, private: driver.c}")
        self.assertEqual([line[max(line.find(SECRET) - 80, 0):][:200]
                          for line in text.splitlines() if SECRET in line], [])
        self.assertIn("for all to see", outputs["clashes.c"])
        self.assertIn("[-Wspmd-buffer-overflow]", outputs["overflows.c"])
        self.assertIn("[-Wspmd-local-race]", outputs["races.c"])


class Limits(GradeTest):
    def test_a_compiler_that_hangs_or_crashes_costs_one_row(self):
        rows = self.expect({"a.c": (RIGHT, FULL),
                            "endless.c": (ENDLESS, "0 unchecked (review)"),
                            "crash.c": ("#pragma clang __debug crash\n", "0 unchecked (review)"),
                            "z.c": (RIGHT, FULL)}, "processes: 2\nlimits: {seconds: 1}", "-j1")
        self.assertIn("the compiler took more than 1 s", rows["endless.c"]["review"])

    def test_a_check_that_takes_too_long(self):
        slow = program(f"for (unsigned i = 0; i < 4000000000u; i++) {EXCHANGE}")
        rows = self.expect({"slow.c": (slow, "0 unchecked (review)")},
                           "processes: 64\nsteps: 100000000000\nlimits: {seconds: 1}")
        self.assertIn("it took more than 1 s", rows["slow.c"]["review"])

    @limits_memory
    def test_memory(self):
        greedy = "char all[1 << 28] = {[(1 << 28) - 1] = 1};\n"
        rows = self.expect({"a.c": (RIGHT, FULL), "greedy.c": (greedy, "0 unchecked (review)")},
                           "processes: 2\nlimits: {megabytes: 768}")
        self.assertIn("more than 768 MB", rows["greedy.c"]["review"])

    def test_an_interrupt_leaves_nothing_behind(self):
        self.hand_in({"endless.c": ENDLESS})
        with subprocess.Popen(self.command(None), cwd=self.folder, env=self.environment) as process:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not any("endless.c" in names for _, _, names in os.walk(self.temporary)):
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.02)
            process.terminate()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_progress_on_a_terminal(self):
        self.hand_in({"a.c": RIGHT, "b.c": RIGHT})
        status, shown = on_terminal(self, self.command(None))
        *lines, table = shown.split("\r\033[K")
        self.assertEqual(lines[-2:], ["graded 1 of 2 submissions", "graded 2 of 2 submissions"])
        self.assertEqual((status, table), (0, self.silent(self.command(None)).stdout))


if __name__ == "__main__":
    unittest.main()
