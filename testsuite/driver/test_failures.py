"""The checker killed, interrupted, or out of memory or disk; and records of other versions."""

import os
import shlex
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import BIN, PATIENCE_SECONDS, ROOT, DriverTest, limits_memory

ENDLESS = """#include <mpi.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (unsigned long round = 0;; round++) {
        char *block = calloc(BYTES, 1);
        block[round % BYTES] = 1;
        MPI_Bcast(block, BYTES, MPI_CHAR, 0, MPI_COMM_WORLD);
    }
}
"""
UNENDING = "--spmd-steps=1000000000000 --spmd-np=2"


def members(group):
    """The names and CPU ticks of a process group's live processes, by their numbers."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            head, tail = path.read_text(errors="replace").rsplit(")", 1)
        except OSError:
            continue
        fields = tail.split()
        if int(fields[2]) == group and fields[0] != "Z":
            found[int(path.parent.name)] = head.split("(", 1)[1], int(fields[11])
    return found


class Interruptions(DriverTest):
    def start_long_check(self, command):
        """Returns the command's process and its checker's number, once that is exploring."""
        self.write("endless.c", ENDLESS.replace("calloc(BYTES, 1)", "(char[1]){0}"))
        process = subprocess.Popen(shlex.split(command), cwd=self.folder, env=self.environment,
                                   stderr=subprocess.PIPE, text=True, start_new_session=True,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(process.kill)
        while process.poll() is None:
            for number, (name, ticks) in members(process.pid).items():
                if name == "spmd" and ticks > 5:
                    return process, number
            time.sleep(0.01)
        self.fail(process.stderr.read())

    def test_control_c_leaves_nothing(self):
        for command in (f"spmdclang {UNENDING} -DBYTES=1 endless.c",
                        f"spmd check {UNENDING} endless.c -- -DBYTES=1"):
            process, _ = self.start_long_check(command)
            os.killpg(process.pid, signal.SIGINT)
            self.assertEqual(process.communicate(timeout=PATIENCE_SECONDS)[1], "")
            self.assertEqual(process.returncode, -signal.SIGINT)
            self.assertEqual(members(process.pid), {})
            self.assertEqual(list(self.temporary.iterdir()), [])

    def test_killed_checker(self):
        process, checker = self.start_long_check(
            f"spmdclang -Werror=spmd {UNENDING} -DBYTES=1 endless.c")
        os.kill(checker, signal.SIGKILL)
        self.assertRegex(process.communicate(timeout=PATIENCE_SECONDS)[1],
                         r"^[^\n]*checker failed \(Killed\)[^\n]*\n$")
        self.assertEqual(process.returncode, 0)
        self.assertTrue(self.exists("a.out"))


class Shortages(DriverTest):
    @limits_memory
    def test_out_of_memory(self):
        copy = self.copy_installation()
        (copy / "bin" / "spmd").write_text(
            f'#!/bin/sh\nulimit -c 0; ulimit -v 100000; exec {BIN}/spmd "$@"\n')
        self.write("endless.c", ENDLESS)
        self.says(f"{copy}/bin/spmdclang -Werror=spmd {UNENDING} -DBYTES=100000 endless.c",
                  "this step is not checked")
        self.assertTrue(self.exists("a.out"))

    def test_out_of_disk(self):
        script = ('mount -t tmpfs -o size=4k tmpfs "$TMPDIR" && '
                  'head -c 4096 /dev/zero >"$TMPDIR/filler" && "$@"')
        full = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
        if subprocess.run([*full, "true"], env=self.environment, check=False).returncode != 0:
            self.skipTest("a small file system cannot be mounted here")
        self.says([*full, "spmdclang", "-Werror=spmd", "-c", "ring.c"], "No space left on device")
        self.assertTrue(self.exists("ring.o"))
        self.assertIn("No space left", self.sh([*full, "spmd", "check", "ring.c"], status=2).stderr)


class StoredSkeletons(DriverTest):
    def test_each_version_opens(self):
        samples = sorted((ROOT / "testsuite/formats").glob("skeleton-*.spmd"))
        self.assertTrue(samples)
        for sample in samples:
            done = self.warns(["spmd", "check", str(sample)], "unsafe-send", status=1)
            self.assertIn("ring.c:14:5: warning: with 2 processes", done.stderr)

    def test_newer_version(self):
        self.sh("spmdclang -w -c ring.c")
        magic = (ROOT / "testsuite/formats/skeleton-1.spmd").read_bytes()[:12]
        self.write("ring.o", self.read("ring.o").replace(magic, magic[:8] + b"\xc8\0\0\0"))
        self.says("spmd check ring.o", "200", status=2)
        self.says("spmdclang ring.o", "not checked")
        self.assertTrue(self.exists("a.out"))


if __name__ == "__main__":
    unittest.main()
