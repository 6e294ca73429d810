"""Gives each test a scratch copy of projects/, with the programs under test on PATH."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BIN = Path(os.environ.get("SPMD_BIN", ROOT / "build" / "bin")).resolve()
CLANG = os.environ.get("SPMD_CLANG", "clang-19")
MPICC = os.environ.get("SPMD_MPICC", "mpicc")
PATIENCE_SECONDS = 600

limits_memory = unittest.skipIf("ASAN_OPTIONS" in os.environ,
                                "ASan cannot run under a limit on addresses")

INHERITED_SETTINGS = ("SPMDCLANG_", "MPICH_", "MPICC", "MPICXX", "OMPI_", "CCACHE_", "MAKE",
                      "MFLAGS", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "NO_COLOR")


def is_mpich():
    banner = subprocess.run([MPICC, "-v"], capture_output=True, text=True, check=False).stdout
    return "MPICH" in banner


def launcher():
    """Starts processes on this machine, and keeps their traffic on it."""
    if not is_mpich():
        raise unittest.SkipTest("only MPICH's mpiexec is known to run on loopback alone")
    mpicc = Path(shutil.which(MPICC))
    mpiexec = mpicc.with_name(mpicc.name.replace("mpicc", "mpiexec"))
    return f"env UCX_TLS=self,sm timeout 10 {mpiexec} -launcher fork -iface lo -hosts 127.0.0.1"


def groups(done):
    return re.findall(r"-Wspmd-([a-z-]+)\]$", done.stderr + done.stdout, re.MULTILINE)


class DriverTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve() / "project"
        self.temporary = self.folder.with_name("tmp")
        self.temporary.mkdir()
        shutil.copytree(HERE / "projects", self.folder)
        for example in (ROOT / "examples").glob("*.c"):
            shutil.copy(example, self.folder)
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith(INHERITED_SETTINGS)}
        self.environment.update(PATH=f"{BIN}:{os.environ['PATH']}", TMPDIR=str(self.temporary),
                                CCACHE_DIR=str(self.folder.with_name("ccache")), LC_ALL="C")

    def sh(self, command, status=0, stdin="", **variables):
        """Runs words, not shell text, and asserts the exit status."""
        done = subprocess.run(shlex.split(command) if isinstance(command, str) else command,
                              cwd=self.folder, env={**self.environment, **variables}, input=stdin,
                              capture_output=True, encoding="utf-8", errors="replace",
                              timeout=PATIENCE_SECONDS, check=False)
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done

    def warns(self, command, *expected, **settings):
        done = self.sh(command, **settings)
        self.assertEqual(groups(done), list(expected), f"{command}\n{done.stdout}{done.stderr}")
        return done

    def silent(self, command, **settings):
        done = self.sh(command, **settings)
        self.assertEqual(done.stderr, "", command)
        return done

    def says(self, command, text, **settings):
        """Asserts exactly one line on standard error."""
        done = self.sh(command, **settings)
        self.assertEqual(len(done.stderr.splitlines()), 1, f"{command}\n{done.stderr}")
        self.assertIn(text, done.stderr)
        return done

    def runs(self, program):
        lines = self.sh(f"{launcher()} -n 2 ./{program}").stdout.splitlines()
        self.assertEqual(sorted(lines), ["rank 0 received 1", "rank 1 received 0"])

    def read(self, name):
        return (self.folder / name).read_bytes()

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def edit(self, name, old, new):
        self.assertIn(old.encode(), self.read(name))
        self.write(name, self.read(name).replace(old.encode(), new.encode()))

    def exists(self, name):
        return (self.folder / name).exists()

    def mpi_flags(self, what):
        return self.sh(f"spmdclang -fno-spmd -showme:{what}").stdout.strip()

    def copy_installation(self):
        copy = self.folder.with_name("copy")
        shutil.copytree(BIN, copy / "bin")
        shutil.copytree(BIN.parent / "lib" / "spmdclang", copy / "lib" / "spmdclang")
        return copy
